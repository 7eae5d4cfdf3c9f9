"""What purepca is measured against: the strongest pure Python that can be put together today."""

import math
import warnings
from operator import mul

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # cma warns when it finds no matplotlib or numpy
    from cma import purecma

eig = purecma.eig
dot = getattr(math, "sumprod", lambda a, b: sum(map(mul, a, b)))


def covariance(rows):
    n = len(rows)
    columns = []
    for column in zip(*rows):
        mean = sum(column) / n
        columns.append([x - mean for x in column])
    matrix = [[0.0] * len(columns) for _ in columns]
    for i, a in enumerate(columns):
        for j in range(i + 1):
            matrix[i][j] = matrix[j][i] = dot(a, columns[j]) / (n - 1)
    return matrix


def baseline_fit(rows):
    return eig(covariance(rows))


def baseline_transform(rows, mean, components):
    return [[dot(z, v) for v in components] for z in ([x - m for x, m in zip(row, mean)] for row in rows)]


def baseline_inverse(scores, mean, components):
    columns = list(zip(*components))
    return [[dot(t, column) + m for column, m in zip(columns, mean)] for t in scores]


def welford(rows):
    """The usual running covariance, one row at a time."""
    mean = [0.0] * len(rows[0])
    scatter = [[0.0] * (i + 1) for i in range(len(mean))]
    for n, row in enumerate(rows, 1):
        before = [x - m for x, m in zip(row, mean)]
        mean = [m + gap / n for m, gap in zip(mean, before)]
        after = [x - m for x, m in zip(row, mean)]
        scatter = [[s + a * b for s, b in zip(line, after)] for line, a in zip(scatter, before)]
    return scatter


def textbook_jacobi(matrix):
    """Cyclic two-sided Jacobi, with eigenvectors."""
    a, size = [list(row) for row in matrix], len(matrix)
    v = [[float(i == j) for j in range(size)] for i in range(size)]
    rotated = True
    while rotated:
        rotated = False
        for p in range(size):
            for q in range(p + 1, size):
                if abs(a[p][q]) > 2.0**-52 * math.sqrt(abs(a[p][p] * a[q][q])):
                    rotated = True
                    ratio = (a[q][q] - a[p][p]) / (2 * a[p][q])
                    t = math.copysign(1, ratio) / (abs(ratio) + math.hypot(1, ratio))
                    c = 1 / math.hypot(1, t)
                    s = t * c
                    for row in a + v:
                        row[p], row[q] = c * row[p] - s * row[q], s * row[p] + c * row[q]
                    row_p, row_q = a[p], a[q]
                    for j in range(size):
                        row_p[j], row_q[j] = c * row_p[j] - s * row_q[j], s * row_p[j] + c * row_q[j]
                    row_p[q] = row_q[p] = 0.0
    return [a[i][i] for i in range(size)], v
