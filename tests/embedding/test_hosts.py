"""The same cases on every real interpreter."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from purepca import PCA
from purepca.export.bundle import EXTRAS, HOMES, bundle
from tests import hosts
from tests.datasets import ROOT, sample
from tests.embedding.conformance import DIGITS

PROGRAM = "import conformance, purepca; print(conformance.check(purepca, {}))"


def pyodide():
    folder = os.environ.get("PYODIDE") or hosts.absent("Pyodide (npm's pyodide, with its folder in $PYODIDE)")
    return [hosts.find("node"), Path(__file__).with_name("pyodide.mjs"), folder]


COMMANDS = {
    "bare CPython": lambda: [sys.executable, "-S", "-c"],
    "PyPy": lambda: [hosts.find("pypy3"), "-c"],
    "Pyodide": pyodide,
}
THEN_THE_PACKAGE = f"""
import sys
del sys.modules["purepca"], sys.modules["purepca.linalg"]
sys.path.insert(0, "package")
{PROGRAM.format("53, 7")}
X = [[1, 2], [3, 5], [4, 4]]
purepca.verify(purepca.certify(purepca.PCA().fit(X), X).to_json(), X)
"""


@pytest.mark.parametrize("host", COMMANDS)
def test_the_single_file_and_then_the_package(host, host_folder):
    """In one process, since Pyodide takes longer to start than to run them."""
    shutil.copytree(ROOT / "purepca", host_folder / "package/purepca", ignore=shutil.ignore_patterns("__pycache__"))
    printed = hosts.run([*COMMANDS[host](), PROGRAM.format(53) + THEN_THE_PACKAGE], host_folder)
    assert [float(error) <= 1e-12 for error in printed.split()] == [True, True]


def test_the_single_file_on_micropython(host_folder):
    assert float(hosts.run([hosts.find("micropython"), "-c", PROGRAM.format(53)], host_folder)) <= 1e-12


@pytest.mark.parametrize("bits", [24, 22])
def test_a_board(bits, host_folder):
    hosts.precompile(host_folder / "purepca.py")
    assert float(hosts.on_board(PROGRAM.format(bits), host_folder, bits)) <= 10 ** -DIGITS[bits]


def test_chosen_names_with_circuitpythons_name_and_math(host_folder):
    (host_folder / "purepca.py").write_text(bundle([*HOMES, *EXTRAS]), encoding="utf-8")
    program = "import circuitpython; circuitpython.pretend(); " + PROGRAM.format("22, 3")
    assert float(hosts.on_board(program, host_folder, 22)) <= 10 ** -DIGITS[22]


@pytest.mark.parametrize("bits", [24, 22])
def test_a_model_fitted_on_a_board_opens_on_a_desktop(bits, host_folder):
    rows = sample("usarrests")
    saved = hosts.on_board(f"import purepca; print(purepca.PCA(3).fit({rows}).to_json())", host_folder, bits)
    assert PCA.from_json(saved).transform(rows)[0] == pytest.approx(PCA(3).fit_transform(rows)[0], rel=1e-4, abs=0)
