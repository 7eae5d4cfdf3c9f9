import json
import shutil

import pytest

from purepca import PCA
from purepca.export.bundle import bundle
from tests.datasets import ROOT, sample


@pytest.fixture
def host_folder(tmp_path):
    """The single file, the shared cases, and a model that CPython saved with its scores for one row."""
    (tmp_path / "purepca.py").write_text(bundle(), encoding="utf-8")
    for name in "matrices.py", "embedding/conformance.py", "data/cases.json":
        shutil.copy(ROOT / "tests" / name, tmp_path)
    rows = sample("usarrests")
    model = PCA(3, scale="standard", whiten=True).fit(rows)
    (tmp_path / "saved.json").write_text(json.dumps({"model": model.to_json(), "scores": model.transform(rows)[0]}))
    return tmp_path
