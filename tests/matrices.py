"""Families of symmetric matrices with known eigenvalues, after LAPACK's test suite. Needs only `math`."""

import math


def uniform(seed):
    """Numbers in (-1, 1) that are the same on every interpreter."""
    while True:
        seed = (seed * 48271 + 11) % 2147483647
        yield seed / 1073741823.5 - 1


def with_values(values, seed=1):
    """A dense matrix with these eigenvalues, up to rounding: three random reflections of a diagonal one."""
    size, noise = len(values), uniform(seed)
    a = [[values[i] if i == j else 0.0 for j in range(size)] for i in range(size)]
    for _ in range(3):
        w = [next(noise) for _ in range(size)]
        scale = 2 / sum(x * x for x in w)
        for _ in range(2):
            along = [scale * sum(x * y for x, y in zip(row, w)) for row in a]
            a = [[a[j][i] - along[j] * w[i] for j in range(size)] for i in range(size)]
    return [[a[max(i, j)][min(i, j)] for j in range(size)] for i in range(size)]


def from_entries(size, entry):
    lower = [[float(entry(i, j)) for j in range(i + 1)] for i in range(size)]
    return [[lower[max(i, j)][min(i, j)] for j in range(size)] for i in range(size)]


def families(size, seed=1, huge=1e300, epsilon=2.0**-52):
    """Named matrices of one size."""
    noise, span = uniform(seed), range(size)
    fall = [i / max(size - 1, 1) for i in span]
    dense = from_entries(size, lambda i, j: next(noise))
    definite = with_values([1 + f for f in fall], seed)
    units = [epsilon ** (next(noise) / 2) for _ in span]
    spectra = {
        "evenly spaced": [1 - f for f in fall],
        "geometric": [epsilon**f for f in fall],
        "geometric, mixed signs": [(-1) ** i * epsilon ** fall[i] for i in span],
        "one large": [1.0] + [epsilon] * (size - 1),
        "one small": [1.0] * (size - 1) + [epsilon],
        "all tied": [1.0] * size,
        "tied in threes": [float(i // 3) for i in span],
        "plus and minus": [(-1.0) ** i * (1 + i // 2) for i in span],
        "negative": [-1.0 - i for i in span],
        "closing gaps": [1 - epsilon**f for f in fall],
        "tight cluster": [1 + 20 * epsilon * i for i in span],
        "small gaps": [1 + math.sqrt(epsilon) * i for i in span],
        "rank two": ([3.0, 1.0] + [0.0] * size)[:size],
    }
    matrices = {name: with_values(values, seed) for name, values in spectra.items()}
    entries = {
        "zero": lambda i, j: 0,
        "identity": lambda i, j: i == j,
        "diagonal": lambda i, j: (i == j) * (i % 4 - 2),
        "ones": lambda i, j: 1,
        "hollow": lambda i, j: i - j == 1,
        "exchange": lambda i, j: i + j == size - 1,
        "hilbert": lambda i, j: 1 / (i + j + 1),
        "wilkinson": lambda i, j: abs(i - size // 2) if i == j else i - j == 1,
        "glued": lambda i, j: abs(i % 5 - 2) if i == j else (i - j == 1) * (1 if i % 5 else math.sqrt(epsilon)),
        "random": lambda i, j: dense[i][j],
        "near overflow": lambda i, j: dense[i][j] * huge,
        "near underflow": lambda i, j: dense[i][j] / huge,
        "mixed units": lambda i, j: definite[i][j] * units[i] * units[j],
        "mixed units, indefinite": lambda i, j: dense[i][j] * units[i] * units[j],
    }
    matrices.update({name: from_entries(size, entry) for name, entry in entries.items()})
    return matrices


def errors(a, values, vectors):
    """‖A Vᵀ - Vᵀ Λ‖ / ‖A‖ and ‖I - V Vᵀ‖, in the Frobenius norm."""
    top = max(abs(x) for row in a for x in row) or 1.0
    a = [[x / top for x in row] for row in a]
    residual = sum(
        (sum(x * y for x, y in zip(row, v)) - value / top * entry) ** 2
        for value, v in zip(values, vectors)
        for row, entry in zip(a, v)
    )
    overlap = sum(
        (sum(x * y for x, y in zip(u, v)) - (i == j)) ** 2 for i, u in enumerate(vectors) for j, v in enumerate(vectors)
    )
    return math.sqrt(residual / (sum(x * x for row in a for x in row) or 1.0)), math.sqrt(overlap)
