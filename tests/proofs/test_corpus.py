"""Textbook steps, with no hints. tests/benchmarks/derivations.py measures the whole of each corpus."""

import pytest

from purepca.proofs import check
from tests.proofs import corpora


@pytest.mark.parametrize(
    "is_true, text", [pytest.param(t, text, id=latex) for t, latex, text in corpora.steps("first")]
)
def test_first_course(is_true, text):
    assert corpora.outcome(check(text)) == ("proved" if is_true else "false")


def test_an_equation_that_can_be_applied_for_ever():
    text = r"Let $P \in \mathbb{R}^{n \times n}$ be an orthogonal projection. Let $x \in \mathbb{R}^n$."
    assert corpora.outcome(check(text + r" $$ x^T P x \le x^T x $$")) == "proved"
