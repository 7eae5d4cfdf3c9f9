"""`steps`: the safeguarded runs find the answer, and the plain ones do what the textbook does."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest

from purepca.linalg import ConvergenceError, eigenpairs, steps
from tests.matrices import errors, families, with_values

MATRIX = with_values([8.0, 4.0, 1.0, 0.5])
SOLVERS = ["jacobi", "power", "rayleigh", "rqi", "lanczos"]
PLUS_MINUS = [[3, 4], [4, -3]]
every_solver = pytest.mark.parametrize("solver", SOLVERS)


def near(expected, tolerance=1e-13):
    return pytest.approx(expected, rel=tolerance, abs=0)


def pairs_found(records, k=None):
    """The values and vectors that a run ends in, largest first."""
    last = records[-1]
    if hasattr(last, "matrix"):
        pairs = [(row[i], last.vectors[i]) for i, row in enumerate(last.matrix)]
    elif hasattr(last, "values"):
        pairs = list(zip(last.values, last.vectors))
    else:
        pairs = [(step.value, step.vector) for step in records if step.converged]
    return tuple(map(list, zip(*sorted(pairs, key=lambda pair: -pair[0])[:k])))


@pytest.mark.parametrize("pivot", [None, "cyclic", "largest"])
@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize("scale", [1, 1e100])
def test_each_rotation_zeroes_its_entry_and_lowers_the_rest(pivot, plain, scale):
    matrix = np.array(MATRIX) * scale
    records, size = list(steps(matrix, pivot=pivot, plain=plain)), np.linalg.norm(matrix)
    for before, step in zip([matrix] + [np.array(step.matrix) for step in records], records):
        assert step.matrix[step.p][step.q] == 0 and abs(step.angle) <= math.pi / 4
        assert step.entry == before[step.p, step.q]
        assert step.off_norm**2 + 2 * step.entry**2 == near(np.sum((before - np.diag(np.diag(before))) ** 2))
        vectors = np.array(step.vectors)
        assert abs(vectors @ matrix @ vectors.T - step.matrix).max() <= 1e-15 * size
        if pivot == "largest" and plain:
            assert abs(step.entry) == abs(np.triu(before, 1)).max()
    assert [step.converged for step in records] == [False] * (len(records) - 1) + [True]
    assert pairs_found(records)[0] == near([8 * scale, 4 * scale, scale, scale / 2])


@pytest.mark.parametrize("options", [{"pivot": "cyclic"}, {"plain": True}])
def test_the_cyclic_rule_goes_row_by_row(options):
    places = [(step.sweep, step.p, step.q, step.phase) for step in steps(MATRIX, **options)]
    assert places[:12] == [(sweep, *pair, "cyclic") for sweep in (1, 2) for pair in itertools.combinations(range(4), 2)]


def test_only_the_safeguard_keeps_a_small_eigenvalue():
    graded = [[1, 1e-17], [1e-17, 2e-34]]  # the determinant is 1e-34
    assert list(steps(graded, plain=True)) == []
    assert pairs_found(list(steps(graded)))[0] == near([1, 1e-34])


@pytest.mark.parametrize("shift", [None, 0.25, -3])
def test_plain_power_iteration_is_the_textbook_loop(shift):
    x = np.array([1.0, 2, 3, 4]) / math.sqrt(30)
    records = list(steps(MATRIX, "power", plain=True, start=[1, 2, 3, 4], shift=shift, max_steps=30))
    assert [step.number for step in records] == list(range(31))
    for step in records:
        assert abs(x - step.vector).max() <= 1e-14 and step.value == near(x @ MATRIX @ x)
        assert (step.shift, step.converged) == (shift or 0, False)
        assert (step.phase, step.stride) == (("power", 1) if step.number else ("start", 0))
        x = MATRIX @ x - (shift or 0) * x
        x /= np.linalg.norm(x)


@pytest.mark.parametrize("scale", [1, 1e200])
def test_each_power_record_says_what_was_done(scale):
    matrix = np.array(with_values([3.0, 2.9, -1.0, -4.0]))
    records = list(steps(matrix * scale, "power", 1))
    assert records[1].shift == near(-np.linalg.norm(matrix) * scale) and records[-1].phase == "squared"
    for before, step in zip(records, records[1:]):
        x = np.linalg.matrix_power((matrix - step.shift / scale * np.eye(4)) / 8, step.stride) @ before.vector
        assert abs(x / np.linalg.norm(x) - step.vector).max() <= 1e-12


def test_a_plus_minus_pair_defeats_only_the_plain_run():
    records = list(steps(PLUS_MINUS, "power", plain=True, start=[1, 0], max_steps=50))
    assert len(records) == 51 and not any(step.converged for step in records) and records[-1].residual == near(4)
    assert not list(steps(PLUS_MINUS, "power", plain=True))[-1].converged
    assert pairs_found(list(steps(PLUS_MINUS, "power", start=[1, 0])))[0] == near([5, -5])


@pytest.mark.parametrize("solver", SOLVERS[1:])
def test_a_start_orthogonal_to_the_top_vector_defeats_only_the_plain_run(solver):
    matrix, start = np.diag([3.0, 2.0, 1.0]), [0, 2, 1]
    assert pairs_found(list(steps(matrix, solver, 1, plain=True, start=start)))[0] == near([2])
    assert pairs_found(list(steps(matrix, solver, 1, start=start)), 1)[0] == near([3])


def test_plain_power_iteration_finds_the_largest_in_size():
    assert pairs_found(list(steps([[-4, 5], [5, -4]], "power", 1, plain=True)))[0] == near([-9])


def test_hotellings_deflation_loses_the_small_value_that_householders_keeps():
    matrix = [[1e10, 1e5], [1e5, 2.0]]
    small = 1e10 / np.linalg.eigvalsh(matrix)[1]  # the determinant over the large value
    found = {
        way: list(steps(np.array(matrix), "power", plain=True, deflation=way, tol=1e-4, start=[1, 1]))
        for way in ("hotelling", "householder")
    }
    overlaps = {way: abs(np.dot(*pairs_found(records)[1])) for way, records in found.items()}
    assert pairs_found(found["householder"])[0][1] == near(small, 1e-9)
    assert overlaps["householder"] <= 1e-16 and overlaps["hotelling"] > 1e-12


def test_the_ascent_never_goes_down_and_names_its_phases():
    matrix = with_values([1.0, 0.9999, 0.9, 0.2, -3.0])
    records = list(steps(matrix, "rayleigh"))
    assert all(b.value >= a.value - 1e-15 for a, b in zip(records, records[1:]) if b.number)
    first = [step for step in records if step.component == 0]
    assert [phase for phase, _ in itertools.groupby(step.phase for step in first)] == ["start", "ascent", "inverse"]
    for before, step in zip(first, first[1:]):
        if step.phase == "inverse" and step.residual > 1e-8:
            x = np.linalg.solve(step.shift * np.eye(5) - matrix, before.vector)
            assert step.shift > 1 and abs(x / np.linalg.norm(x) - step.vector).max() <= 1e-9


def test_plain_ascent_takes_the_best_point_in_the_gradients_plane():
    matrix = np.array(with_values([1.0, 0.9999, 0.9, 0.2, -3.0]))
    records = list(steps(matrix, "rayleigh", plain=True, max_steps=60))
    assert len(records) == 61 and not records[-1].converged
    for before, step in zip(records, records[1:]):
        plane = np.linalg.qr(np.array([before.vector, matrix @ before.vector]).T)[0]
        assert step.phase == "ascent" and step.value == near(np.linalg.eigvalsh(plane.T @ matrix @ plane)[1])


def test_rayleigh_quotient_iteration_cubes_the_tangent():
    records = list(steps([[4, 0], [0, 1]], "rqi", 1, plain=True, start=[2, 1], max_steps=4, arithmetic=Fraction))
    assert [abs(step.vector[1]) for step in records] == [Fraction(1, 2**3**n) for n in range(5)]
    assert [step.shift for step in records[1:]] == [step.value for step in records[:-1]]


def test_rayleigh_quotient_iteration_survives_a_singular_shift():
    last = list(steps([[4, 0], [0, 1]], "rqi", 1, plain=True, start=[2, 1]))[-1]
    assert (last.shift, last.vector, last.residual, last.converged) == (4, (1, 0), 0, True)


def test_a_cycle_defeats_only_plain_rayleigh_quotient_iteration():
    options = {"start": [1, 1], "max_steps": 9, "arithmetic": Fraction}
    assert {step.value for step in steps([[4, 0], [0, 1]], "rqi", 1, plain=True, **options)} == {Fraction(5, 2)}
    assert list(steps([[4, 0], [0, 1]], "rqi", 1, **options))[-1].value == 4


@pytest.mark.parametrize("plain", [False, True])
def test_ritz_values_are_those_of_the_krylov_space(plain):
    matrix, start = np.array(with_values([9.0, 5.0, 2.0, 1.0, -1.0, -3.0])), np.arange(1.0, 7)
    for step in steps(matrix, "auto", 2, start=start, plain=plain):
        space = np.linalg.qr(np.array([np.linalg.matrix_power(matrix, n) @ start for n in range(step.number)]).T)[0]
        assert step.values == near(np.linalg.eigvalsh(space.T @ matrix @ space)[::-1][:2], 1e-10)
        for value, vector, residual in zip(step.values, np.array(step.vectors), step.residuals):
            assert abs(np.linalg.norm(matrix @ vector - value * vector) - residual) <= 1e-12
        assert (step.value, step.vector, step.residual) == (step.values[0], step.vectors[0], step.residuals[0])
    assert step.converged


def test_plain_lanczos_finds_a_ghost():
    matrix = np.diag([100.0] + [i / 30 for i in range(29)])
    last = list(steps(matrix, "lanczos", 2, plain=True, max_steps=25))[-1]
    assert last.values == near([100, 100], 1e-9)
    assert list(steps(matrix, "lanczos", 2))[-1].values == near([100, 28 / 30])


def test_lanczos_restarts_to_find_a_repeated_value():
    records = list(steps(np.diag([2.0, 2.0, 1.0]), "lanczos", 2, start=[1, 0, 0]))
    assert records[1].phase == "restart" and records[-1].values == near([2, 2])
    assert [step.converged for step in steps(np.eye(3), "lanczos", 2, start=[1, 0, 0], plain=True)] == [False]


@pytest.mark.parametrize(
    ("solver", "options"),
    [
        ("jacobi", {"pivot": "cyclic"}),
        ("jacobi", {"pivot": "largest"}),
        ("power", {"deflation": "hotelling"}),
        ("power", {"start": [1, 0, 0, 0, 0]}),
        ("rayleigh", {"deflation": "hotelling", "start": [1] * 5}),
        ("rqi", {}),
        ("rqi", {"deflation": "hotelling"}),
        ("rqi", {"start": [1] * 5}),
        ("lanczos", {"start": [1] * 5}),
    ],
)
@pytest.mark.parametrize("k", [2, 5])
def test_a_steered_run_with_its_safeguards_still_finds_the_largest_pairs(solver, options, k):
    for name, matrix in families(5).items():
        records = list(steps(matrix, solver, k, **options))
        if records:
            values, vectors = pairs_found(records, k)
            expected = np.linalg.eigvalsh(matrix)[::-1]
            assert max(errors(matrix, values, vectors)) <= 1e-13, name
            assert abs(expected[:k] - values).max() <= 1e-13 * abs(expected).max(), name


@every_solver
@pytest.mark.parametrize("tol", [None, 0])
def test_a_plain_run_never_raises(solver, tol):
    for matrix in [*families(3).values(), [[2.0]]]:
        starts = [None] if solver == "jacobi" else [None, [1] + [0] * (len(matrix) - 1)]
        for start in starts:
            records = list(steps(matrix, solver, plain=True, start=start, tol=tol, max_steps=12))
            assert all(step.number <= 12 and step == step for step in records)


@every_solver
def test_max_steps_raises_unless_plain(solver):
    seen = []
    with pytest.raises(ConvergenceError, match="in 2 steps") as caught:
        seen.extend(steps(np.array(MATRIX) * 1e200, solver, max_steps=2))
    assert seen[-1].number == caught.value.steps == 2
    left = seen[-1].off_norm if solver == "jacobi" else max(getattr(seen[-1], "residuals", [seen[-1].residual]))
    assert caught.value.residual == left
    last = list(steps(MATRIX, solver, plain=True, max_steps=2))[-1]
    assert (last.number, last.converged) == (2, False)


@every_solver
@pytest.mark.parametrize("plain", [False, True])
def test_tol_stops_at_the_first_step_within_that_share_of_the_norm(solver, plain):
    matrix = np.array(with_values([8.0, 4.0, 3.0, 2.0, 1.0, 0.5, 0.25, 0.1])) * 1e-6
    records = itertools.takewhile(
        lambda step: not getattr(step, "component", 0), steps(matrix, solver, 1, tol=1e-3, plain=plain)
    )
    *earlier, last = (step.off_norm if solver == "jacobi" else step.residual for step in records)
    assert last <= 1e-3 * np.linalg.norm(matrix) < min(earlier)


@pytest.mark.parametrize("solver", ["jacobi", "power", "rayleigh", "auto"])
def test_steps_end_in_the_very_pairs_that_eigenpairs_gives(solver):
    values, vectors = eigenpairs(MATRIX, solver=solver)
    found = pairs_found(list(steps(MATRIX, solver)))
    assert found[0] == values and np.array_equal(np.abs(found[1]), np.abs(vectors))


@every_solver
def test_records_are_immutable_and_a_trace_is_an_iterator(solver):
    trace = steps(MATRIX, solver)
    first = next(trace)
    str(trace)
    assert [first, *trace] == list(trace.records()) and list(trace) == []
    assert len({hash(step) for step in trace.records()}) > 3


@pytest.mark.parametrize(
    ("solver", "options", "message"),
    [
        ("jacobi", {"start": [1, 0]}, "start does not apply to solver='jacobi'"),
        ("jacobi", {"shift": 0}, "shift does not apply.*use solver='power'"),
        ("jacobi", {"deflation": "hotelling"}, "deflation does not apply"),
        ("power", {"pivot": "cyclic"}, "pivot does not apply"),
        ("rayleigh", {"shift": 1}, "shift does not apply"),
        ("rqi", {"shift": 1}, "shift does not apply"),
        ("auto", {"deflation": "hotelling"}, "deflation does not apply"),
        ("qr", {}, "solver must be one of"),
        ("jacobi", {"pivot": "rook"}, "pivot must be one of"),
        ("power", {"deflation": "wielandt"}, "deflation must be one of"),
        ("power", {"start": [0, 0]}, "start must be a list of 2 numbers that are not all zero"),
        ("power", {"start": [1, 2, 3]}, "start must be a list of 2"),
        ("power", {"start": "12"}, "start must be"),
        ("power", {"start": [1, None]}, "start: .*missing"),
        ("power", {"shift": math.inf}, "shift: .*infinite"),
        ("power", {"tol": -1}, "tol must not be negative"),
        ("power", {"tol": math.nan}, "tol: "),
        ("power", {"max_steps": 0}, "max_steps must be"),
        ("power", {"max_steps": 2.5}, "max_steps must be"),
        ("power", {"plain": "no"}, "plain must be"),
        ("power", {"arithmetic": "float16"}, "arithmetic must be"),
        ("power", {"arithmetic": int}, "arithmetic must be"),
        ("jacobi", {"arithmetic": Fraction}, "solver='jacobi' takes square roots"),
        ("power", {"arithmetic": Fraction, "deflation": "householder"}, "deflation='householder' takes square roots"),
    ],
)
def test_bad_options_are_refused_before_the_first_step(solver, options, message):
    with pytest.raises(ValueError, match=message):
        steps(PLUS_MINUS, solver, **options)


def test_a_bad_matrix_is_refused_before_the_first_step():
    with pytest.raises(ValueError, match="symmetric"):
        steps([[1, 2], [3, 4]])


@pytest.mark.parametrize("beside", [0, 1e-14, -1e-12, 1e-10, 1e-7])
def test_a_shift_beside_an_eigenvalue_costs_hotellings_vectors_no_orthogonality(beside):
    for shift in 0.5, 1.0, 8.0:
        values, vectors = steps(MATRIX, "power", shift=shift + beside, deflation="hotelling").pairs()
        assert max(errors(MATRIX, values, vectors)) <= 1e-14 and values == near([8, 4, 1, 0.5])


@pytest.mark.parametrize("shift", [0, 1e300])
def test_a_shift_that_favours_no_eigenvalue_is_blamed(shift):
    with pytest.raises(ConvergenceError, match="equally far from the shift"):
        list(steps(PLUS_MINUS, "power", shift=shift, start=[1, 0]))
