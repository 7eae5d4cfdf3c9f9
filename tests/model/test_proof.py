"""`error_bound_` holds, and each guard behind it is needed."""

import math
import random
from fractions import Fraction

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

from purepca import PCA, ConvergenceError
from purepca.linalg.primitives import DOT_ROUNDS_ONCE, dot
from purepca.linalg.verified import refinement
from purepca.linalg.verified.fixed_point import FixedMatrix
from purepca.linalg.verified.floating_point import in_floats
from purepca.linalg.verified.leading import left_out
from purepca.linalg.verified.products import products
from purepca.moments import filter as scatter_filter
from purepca.moments import rows as rows_module
from purepca.numerics import integer_matrix, spectrum
from tests.datasets import correlated, kahan
from tests.oracle import correct_digits, reference

needs_sumprod = pytest.mark.skipif(not DOT_ROUNDS_ONCE, reason="without math.sumprod every proof is in integers")


def holds(model, truth):
    return 10 ** -correct_digits(model, truth) <= model.error_bound_ <= 1e-12


@pytest.mark.parametrize("columns", [80, 150])
def test_dummy_columns(columns):
    levels = columns + 1
    model = PCA().fit([[float(i % levels == j + 1) for j in range(columns)] for i in range(2 * levels)])
    exact = [Fraction(2, 2 * levels - 1)] * (columns - 1) + [Fraction(2, levels * (2 * levels - 1))]
    worst = max(abs(Fraction(found) / wanted - 1) for found, wanted in zip(model.explained_variance_, exact))
    assert worst <= model.error_bound_ <= 1e-12


@needs_sumprod
@given(st.integers(0, 10**6), st.integers(2, 300), st.integers(0, 60))
def test_what_is_assumed_of_sumprod(seed, length, spread):
    rng = random.Random(seed)
    a, b = ([math.ldexp(rng.gauss(0, 1), rng.randint(0, spread)) for _ in range(length)] for _ in "ab")
    for _ in range(3):  # each round cancels what the last one left
        terms = [Fraction(x) * Fraction(y) for x, y in zip(a, b)]
        u, found = Fraction(1, 2**53), dot(a, b)
        allowed = u * abs(sum(terms)) * (1 + Fraction(1, 10**6)) + (4 * len(a) * u) ** 3 * sum(map(abs, terms))
        assert abs(Fraction(found) - sum(terms)) <= allowed
        a, b = a + [-found], b + [1.0]


@given(st.integers(0, 10**6), st.integers(1, 40), st.integers(1, 5), st.sampled_from([1, 20, 64, 700]), st.booleans())
def test_packed_products_are_exact(seed, count, length, bits, lower):
    rng = random.Random(seed)
    ends = [1 - 2**bits, 2**bits - 1]
    a, b = ([[rng.choice([*ends, rng.randint(*ends)]) for _ in range(length)] for _ in range(count)] for _ in "ab")
    rows = [[sum(x * y for x, y in zip(left, right)) for right in b] for left in a]
    assert products(a, b, lower) == [row[: i + 1] if lower else row for i, row in enumerate(rows)]


@given(st.integers(0, 10**6), st.integers(2, 5), st.integers(3, 16), st.booleans(), st.booleans())
def test_the_test_bounds_the_error_of_any_vectors(seed, size, digits, tied, in_integers):
    """Ties make the error as large as the bound allows: first order in the vectors' error."""
    rng = random.Random(seed)
    units = sorted((1 if tied else 1 << rng.randrange(40) for _ in range(size)), reverse=True)
    entries = [[0] * size for _ in units]
    for i, a in enumerate(units):
        for j, b in enumerate(units[: i + 1]):
            entries[i][j] = entries[j][i] = a * b * (10**digits if i == j else rng.randint(-1, 1))
    matrix = FixedMatrix(entries) if in_integers or not DOT_ROUNDS_ONCE else in_floats(entries, 0)
    skewed = [[(i == j) + rng.gauss(0, 10.0**-digits) / units[min(i, j)] for j in range(size)] for i in range(size)]
    found = refinement.refined(matrix, skewed, 4e-3, "auto")
    with mpmath.workdps(80):
        for value, true in zip(found.values, sorted(mpmath.eigsy(mpmath.matrix(entries), True), reverse=True)):
            assert abs(mpmath.mpf(found.matrix.deviation(value)) ** 2 / true - 1) <= found.error + 5e-16


@pytest.mark.parametrize(
    "make", [FixedMatrix, pytest.param(lambda entries: in_floats(entries, 0), marks=needs_sumprod)]
)
def test_the_test_looks_at_both_matrices(make):
    """B is diagonal for the first vectors and G for the second, yet neither are eigenvectors."""
    for vectors in [[1.0, 0.0], [-0.5, 1.0]], [[1.0, 0.0], [0.0, 1.0]]:
        found = refinement.refined(make([[2 * 10**6, 10**6], [10**6, 2 * 10**6]]), vectors, 1e-13, "auto")
        assert found is None or [found.matrix.deviation(x) ** 2 for x in found.values] == pytest.approx(
            [3e6, 1e6], rel=2e-13
        )


def test_a_lesser_pair_is_not_taken_for_the_leading_one():
    matrix = [[4.0, 0.0, 0.0], [0.0, 4.001, 0.0], [0.0, 0.0, 1.0]]
    assert left_out(matrix, [[1.0, 0.0, 0.0]], 1e-12) is None
    assert left_out(matrix, [[0.0, 1.0, 1e-9]], 1e-12) is None
    assert left_out(matrix, [[0.0, 1.0, 0.0]], 1e-12).trace == pytest.approx(5 / 4.001, rel=1e-15, abs=0)


def any_conditioning(monkeypatch):
    monkeypatch.setattr(scatter_filter, "is_conditioned", lambda *given: True)


def no_second_pass(monkeypatch):
    monkeypatch.setattr(scatter_filter, "_lost", lambda *given: None)


def any_column(monkeypatch):
    monkeypatch.setattr(scatter_filter, "_is_ordinary", lambda *given: True)


def any_offset(monkeypatch):
    errors = scatter_filter._errors
    monkeypatch.setattr(scatter_filter, "_errors", lambda *given: (errors(*given)[0], 0.0))


def integers_as_they_are(monkeypatch):
    monkeypatch.setattr(rows_module, "kinds_in", lambda columns: {float})


def any_rank(monkeypatch):
    monkeypatch.setattr(integer_matrix, "rank_of", lambda *given: 0)


LONG = [[2**56 + 10**9 * (i * i % 17) + i, i % 5] for i in range(40)]
CHAIN = [[(j == i) + 10**9 * (j == i + 1) for j in range(9)] for i in range(9)]  # its least variance is 1e-144


@pytest.mark.parametrize(
    ("weaken", "rows"),
    [
        (any_rank, CHAIN + [[-x for x in row] for row in CHAIN]),
        pytest.param(any_conditioning, correlated(60, 8, noise=1e-4), marks=needs_sumprod),
        pytest.param(no_second_pass, correlated(60, 8, noise=8e-3, decades=0), marks=needs_sumprod),
        pytest.param(any_column, LONG, marks=needs_sumprod),
        pytest.param(any_column, [[2**60 + i % 3, i % 5] for i in range(40)], marks=needs_sumprod),
        pytest.param(
            integers_as_they_are, [[10**6 + (i % 3 and i / 7), i % 5] for i in range(40)], marks=needs_sumprod
        ),
        pytest.param(
            any_offset,
            [[2e10 + a + b, 2e10 + a - b / 99 + b] for a, b in correlated(50, 2, decades=0)],
            marks=needs_sumprod,
        ),
    ],
    ids=lambda given: getattr(given, "__name__", ""),
)
def test_each_guard_is_needed(weaken, rows, monkeypatch):
    truth = reference(rows, digits=250)
    assert holds(PCA().fit(rows), truth)
    weaken(monkeypatch)
    assert not holds(PCA().fit(rows), truth)


@pytest.mark.parametrize("solver", ["auto", "jacobi", "power", "rayleigh"])
def test_a_bad_proposal_is_refined_or_refused(solver, monkeypatch):
    rows, asked = kahan(8), set()
    solve = spectrum.largest_pairs

    def careless(matrix, k, name, *more):
        asked.add(name)
        values, vectors = solve(matrix, k, name, *more)
        return values, [[round(x, 3) for x in vector] for vector in vectors]

    monkeypatch.setattr(spectrum, "largest_pairs", careless)
    assert holds(PCA(solver=solver).fit(rows), reference(rows)) and asked == {solver}
    monkeypatch.setattr(refinement, "error_bound", lambda *given: 0.0)
    assert not holds(PCA(solver=solver).fit(rows), reference(rows))
    monkeypatch.setattr(refinement, "error_bound", lambda *given: 2e-12)
    with pytest.raises(ConvergenceError):
        PCA(solver=solver).fit(correlated(9, 2))


def test_a_few_components_far_below_the_first():
    rows = [[row[0] * 1e4] + row[1:] for row in correlated(70, 20, noise=0.03, decades=0)]
    model = PCA(3).fit(rows)
    assert holds(model, reference(rows, digits=45))
    assert holds(model.partial_fit(rows[:9]), reference(rows + rows[:9], digits=45))


@pytest.mark.parametrize(
    "change",
    [{"n_components": None}, {"scale": "standard"}, {"scale": "minmax"}, {"center": False}, {"ddof": 0}],
    ids=str,
)
def test_after_new_options_the_bound_holds_or_the_call_raises(change):
    rows = correlated(90, 20, noise=0.02, decades=0)
    model = PCA(2).fit(rows[:80])
    before = model.explained_variance_
    try:
        model.set_params(**change).partial_fit(rows[80:])
    except ValueError as error:
        assert "afresh" in str(error) and change.keys() <= {"n_components", "scale"}
        assert model.explained_variance_ == before
    else:
        assert holds(model, reference(rows, **{key: x for key, x in change.items() if key != "n_components"}))


@pytest.mark.parametrize("solver", ["auto", "rayleigh"])
def test_what_a_truncated_fit_leaves_out(solver):
    rows = [[a, b, 1e-150 * c, 1e-150 * d, *(1e-160 * x for x in more)] for a, b, c, d, *more in correlated(30, 16)]
    rest = sum(reference(rows, digits=400).variances[2:]) ** 0.5
    assert PCA(2, solver=solver).fit(rows).residual_deviation_ == pytest.approx(float(rest), rel=1e-12, abs=0)


@pytest.mark.parametrize("solver", ["auto", "power"])
@pytest.mark.parametrize("noise", [0, 1e-13])
def test_a_truncated_fit_finds_the_same_nulls(solver, noise):
    rows = correlated(40, 15, noise=noise, factors=2, decades=0)
    rows = [[*row, 1 + round(3 * row[0]) * 2.0**-52, row[0] + 1e-20 * i] for i, row in enumerate(rows)]
    few, every = (PCA(k, scale="minmax", solver=solver).fit(rows) for k in (2, None))
    assert few.rank_ == every.rank_ and holds(few, reference(rows, scale="minmax", digits=70))


@pytest.mark.parametrize("scale", [None, "standard"])
def test_a_truncated_fit_goes_on_after_a_wild_row(scale):
    rows = correlated(90, 20, noise=0.03, factors=2, decades=0)
    wild = [[1e6, *rows[0][1:]]]
    assert holds(PCA(2, scale=scale).fit(rows).partial_fit(wild), reference(rows + wild, scale=scale, digits=45))


def test_a_second_variance_too_small_for_the_filters_doubt():
    rows = [
        [a * 1e3 + x for x in row]
        for (a,), row in zip(correlated(90, 1, 1, decades=0), correlated(90, 20, noise=9, decades=0))
    ]
    assert holds(PCA(2).fit(rows), reference(rows, digits=45))
