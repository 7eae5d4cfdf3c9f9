"""Awkward tables, each with the options that make it awkward. The lesson and the pages must get through them all."""

from tests.datasets import correlated, hard_tables

PLAIN = correlated(40, 4, decades=0)
HOLES = [[None if (7 * i + j) % 19 == 0 else x for j, x in enumerate(row)] for i, row in enumerate(PLAIN)]


def _times(factors):
    return [[x * factor for x, factor in zip(row, factors)] for row in PLAIN]


AWKWARD = {
    "one column": ([row[:1] for row in PLAIN], {}),
    "two columns": ([row[:2] for row in PLAIN], {}),
    "two rows": (PLAIN[:2], {}),
    "one row, about the origin": (PLAIN[:1], {"center": False, "ddof": 0}),
    "one component": (PLAIN, {"n_components": 1}),
    "constant columns": ([[7.0, *row, 0.0] for row in PLAIN], {"scale": "standard"}),
    "one column varies": ([[3.0, row[0]] for row in PLAIN], {}),
    "null components": ([[a, b, a + b, a - b] for a, b, *_ in PLAIN], {"whiten": True}),
    "ties": ([[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]], {}),
    "ties off the axes": ([[float(i % 4 == j) for j in range(4)] for i in range(12)], {}),
    "a column of rounding errors": ([[1e15 + i % 2 / 8, row[0] / 100] for i, row in enumerate(PLAIN)], {}),
    "small units, one component": (
        [[x * 1e-9 for x in row] for row in correlated(12, 6, decades=0)],
        {"n_components": 1},
    ),
    "huge units": (_times([1e200] * 4), {"n_components": 2}),
    "tiny units": (_times([1e-200] * 4), {"n_components": 2}),
    "huge and tiny units": (_times([1e200, 1, 1e-200, 1e100]), {}),
    "huge units, standardised": (_times([1e200, 1, 1e-200, 1e100]), {"scale": "standard"}),
    "not centred": (PLAIN, {"center": False}),
    "not centred, standardised": (PLAIN, {"center": False, "scale": "standard", "ddof": 0}),
    "min-max": (PLAIN, {"scale": "minmax", "n_components": "kaiser"}),
    "min-max, not centred": (PLAIN, {"scale": "minmax", "center": False, "n_components": "mle"}),
    "dropped rows": (HOLES, {"missing": "drop", "n_components": 0.9}),
    "imputed cells": (HOLES, {"missing": "impute", "n_components": 2}),
    "imputed cells in huge units": ([[x and x * 1e200 for x in row] for row in HOLES], {"missing": "impute"}),
    "imputed beside a constant": ([[0.1, 1, 0], [0.1, 1, 1], [0.1, 2, None], [0.1, 1, 1]], {"missing": "impute"}),
    "very wide": (correlated(6, 300), {"scale": "standard"}),
    **{name: (rows[:150], {}) for name, rows in hard_tables().items()},
}


class Named(list):
    def __init__(self, rows, columns):
        super().__init__(rows)
        self.columns = columns
