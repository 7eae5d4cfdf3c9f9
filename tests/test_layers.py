"""Imports point one way, as docs/architecture.md says, and reach no compiled package."""

import ast
import sys

import pytest

from tests.datasets import ROOT

CORE = ["linalg", "moments", "numerics", "model"]
ORDER = [*CORE, "analysis", "certificates", "proofs", "tables", "export", "explain", "plots", "cli"]


@pytest.mark.parametrize("layer", ORDER)
def test_imports(layer):
    ours, others = set(), set()
    for path in (ROOT / "purepca" / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                others.update(alias.name.split(".")[0] for alias in node.names)
            elif (
                isinstance(node, ast.ImportFrom)
                and node.module
                and node.level in (0, len(path.relative_to(ROOT).parts) - 1)
            ):
                (ours if node.level else others).add(node.module.split(".")[0])
    assert ours <= set(ORDER[: ORDER.index(layer)])
    assert not others & {"ctypes", "numpy", "scipy", "pandas", "sklearn"}
    if sys.version_info >= (3, 10):
        assert others - sys.stdlib_module_names <= ({"plotly", "latex2mathml"} if layer == "plots" else set())
