"""What the search finds unasked, what it says when it fails, and the clock that limits it."""

import itertools
import time

import pytest

from purepca.proofs import book, check
from purepca.proofs.kernel.polynomials import Clock
from purepca.proofs.kernel.terms import inside
from purepca.proofs.search import triggers
from tests.proofs import corpora

DECLARATIONS = r"""
Let $A, B \in \mathbb{R}^{d \times d}$, $X \in \mathbb{R}^{n \times d}$, $u, v \in \mathbb{R}^d$ and $a \in \mathbb{R}$.
Let $G, H \in \mathbb{R}^{d \times d}$ be invertible. Let $S \in \mathbb{R}^{d \times d}$ be positive definite.
Let $b, c > 0$. Let $m \ge 0$ be an integer. Let $w_i > 0$ for $i = 1, \dots, n$.
"""


def outcome(step, given=""):
    return corpora.outcome(check(f"{DECLARATIONS} {given}\n\n$$ {step} $$"))


@pytest.mark.parametrize(
    "step",
    [
        r"\det(A B - a A) = \det A \det(B - a I)",
        r"\det(-2 A^3 B^T) = (-2)^d (\det A)^3 \det B",
        r"\det(a I_d) = a^d",
        r"\det(I + A^T A) > 0",
        r"\det(G + u v^T) = (1 + v^T G^{-1} u) \det G",
        r"\det(G A G^{-1} - I) = \det(A - I)",
        r"\log |\det(G H)| = \log |\det G| + \log |\det H|",
        r"\log \det(b S) = d \log b + \log \det S",
        r"\log \frac{1}{\sqrt{2 b}} = -\frac12 \log 2 - \frac12 \log b",
        r"\exp(\log b + \log c) = b c",
        r"\exp(a)^2 = \exp(2 a)",
        r"\exp(-b) < 1",
        r"\exp(a + b) > \exp(a)",
        r"\cos(2 a) = 1 - 2 \sin(a)^2",
        r"\left( \frac{b}{b + c} \right)^m \le (1 + b)^m",
        r"A^{m+1} = A^m A",
        r"(G H G^{-1})^{-1} = G H^{-1} G^{-1}",
        r"\|A u - A v\| \le \|A\|_F \|u - v\|",
        r"u^T A u \le \|A\|_F \|u\|^2",
        r"\|(1 - a) u\| = |1 - a| \|u\|",
        r"(u^T v)^2 \le (u^T S u)(v^T S^{-1} v)",
        r"S_{ij}^2 \le S_{ii} S_{jj}",
        r"S_{ii} \le \operatorname{tr} S",
        r"\|u + v\|_1 \le \|u\|_1 + \|v\|_1",
        r"|u^T v| \le \sum_i |u_i| |v_i|",
        r"\sum_i A_{ii}^2 \le \|A\|_F^2",
        r"\sum_i w_i^2 \le \left( \sum_i w_i \right)^2",
    ],
)
def test_steps_that_call_for_a_lemma_or_a_tactic(step):
    assert outcome(step) == "proved"


@pytest.mark.parametrize(
    "given, step",
    [
        (r"Assume $X^T X = I$.", r"d \le n"),
        (r"Assume $X^T X \succ 0$. Define $P = X (X^T X)^{-1} X^T$. Let $y \in \mathbb{R}^n$.", r"y^T P y \le y^T y"),
        (r"Assume $X^T X = I$. Define $Y = X G$.", r"\det(Y^T Y) = (\det G)^2"),
        (r"Assume $X^T X = I$. Let $y, z \in \mathbb{R}^n$.", r"\|X^T (y - z)\| \le \|y - z\|"),
        (
            r"Let $D \in \mathbb{R}^{d \times d}$ be diagonal. Assume $D_{ii} > 0$. Define $W = D^{-1/2} A^T$.",
            r"W^T W = A D^{-1} A^T",
        ),
        (r"Assume $A u = a u$ and $u^T u = 1$.", r"\det(A - a I) = 0"),
        (r"Assume $A u = a u$, $u \ne 0$ and $\det A \ne 0$.", r"a \ne 0"),
        (r"Assume $\sum_i w_i = 1$.", r"\sum_i w_i \log w_i \le 0"),
        (r"Assume $\sum_i w_i = 1$.", r"\sum_i w_i^2 \le 1"),
    ],
)
def test_steps_from_a_hypothesis(given, step):
    assert outcome(step, given) == "proved"


@pytest.mark.parametrize("name, patterns", triggers.IDENTITIES + triggers.BOUNDS, ids=str)
def test_a_trigger_gives_a_value_to_each_variable_of_its_lemma(name, patterns):
    matched = {x.args[0] for x in inside(*patterns) if x.op in ("variable", "named")}
    assert {x.args[0] for x in book.theorem(name).parameters if x.op == "variable"} <= matched


@pytest.mark.parametrize(
    "step, left_over",
    [
        (r"u^T G^{-1} B v = \det(A + B)", "uᵀG⁻¹ B v − det(A + B)"),
        (r"u^T G^{-T} v = 0", "uᵀ(G⁻¹)ᵀv"),
        (r"\operatorname{tr}(A B^T) = 1", "tr(A Bᵀ) − 1"),
        (r"\sum_i w_i \log w_i = 0", "Σ[i=1…n] wᵢ log(wᵢ)"),
    ],
)
def test_what_is_left_over_is_written_as_the_step_was(step, left_over):
    assert str(check(f"{DECLARATIONS}\n$$ {step} $$")[0].left_over) == left_over


def test_nested_powers_are_not_written_out():
    assert outcome(r"\det\left(" + "(" * 12 + "I_d" + ")^8" * 12 + r" A B\right) = \det A \det B") == "proved"


def test_short_names_that_square_a_number_again_and_again_do_not_hang():
    letters = "abcdfghjklmnpqrstuvwyz"
    names = " ".join(f"Define ${new} = {old} {old}$." for old, new in zip(letters, letters[1:]))
    assert corpora.outcome(check(rf"Let $a > 1$. {names} $$ \log(z) \le z $$", 0.2)) != "false"


def ticks_until_stopped(clock):
    count = 0
    with pytest.raises(TimeoutError):
        while True:
            clock.tick(2000)
            count += 1
    return count


def test_the_clock_counts_work_and_a_share_spends_its_owners():
    clock = Clock(0.1)
    assert ticks_until_stopped(clock.share(0.5)) == 25
    assert not clock.is_up
    assert ticks_until_stopped(clock) == 24


def test_work_that_takes_far_longer_than_it_should_is_stopped(monkeypatch):
    monkeypatch.setattr(Clock, "PATIENCE", 4)
    monkeypatch.setattr(time, "process_time", itertools.count().__next__)  # a second at each look
    assert ticks_until_stopped(Clock(1)) == 5
