"""Citation, induction, axioms and scope."""

import pytest

from purepca.proofs import ReadError, check
from purepca.proofs.book import theorem
from purepca.proofs.checker import Checker
from purepca.proofs.verdicts import Judge, scope

SQUARE = r"Let $A, B \in \mathbb{R}^{d \times d}$ and $u \in \mathbb{R}^d$. "
LEMMA = r"""
## Lemma `cube`
Let $a \in \mathbb{R}$. Assume $a > 1$. Then $a^3 > a$.
## Use
Let $x \in \mathbb{R}$.
"""


def verdicts(text):
    return "".join(step.verdict[0] for step in check(text, 1))


def test_a_citation_must_meet_the_hypotheses():
    assert verdicts(LEMMA + "By `cube` with $a = x^2 + 2$.") == "pp"
    assert verdicts(LEMMA + "By `cube` with $a = x$. $$ x^3 > x $$") == "pff"


def test_a_theorem_keeps_its_hypotheses_to_itself():
    assert (
        verdicts("Let $a \\in \\mathbb{R}$.\n## Lemma `one`\nAssume $a > 1$. $$ a > 0 $$\n## Next\n$$ a > 0 $$") == "pf"
    )


def test_a_theorem_that_fails_cannot_be_cited():
    assert verdicts(LEMMA.replace("a > 1", "a > 0") + "By `cube` with $a = 1/2$. $$ 1/8 > 1/2 $$") == "fuf"


def test_a_citation_over_an_empty_range_shows_nothing():
    text = r"""
## Lemma `between`
Let $a, b, c \in \mathbb{R}$. Assume $a \le b \le c$. Then $a \le c$.
## Use
Let $k \in \mathbb{N}$, and let $x_i \in \mathbb{R}$ for $i = 2, \dots, k$. Assume $2 \le x_i \le k$.
By `between` with $a = 2$, $b = x_i$ and $c = k$. $$ 2 \le k $$"""
    assert verdicts(text) == "ppf"


@pytest.mark.parametrize(
    "text, complaint",
    [
        (LEMMA + "By `cube`.", "needs a value for a"),
        (LEMMA + "By `cube` with $a = x$ and $b = x$.", "has no b"),
        (LEMMA + SQUARE + "By `cube` with $a = u$.", "must have shape"),
        (SQUARE + r"Let $q > 0$. By `spectral_theorem` with $A = A + A^T$.", "brings in a new q"),
        ("## Lemma `wish`\nThen there is $a \\in \\mathbb{R}$ with $a^2 < 0$.", "only an axiom"),
        (
            "## Lemma `x`\n"
            + SQUARE
            + r"By `spectral_theorem` with $A = A + A^T$. Assume $\lambda_1 > 0$. $$ A = A $$",
            "obtains",
        ),
        (
            SQUARE + r"By induction on $d$, $$ \operatorname{tr} A = \operatorname{tr} A^T $$",
            "cannot change the dimension",
        ),
    ],
)
def test_refusals(text, complaint):
    with pytest.raises(ReadError, match=complaint):
        check(text, 1)


def test_induction_needs_its_first_case_and_its_step(monkeypatch):
    monkeypatch.setattr(Judge, "counterexample", lambda *_: None)
    start = r"Let $n \in \mathbb{N}$. By induction on $n$, "
    assert verdicts(start + r"$$ \sum_{i=1}^n i = \frac{n (n + 1)}{2} $$") == "p"
    assert verdicts(start + r"$$ \sum_{i=1}^n i = \frac{n (n + 1)}{2} + 1 $$") == "u"
    assert verdicts(start + r"$$ \sum_{i=1}^n i = n $$") == "u"
    assert verdicts(r"Let $n \in \mathbb{N}$ and $a > 0$. Assume $a^n = 1$. By induction on $n$, $$ a^n = n $$") == "u"


def test_only_a_vector_of_which_nothing_is_assumed_stands_for_all(monkeypatch):
    monkeypatch.setattr(Judge, "counterexample", lambda *_: None)
    assert verdicts(SQUARE + r"Assume $A^T = A$ and $u^T A u \ge 0$. $$ A \succeq 0 $$") == "u"


def test_axioms_are_reported_through_citations():
    text = (
        SQUARE + r"Assume $A^T = A$ and $u^T u = 1$. $$ u = u $$ By `rayleigh_bound` with $C = A$. "
        r"$$ u^T A u \le q_1^T A q_1 $$"
    )
    first, _, last = check(text)
    assert first.axioms == [] and last.verdict == "proved" and "spectral_theorem" in last.axioms


@pytest.mark.parametrize(
    "hypothesis, expected",
    [
        ("B = A^2", "any size"),
        ("d = 1", "some sizes"),
        ("u u^T = I", "some sizes"),
        (r"B = A^2$ and $d \le 50", "some sizes"),
    ],
)
def test_scope(hypothesis, expected):
    checker = Checker(Judge(theorem, 0.1))
    list(checker.run(f"## Axiom `commute`\n{SQUARE} Assume ${hypothesis}$. Then $AB = BA$."))
    found = checker.sections["commute"].theorem
    assert scope(found.premises, found.conclusions) == expected
