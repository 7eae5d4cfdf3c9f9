"""Programs that some tests need. Without one its tests are skipped, except in CI, where that is a failure."""

import functools
import os
import shutil
import subprocess

import pytest


@functools.cache
def _working(name):
    path = shutil.which(name)
    return path if path and subprocess.run([path, "--version"], capture_output=True).returncode == 0 else None


def absent(what):
    if os.environ.get("PUREPCA_REQUIRE_HOSTS"):
        pytest.fail(f"{what} is not installed")
    pytest.skip(f"{what} is not installed; .ci/run shows where to get it")


def find(name):
    return _working(name) or absent(name)


def run(command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr[-3000:]
    return done.stdout


def precompile(path):
    run([find("mpy-cross"), path.name], path.parent)
    path.unlink()


def on_board(program, folder, bits=24, heap_kib=8192):
    """What a program prints on 32-bit MicroPython whose floats have these bits."""
    return run([find(f"micropython-{bits}bit"), "-X", f"heapsize={heap_kib}k", "-c", program], folder)
