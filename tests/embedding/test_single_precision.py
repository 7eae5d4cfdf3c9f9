import pytest

from purepca import PCA
from tests.datasets import correlated, hard_tables, sample
from tests.embedding.single_precision import board_module, single
from tests.matrices import errors, families
from tests.oracle import reference

EPSILON = 2.0**-23
SOLVERS = ["auto", "jacobi", "power", "rayleigh"]
PLAIN = correlated(100, 5, decades=0)
TABLES = {
    "wine": sample("wine"),
    "offset": [[x + 1e4 for x in row] for row in PLAIN],
    "units": [[x * 10.0 ** (6 * j - 12) for j, x in enumerate(row)] for row in PLAIN],
    "squares overflow": [[x * 1e25 for x in row] for row in PLAIN],
    "squares underflow": [[x * 1e-25 for x in row] for row in PLAIN],
    "collinear": correlated(100, 6, noise=1e-4, factors=2),
    "total": [[a, b, a + b] for a, b, *_ in PLAIN],
    "p-values": hard_tables()["p-values"],
    "wide": correlated(6, 14),
}


@pytest.fixture(scope="module")
def board():
    return board_module()


def rounded(rows):
    return [list(map(single, row)) for row in rows]


def test_the_simulation_really_rounds(board):
    values, vectors = board.eigenpairs([[2.0, 1.0], [1.0, 3.0]])
    assert rounded([values, *vectors]) == [values, *vectors] and 1e-9 < abs(values[0] - (5 + 5**0.5) / 2) < 1e-6


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("size", [2, 5, 9])
def test_solvers(board, solver, size):
    for name, matrix in families(size, huge=1e30, epsilon=EPSILON).items():
        matrix = rounded(matrix)
        assert max(errors(matrix, *board.eigenpairs(matrix, solver=solver))) <= 50 * size * EPSILON, name


@pytest.mark.parametrize("scale", [None, "standard"])
@pytest.mark.parametrize("name", TABLES)
def test_five_digits_in_every_variance(board, name, scale):
    rows = rounded(TABLES[name])
    rank = {"total": 2, "wide": 5}.get(name, len(rows[0]))
    expected = [float(variance) ** 0.5 for variance in reference(rows, scale=scale).variances[:rank]]
    for model in [board.PCA(scale=scale, solver=solver).fit(rows) for solver in SOLVERS[:2]] + [
        board.PCA(scale=scale).partial_fit(rows)
    ]:
        assert model.rank_ == rank
        assert model.standard_deviations_[:rank] == pytest.approx(expected, rel=0.5e-5, abs=0)


def test_models_cross_between_board_and_desktop(board):
    rows = rounded(sample("wine"))
    on_board, on_desktop = (host(3, scale="standard").fit(rows) for host in (board.PCA, PCA))
    expected = pytest.approx(on_desktop.transform(rows)[0], abs=1e-4)
    assert board.PCA.from_json(on_desktop.to_json()).transform(rows)[0] == expected
    assert PCA.from_json(on_board.to_json()).transform(rows)[0] == expected
