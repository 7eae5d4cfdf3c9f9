"""`eigenpairs` in floats, beside the strongest pure Python."""

from functools import partial

import numpy

from purepca.linalg import eigenpairs
from tests.benchmarks import peers
from tests.benchmarks.fits import SEED
from tests.benchmarks.timing import best_times, duration, markdown, speedup
from tests.datasets import correlated


def solvers():
    jacobi = partial(eigenpairs, solver="jacobi")
    jobs = [(f"d = {d}, against `purecma.eig`", d, eigenpairs, peers.eig) for d in (12, 50, 100, 200)]
    jobs.append(("Jacobi, d = 100, against a textbook cyclic Jacobi", 100, jacobi, peers.textbook_jacobi))
    rows = []
    for name, d, *pair in jobs:
        matrix = peers.covariance(correlated(4 * d, d, SEED, decades=0))
        ours, theirs, compiled = best_times(*[partial(solve, matrix) for solve in (*pair, numpy.linalg.eigh)])
        rows.append([name, duration(ours), duration(theirs), speedup(ours, theirs), duration(compiled)])
    return markdown(["`eigenpairs`", "purepca", "peer", "speed", "numpy"], rows)
