import io
import os
import sys

from .command import main

if isinstance(sys.stdout, io.TextIOWrapper):
    sys.stdout.reconfigure(encoding="utf-8")  # formulas do not fit in a legacy code page
try:
    status = main(prog=f"python -m {__package__}")
    sys.stdout.flush()
except BrokenPipeError:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it flushes at exit
    status = 141
sys.exit(status)
