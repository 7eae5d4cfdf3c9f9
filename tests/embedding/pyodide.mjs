// Usage: node pyodide.mjs PYODIDE_FOLDER PROGRAM. Runs the Python program in Pyodide, in the current folder.
import { pathToFileURL } from "node:url";

const { loadPyodide } = await import(pathToFileURL(`${process.argv[2]}/pyodide.mjs`));
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/mnt", process.cwd());
pyodide.runPython(`import os, sys; os.chdir("/mnt"); sys.path.insert(0, "/mnt")\n${process.argv[3]}`);
