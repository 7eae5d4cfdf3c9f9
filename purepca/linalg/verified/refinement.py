"""Propose, test, refine: a solver's eigenvectors are corrected until the test accepts them.

    V ← V + X V,   Xᵢⱼ = (Bᵢⱼ - θᵢ Gᵢⱼ) / (θᵢ - θⱼ)

That is Newton's step for B = diagonal and G = I, and it doubles the correct digits. It needs eigenvalues that stand
apart. Those that do not form a cluster, and the solver runs again on that block of B, at the block's own scale.
A pass costs 3d³ multiplications, in floats or in integers of any length.

Source: Ogita and Aishima, Iterative refinement for symmetric eigenvalue decomposition, I (2018) and II (2019).

>>> from .fixed_point import FixedMatrix
>>> found = refined(FixedMatrix([[2, 1], [1, 2]]), [[0.7, 0.7], [0.6, -0.8]], 1e-13, "auto")
>>> found.error <= 1e-13, [round(found.matrix.deviation(value) ** 2, 12) for value in found.values]
(True, [3.0, 1.0])
"""

from typing import Any, NamedTuple, Optional

from ..primitives import PRECISION
from ..shapes import Matrix
from ..solvers import largest_pairs
from ..vectors import descending, mirrored
from .acceptance import Triangle, error_bound

_APART = 1 << PRECISION // 2  # a turn of less than 1 / _APART is left to Newton's step


class Accepted(NamedTuple):
    matrix: Any  # a FixedMatrix or a FloatMatrix, in whose numbers the rest is given
    values: list[Any]  # largest first
    vectors: list[Any]
    error: float  # no value is further from its eigenvalue, relative to that


def _couplings(matrix: Any, b: Triangle, g: Triangle, values: list[Any], roots: list[Any], slight: float) -> list[Any]:
    """What B would have below its diagonal if V were orthogonal. Slight entries count as 0, which leaves ties alone."""
    divide, ratio, two = matrix.divide, matrix.ratio, 2 * matrix.one
    lower = []
    for b_row, g_row, value, root in zip(b, g, values, roots):
        row = [x - divide((value + other) * y, two) for x, y, other in zip(b_row[:-1], g_row, values)]
        lower.append([x if abs(ratio(x, root * other)) > slight else 0 for x, other in zip(row, roots)])
    return lower


def _clusters(couplings: Triangle, values: list[Any]) -> list[int]:
    """A label for each vector, shared by those that may have far to turn towards each other."""
    labels = list(range(len(values)))
    for i, row in enumerate(couplings):
        for j, x in enumerate(row):
            if abs(x) * _APART > abs(values[i] - values[j]) and labels[i] != labels[j]:
                old, new = labels[i], labels[j]
                labels = [new if label == old else label for label in labels]
    return labels


def newton_step(matrix: Any, couplings: Triangle, g: Triangle, values: list[Any], labels: list[int]) -> list[Any]:
    """X: a turn, which is antisymmetric, less half of G - I. Within a cluster there is no turn."""
    divide, one = matrix.divide, matrix.one
    x: list[Any] = []
    for i, (row, g_row) in enumerate(zip(couplings, g)):
        x.append([])
        for j, coupling in enumerate(row):
            turn = divide(coupling * one, values[i] - values[j]) if coupling and labels[i] != labels[j] else 0
            half = divide(g_row[j], 2)
            x[i].append(turn - half)
            x[j].append(-turn - half)
        x[i].append(divide(one - g_row[i], 2))
    return x


def _cluster_axes(
    matrix: Any, couplings: Triangle, x: Triangle, values: list[Any], members: list[int], solver: str
) -> Matrix:
    """The axes of a cluster's block of B; or none, if the block shows only its vectors' lean towards the others.

    Turning a tie by float axes on every pass would hold the gain to one float's digits a pass.
    """
    centre = min([values[i] for i in members], key=abs)
    block = [[couplings[i][j] for j in members[:place]] + [values[i] - centre] for place, i in enumerate(members)]
    largest = max([max(map(abs, row)) for row in block])
    outside = set(range(len(values))) - set(members)
    lean = sum([abs(couplings[max(i, j)][min(i, j)] * x[i][j]) for i in members for j in outside])
    if largest * matrix.one <= 2 * lean:
        return []
    scaled = [[matrix.quotient(entry, largest) for entry in row] for row in block]
    return largest_pairs(mirrored(scaled), len(members), solver)[1]


def refined(matrix: Any, proposal: Matrix, goal: float, solver: str, nullity: int = 0) -> Optional[Accepted]:
    """`improved`, from vectors in floats."""
    return improved(matrix, matrix.from_floats(proposal), goal, solver, nullity)


def improved(matrix: Any, vectors: list[Any], goal: float, solver: str, nullity: int) -> Optional[Accepted]:
    """The vectors, corrected until the error is within the goal; or None if this arithmetic cannot get there.

    `nullity` eigenvalues are known to be 0. Their entries of B are measured against the least of the others.
    """
    for _ in range(matrix.passes):
        b, g, images = matrix.congruence(vectors)
        values = [matrix.divide(x[-1] * matrix.one, y[-1]) for x, y in zip(b, g)]
        sizes = [abs(row[-1]) for row in b]
        nulls = descending(sizes)[len(b) - nullity - 1 :] if nullity else []
        for i in nulls[1:]:
            sizes[i] = sizes[nulls[0]]
        roots = list(map(matrix.root, sizes))
        error = error_bound(b, g, roots, [matrix.root(row[-1]) for row in g], matrix.ratio)
        error += matrix.rounding(sizes, images) + sum([matrix.ratio(abs(b[i][i]), roots[i] ** 2) for i in nulls[1:]])
        if error <= goal:
            for i in nulls[1:]:
                values[i] = 0
            order = descending(values)
            return Accepted(matrix, [values[i] for i in order], [vectors[i] for i in order], error)
        couplings = _couplings(matrix, b, g, values, roots, goal / 4 / len(b))
        labels = _clusters(couplings, values)
        x = newton_step(matrix, couplings, g, values, labels)
        vectors = [[entry + move for entry, move in zip(*rows)] for rows in zip(vectors, matrix.combined(x, vectors))]
        for label in set(labels):
            members = [i for i, own in enumerate(labels) if own == label]
            axes = len(members) > 1 and _cluster_axes(matrix, couplings, x, values, members, solver)
            if axes:
                turned = matrix.combined(matrix.from_floats(axes), [vectors[i] for i in members])
                for i, vector in zip(members, turned):
                    vectors[i] = vector
        if len(set(labels)) < len(labels):  # a cluster shows its block only beside others that have every bit
            sizes = [min(sizes)] * len(sizes)
        matrix, vectors = matrix.sharpened(sizes, vectors)
    return None
