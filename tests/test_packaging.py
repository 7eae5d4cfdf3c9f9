"""Installed outside the checkout, as users get it."""

import os
import shutil
import subprocess
import sys
import venv
import zipfile

import pytest

from tests import hosts
from tests.datasets import ROOT


def run(*command, **more):
    return subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **more)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT, check=True)  # by way of the source distribution
    return next(folder.glob("*.whl"))


def installed(what, folder):
    """A way to run the command from a new environment that has nothing else."""
    venv.create(folder / "env", with_pip=True)
    scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    run(scripts / "pip", "install", what, check=True)
    shutil.copy(ROOT / "docs/data/wine.csv", folder)
    return lambda *arguments: run(scripts / "purepca", *arguments, cwd=folder)


def test_the_wheel(wheel, tmp_path):
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"purepca"}
    assert "purepca/py.typed" in names
    purepca = installed(wheel, tmp_path)
    assert "36.2%" in purepca("fit", "wine.csv", "--scale", "standard", "--certify").stdout
    assert purepca("bundle", "-o", "single.py").returncode == 0
    assert purepca("prove", "ky_fan", "merge_code").returncode == 0
    refusal = purepca("fit", "wine.csv", "--report", "r.html")
    assert refusal.returncode == 2 and "[plot]" in refusal.stderr


def test_the_extras(wheel, tmp_path):
    purepca = installed(f"{wheel}[plot]", tmp_path)
    assert not list(tmp_path.glob("env/**/site-packages/numpy"))
    assert purepca("explain", "wine.csv", "--html", "lesson.html").returncode == 0


def test_an_editable_install_has_one_name(tmp_path):
    assert installed(f"--editable={ROOT}", tmp_path)("prove", "bessel").returncode == 0
    python = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin") / "python"
    found = (
        "import importlib.util as u; print([bool(u.find_spec(name)) for name in ('purepca.proofs', 'proofs', 'tests')])"
    )
    assert run(python, "-c", found, cwd=tmp_path).stdout.strip() == "[True, False, False]"


def test_a_git_url(tmp_path):
    if not (ROOT / ".git").exists():
        hosts.absent("a git checkout")
    hosts.find("git")
    assert "36.2%" in installed(f"git+{ROOT.as_uri()}", tmp_path)("fit", "wine.csv", "--scale", "standard").stdout
