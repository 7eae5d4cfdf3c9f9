"""The same cases on every real interpreter."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests import hosts
from tests.datasets import ROOT

PROGRAM = "import conformance, purepca; print(conformance.check(purepca, '.'), 'cases passed')"


def pyodide():
    folder = os.environ.get("PYODIDE") or hosts.absent("Pyodide (npm's pyodide, with its folder in $PYODIDE)")
    return [hosts.find("node"), Path(__file__).with_name("pyodide.mjs"), folder]


COMMANDS = {
    "bare CPython": lambda: [sys.executable, "-S", "-c"],
    "PyPy": lambda: [hosts.find("pypy3"), "-c"],
    "Pyodide": pyodide,
    "MicroPython": lambda: [hosts.find("micropython"), "-c"],
}


def run(command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr[-3000:]
    return done.stdout


@pytest.mark.parametrize("host", COMMANDS)
def test_the_single_file(host, host_folder):
    assert "cases passed" in run([*COMMANDS[host](), PROGRAM], host_folder)


@pytest.mark.parametrize("host", list(COMMANDS)[:3])
def test_the_package(host, host_folder):
    (host_folder / "purepca.py").unlink()
    shutil.copytree(ROOT / "purepca", host_folder / "purepca", ignore=shutil.ignore_patterns("__pycache__"))
    certified = "X = [[1, 2], [3, 5], [4, 4]]; purepca.verify(purepca.certify(purepca.PCA().fit(X), X).to_json(), X)"
    assert "cases passed" in run([*COMMANDS[host](), f"{PROGRAM}; {certified}"], host_folder)


def test_the_documented_sensor_example_fits_a_small_board(host_folder):
    page = (ROOT / "docs/embedding.md").read_text(encoding="utf-8")
    (host_folder / "main.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], encoding="utf-8")
    run([hosts.find("mpy-cross"), "purepca.py"], host_folder)
    (host_folder / "purepca.py").unlink()
    printed = run([hosts.find("micropython"), "-X", "heapsize=192k", "main.py"], host_folder)
    assert printed == "learned from 2000 readings\nanomaly at 2150\n"
