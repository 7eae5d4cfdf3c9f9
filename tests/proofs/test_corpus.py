"""Textbook steps, with no hints. tests/benchmarks/derivations.py measures the whole of each corpus."""

import pytest

from purepca.proofs import check
from purepca.proofs.reader.displays import Chain
from purepca.proofs.reader.document import read
from tests.proofs import corpora


@pytest.mark.parametrize(
    "is_true, text", [pytest.param(t, text, id=latex) for t, latex, text in corpora.steps("first")]
)
def test_first_course(is_true, text):
    assert corpora.outcome(check(text)) == ("proved" if is_true else "false")


@pytest.mark.parametrize("name", ["sixth", "seventh", "eighth", "ninth", "tenth"])
def test_notes_in_many_styles_are_read(name):
    for _, latex, text in corpora.steps(name):
        assert any(isinstance(item, Chain) for item in list(read(text))), latex


@pytest.mark.parametrize(
    "step",
    [
        r"\sum_{k=1}^m (2 k - 1) = m^2",
        r"A^m x = c^m x",
        r"\left( \sum_i (x_i - c)(y_i - 1) \right)^2 \le \sum_i (x_i - c)^2 \sum_j (y_j - 1)^2",
        r"((c X)^T (c X))^{-1} = (X^T X)^{-1} / c^2",
    ],
)
def test_induction_and_lemmas_that_are_not_asked_for(step):
    text = (
        r"Let $A \in \mathbb{R}^{n \times n}$, $x, y \in \mathbb{R}^n$, $m \in \mathbb{N}$ and $c > 0$."
        r" Let $X \in \mathbb{R}^{n \times d}$ have full column rank."
    )
    given = " Assume $A x = c x$." * step.startswith("A")
    assert corpora.outcome(check(f"{text}{given} $$ {step} $$")) == "proved"


def test_an_equation_that_can_be_applied_for_ever():
    text = r"Let $P \in \mathbb{R}^{n \times n}$ be an orthogonal projection. Let $x \in \mathbb{R}^n$."
    assert corpora.outcome(check(text + r" $$ x^T P x \le x^T x $$")) == "proved"


@pytest.mark.parametrize(
    "step",
    [
        r"\|b - A x\|^2 \ge \|b - P b\|^2",
        r"\|P b\| \le \|b\|",
        r"P \preceq I",
        r"0 \le P_{ii} \le 1",
        r"A^T W A \succ 0",
        r"\operatorname{tr}(W V) \ge 0",
        r"\|x\|_2 \le \|x\|_1",
        r"P^2 = P, \quad P^T = P, \quad \operatorname{tr} P = d, \quad \|b - A x\|^2 \ge \|b - P b\|^2",
    ],
)
def test_least_squares(step):
    text = (
        r"Let $A \in \mathbb{R}^{n \times d}$ have full column rank. Let $b \in \mathbb{R}^n$ and $x \in \mathbb{R}^d$."
        r" Let $V, W \in \mathbb{R}^{n \times n}$ be positive definite. Define $P = A (A^T A)^{-1} A^T$."
    )
    assert corpora.outcome(check(f"{text} $$ {step} $$")) == "proved"
