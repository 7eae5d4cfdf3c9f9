"""The same solvers in other number types. mpmath at more digits, and numpy's float32, are the references."""

import decimal
import math
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest

from purepca.linalg import ConvergenceError, eigenpairs, steps
from tests.datasets import ROOT
from tests.matrices import errors, families

every_solver = pytest.mark.parametrize("solver", ["jacobi", "power", "rayleigh", "rqi", "lanczos"])
HILBERT = [[Fraction(1, i + j + 1) for j in range(4)] for i in range(4)]


def numbers_in(record):
    def flat(x):
        return [number for part in x for number in flat(part)] if isinstance(x, tuple) else [x]

    return [
        x
        for name, part in record._asdict().items()
        if name != "angle"
        for x in flat(part)
        if not isinstance(x, (int, str))
    ]


@every_solver
@pytest.mark.parametrize("kind", [Decimal, mpmath.mpf])
@pytest.mark.parametrize("power", [0, -1000, 1000])
def test_fifty_digits_at_any_scale_even_if_the_run_is_read_later(solver, kind, power):
    with decimal.localcontext(decimal.Context(50)), mpmath.workdps(50):
        trace = steps([[x * Fraction(10) ** power for x in row] for row in HILBERT], solver, arithmetic=kind)
    assert {type(x) for step in trace for x in numbers_in(step)} == {kind}
    values = trace.pairs()[0]
    assert str(trace).endswith("Converged.")
    with mpmath.workdps(80):
        expected = mpmath.eigsy(mpmath.hilbert(4), eigvals_only=True)[::-1] * mpmath.mpf(10) ** power
        assert max(abs(mpmath.mpf(str(x)) - y) for x, y in zip(values, expected)) < 1e-48 * expected[0]


@every_solver
@pytest.mark.parametrize(("kind", "epsilon", "huge"), [("float32", 2**-23, 1e35), (Decimal, 1e-11, 1e300)])
def test_families(solver, kind, epsilon, huge):
    for name, matrix in families(4, huge=huge, epsilon=epsilon).items():
        with decimal.localcontext(decimal.Context(12)):
            values, vectors = steps(matrix, solver, arithmetic=kind).pairs()
        assert max(errors(matrix, [*map(float, values)], [[*map(float, v)] for v in vectors])) <= 50 * epsilon, name


@every_solver
def test_float32_reports_only_float32_values(solver):
    numbers = [x for step in steps(HILBERT, solver, arithmetic="float32") for x in numbers_in(step)]
    assert numbers == np.float32(numbers).tolist() and {type(x) for x in numbers} == {float}


def test_float32_rounds_every_operation_as_numpy_does():
    matrix, x = np.float32([[0.3, 0.7, 0.1], [0.7, -0.2, 0.4], [0.1, 0.4, 0.9]]), np.float32([1, 0, 0])
    for step in steps(matrix, "power", plain=True, start=x, max_steps=20, arithmetic="float32"):
        assert step.vector == tuple(x)
        image = matrix[:, 0] * x[0] + matrix[:, 1] * x[1] + matrix[:, 2] * x[2]
        x = image / np.float32(math.hypot(*image))


def test_fractions_match_a_hand_calculation():
    records = list(steps([[4, 1], [1, 3]], "power", plain=True, start=[2, 0], max_steps=3, arithmetic=Fraction))
    assert [step.vector for step in records] == [(1, Fraction(*pair)) for pair in ((0, 1), (1, 4), (7, 17), (38, 75))]
    assert [step.value for step in records[:2]] == [4, Fraction(75, 17)]
    assert records[0].residual == 1 and abs(records[1].residual - Fraction(11, 17)) < 1e-18
    assert {type(x) for step in records for x in numbers_in(step)} == {Fraction}


def test_a_residual_in_fractions_is_the_euclidean_one_far_below_the_range_of_floats():
    matrix = [[Fraction(x, 10**400) for x in row] for row in ([2, 1, 1], [1, 0, 0], [1, 0, 0])]
    first = next(steps(matrix, "power", start=[1, 0, 0], arithmetic=Fraction))
    assert abs((first.residual * 10**400) ** 2 - 2) < 1e-18 and not first.converged


@pytest.mark.parametrize("solver", ["power", "rqi"])
def test_a_safeguarded_run_in_fractions_ends(solver):
    values, _ = steps([[3, 4], [4, -3]], solver, 1, start=[1, 0], arithmetic=Fraction).pairs()
    assert abs(values[0] - 5) < 1e-25


def test_fractions_that_outgrow_the_limit_end_the_run():
    records = list(steps(HILBERT, "rqi", plain=True, start=[1, 1, 1, 1], max_steps=50, arithmetic=Fraction))
    assert 2 < len(records) < 10 and not records[-1].converged and repr(records)
    with pytest.raises(ConvergenceError, match="4,000 digits.*Decimal"):
        list(steps(HILBERT, "rqi", tol=0, arithmetic=Fraction))


def test_entries_count_as_written():
    entries = [Decimal("-0.1"), Fraction(1, 3), 10**30 + 1, 0.1, mpmath.mpf(-3) / 4, np.int64(7), np.float32(0.5)]
    matrix = [[x if i == j else 0 for j in range(7)] for i, x in enumerate(entries)]
    read = steps(matrix, "power", arithmetic=Fraction).matrix
    expected = [Fraction(-1, 10), Fraction(1, 3), 10**30 + 1, Fraction(3602879701896397, 2**55), -0.75, 7, 0.5]
    assert [row[i] for i, row in enumerate(read)] == expected


def test_floats_may_be_symmetric_only_up_to_rounding():
    matrix = steps([[1.0, 1.0], [1 + 2.0**-52, 1.0]], "power", arithmetic=Fraction).matrix
    assert matrix[0][1] == matrix[1][0] == 1 + Fraction(1, 2**53)


@pytest.mark.parametrize(
    ("matrix", "kind", "message"),
    [
        ([[1, Fraction(1, 3)], [Fraction(1, 3) + Fraction(1, 10**40), 1]], Decimal, "not symmetric: row 1, column 0"),
        ([[1.0, 2.0], [2.1, 1.0]], Decimal, "not symmetric"),
        ([[Decimal("NaN")]], Decimal, "row 0, column 0.*NaN"),
        ([[Decimal("sNaN")]], Decimal, "row 0, column 0"),
        ([[mpmath.inf]], mpmath.mpf, "infinite"),
        ([[Decimal("1e999999999")]], Decimal, "limit of 1e±10000"),
        ([[mpmath.mpf("1e-999999999")]], mpmath.mpf, "limit of 1e±10000"),
        ([["1"]], Fraction, "text"),
        ([[1e39]], "float32", "too large for float32"),
    ],
)
def test_bad_entries(matrix, kind, message):
    with pytest.raises((ValueError, TypeError), match=message):
        steps(matrix, "power", arithmetic=kind)


def test_floats_load_no_other_number_type():
    program = (
        "import sys; from purepca.linalg import eigenpairs, steps; A = [[2, 1], [1, 2]]; eigenpairs(A); list(steps(A));"
        "assert not {'decimal', 'fractions', 'mpmath'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-S", "-c", program], cwd=ROOT, check=True)


def test_a_fit_loads_no_tracing():
    program = "import sys, purepca; purepca.PCA().fit([[1], [2]]); assert 'purepca.linalg.tracing' not in sys.modules"
    subprocess.run([sys.executable, "-S", "-c", program], cwd=ROOT, check=True)


def test_a_tie_about_the_shift_ends_a_run_in_fractions():
    with pytest.raises(ConvergenceError):
        list(steps([[1, 1], [1, 1]], "power", shift=1, start=[1, 0], arithmetic=Fraction))


def test_entries_are_rounded_only_once():
    just_past_a_tie = 1 + Fraction(1, 2**24) + Fraction(1, 2**80)
    assert steps([[just_past_a_tie]], arithmetic="float32").matrix == ((1 + 2**-23,),)
    with mpmath.workprec(53):
        for numerator in range(10**20, 10**20 + 10**6, 10**4 + 1):  # Python divides integers with one rounding
            assert steps([[Fraction(numerator, 7)]], arithmetic=mpmath.mpf).matrix == ((numerator / 7,),)


@pytest.mark.parametrize(("kind", "power"), [(float, 400), (float, 320), ("float32", 50), ("float32", 43)])
def test_a_matrix_that_underflows_is_refused(kind, power):
    with pytest.raises(ValueError, match="too small for float"):
        steps([[Fraction(x, 10**power) for x in row] for row in ([2, 1], [1, 3])], arithmetic=kind)


def test_an_eigenvalue_that_overflows_is_refused():
    for solve in eigenpairs, lambda matrix: steps(matrix).pairs():
        with pytest.raises(ValueError, match="too large for a float"):
            solve([[1e308, 1e308], [1e308, 1e308]])


@every_solver
@pytest.mark.parametrize("digits", [3, 4])
def test_a_run_in_a_few_digits_gets_nearly_all_of_them(solver, digits):
    with decimal.localcontext(decimal.Context(digits)):
        vector = steps([[2, 1], [1, 3]], solver, arithmetic=Decimal).pairs()[1][0]
    assert abs(float(vector[1] / vector[0]) - (1 + math.sqrt(5)) / 2) <= 2 * 10 ** (1 - digits)


def test_two_digits_are_too_few():
    with decimal.localcontext(decimal.Context(2)), pytest.raises(ValueError, match="under 3 digits"):
        steps([[2, 1], [1, 3]], arithmetic=Decimal)
