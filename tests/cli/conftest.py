import shutil
from collections import namedtuple
from pathlib import Path

import pytest

from purepca.cli import main

Result = namedtuple("Result", "status out err")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test works in a folder of its own that holds the sample files. Child processes find the checkout."""
    root = Path(__file__).parents[2]
    for name in ("wine.csv", "iris.csv", "usarrests.csv"):
        shutil.copy(root / "docs" / "data" / name, tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(root))
    return tmp_path


@pytest.fixture
def purepca(capsys):
    """Run a command line in this process, and check its exit status."""

    def run(line, status=0):
        result = Result(main(line.split()), *capsys.readouterr())
        assert result.status == status, result.err
        return result

    return run
