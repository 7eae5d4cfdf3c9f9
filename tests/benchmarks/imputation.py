"""`missing="impute"` beside scikit-learn's `IterativeImputer`, on real tables with cells blanked at random."""

import time
import warnings

import numpy as np
from sklearn import datasets
from sklearn.impute import IterativeImputer

from purepca import PCA
from tests.benchmarks.timing import duration, markdown


def _trial(whole, share, seed):
    """Our fills' error over the peer's, the largest relative change in the top two variances, and the fit's time."""
    holes = np.random.default_rng(seed).random(whole.shape) < share
    holed, spread = np.where(holes, np.nan, whole), whole.std(axis=0)
    start = time.process_time()
    model = PCA(missing="impute").fit(holed)
    seconds = time.process_time() - start
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        both = model.inverse_transform(model.transform(holed)), IterativeImputer().fit_transform(holed)
    ours, theirs = (np.linalg.norm(((filled - whole) / np.where(spread, spread, 1))[holes]) for filled in both)
    top = np.linalg.eigvalsh(np.cov(whole.T))[::-1][:2]
    return ours / theirs, max(abs(model.explained_variance_[:2] / top - 1)), seconds


def imputation():
    rows = []
    for name in "iris", "wine", "diabetes", "breast_cancer", "digits":
        whole = getattr(datasets, f"load_{name}")().data
        seeds = range(1 if name == "digits" else 5)
        few, some, many = (np.array([_trial(whole, share, seed) for seed in seeds]) for share in (0.05, 0.2, 0.3))
        label = f"{name.replace('_', ' ')}, {len(whole):,} × {whole.shape[1]}"
        errors = [f"{trials[:, 0].mean():.2f}" for trials in (few, some, many)]
        rows.append([label, *errors, f"{few[:, 1].max():.1%}", duration(some[:, 2].mean())])
    table = markdown(["Table", "Error, 5% holes", "20%", "30%", "Change in variance, 5%", "Time, 20%"], rows)
    wine = datasets.load_wine().data
    misses = sum(_trial(wine, 0.05, seed)[1] > 0.1 for seed in range(100))
    return f"{table}\n\nWith 5% holes, a top variance of wine changes by over 10% in {misses} of 100 blankings."
