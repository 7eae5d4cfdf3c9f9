"""Tables for the tests and benchmarks: the sample files, the stored cases, and generated hard ones."""

import csv
import json
import math
import random
from itertools import accumulate
from operator import mul
from pathlib import Path

ROOT = Path(__file__).parent.parent
CASES = json.loads((ROOT / "tests/data/cases.json").read_text(encoding="utf-8"))


def sample(name):
    """The numeric columns of a file in docs/data."""
    with open(ROOT / "docs/data" / f"{name}.csv", newline="", encoding="utf-8") as file:
        rows = list(csv.reader(file))[1:]
    return [[float(x) for x in (row[1:] if name == "usarrests" else row[:-1])] for row in rows]


def correlated(n, d, seed=0, noise=0.5, decades=2, factors=5):
    """A few shared factors and some noise, in columns with their own units and means."""
    rng = random.Random(seed)
    mix = [[rng.gauss(0, 1) for _ in range(factors)] for _ in range(d)]
    units = [10 ** rng.uniform(-decades, decades) for _ in range(d)]
    means = [rng.uniform(-5, 5) for _ in range(d)]
    rows = []
    for _ in range(n):
        z = [rng.gauss(0, 1) for _ in range(factors)]
        shared = [sum(a * b for a, b in zip(weights, z)) for weights in mix]
        rows.append([(s + m + rng.gauss(0, noise)) * u for s, m, u in zip(shared, means, units)])
    return rows


def chained(n, d, seed=0):
    """Skewed columns, each following the one before it, in units from 0.001 to 1000."""
    rng = random.Random(seed)
    units = [10 ** rng.uniform(-3, 3) for _ in range(d)]
    walks = (accumulate((rng.expovariate(1) for _ in units), lambda last, step: 0.7 * last + step) for _ in range(n))
    return [[x * unit for x, unit in zip(walk, units)] for walk in walks]


def spectra(n, d, seed=0):
    """Twelve overlapping peaks of falling height on a baseline, with a little noise, printed to five decimals."""
    rng = random.Random(seed)
    shapes = [(rng.random(), 0.03 + 0.15 * rng.random()) for _ in range(12)]
    peaks = [[math.exp(-(((j / d - centre) / width) ** 2)) for centre, width in shapes] for j in range(d)]
    heights = ([rng.lognormvariate(0, 0.5) * 0.6**i for i in range(12)] for _ in range(n))
    return [[round(2 + sum(map(mul, row, at)) + rng.gauss(0, 1e-4), 5) for at in peaks] for row in heights]


def yield_curves(n, seed=0):
    """A level, a slope and a bend that wander from day to day, at eleven maturities, printed to two decimals."""
    rng = random.Random(seed)
    loadings = [(1, math.exp(-t / 3), t / 3 * math.exp(-t / 3)) for t in (0.1, 0.25, 0.5, 1, 2, 3, 5, 7, 10, 20, 30)]
    days = accumulate(range(n - 1), lambda day, _: [x + rng.gauss(0, 0.05) for x in day], initial=[5, -1, 0])
    return [[round(sum(map(mul, day, at)) + rng.gauss(0, 0.02), 2) for at in loadings] for day in days]


def kahan(d, c=0.7):
    """Rows whose covariance has Kahan's triangle as its Cholesky factor: no small pivot warns of its least variance."""
    s = math.sqrt(1 - c * c)
    triangle = [[s**i * ((i == j) - c * (j > i)) * 0.999**j for j in range(d)] for i in range(d)]
    return triangle + [[-x for x in row] for row in triangle]


def hard_tables(seed=0):
    rng = random.Random(seed)
    plain = correlated(120, 6, seed, decades=0)
    long = correlated(2500, 4, seed, decades=0)
    wide = correlated(7, 16, seed, decades=0)
    return {
        "offset 1e9": [[x + 1e9 for x in row] for row in plain],
        "timestamps": [[1.7e9 + 60 * i] + row for i, row in enumerate(plain)],
        "drift": [[x + 1e7 * (j + 1) + 0.01 * i for j, x in enumerate(row)] for i, row in enumerate(long)],
        "outlier in the first row": [[x * 1e9 for x in plain[0]]] + plain[1:],
        "units 1e-12 to 1e12": [[x * 10 ** (12 - 4.8 * (j * 5 % 6)) for j, x in enumerate(row)] for row in plain],
        "nearly collinear, 1e-5": correlated(120, 8, seed, noise=1e-5),
        "nearly collinear, 1e-10": correlated(120, 8, seed, noise=1e-10),
        "powers t to t^12": [[(i / 100) ** p for p in range(1, 13)] for i in range(100)],
        "one-hot": [row[:3] + [float(i * i % 7 == c) for c in (0, 1, 2, 4)] for i, row in enumerate(plain)],
        "p-values": [row[:3] + [10 ** -(300 * rng.random() ** 4) for _ in range(2)] for row in plain],
        "a total in huge units, beside tiny ones": [
            [a * 1e12, b * 1e12, a * 1e12 + b * 1e12, c * 1e-12] for a, b, c, *_ in plain[:20]
        ],
        "Kahan": kahan(24),
        "wide": wide,
        "wide, mixed units and offsets": [
            [(x + 1e5) * 10 ** (1.5 * j - 12) for j, x in enumerate(row)] for row in wide
        ],
        "wide, repeated rows": wide + wide[:3],
        "wide, nearly low rank": correlated(9, 16, seed, noise=1e-9),
    }
