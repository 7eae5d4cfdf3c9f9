"""One verdict on the whole model: each kind of wrong model fails it, and what is as right as floats allow passes."""

import json
import math
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA as Foreign

from purepca import PCA, CertificateError, certify, verify
from purepca.certificates import prover
from purepca.certificates.witness import Goal
from tests.certificates.test_verify import OLD, ROWS, WEIGHTS
from tests.certificates.truth import checked
from tests.datasets import correlated, hard_tables, sample

IRIS = sample("iris")
HARD = hard_tables()
CROSS = [[s * x * (i == j) for j in range(4)] for i, x in enumerate([3, 2, 2, 1]) for s in (1, -1)]
PARTS = "components_ explained_variance_ standard_deviations_ explained_variance_ratio_ mean_ mean_remainder_ scale_"


def changed(model, **parts):
    return SimpleNamespace(**{name: getattr(model, name) for name in PARTS.split()} | model.get_params() | parts)


def nudged(values, i, by):
    return [x * (1 + by) if j == i else x for j, x in enumerate(values)]


def faults(certificate):
    return {
        part: [i for i, n in enumerate(each) if n < 10] for part, each in certificate.grades.items() if min(each) < 10
    }


def cross(components, variances=(18 / 7, 8 / 7, 8 / 7), **more):
    return SimpleNamespace(components_=components, explained_variance_=variances, **more)


@pytest.mark.parametrize(
    "name, change, expected",
    [
        ("components_", lambda c: [c[1], c[0], *c[2:]], {"axes": [0, 1]}),
        ("components_", lambda c: [c[0], [x * (1 + 1e-9) for x in c[1]], *c[2:]], {"lengths": [1]}),
        ("explained_variance_", lambda v: [999, -5, *v[2:]], {"variances": [0, 1]}),
        ("explained_variance_", lambda v: nudged(v, 3, 1e-9), {"variances": [3]}),
        ("explained_variance_", lambda v: [math.inf, *v[1:3], 0.0], {"variances": [0, 3]}),
        ("standard_deviations_", lambda v: nudged(v, 2, -2), {"standard_deviations": [2]}),
        ("explained_variance_ratio_", lambda v: nudged(v, 1, 1e-9), {"explained_variance_ratio": [1]}),
        ("mean_", lambda v: nudged(v, 2, 1e-9), {"mean": [2]}),
        ("mean_", lambda v: nudged(v, 2, math.nan), {"mean": [2]}),
        ("mean_remainder_", lambda v: [1e-9, *v[1:]], {"mean": [0]}),
        ("scale_", lambda v: nudged(v, 1, 1e-9), {"scale": [1]}),
        ("scale_", lambda v: nudged(v, 1, -2), {"scale": [1]}),
    ],
)
@pytest.mark.parametrize("scale", [None, "standard", "minmax"])
def test_each_fault_is_named(scale, name, change, expected):
    model = PCA(scale=scale).fit(IRIS)
    proved = verify(certify(changed(model, **{name: change(getattr(model, name))}), IRIS).to_json(), IRIS)
    assert not proved and faults(proved) == expected
    assert "NOT right to 10 digits" in repr(proved) and next(iter(expected)) in proved.verdict()


def resaved(model, **change):
    """The model, after an edit to its file."""
    saved = json.loads(model.to_json())
    return PCA.from_json(json.dumps(saved | {field: how(saved[field]) for field, how in change.items()}))


@pytest.mark.parametrize(
    "field, change",
    [
        ("n_samples", lambda n: n + 1),
        ("rank", lambda rank: rank - 1),
        ("rank", lambda rank: rank + 1),
        ("column_deviations", lambda v: nudged(v, 1, 1e-9)),
        ("residual_deviation", lambda x: x * 1.0001),
        ("residual_deviation", lambda x: 0.0),
        ("residual_freedom", lambda x: x * 1.0001),
        ("noise_deviation", lambda x: x * 1.0001),
        ("relation", lambda v: [v[0] + 1e-8 * v[1], v[1] - 1e-8 * v[0], *v[2:]]),
        ("relation", lambda v: [0.0] * len(v)),
    ],
)
@pytest.mark.parametrize("scale", [None, "standard"])
def test_what_sets_the_control_limits_is_judged(scale, field, change):
    whole = [[round(10 * x) for x in row] for row in IRIS]
    rows = [[a, b, 1000 * c, d, a + b] for a, b, c, d in whole]
    model = PCA(2, scale=scale).fit(rows)
    assert certify(model, rows)
    assert field in faults(certify(resaved(model, **{field: change}), rows))


def test_a_kept_null_component_may_not_count_in_the_rank():
    rows = [[a, b, a + b] for a, b, *_ in IRIS]
    assert faults(certify(resaved(PCA().fit(rows), rank=lambda _: 3), rows)) == {"rank": [0]}


@pytest.mark.parametrize("noise", [1e-2, 1e-3, 1e-4, 1e-8, 0])
@pytest.mark.parametrize("shape", [(60, 24), (12, 30)])
def test_what_our_fits_leave_out_is_right(shape, noise):
    rows = correlated(*shape, noise=noise, factors=2, decades=6)
    for k in 1, 2:
        assert certify(PCA(k).fit(rows), rows)


def test_a_row_of_almost_no_weight_takes_no_rounding_from_the_others():
    rows = [
        [1000000001.5000007, 1.5000001, 0.15000000000000002, 0, 0],
        [999999998.5000005, -1.4999998, -0.14999999000000003, 0, 0],
        [1000000000.5000007, 0.5000001, 0.050000010000000004, 0, 0],
        [1000000001.0, 0.1, 0.7, 0, 0],
    ]
    weights = [1, 1, 1, 1e-300]
    assert certify(PCA().fit(rows, sample_weight=weights), rows, sample_weight=weights)


def test_a_model_may_count_only_the_larger_of_two_noises():
    rows = [[1e13 + a, 1e13 + a + b / 512, 1e13 - a + a * b / 512] for a in (1, -1) for b in (1, -1)]
    values = np.linalg.eigvalsh(np.cov((np.array(rows) - rows[0]).T))[::-1]
    model = PCA(1).fit(rows)
    counting_two = changed(model, explained_variance_ratio_=[values[0] / sum(values[:2])])
    assert model.rank_ == 1 and faults(certify(counting_two, rows)) == {"explained_variance_ratio": [0]}
    counting_two.rank_ = 2
    assert certify(counting_two, rows)


def test_a_table_whose_every_component_is_null():
    rows = [[1.5 + sign * 8 * 2**-52] + [1.5] * 49 for sign in (1, -1)]
    assert certify(cross([[1] + [0] * 49], [0.0], explained_variance_ratio_=[0.0]), rows).nulls == [0]


def test_the_verdict_follows_the_digits_asked_for():
    model = PCA().fit(IRIS)
    proved = certify(changed(model, explained_variance_=nudged(model.explained_variance_, 0, 3e-7)), IRIS, digits=2)
    assert proved.right_digits == 6 and "is right to 6" in proved.verdict(6) and "NOT" in proved.verdict(7)
    exact = certify(cross([[1, 0, 0, 0]], [18 / 7]), CROSS)
    assert "the certificate goes to 15" in exact.verdict(16)


def test_axes_in_a_tie_may_turn_but_must_stay_orthogonal():
    first, turned = [1, 0, 0, 0], [0, 0.6, 0.8, 0]
    assert checked(cross([first, turned, [0, -0.8, 0.6, 0]]), CROSS)
    assert faults(checked(cross([first, turned, turned]), CROSS)) == {"orthogonality": [2]}


@pytest.mark.parametrize("gap, is_right", [(1e-20, True), (1e-12, True), (1e-8, False)])
def test_near_a_tie_axes_may_swap_only_if_the_variances_agree(gap, is_right):
    rows = CROSS + [[0, s * 2 * math.sqrt(gap), 0, 0] for s in (1, -1)]
    proved = checked(cross([[1, 0, 0, 0], [0, 0, 1, 0], [0, 1, 0, 0]], [2, 8 / 9 * (1 + gap), 8 / 9]), rows)
    assert proved.angles[1] == 1 and bool(proved) is is_right


def test_a_mean_counts_beside_the_spread():
    rows = [[1.7e9 + x, y] for x, y, *_ in IRIS]
    model = PCA().fit(rows)
    assert certify(model, rows) and certify(changed(model, mean_remainder_=None), rows)
    assert faults(certify(changed(model, mean_=nudged(model.mean_, 0, 1e-13)), rows)) == {"mean": [0]}
    assert faults(certify(changed(model, mean_remainder_=[0, 0]), rows)) == {"mean": [0]}


def test_noise_is_null_only_where_rounding_can_have_happened():
    floats = [[a, b, a + b] for a, b, *_ in IRIS]
    proved = checked(PCA().fit(floats), floats)
    assert proved and proved.nulls == [2] and proved.correct_digits[2] == 15 and proved.variances[2][0] > 0
    whole = [[10**15 + i, 10**15 + i + (i == 5)] for i in range(0, 10**4, 5)]
    axes = [[0.5**0.5, 0.5**0.5], [0.5**0.5, -(0.5**0.5)]]
    proved = certify(SimpleNamespace(components_=axes, explained_variance_=[1, 0.0]), whole)
    assert not proved.nulls and proved.grades["variances"][1] == 0


def test_a_variance_above_its_floor_may_not_be_called_null():
    rows = [[a, b, a + b + 1e-13 * c] for a, b, c, _ in IRIS]
    model = PCA().fit(rows)
    assert faults(checked(changed(model, explained_variance_=[*model.explained_variance_[:2], 0.0]), rows)) == {
        "variances": [2]
    }


@pytest.mark.parametrize("width, ulps, is_null", [(2, 4, True), (2, 5, False), (16, 8, True), (16, 9, False)])
def test_the_floor_is_where_the_manual_puts_it(width, ulps, is_null):
    """The deviation is ulps ε / √2, and the floor 2ε × 1.5, or twice that with four times as many columns as rows."""
    rows = [[a, a + b * ulps * 2**-52] + [0] * (width - 2) for a in (1.5, -1.5) for b in (1, -1)]
    model = PCA(2).fit(rows)
    assert certify(model, rows)
    assert bool(certify(cross(model.components_, [6, 0.0]), rows)) is is_null


@pytest.mark.parametrize("ulps, center, variance", [(3, True, 0), (4, True, 1), (3, False, 1)])
def test_where_a_column_stops_being_constant(ulps, center, variance):
    rows = [[a, 1.5 + b * ulps * 2**-52] for a in (1, -1) for b in (1, -1)]
    proved = certify(cross([[1, 0], [0, 1]], [1, variance], scale="standard", center=center), rows)
    assert proved and proved.variances[1][0] <= variance <= proved.variances[1][1]


def test_a_coarse_witness_cannot_pass_off_a_tiny_variance_as_null(monkeypatch):
    rows = [[a, a + Fraction(b, 2**90)] for a in (1, -1) for b in (1, -1)]
    monkeypatch.setattr(prover, "Goal", lambda *goal: Goal(*goal)._replace(rank=1, floor=None))
    proved = verify(certify(cross(PCA().fit(rows).components_, [8 / 3, 0.0]), rows).to_json(), rows)
    assert proved.variances[1][0] == 0 and not proved.nulls and faults(proved)["variances"] == [1]


def test_the_same_rounding_cannot_explain_two_variances():
    rows = HARD["a total in huge units, beside tiny ones"]
    model = PCA().fit(rows)
    proved = checked(changed(model, explained_variance_=[*model.explained_variance_[:2], 0.0, 0.0]), rows)
    assert proved.nulls == [3] and faults(proved) == {"variances": [2]}


def test_ratios_may_count_the_noise_or_not():
    rows = [[a + 1e13, b + 1e13, a + b + 2e13] for a, b, *_ in IRIS]
    model = PCA(2).fit(rows)
    total = sum(np.var(np.array(rows) - rows[0], axis=0, ddof=1))
    for share in total, sum(model.explained_variance_):
        assert certify(changed(model, explained_variance_ratio_=[x / share for x in model.explained_variance_]), rows)
    assert total > sum(model.explained_variance_) * (1 + 1e-9)


@pytest.mark.parametrize("scale", ["standard", "minmax"])
@pytest.mark.parametrize("count", [150, 3])
def test_a_column_that_is_constant_up_to_rounding_is_constant(scale, count):
    rows = [[a, b, c, 1 + 2**-52 * (i % 2)] for i, (a, b, c, _) in enumerate(IRIS[49:][:count])]
    model = PCA(2, scale=scale).fit([[*row[:3], 1] for row in rows])
    assert certify(model, rows)


def test_a_zero_of_exact_data_with_no_short_null_vector():
    rows = [[round(x * 1e9) for x in row] for row in correlated(20, 30, decades=0)] * 2
    proved = certify(PCA().fit(rows), rows)
    assert proved and proved.nulls == list(range(19, 30))


@pytest.mark.parametrize("size", [1e200, 1e-200])
def test_variances_beyond_the_floats_are_judged_by_their_roots(size):
    rows = [[x * size for x in row] for row in IRIS]
    model = PCA().fit(rows)
    assert certify(model, rows)
    assert not certify(changed(model, standard_deviations_=None), rows)
    assert not certify(changed(model, explained_variance_=[1.0] * 4), rows)
    assert not certify(changed(model, explained_variance_=[-5.0] * 4), rows)


@pytest.mark.parametrize("mean", [0.0, "none", {"a": 0.0}, [], [[0.0] * 4], [1j] * 4, [None] * 4, [10**400] * 4])
def test_a_part_that_cannot_be_read_is_not_passed_over(mean):
    with pytest.raises(ValueError, match="mean_ must be a flat list of real numbers"):
        certify(changed(PCA().fit(IRIS), mean_=mean), IRIS)


@pytest.mark.parametrize("solver", ["auto", "jacobi", "power", "rayleigh"])
@pytest.mark.parametrize("name", [name for name in HARD if name not in ("drift", "Kahan")])
def test_our_fits_are_right(name, solver):
    assert certify(PCA(solver=solver).fit(HARD[name]), HARD[name])


def test_arrays_and_other_libraries():
    array = np.array(IRIS)
    for model in PCA(3, whiten=True).fit(array), Foreign(3, whiten=True, svd_solver="full").fit(array):
        assert verify(certify(model, array).to_json(), array, model=model)
    assert not certify(Foreign().fit(array.astype("float32")), array)


def test_the_options_are_those_of_the_fit():
    model = PCA(scale="standard", ddof=0).fit(IRIS).set_params(scale=None, center=False, ddof=1)
    proved = verify(certify(model, IRIS).to_json(), IRIS, model=model)
    assert proved and proved.document["options"] == {"center": True, "scale": "standard", "ddof": 0}


def test_a_certificate_is_tied_to_one_model():
    frame = pd.DataFrame(IRIS, columns=list("abcd"))
    model = PCA(2).fit(frame)
    text, saved = certify(model, frame).to_json(), json.loads(model.to_json())
    assert verify(text, frame, model=PCA.from_json(json.dumps(saved)))
    others = {
        "components": {"components": saved["components"][::-1]},
        "mean": {"mean": nudged(saved["mean"], 0, 1e-15)},
        "options": {"options": {**saved["options"], "ddof": 0}},
        "whiten": {"options": {**saved["options"], "whiten": True}},
        "n_samples": {"n_samples": 15},
        "residual_deviation": {"residual_deviation": 9.0},
        "others": {"error_bound": 0.5},
        "names": {"feature_names_in": list("bacd")},
    }
    for word, change in others.items():
        with pytest.raises(CertificateError, match=f"another model.*{word}"):
            verify(text, frame, model=PCA.from_json(json.dumps(saved | change)))


@pytest.mark.parametrize("certified, claimed", [(None, "dcba"), ("abcd", None), ("aAcd", "Aacd")])
def test_the_columns_are_those_that_the_model_would_take(certified, claimed):
    """With other names the same numbers are another model, which is right only for the columns in its own order."""
    labels = list(certified or "abcd")
    frame = pd.DataFrame(IRIS, columns=labels)
    fitted = frame if certified else IRIS
    model = PCA(2).fit(fitted)
    text = certify(model, fitted).to_json()
    renamed = resaved(model, feature_names_in=lambda _: claimed and list(claimed))
    with pytest.raises(CertificateError, match="not the certified data"):
        verify(text, frame if claimed else frame[labels[::-1]], model=renamed)
    assert verify(text, frame.set_axis(list(claimed or labels), axis=1), model=renamed)


def test_a_saved_filler_is_tied_to_the_certificate():
    model = PCA(2, missing="impute").fit(np.array(IRIS))
    text = certify(model, IRIS).to_json()
    assert verify(text, IRIS, model=resaved(model))
    with pytest.raises(CertificateError, match="another model"):
        verify(text, IRIS, model=resaved(model, filler=lambda filler: filler | {"origin": [0.0] * 4}))


def test_a_model_is_judged_also_in_what_its_certificate_does_not_hold():
    stated = json.loads(OLD)["model"]
    model = cross(stated["components"], stated["variances"], scale="standard", mean_=[0, 0, 0, 0])
    assert faults(verify(OLD, ROWS, WEIGHTS, model=model)) == {"mean": [0, 1, 2, 3]}
