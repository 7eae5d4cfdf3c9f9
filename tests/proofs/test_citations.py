"""Docstrings name their proofs in a paragraph `Proofs: name_one, name_two.`"""

import ast
import inspect
import re
from pathlib import Path

import pytest

import purepca
from purepca.proofs.report import names
from purepca.proofs.shipped import CLAIMS

PACKAGE = Path(purepca.__file__).parent


def cited_in(file):
    nodes = ast.walk(ast.parse(file.read_text("utf-8")))
    docstrings = [
        ast.get_docstring(x) or "" for x in nodes if isinstance(x, (ast.Module, ast.ClassDef, ast.FunctionDef))
    ]
    lists = re.findall(r"Proofs: ([^.]*)", "\n".join(docstrings))
    return [name.strip() for names in lists for name in names.split(",")]


def test_every_cited_proof_exists():
    cited = {(file.name, name) for file in PACKAGE.rglob("*.py") for name in cited_in(file)}
    assert cited
    assert {(file, name) for file, name in cited if name not in names()} == set()


@pytest.mark.parametrize("name", [name for name, claim in CLAIMS.items() if claim.code])
def test_code_that_a_claim_runs_says_so(name):
    assert name in {cited for function in CLAIMS[name].code for cited in cited_in(Path(inspect.getfile(function)))}
