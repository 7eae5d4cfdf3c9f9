import json
import pickle
import struct

import pandas as pd
import pytest

from purepca import PCA
from purepca.model import storage
from purepca.model.estimator import attributes_of
from tests.datasets import CASES, ROOT, correlated, sample
from tests.oracle import reference

VERSION_1, SAVED = ((ROOT / f"tests/data/model-v{version}.json").read_text(encoding="utf-8") for version in (1, 2))


@pytest.mark.parametrize("case", CASES["tables"], ids=lambda case: case["name"])
@pytest.mark.parametrize("options", [{}, {"n_components": 1, "whiten": True}, {"center": False, "ddof": 0}], ids=str)
def test_a_reload_is_bit_identical(case, options):
    model = PCA(scale=case["scale"], **options).fit(case["rows"])
    json.loads(model.to_json(), parse_constant=pytest.fail)
    for loaded in PCA.from_json(model.to_json()), pickle.loads(pickle.dumps(model)):
        assert loaded.transform(case["rows"]) == model.transform(case["rows"])
        assert attributes_of(loaded) == attributes_of(model)


@pytest.mark.parametrize("text", [VERSION_1, SAVED], ids=["1", "2"])
def test_each_version_opens_whole(text):
    model, rows = PCA.from_json(text), sample("usarrests")
    truth = reference(rows, scale="standard")
    z = [(x - origin) / scale for x, origin, scale in zip(rows[0], truth.origins, truth.scales)]
    expected = [
        float(abs(sum(a * b for a, b in zip(z, axis))) / v**0.5) for axis, v in zip(truth.axes, truth.variances)
    ]
    assert list(map(abs, model.transform(rows)[0])) == pytest.approx(expected[:2], rel=1e-13, abs=0)
    assert model.feature_names_in_ == CASES["usarrests"]["columns"] and model.n_samples_ == 50
    added = {"error_bound": None, "column_rounding": None, "relation": None, "filler": None}
    assert json.loads(model.to_json()) == {**added, **json.loads(text), "version": 2}


def test_a_board_writes_exact_text_that_every_host_reads(monkeypatch):
    rows = pd.DataFrame([[1e-300, -0.1], [None, 2.5], [3e-300, 1e15 / 3], [0.0, 1.0]], columns=["0x1p0", "b"])
    model = PCA(0.9, scale="standard", missing="impute").fit(rows, sample_weight=[1, 1, 1, 0.3])
    monkeypatch.setattr(storage, "_PRINTS_IN_FULL", False)
    saved = json.loads(model.to_json(), parse_float=pytest.fail)
    assert list(map(float.fromhex, saved["mean"])) == model.mean_.tolist()
    loaded = PCA.from_json(model.to_json())
    assert attributes_of(loaded) == attributes_of(model) and loaded.n_components == 0.9


@pytest.mark.parametrize("weight", [1e40, 1e300])
def test_a_model_saves_whatever_its_weights_add_up_to(weight):
    model = PCA(1).fit([[1, 2], [3, 5], [4, 4]], sample_weight=[weight] * 3)
    assert attributes_of(PCA.from_json(model.to_json())) == attributes_of(model)


def test_a_cut_file_is_refused():
    for length in range(0, len(SAVED) - 2, 7):
        with pytest.raises(ValueError, match="cut short"):
            PCA.from_json(SAVED[:length])


@pytest.mark.parametrize("field", json.loads(SAVED))
@pytest.mark.parametrize("value", ["x", -1, [-1.0], [[1.0, 2.0]], {}, float("nan"), True, "absent"], ids=str)
def test_a_damaged_field_is_refused(field, value):
    saved = {**json.loads(SAVED), field: value}
    with pytest.raises(ValueError, match="model"):
        PCA.from_json(json.dumps({name: entry for name, entry in saved.items() if entry != "absent"}))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "upgrade purepca"),
        ({"components": [[1, 0, 0, 0], [1, 0, 0, 0]]}, "orthonormal"),
        ({"scale": [1, 1, 0, 1]}, "positive"),
        ({"mean": ["0x1p9999", "0x1", "0xgp1", 0]}, "finite numbers"),
        ({"filler": {**json.loads(SAVED)["filler"], "scale": [1, 1, 0, 1]}}, "positive scale"),
        ({"filler": {**json.loads(SAVED)["filler"], "factors": [[1, 1, 0, 0]]}}, "no longer than 1"),
        ({"filler": {**json.loads(SAVED)["filler"], "factors": [[1]]}}, "4 finite numbers"),
        ({"standard_deviations": [1, 2]}, "fall"),
        ({"options": {**json.loads(SAVED)["options"], "scale": "log"}}, "scale"),
    ],
)
def test_an_inconsistent_file_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        PCA.from_json(json.dumps({**json.loads(SAVED), **change}))


def test_options_changed_after_the_fit_do_not_misdescribe_it():
    model = PCA.from_json(SAVED).set_params(n_components=3, scale=None, ddof=0)
    assert json.loads(model.to_json()) == json.loads(SAVED)
    assert "standardised" in model.summary()


@pytest.mark.parametrize("shape", [(30, 4), (4, 30)])
@pytest.mark.parametrize("noise", [0.5, 1e-9])
@pytest.mark.parametrize("missing", ["error", "impute"])
def test_a_pickle_holds_no_rows(shape, noise, missing):
    rows = correlated(*shape, noise=noise, factors=2)
    pickled = pickle.dumps(PCA(1, missing=missing).fit(rows))
    assert not any(struct.pack(">d", row[1]) in pickled for row in rows)
