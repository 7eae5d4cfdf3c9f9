"""Whatever the table, the model and the witness, the truth lies inside the bounds."""

import random
from types import SimpleNamespace

import mpmath
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from purepca.certificates import verifier
from tests.certificates.truth import checked, real, true_sine
from tests.oracle import reference

CELLS = [st.integers(-2, 2), st.integers(-999, 999).map(lambda n: n / 7), st.sampled_from([0.1, 0.3, 1e9, -1e-9])]


@st.composite
def problems(draw):
    n, d, cell = draw(st.integers(2, 6)), draw(st.integers(1, 5)), draw(st.sampled_from(CELLS))
    rows = draw(st.lists(st.lists(cell, min_size=d, max_size=d), min_size=n, max_size=n))
    assume(any(row != rows[0] for row in rows))
    weights = draw(st.none() | st.lists(st.sampled_from([1, 2, 0.7]), min_size=n, max_size=n))
    scale = draw(st.sampled_from([None, "standard", "minmax"]))
    return rows, weights, {"center": draw(st.booleans()), "scale": scale, "ddof": draw(st.integers(0, 1))}


def blurred(vector, size, rng):
    return [float(x) + size * rng.uniform(-1, 1) for x in vector]


@settings(max_examples=150)
@given(problems(), st.sampled_from([0, 1e-12, 1e-3, 5]), st.integers(0, 999))
def test_any_model(problem, blur, seed):
    rows, weights, options = problem
    truth, rng = reference(rows, weights=weights, **options), random.Random(seed)
    k = rng.randint(1, len(rows[0]))
    components = [blurred(axis, blur, rng) for axis in truth.axes[:k]]
    variances = [float(x) * (1 + blur * rng.uniform(-1, 1)) for x in truth.variances[:k]]
    model = SimpleNamespace(components_=components, explained_variance_=variances, **options)
    checked(model, rows, weights=weights, precision=400)


@settings(max_examples=400)
@given(problems(), st.sampled_from([10, 16, 40]), st.sampled_from(["turn", "stretch", "blur", "swap"]), st.integers(0))
def test_any_witness(problem, bits, fault, seed):
    """Coarse and spoilt witnesses, whose bounds are wide enough for a missing term to show."""
    rows, weights, options = problem
    rng, size = random.Random(seed), 10.0 ** -(1 + seed % 5)
    facts = {"names": None, "columns": len(rows[0])}
    covariance = verifier.exact_covariance(verifier.blocks_of(rows, weights, facts, ""), facts, options)
    matrix, factor = verifier.fixed_point(covariance, bits)
    vectors = mpmath.eigsy(mpmath.matrix(matrix))[1].T.tolist()[::-1]
    p, q = rng.randrange(len(vectors)), rng.randrange(len(vectors))
    if fault == "turn" and p != q:
        c, s, pairs = mpmath.cos(size), mpmath.sin(size), list(zip(vectors[p], vectors[q]))
        vectors[p], vectors[q] = [c * x - s * y for x, y in pairs], [s * x + c * y for x, y in pairs]
    elif fault == "swap":
        vectors[p], vectors[q] = vectors[q], vectors[p]
    else:
        vectors[p] = blurred(vectors[p], size, rng) if fault == "blur" else [x * (1 - size) for x in vectors[p]]
    enclosure = verifier.enclose(matrix, factor, [[int(x * 2**bits) for x in v] for v in vectors], bits, False)
    truth = reference(rows, weights=weights, **options)
    with mpmath.workdps(130):
        for value, variance in zip(enclosure.values, truth.variances):
            assert abs(variance / real(covariance.unit) * 2**bits - value) <= enclosure.error
        for group in enclosure.groups:
            # The spoilt witness's own vector is the component that it is most likely to flatter.
            own = truth.axes[group[0]] if factor else vectors[group[0]]
            for component in blurred(own, 0, rng), blurred(own, size, rng), blurred(own, 3, rng):
                bounds, sine = verifier.shares(enclosure, component), true_sine(component, truth, group)
                assert sine <= real(verifier.sine(bounds, [group], bits)) + 1e-60
                for other, (low, high) in bounds.items():
                    share = (1 - true_sine(component, truth, other) ** 2) * 4**bits
                    assert low <= share + 1e-30 and share - 1e-30 <= high
