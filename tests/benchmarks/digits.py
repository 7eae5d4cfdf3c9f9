"""Correct digits in the worst variance, beside scikit-learn's two solvers."""

import mpmath
from sklearn import datasets, decomposition

from purepca import PCA
from tests.benchmarks.timing import markdown
from tests.datasets import hard_tables, sample
from tests.oracle import correct_digits, reference


def _peer_digits(rows, solver, truth):
    found = decomposition.PCA(svd_solver=solver).fit(rows).explained_variance_
    triples = zip(found, truth.variances, truth.ulps)
    worst = max(abs(x / true - 1) for x, true, ulp in triples if true > max(truth.zero, (10 * ulp) ** 2))
    return float(-mpmath.log10(min(max(worst, 1e-16), 1))) + 0.0


def digits():
    tables = {name: sample(name) for name in ("iris", "wine", "digits")}
    tables["breast cancer"] = datasets.load_breast_cancer().data.tolist()
    results = []
    for name, rows in {**tables, **hard_tables(seed=7)}.items():
        truth = reference(rows)
        counts = [correct_digits(PCA().fit(rows), truth)] + [_peer_digits(rows, s, truth) for s in ("auto", "full")]
        results.append([f"{name} ({len(rows):,} × {len(rows[0])})", *counts])
    rows = [[name, *(f"{count:.1f}" for count in counts)] for name, *counts in results]
    rows.append(
        ["**12 digits or more**"] + [f"**{sum(row[i] >= 12 for row in results)} of {len(results)}**" for i in (1, 2, 3)]
    )
    return markdown(["Table", "purepca", "scikit-learn's default", "its full SVD"], rows)
