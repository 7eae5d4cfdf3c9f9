"""The short program that opens the course is a whole PCA, and agrees with the library."""

import re

import numpy as np
import pytest

from purepca import PCA
from tests.datasets import ROOT, sample

PROGRAM = re.search(r"```python\n(.*?)```", (ROOT / "docs/course.md").read_text(encoding="utf-8"), re.DOTALL)[1]


@pytest.mark.parametrize(("name", "k"), [("iris", 2), ("usarrests", 4), ("wine", 13)])
def test_the_short_program_gives_the_librarys_answer(name, k):
    names, rows = {}, sample(name)
    assert "purepca" not in PROGRAM
    exec(PROGRAM, names)
    variances, axes, scores = map(np.array, names["pca"](rows, k))
    model = PCA(k).fit(rows)
    signs = np.sign(np.sum(axes * model.components_, axis=1))
    assert abs(variances / model.explained_variance_ - 1).max() <= 1e-12
    assert abs(axes * signs[:, None] - model.components_).max() <= 1e-11
    assert abs((scores * signs - model.transform(rows)) / np.sqrt(variances)).max() <= 1e-10
