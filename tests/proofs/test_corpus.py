"""Textbook steps, with no hints. tests/benchmarks/derivations.py measures the whole of each corpus."""

import pytest

from purepca.proofs import check
from tests.proofs import corpora


@pytest.mark.parametrize(
    "is_true, text", [pytest.param(t, text, id=latex) for t, latex, text in corpora.steps("first")]
)
def test_first_course(is_true, text):
    assert corpora.outcome(check(text)) == ("proved" if is_true else "false")
