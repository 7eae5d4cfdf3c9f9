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
