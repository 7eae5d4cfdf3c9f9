"""Cholesky's factorisation with pivoting, in integers: A = FᵀF, for a positive semidefinite A.

Each step takes the largest diagonal entry that is left, divides its row by the square root to get a row f of F, and
goes on with A - f fᵀ. So all that cancels in A cancels here, among long integers. F Fᵀ has the eigenvalues of A that
are not 0, and its rows fall in size but point in well separated directions, which is what floats can solve.
It costs d³/6 multiplications.

Source: Veselić and Hari, A note on a one-sided Jacobi algorithm (1989).

>>> integer_cholesky([[100, 200], [200, 400]], 0)[0]
[[10, 20]]
"""

from ..primitives import dot, isqrt
from .integers import Integers


def integer_cholesky(matrix: Integers, floor: int) -> tuple[Integers, int]:
    """The rows of F, until no diagonal entry above the floor is left; and a bound on the norm of A - FᵀF.

    In a pivot's row, only a root's or a division's remainder is left over. The other entries are worked out.
    """
    left = [row[i] for i, row in enumerate(matrix)]
    columns: Integers = [[] for _ in matrix]
    active, factor, remainder = list(range(len(matrix))), [], 0
    while active:
        p = max(active, key=lambda i: left[i])
        if left[p] <= floor:
            break
        active.remove(p)
        row, above, root = matrix[p], columns[p], isqrt(left[p])
        f = [0] * len(matrix)
        f[p], remainder = root, max(remainder, 2 * root)
        for i in active:
            f[i] = entry = (row[i] - dot(columns[i], above)) // root
            columns[i].append(entry)
            left[i] -= entry * entry
        factor.append(f)
    for i in active:
        remainder = max([remainder] + [abs(matrix[i][j] - dot(columns[i], columns[j])) for j in active if j <= i])
    return factor, len(matrix) * remainder
