import subprocess
import sys
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn import base, datasets, decomposition, linear_model, model_selection, pipeline, preprocessing
from sklearn.utils.estimator_checks import check_estimator

from purepca import PCA
from tests.datasets import ROOT

X, y = datasets.load_iris(return_X_y=True)


def test_estimator_checks():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        results = [result for result in check_estimator(PCA(), on_fail=None) if result["status"] != "skipped"]
    failed = {result["check_name"]: result["exception"] for result in results if result["status"] != "passed"}
    documented = (ROOT / "docs/scikit-learn.md").read_text(encoding="utf-8")
    assert {name: error for name, error in failed.items() if name not in documented} == {}
    assert len(failed) <= len(results) / 10


def test_a_grid_search_gives_what_scikit_learn_gives():
    def search(pca):
        steps = pipeline.make_pipeline(preprocessing.StandardScaler(), pca, linear_model.LogisticRegression())
        grid = {"pca__n_components": np.arange(1, 4), "pca__whiten": [False, True]}
        return model_selection.GridSearchCV(steps, grid, cv=3).fit(X, y).cv_results_["mean_test_score"]

    assert search(PCA()) == pytest.approx(search(decomposition.PCA()))


@pytest.mark.parametrize("k", [1, 2, 4])
def test_likelihood_and_covariance(k):
    model, peer = PCA(k).fit(X), decomposition.PCA(k, svd_solver="full").fit(X)
    assert np.allclose(model.get_covariance(), peer.get_covariance(), rtol=1e-12)
    assert model.score_samples(X) == pytest.approx(peer.score_samples(X), rel=1e-10)
    assert model.score(X) == pytest.approx(peer.score(X), rel=1e-12)


def test_scaling_keeps_the_likelihood_in_the_datas_units():
    assert PCA(scale="standard").fit(X).score(X) == pytest.approx(decomposition.PCA().fit(X).score(X), rel=1e-12)


def test_frames_in_and_out():
    frame = pd.DataFrame(X, columns=list("abcd"), index=range(100, 250))
    ours, theirs = (
        base.clone(pipeline.make_pipeline(preprocessing.StandardScaler(), pca).set_output(transform="pandas"))
        for pca in (PCA(2), decomposition.PCA(2))
    )
    pd.testing.assert_frame_equal(ours.fit_transform(frame), theirs.fit_transform(frame))
    assert list(ours.get_feature_names_out()) == list(theirs.get_feature_names_out())


def test_importing_and_fitting_load_no_other_package():
    program = "import sys, purepca; purepca.PCA().fit_transform([[1, 2], [3, 5]]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split()
    assert "purepca" in loaded and not {"numpy", "pandas", "sklearn", "sympy", "plotly", "ctypes"} & set(loaded)
