"""One suite for every solver. LAPACK, through numpy, is the peer for the values."""

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from purepca.linalg import ConvergenceError, eigenpairs, jacobi, solvers, tridiagonal
from tests.datasets import CASES
from tests.matrices import errors, families, from_entries, with_values

EPSILON = 2.0**-52
every_solver = pytest.mark.parametrize("solver", ["auto", "jacobi", "power", "rayleigh"])


def check(matrix, solver, k=None, name=""):
    values, vectors = eigenpairs(matrix, k, solver)
    bound = 50 * len(matrix) * EPSILON if solver in ("auto", "jacobi") else 1e-9
    expected = np.linalg.eigvalsh(matrix)[::-1]
    assert len(values) == len(vectors) == (k or len(matrix)), name
    assert values == sorted(values, reverse=True), name
    assert max(errors(matrix, values, vectors)) <= bound, name
    assert abs(expected[:k] - values).max() <= bound * abs(expected).max(), name


@every_solver
@pytest.mark.parametrize("size", [1, 2, 3, 5, 10, 21])
def test_families(solver, size):
    for name, matrix in families(size).items():
        check(matrix, solver, name=name)
        check(matrix, solver, min(size, 2), name)


@pytest.mark.parametrize(
    ("solver", "k"), [("auto", None), ("auto", 4), ("jacobi", None), ("power", 2), ("rayleigh", 2)]
)
def test_families_large_enough_for_the_shortcuts(solver, k):
    for name, matrix in families(44, seed=2).items():
        check(matrix, solver, k, name)


@every_solver
def test_a_repeated_top_value_is_not_missed(solver):
    check(with_values([9.0] * 3 + [4.0] + [i / 100 for i in range(66)]), solver, 4)


@every_solver
@pytest.mark.parametrize("case", CASES["matrices"], ids=lambda case: case["name"])
def test_stored_cases(solver, case):
    assert eigenpairs(case["matrix"], solver=solver)[0] == pytest.approx(case["values"], rel=1e-13, abs=0)
    assert eigenpairs(case["matrix"], 1, solver)[0] == pytest.approx(case["values"][:1], rel=1e-13, abs=0)


@every_solver
def test_a_start_that_is_a_lesser_eigenvector(solver, monkeypatch):
    for module in "solvers", "lanczos":
        monkeypatch.setattr(f"purepca.linalg.{module}.generic_start", lambda a, *_: [0.0] * (len(a) - 1) + [1.0])
    matrix = [[2, 1, 0, 0], [1, 2, 0, 0], [0, 0, 1, 0], [0, 0, 0, 2.5]]
    assert eigenpairs(matrix, 1, solver)[0] == pytest.approx([3], rel=1e-14, abs=0)


@every_solver
def test_small_values_keep_their_digits_in_mixed_units(solver):
    matrix = from_entries(6, lambda i, j: 0.5 ** abs(i - j) * 10.0 ** (4 * (i * 5 % 6 + j * 5 % 6)))
    with mpmath.workdps(80):
        expected = sorted(map(float, mpmath.eigsy(mpmath.matrix(matrix), eigvals_only=True)), reverse=True)
    assert eigenpairs(matrix, solver=solver)[0] == pytest.approx(expected, rel=1e-12, abs=0)


@every_solver
@given(
    st.lists(st.integers(-3, 3) | st.floats(-1e6, 1e6, allow_subnormal=False), min_size=36, max_size=36),
    st.integers(1, 6),
)
def test_any_matrix(solver, entries, size):
    check(from_entries(size, lambda i, j: entries[6 * i + j]), solver)


@pytest.mark.parametrize(("solver", "size"), [("auto", 6), ("jacobi", 6), ("power", 6), ("rayleigh", 6)])
def test_running_out_of_steps_raises(solver, size, monkeypatch):
    for module in jacobi, tridiagonal:
        monkeypatch.setattr(module, "MAX_SWEEPS", 1)
    monkeypatch.setattr(solvers, "step_limit", lambda rest: 1)
    with pytest.raises(ConvergenceError, match="did not converge in 1 step ") as caught:
        eigenpairs(families(size)["random"], solver=solver)
    assert caught.value.steps == 1 and caught.value.residual > 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([],), "empty"),
        (([[1, 2]],), "square"),
        (([[1, 2], [2]],), "row 1"),
        (([[1, 2], [3, 1]],), "not symmetric: row 1, column 0"),
        (([[1e-30, 2e-30], [3e-30, 1e-30]],), "not symmetric"),
        (([[1, float("nan")], [2, 1]],), "row 0, column 1.*NaN"),
        (([[1, 2], [2, float("inf")]],), "row 1, column 1.*infinite"),
        (([["1"]],), "text"),
        (([[bytearray(b"1")]],), "text"),
        (([[1]], 2), "from 1 to 1"),
        (([[1]], 0), "from 1 to 1"),
        (([[1]], None, "qr"), "'jacobi'"),
        (([[0.0] * 3000] * 3000,), "limit"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(ValueError, match=message):
        eigenpairs(*arguments)


@every_solver
def test_the_input_is_left_alone(solver):
    matrix = [[2.0, 1.0], [1.0 + EPSILON, 2.0]]
    eigenpairs(matrix, solver=solver)
    assert matrix == [[2.0, 1.0], [1.0 + EPSILON, 2.0]]
