"""The reader, the normal form, the derivatives and the rules, each against exact evaluation by sympy."""

import contextlib
import itertools
import random
import re
from fractions import Fraction
from pathlib import Path

import pytest
import sympy

from purepca.proofs import book, check, kernel, verdicts
from purepca.proofs.examples import intervals
from purepca.proofs.examples.evaluation import Example
from purepca.proofs.examples.sampling import find
from purepca.proofs.kernel.polynomials import UNIT, Clock
from purepca.proofs.kernel.rules import Kernel, Known, Supposition
from purepca.proofs.kernel.terms import NEGATIVE, NOT_NEGATIVE, POSITIVE, Term, equal, index, scalars, size, unknowns
from purepca.proofs.kernel.theory import Theory
from purepca.proofs.reader.document import Assumption, read
from purepca.proofs.search.decision import QUICK, decide
from tests.proofs import corpora
from tests.proofs.random_formulas import DECLARATIONS, Formulas, value_of

SEEDS = 150


def parts(text):
    *assumptions, chain = read(text)
    return [fact for item in assumptions if isinstance(item, Assumption) for fact in item.facts], chain


def at_numbers(formulas, latex):
    """The hypotheses, the formula as it is read, and the same numbers as an Example."""
    hypotheses, chain = parts(f"{DECLARATIONS}\n$$ {latex} = 0 $$")
    fact, example = chain.links[0].facts[0], Example(Clock(10))

    def exact(m):
        return [[Fraction(x.p, x.q) for x in row] for row in m.tolist()]

    for x in unknowns(*hypotheses, fact):
        if x.op == "size":
            example.resize(x, getattr(formulas, x.args[0]))
        elif isinstance(value := formulas.values[x.args[0]], list):
            example.assign(x, {(i,): exact(m) for i, m in enumerate(value, 1)})
        else:
            example.assign(x, {(): exact(value)})
    return hypotheses, fact, example


def test_reading_evaluation_and_normal_form_agree_with_sympy():
    compared = 0
    for seed in range(SEEDS):
        formulas = Formulas(random.Random(seed))
        latex, value = formulas.scalar(2 + (seed % 10 == 0), [])
        with contextlib.suppress(ZeroDivisionError):
            expected = value({})
            hypotheses, fact, example = at_numbers(formulas, latex)
            assert example.value(fact.left, {}) == [[expected]], latex
            pinned = [equal(x, n) for x, n in example.sizes.items()]
            for facts, unroll in (hypotheses, False), (hypotheses + pinned, seed % 2):
                rules = Kernel(dict.fromkeys(facts, frozenset()), [fact], Clock(10), unroll)
                assert value_of(rules.meaning.scalar(fact.left), rules.algebra, example, {}) == expected, latex
            compared += 1
    assert compared > SEEDS / 2


def test_gradients_agree_with_sympy():
    compared, t = 0, sympy.Symbol("t")
    for seed in range(SEEDS):
        formulas = Formulas(random.Random(seed), smooth=True)
        latex, value = formulas.scalar(2, [])
        name = formulas.chance.choice(re.findall(r"\b[AuaB]\b|(?<=\()u(?=_)", latex) or ["u"])
        _, fact, example = at_numbers(formulas, rf"\nabla_{name} {latex}")
        with contextlib.suppress(ZeroDivisionError, intervals.Undefined):
            value({})
            gradient, start = sympy.Matrix(example.value(fact.left, {})), formulas.values[name]
            direction = sympy.Matrix(*start.shape, lambda i, j: 2 * i - 3 * j + 1)
            formulas.values[name] = start + t * direction
            assert sympy.diff(value({}), t).subs(t, 0) == (gradient.T * direction).trace(), latex
            compared += any(gradient)
    assert compared > SEEDS / 5


@pytest.mark.parametrize("name", ["first", "second"])
def test_no_slip_is_proved_even_with_no_counterexample_to_stop_it(name, monkeypatch):
    monkeypatch.setattr(verdicts.Judge, "counterexample", lambda *_: None)
    for is_true, latex, text in corpora.steps(name):
        assert is_true or corpora.outcome(check(text, 0.03)) == "undecided", latex


def test_what_the_rules_derive_is_true_at_a_witness(monkeypatch):
    derived, chance, compared = [], random.Random(0), 0

    def recording(rule):
        def recorded(self, *arguments):
            result = rule(self, *arguments)
            derived.extend((self.algebra, known) for known in (result if isinstance(result, list) else [result]))
            return result

        return recorded

    for rule in [
        "given",
        "form",
        "product",
        "quotient",
        "instance",
        "total",
        "others",
        "in_order",
        "trichotomy",
        "definition",
        "refuted",
        "apply",
    ]:
        monkeypatch.setattr(Kernel, rule, recording(getattr(Kernel, rule)))
    for _, latex, text in chance.sample([*corpora.steps("first"), *corpora.steps("second")], SEEDS // 3):
        hypotheses, chain = parts(text)
        goal = chain.links[0].facts[0]
        example = find(hypotheses, [], 100, Clock(1), least=2, also=[goal])
        decide(dict.fromkeys(hypotheses, frozenset()), [goal], book.theorem, QUICK, Clock(0.05))
        own = [(a, k) for a, k in derived if not any(isinstance(need, Supposition) for need in k.needs)]
        own = [(a, k) for a, k in own if all(len(a.factors[f].ranges) < 6 for m in k.poly for f in m)]
        for algebra, known in chance.sample(own, min(len(own), 12)) if example else ():
            with contextlib.suppress(KeyError):  # a probe, a logarithm, or a lemma's own variables
                spans = [
                    [value_of(algebra.atom(2, end), algebra, example, {}) for end in algebra.order.ranges[v]]
                    for v in algebra.variables(known.poly)
                ]
                for at in itertools.islice(itertools.product(*(range(a, b + 1) for a, b in spans)), 4):
                    value = value_of(known.poly, algebra, example, dict(zip(algebra.variables(known.poly), at)))
                    assert sympy.sign(value) in known.signs, latex
                compared += 1
        derived.clear()
    assert compared > SEEDS


def test_the_rules_refuse_what_does_not_follow():
    i = index("i", size("n"))
    (x,), (a,) = scalars("x", i), scalars("a")
    rules = Kernel({}, [x > a], Clock(1), False)
    p, q, v = rules.meaning.scalar(x), rules.meaning.scalar(a), rules.meaning.variable(i)
    supposed = rules.suppose(p, POSITIVE)
    for attempt in (
        lambda: rules.total(supposed, v),  # what is supposed of one i does not hold for all
        lambda: rules.instance(supposed, {v: (0, 1)}),
        lambda: rules.others(rules.anything(p), v),
        lambda: rules.refuted(q, NEGATIVE, supposed),
        lambda: rules.both(supposed, rules.anything(q)),
        lambda: rules.quotient(q, rules.anything({}), rules.anything({})),
        lambda: rules.quotient(q, supposed, rules.anything(UNIT)),
        lambda: rules.shown(a > 0, lambda *_: rules.anything(UNIT)),
        lambda: rules.shown(a > 0, lambda *_: rules.suppose(q, NOT_NEGATIVE)),
        lambda: rules.meaning.scalar(Term("normal", tuple(p.items()), 0, 0)),
        lambda: Theory().prove(a > 0, lambda *_: rules.suppose(q, POSITIVE).needs),
    ):
        with pytest.raises(ValueError):
            attempt()
    assert rules.shown(x > 0, lambda *_: supposed) is None


def test_only_the_kernel_makes_a_known_and_it_needs_nothing_else():
    for file in Path(kernel.__file__).parents[1].rglob("*.py"):
        source = file.read_text("utf-8")
        if file.parent.name == "kernel":
            assert set(re.findall(r"from \.\.(\w+)", source)) <= {"notation"}
        else:
            assert not re.search(rf"\b{Known.__name__}\(|known\._replace|kernel\.facts\[|kernel\._", source), file


@pytest.mark.parametrize("name", ["sqrt", "log", "exp", "cos", "sin"])
@pytest.mark.parametrize("x", ["1/1000", "1/3", "2", "1001/1000", "29"])
def test_intervals_hold_the_true_value(name, x):
    found = intervals.sqrt(Fraction(x)) if name == "sqrt" else intervals.function(name, Fraction(x))
    low, high = map(sympy.Rational, intervals.ends(found))
    assert low < getattr(sympy, name)(sympy.Rational(x)).evalf(90) < high < low + sympy.Rational(1, 10**8)
