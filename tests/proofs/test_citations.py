"""Docstrings name their proofs in a paragraph `Proofs: name_one, name_two.`"""

import ast
import re
from pathlib import Path

import pytest

import purepca
from purepca.proofs.report import names

PACKAGE = Path(purepca.__file__).parent
NO_ALGORITHM = {"__init__", "basis", "checks", "errors", "primitives", "shapes", "solvers", "vectors"}


def cited_in(file):
    nodes = ast.walk(ast.parse(file.read_text("utf-8")))
    docstrings = [
        ast.get_docstring(x) or "" for x in nodes if isinstance(x, (ast.Module, ast.ClassDef, ast.FunctionDef))
    ]
    lists = re.findall(r"^Proofs: ([^.]*)", "\n".join(docstrings), re.MULTILINE)
    return [name.strip() for names in lists for name in names.split(",")]


def test_every_cited_proof_exists():
    cited = {(file.name, name) for file in PACKAGE.rglob("*.py") for name in cited_in(file)}
    assert cited
    assert {(file, name) for file, name in cited if name not in names()} == set()


@pytest.mark.parametrize("stem", sorted({file.stem for file in (PACKAGE / "linalg").glob("*.py")} - NO_ALGORITHM))
def test_each_algorithm_cites_a_proof(stem):
    assert cited_in(PACKAGE / "linalg" / f"{stem}.py")
