"""`python -m tests`: install the test tools into a virtual environment, and run pytest there with any arguments."""

import os
import subprocess
import sys
import venv
from pathlib import Path

root = Path(__file__).parent.parent
home = root / ".venv" / sys.implementation.cache_tag
python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
if not python.exists():
    venv.create(home, with_pip=True, symlinks=os.name != "nt")
install = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", ".[test]"]
sys.exit(
    subprocess.call(install, cwd=root) or subprocess.call([python, "-m", "pytest", "-n=auto", *sys.argv[1:]], cwd=root)
)
