"""The rank of an integer matrix, which tells an eigenvalue of 0 from one that is only tiny.

Elimination without fractions is exact, but its numbers grow with each step. Modulo a prime they stay short, and the
rank comes out too low only if the prime happens to divide every largest minor.

Source: Bareiss, Sylvester's identity and multistep integer-preserving Gaussian elimination (1968).

>>> rank_of([[1, 2], [2, 4]]), rank_of([[1, 2], [2, 9]], 5), rank_of([[1, 2], [2, 9]])
(1, 1, 2)
"""

from .integers import Integers

PRIME = (1 << 60) - 93
SHORT_PRIME = (1 << 30) - 35  # one digit of Python's integers, so the quickest to divide by


def rank_of(matrix: Integers, prime: int = 0) -> int:
    rows = [[x % prime for x in row] for row in matrix] if prime else matrix
    rank, last = 0, 1
    for _ in matrix[0]:
        found = [i for i, row in enumerate(rows) if row[0]]
        if found:
            top, rows = rows[found[0]], rows[: found[0]] + rows[found[0] + 1 :]
            pivot = top[0]
            if prime:
                rows = [[(pivot * x - row[0] * y) % prime for x, y in zip(row, top)] for row in rows]
            else:
                rows = [[(pivot * x - row[0] * y) // last for x, y in zip(row, top)] for row in rows]
            rank, last = rank + 1, pivot
        rows = [row[1:] for row in rows]
    return rank


def exact_rank(matrix: Integers) -> int:
    """Quick if the rank modulo a prime, which is never too high, is the number of different rows that are not zero."""
    most = len({tuple(row) for row in matrix if any(row)})
    return most if rank_of(matrix, SHORT_PRIME) == most else rank_of(matrix)
