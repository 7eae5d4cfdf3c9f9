import math

import numpy as np
import pytest

from purepca.linalg import eigenpairs, steps
from tests.matrices import with_values

MATRIX = with_values([8.0, 4.0, 1.0, 0.5])


@pytest.mark.parametrize(
    "matrix", [MATRIX, with_values([1.0 + i for i in range(40)]), (np.array(MATRIX) * 1e100).tolist()]
)
def test_each_rotation_zeroes_its_entry_and_lowers_the_rest(matrix):
    records, size = list(steps(matrix)), np.linalg.norm(matrix)
    for before, after in list(zip(records, records[1:]))[:300]:
        assert abs(after.matrix[after.p][after.q]) <= 1e-14 * size and abs(after.angle) <= math.pi / 4
        removed = 2 * before.matrix[after.p][after.q] ** 2
        assert before.off_norm**2 - after.off_norm**2 == pytest.approx(removed, abs=1e-13 * size**2)
    assert sorted(np.diag(records[-1].matrix), reverse=True) == pytest.approx(eigenpairs(matrix, solver="jacobi")[0])


def test_power_iteration_gains_the_ratio_of_the_top_values():
    residuals = [step.residual for step in steps(MATRIX, "power", 1)]
    assert residuals[18] / residuals[17] == pytest.approx(4 / 8, rel=1e-6)


def test_rayleigh_never_goes_down():
    records = list(steps(with_values([1.0, 0.9999, 0.9, 0.2, -3.0]), "rayleigh"))
    assert max(step.number for step in records) > 21  # the finisher ran too
    assert all(b.value >= a.value - 1e-15 for a, b in zip(records, records[1:]) if b.number)


@pytest.mark.parametrize("solver", ["power", "rayleigh"])
def test_steps_end_in_the_very_pairs_that_eigenpairs_gives(solver):
    found = [step for step in steps(MATRIX, solver) if step.converged]
    values, vectors = eigenpairs(MATRIX, solver=solver)
    assert [step.value for step in found] == values
    assert np.array_equal(np.abs([step.vector for step in found]), np.abs(vectors))


@pytest.mark.parametrize("solver", ["jacobi", "power", "rayleigh"])
def test_records_are_immutable(solver):
    assert len({hash(step) for step in steps(MATRIX, solver)}) > 3


def test_bad_input_is_refused_before_the_first_step():
    with pytest.raises(ValueError, match="symmetric"):
        steps([[1, 2], [3, 4]])
