import copy
import pickle
import subprocess
import sys
import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import base, datasets, decomposition, linear_model, model_selection, pipeline, preprocessing
from sklearn.utils.estimator_checks import check_estimator

from purepca import PCA, analysis
from purepca.model.estimator import attributes_of
from tests.datasets import ROOT

X, y = datasets.load_iris(return_X_y=True)


def test_estimator_checks():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        results = [result for result in check_estimator(PCA(), on_fail=None) if result["status"] != "skipped"]
    failed = {result["check_name"]: result["exception"] for result in results if result["status"] != "passed"}
    documented = (ROOT / "docs/scikit-learn.md").read_text(encoding="utf-8")
    assert {name: error for name, error in failed.items() if name not in documented} == {}


def test_a_grid_search_gives_what_scikit_learn_gives():
    def search(pca):
        steps = pipeline.make_pipeline(preprocessing.StandardScaler(), pca, linear_model.LogisticRegression())
        grid = {"pca__n_components": np.arange(1, 4), "pca__whiten": [False, True]}
        return model_selection.GridSearchCV(steps, grid, cv=3).fit(X, y).cv_results_["mean_test_score"]

    assert search(PCA()) == pytest.approx(search(decomposition.PCA()))


@pytest.mark.parametrize("k", [1, 2, 4])
def test_likelihood_and_covariance(k):
    model, peer = PCA(k).fit(X), decomposition.PCA(k, svd_solver="full").fit(X)
    assert_allclose(model.get_covariance(), peer.get_covariance(), rtol=1e-12)
    assert_allclose(model.get_precision(), peer.get_precision(), rtol=1e-12)
    assert_allclose(model.score_samples(X), peer.score_samples(X), rtol=1e-10)
    assert model.score(X) == pytest.approx(peer.score(X), rel=1e-12, abs=0)


def test_scaling_keeps_the_likelihood_in_the_datas_units():
    assert PCA(scale="standard").fit(X).score(X) == pytest.approx(decomposition.PCA().fit(X).score(X), rel=1e-12, abs=0)


def test_the_precision_is_in_the_datas_units_and_needs_variance_everywhere():
    assert_allclose(PCA(scale="minmax").fit(X).get_precision(), np.linalg.inv(np.cov(X.T)), rtol=1e-11)
    with pytest.raises(ValueError, match="no precision matrix; keep fewer than 4"):
        PCA().fit(np.c_[X, X[:, 0]]).get_precision()


FITS = {
    "array": lambda: PCA(2).fit(X),
    "frame": lambda: PCA(2).fit(pd.DataFrame(X, columns=list("abcd"))),
    "batches": lambda: PCA(2).partial_fit(X[:70]).partial_fit(X[70:].tolist()),
    "matrix": lambda: PCA(2).fit_covariance(np.cov(X.T), 150, X.mean(axis=0)),
    "pickle": lambda: pickle.loads(pickle.dumps(PCA(2).fit(X))),
}


@pytest.mark.parametrize("fit", FITS)
def test_arrays_in_give_array_attributes(fit):
    model, peer = FITS[fit](), decomposition.PCA(2).fit(X)
    assert_allclose(model.explained_variance_ratio_ * 100, peer.explained_variance_ratio_ * 100, rtol=1e-12)
    assert_allclose(model.mean_ + model.components_[0], peer.mean_ + peer.components_[0], rtol=1e-12)
    assert not [name for name in attributes_of(model) if isinstance(getattr(model, name), list)]
    for result in model.get_covariance(), model.get_precision(), model.get_feature_names_out():
        assert type(result) is np.ndarray
    assert model.n_samples_seen_ == 150 and "components_" in dir(model)


@pytest.mark.parametrize("fit", FITS)
def test_an_array_fit_serves_all_that_takes_a_model(fit):
    model = FITS[fit]()
    listed = PCA.from_json(model.to_json())
    assert type(listed.components_) is list and listed.summary() == model.summary()
    for function in analysis.correlations, analysis.contributions, analysis.varimax, analysis.control_limits:
        assert function(model) == function(listed)
    assert analysis.outliers(model, X) == analysis.outliers(listed, X.tolist()) != []


def test_lists_in_give_lists_out_also_after_an_array():
    model = PCA(2).fit(X).fit(X.tolist())
    for result in model.components_, model.get_covariance(), model.get_precision(), model.get_feature_names_out():
        assert type(result) is list


def test_flipping_a_sign_flips_the_scores_until_the_next_fit():
    model = PCA(2).fit(X)
    scores = model.transform(X)
    model.components_[0] *= -1
    assert (model.transform(X) == scores * [-1, 1]).all()
    model.components_ = -model.components_
    assert (PCA.from_json(model.to_json()).transform(X) == scores * [1, -1]).all()
    assert (model.fit(X).transform(X) == scores).all()


def test_solver_arguments_change_nothing():
    arguments = decomposition.PCA(2, copy=False, svd_solver="randomized", tol=0.5, random_state=3).get_params()
    model = base.clone(PCA(**arguments, batch_size=7))
    assert arguments.items() <= model.get_params().items()
    assert model.fit(X).to_json() == PCA(2).fit(X).to_json()


def test_batches_are_solved_with_the_options_that_they_were_given_under():
    model = PCA(2).partial_fit(X)
    twin = copy.copy(model.set_params(n_components=3))
    assert (twin.partial_fit(X).n_components_, twin.n_samples_) == (3, 300)
    assert (model.n_components_, model.n_samples_) == (2, 150)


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
