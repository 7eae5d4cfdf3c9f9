"""The reader, the normal form, the derivatives and the rules, each against exact evaluation by sympy."""

import contextlib
import itertools
import random
import re
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
import sympy

from purepca.proofs import book, check, kernel, verdicts
from purepca.proofs.examples import intervals
from purepca.proofs.examples.evaluation import Example
from purepca.proofs.examples.sampling import find
from purepca.proofs.kernel.algebra import VALUE
from purepca.proofs.kernel.build import scalars, size
from purepca.proofs.kernel.polynomials import UNIT, Clock
from purepca.proofs.kernel.rules import Kernel, Known, Supposition, Theorem
from purepca.proofs.kernel.signs import NEGATIVE, NOT_NEGATIVE, POSITIVE
from purepca.proofs.kernel.terms import Term, equal, index, unknowns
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


def signs_at(known, algebra, example):
    """The signs of its polynomial at a few values of its variables at which all that it supposes is true."""
    supposed = [need for need in known.needs if isinstance(need, Supposition)]
    variables = sorted(known.fixed.union(algebra.variables(known.poly)))
    ends = [
        [value_of(algebra.atom(VALUE, end), algebra, example, {}) for end in algebra.order.ranges[v]] for v in variables
    ]
    for values in itertools.islice(itertools.product(*(range(a, b + 1) for a, b in ends)), 4):
        at = dict(zip(variables, values))
        if all(sympy.sign(value_of(dict(each.poly), algebra, example, at)) in each.signs for each in supposed):
            yield sympy.sign(value_of(known.poly, algebra, example, at))


def test_what_the_rules_derive_is_true_at_a_witness(monkeypatch):
    derived, chance, compared = [], random.Random(0), 0
    library = {name: book.theorem(name) for name in book.names()[: book.names().index("dot_product_cosine")]}

    def recording(rule):
        def recorded(self, *arguments):
            result = rule(self, *arguments)
            derived.extend((self.algebra, rule, known) for known in (result if isinstance(result, list) else [result]))
            return result

        return recorded

    for name in vars(Kernel):
        if not name.startswith("_"):
            monkeypatch.setattr(Kernel, name, recording(getattr(Kernel, name)))
    steps = [*corpora.steps("first"), *corpora.steps("second")]
    for _, latex, text in chance.sample(steps, min(len(steps), SEEDS // 3)):
        hypotheses, chain = parts(text)
        goal = chain.links[0].facts[0]
        example = find(hypotheses, [], 100, Clock(1), least=2, also=[goal])
        derived.clear()
        decide(dict.fromkeys(hypotheses, frozenset()), [goal], library.get, QUICK, Clock(SEEDS / 3000))
        chance.shuffle(derived)
        turns = Counter()  # so that a rare rule is checked as often as a common one
        for algebra, rule, known in derived if example else ():
            is_small = known and all(len(algebra.factors[f].ranges) < 6 for m in known.poly for f in m)
            if is_small and turns[rule] < 2:
                turns[rule] += 1
                with contextlib.suppress(KeyError):  # a probe, a logarithm, or a lemma's own variables
                    found = set(signs_at(known, algebra, example))
                    assert found <= known.signs, (latex, rule)
                    compared += len(found)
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
        lambda: rules.cases(q, POSITIVE, supposed, rules.anything(q)),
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
    positive, negative = rules.suppose(q, POSITIVE), rules.suppose(q, NEGATIVE)
    assert rules.cases(q, POSITIVE, positive, negative).needs == negative.needs  # a = 0 is left out


def test_only_the_kernel_makes_a_known_and_it_needs_nothing_else():
    for file in Path(kernel.__file__).parents[1].rglob("*.py"):
        source = file.read_text("utf-8")
        if file.parent.name == "kernel":
            assert set(re.findall(r"from \.\.(\w+)", source)) <= {"notation"}
        else:
            assert not re.search(
                rf"\b({Known.__name__}|{Theorem.__name__})\(|known\._replace|kernel\.facts\[|kernel\._", source
            ), file


@pytest.mark.parametrize("name", ["sqrt", "log", "exp", "cos", "sin"])
@pytest.mark.parametrize("x", ["1/1000", "1/3", "2", "1001/1000", "29"])
def test_intervals_hold_the_true_value(name, x):
    found = intervals.sqrt(Fraction(x)) if name == "sqrt" else intervals.function(name, Fraction(x))
    low, high = map(sympy.Rational, intervals.ends(found))
    assert low < getattr(sympy, name)(sympy.Rational(x)).evalf(90) < high < low + sympy.Rational(1, 10**8)
