import ast
from collections import Counter
from pathlib import Path

import pytest

from proofs import column, equal, matrix, scalars, size, vectors
from proofs.checker.examples import unknowns
from proofs.claims import claim, counterexample
from proofs.pages import pages
from proofs.topics import catalogue
from tests.proofs.verdicts import CLAIMS, verdict

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("name", CLAIMS)
def test_claim_holds(name):
    assert verdict(name).failure is None


@pytest.mark.parametrize("name", CLAIMS)
def test_witness_is_not_square_where_two_sizes_are_free(name):
    witness = verdict(name).proof.witness
    sizes = {x.args[0]: witness.count(x) for x in unknowns(verdict(name).proof.terms) if x.op == "size"}
    main = [sizes[letter] for letter in "ndk" if letter in sizes]
    assert len(set(main)) == len(main)
    assert sizes.get("d", 2) > 1


def test_enough_is_proved():
    scopes = Counter(verdict(name).scope for name in CLAIMS)
    assert len(CLAIMS) == sum(map(len, catalogue().values())) >= 40
    assert scopes["any size"] >= 20
    assert scopes["counterexample"] == 8


def test_the_checker_leaves_out_what_sympy_gets_wrong():
    for file in (ROOT / "proofs").rglob("*.py"):
        nodes = list(ast.walk(ast.parse(file.read_text("utf-8"))))
        used = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        used |= {node.arg for node in nodes if isinstance(node, ast.keyword)} - {"Q"}  # a witness may name a matrix Q
        used |= {node.name for node in nodes if isinstance(node, ast.alias)}
        assert not used & {"ask", "refine", "Q", "posify", "force"}, file
        absolute = [node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
        assert not [module for module in absolute if module.startswith("proofs")], "the wheel renames this package"


def test_the_pages_are_fresh():
    written = {file.name: file.read_text("utf-8") for file in (ROOT / "docs" / "derivations").iterdir()}
    assert written == pages({name: verdict(name) for name in CLAIMS}), "run: python -m proofs.pages docs/derivations"


def doubling(p, x, twin=True, end=True):
    p.start(x + x)
    p.equals(2 * x, "add")
    if twin:
        p.twin(3 * x)
    if end:
        p.qed()


@pytest.mark.parametrize(
    ("x", "scope"),
    [
        (matrix("A", size("n"), size("d")), "any size"),
        (matrix("A", 2, 2), "fixed size"),
        (matrix("A", size("n"), 2), "fixed size"),
        (size("n") * column(1, 2), "fixed size"),
        (scalars("x")[0], "fixed size"),
    ],
)
def test_scope_is_read_from_the_derivation(x, scope):
    result = claim()(lambda p: doubling(p, x)).check()
    assert (result.holds, result.scope) == (True, scope)


def test_a_claim_needs_a_twin_and_a_witness():
    (x,) = vectors("x", size("d"))

    def late_hypothesis(p):
        doubling(p, x)
        p.assume(equal(x.T * x, -1))

    assert "no wrong twin" in claim()(lambda p: doubling(p, x, twin=False)).check().failure
    assert "qed" in claim()(lambda p: doubling(p, x, end=False)).check().failure
    assert "qed" in claim()(late_hypothesis).check().failure
    assert "qed" in claim()(lambda p: None).check().failure
    assert "has variables" in counterexample(lambda p: doubling(p, x)).check().failure
