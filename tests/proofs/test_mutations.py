"""The claims run the code that ships: spoil that code, and they fail."""

import re

import pytest

from purepca.certificates import verifier
from purepca.linalg import solvers
from purepca.proofs.kernel.polynomials import Clock
from purepca.proofs.shipped import CLAIMS
from purepca.proofs.verdicts import Judge, Verdict
from tests.proofs.mutants import mutants

# Parts of expressions whose mutants no claim can see, and why.
UNSEEN = {
    r"reach|bit_length|column\.low": "the room for packed products, which tests/linalg covers",
    r"^i \+ 1$|len\(row\) - 1": "how much of a symmetric matrix is kept",
    r"(low|high) \* a": "the ends of a column, which are no sums",
    r"^total / len": "the guess at a mean, of which any will do in exact arithmetic",
    r"MAX_SWEEPS|off_diagonal_norm|sorted_pivots": "the loop and its rule for stopping",
    r"half_gap [+-] root|^top \+ 1$": "the other shift does as well in exact arithmetic",
    r"zero|0 \* b|len\(rows\) - 1|^-1$": "the branch for a singular matrix",
    r"^products\(": "a symmetric product is the same in either order",
    r"require|cuts|range\(1, d\)|values\[i - 1\]|i - 1|2 \* error|d - size": "the groups of close eigenvalues",
}


def holds(name, seconds=2):
    return all(step.verdict == "proved" for step in CLAIMS[name].verdicts(seconds))


def by_numbers(judge, theory, facts, line, prove):
    """A step that exact numbers refute cannot be proved, and they find most mutants far sooner than a failed search."""
    return Verdict(line, "false" if judge.counterexample(theory, facts[0], 3, Clock(0.05)) else "proved", "")


@pytest.mark.parametrize("name", [name for name, claim in CLAIMS.items() if claim.code])
def test_every_mutant_fails_its_claim(name, monkeypatch):
    seconds = 2 * next(each for each in (0.25, 0.5, 1, 2) if holds(name, each))  # twice what the true code needs
    survivors = []
    for function in CLAIMS[name].code:
        for place, code in mutants(function):
            with monkeypatch.context() as spoilt:
                spoilt.setattr(function, "__code__", code)
                with monkeypatch.context() as quick:
                    quick.setattr(Judge, "verdict", by_numbers)
                    if any(re.search(pattern, place) for pattern in UNSEEN) or not holds(name):
                        continue
                survivors += [place] * holds(name, seconds)
    assert not survivors


def test_a_verifier_with_no_error_is_noticed(monkeypatch):
    original = verifier.Enclosure
    monkeypatch.setattr(verifier, "Enclosure", lambda *fields: original(*fields)._replace(error=0))
    assert not holds("verifier_code")


def test_doubled_eigenvalues_are_noticed(monkeypatch):
    original = solvers.lanczos_pairs

    def doubled(*arguments):
        values, vectors = original(*arguments)
        return [2 * value for value in values], vectors

    monkeypatch.setattr(solvers, "lanczos_pairs", doubled)
    assert not holds("solvers_example", 1)
