"""`verify` refuses whatever is changed or malformed, and stands alone."""

import ast
import json
import math
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pandas as pd
import pytest

from purepca import PCA, CertificateError, certify, verify
from purepca.certificates import verifier
from tests.datasets import ROOT

OLD, TEXT = ((ROOT / f"tests/data/certificate-v{n}.json").read_text(encoding="utf-8") for n in (1, 2))
NAMES = ["a", "b", "a + b", "c"]
ROWS = [[1, 2, 3, 0.1], [4, 0, 4, 0.7], [2, 7, 9, -0.3], [5, None, 5, 1], [8, 3, 11, 0.2], [6, 6, 12, 2], [0, 1, 1, 9]]
WEIGHTS = [1, 2, 0.5, 1, 3, 1, 0]


def refused(document, message=None, rows=ROWS, weights=WEIGHTS):
    with pytest.raises(CertificateError, match=message):
        verify(document if isinstance(document, str) else json.dumps(document), rows, weights)


def fails(document):
    """Whether it is refused, or its model is found wrong."""
    try:
        return not verify(json.dumps(document), ROWS, WEIGHTS)
    except CertificateError:
        return True


def paths(node, path=()):
    children = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
    for key, child in children:
        yield (*path, key)
        yield from paths(child, (*path, key))


def edited(path, change):
    """The stored certificate, with `change` applied to one part. A result of ... removes the part."""
    document = parent = json.loads(TEXT)
    for key in path[:-1]:
        parent = parent[key]
    parent[path[-1]] = change(parent[path[-1]])
    if parent[path[-1]] is ...:
        del parent[path[-1]]
    return document


OPTIONAL = [("model", key) for key in json.loads(TEXT)["model"] if key not in ("variances", "components")]
TIES = [("model", "whiten"), ("model", "others")]  # only a model can contradict these
PATHS = [path for path in paths(json.loads(TEXT)) if path not in TIES]


@pytest.mark.parametrize("text", [OLD, TEXT], ids=["version 1", "version 2"])
def test_the_stored_certificates_verify(text):
    proved = verify(text, ROWS, WEIGHTS)
    assert proved and proved.to_json() == text and proved.variances[3] == (0, 0) and min(proved.correct_digits) >= 12
    assert (proved.names, proved.rows, proved.dropped, proved.weighted) == (NAMES, 7, 1, True)
    # Four standardised columns have a total variance of 4.
    assert sum(low for low, _ in proved.variances) <= 4 <= sum(high for _, high in proved.variances)


def test_the_stored_certificate_is_about_the_stored_model():
    model = PCA.from_json((ROOT / "tests/data/certificate-v2-model.json").read_text(encoding="utf-8"))
    assert verify(TEXT, ROWS, WEIGHTS, model=model)


def test_the_layout_of_the_json_does_not_matter():
    text = json.dumps(json.loads(TEXT), indent=3, sort_keys=True)
    assert verify(text, ROWS, WEIGHTS).variances == verify(TEXT, ROWS, WEIGHTS).variances


def test_one_ulp_in_any_cell_or_weight_is_refused():
    for i, row in enumerate(ROWS):
        for j, cell in enumerate(row):
            rows = [list(row) for row in ROWS]
            rows[i][j] = math.nextafter(cell or 0, math.inf)
            refused(TEXT, "not the certified data", rows)
        refused(
            TEXT, "not the certified data", weights=[*WEIGHTS[:i], math.nextafter(WEIGHTS[i], 9), *WEIGHTS[i + 1 :]]
        )


@pytest.mark.parametrize(
    "rows, weights, message",
    [
        (ROWS, None, "with weights"),
        (ROWS[:-1], WEIGHTS[:-1], "'rows' differs"),
        (ROWS[::-1], WEIGHTS[::-1], "'sha256' differs"),
        (ROWS, WEIGHTS[:-1], "one weight for each row"),
        ([row[:3] for row in ROWS], WEIGHTS, "must have 4 columns"),
        (ROWS[:-1] + [[0, 1, 1, "x"]], WEIGHTS, "row 6"),
        (ROWS[:-1] + [[0, 1, 1, math.inf]], WEIGHTS, "row 6, column 3 is infinite"),
        (pd.DataFrame(ROWS, columns=list("abcd")), WEIGHTS, "lacks 1 of the fitted columns: 'a \\+ b'"),
    ],
)
def test_other_data_is_refused(rows, weights, message):
    refused(TEXT, message, rows, weights)


def test_the_mathematics_refuses_other_data_even_with_its_digest():
    rows = [[math.nextafter(1, 2), 2, 3, 0.1], *ROWS[1:]]
    frame = pd.DataFrame(rows, columns=NAMES)
    other = certify(PCA(missing="drop").fit(frame), frame, sample_weight=WEIGHTS)
    refused(edited(["data"], lambda _: other.document["data"]), "false null vector", rows)
    rows[0] = [1, 2, 3, math.nextafter(0.1, 2)]
    other = certify(PCA(missing="drop").fit(frame), rows, sample_weight=WEIGHTS)
    refused(edited(["data"], lambda _: other.document["data"]), "witness", rows)


def test_any_missing_part_is_refused():
    for path in PATHS:
        if path not in OPTIONAL:
            refused(edited(path, lambda _: ...))


def test_any_changed_value_is_refused():
    def change(value):
        if isinstance(value, str):
            return hex(int(value, 16) + 2**140) if "0x" in value else "1" + value
        return not value if isinstance(value, bool) else value + 1

    for path in PATHS:
        is_leaf = all(other[:-1] != path for other in PATHS)
        if is_leaf and (path[:2] in OPTIONAL or path == ("options", "ddof")):  # no field of the text speaks of these
            assert fails(edited(path, change))
        elif is_leaf:
            refused(edited(path, change))
    text = certify(PCA().fit(ROWS[:3]), ROWS[:3]).to_json()
    refused(text.replace('"ddof": 1', '"ddof": 0'), "not what the witness proves", ROWS[:3], None)


@pytest.mark.parametrize("junk", [None, [], {}, [[]], "", "1e999999999", -1, 10**30, 1e308, math.nan, math.inf])
def test_junk_anywhere_is_refused(junk):
    for path in PATHS:
        if edited(path, lambda _: junk) != json.loads(TEXT):
            assert fails(edited(path, lambda _: junk))


def test_an_unknown_field_is_refused():
    refused({**json.loads(TEXT), "proved": "everything"})
    for key in "data", "options", "model", "witness":
        refused(edited([key], lambda part: {**part, "proved": "everything"}))


def test_a_narrowed_interval_is_refused():
    refused(edited(["variances", 0], lambda ends: [ends[0], ends[0]]), "'variances'")
    refused(edited(["variances", 0], lambda ends: [str(sum(map(Fraction, ends)) / 2), ends[1]]), "'variances'")


def test_swapped_or_dropped_components_are_refused():
    refused(edited(["model", "components"], lambda c: [c[1], c[0], *c[2:]]), "'angles'")
    document = json.loads(TEXT)
    document["n_components"] -= 1
    for part in (
        document["variances"],
        document["angles"],
        document["correct_digits"],
        *[document["model"][key] for key in (*verifier.BY_COMPONENT, "components")],
    ):
        del part[0]
    del document["groups"][-1]
    refused(document, "not what the witness proves")


def test_false_witnesses_are_refused():
    refused(edited(["witness", "vectors"], lambda v: [v[0], v[0], *v[2:]]), "not orthonormal")
    refused(edited(["witness", "vectors"], lambda v: v[::-1]), "does not prove 15 digits")
    refused(edited(["witness", "nulls"], lambda v: v * 2), "not independent")
    refused(edited(["witness", "nulls"], lambda v: [["0x0"] * 4]), "not independent")


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "not a valid certificate"),
        ("[]", "not a valid certificate"),
        (TEXT[:500], "not a valid certificate"),
        ("[" * 10**6, "not a valid certificate"),
        (TEXT.replace('"version": 2', '"version": 3'), "newer purepca"),
        (TEXT.replace('"digits": 15', '"digits": 99, "digits": 15'), "repeated"),
        (TEXT.replace('"digits": 15', '"digits": ' + "9" * 10**6), "count"),
        (TEXT.replace('"digits": 15', '"digits": 1000000000'), "too large"),
        (TEXT.replace('"bits": ', '"bits": 1000000'), "too large"),
        (TEXT.replace('"bits": ', '"bits": 9'), "far from length 1"),
        (TEXT.replace('"0x', '"0x' + "f" * 10**5), "integers of"),
    ],
    ids=range(11),
)
def test_malformed_text_is_refused_before_the_data_is_read(text, message):
    refused(text, message, rows=None)


def test_overlong_text_is_refused():
    refused(" " * (verifier.MAX_TEXT + 1), "longer than")


def test_the_verifier_runs_alone(tmp_path):
    (tmp_path / "verifier.py").write_bytes(Path(verifier.__file__).read_bytes())
    script = f"import verifier; print(verifier.verify({TEXT!r}, {ROWS}, {WEIGHTS}).correct_digits)"
    result = subprocess.run([sys.executable, "-S", "-E", "-c", script], cwd=tmp_path, capture_output=True, check=True)
    assert json.loads(result.stdout) == json.loads(TEXT)["correct_digits"]


def test_the_verifier_does_no_float_arithmetic():
    """Run it with every arithmetic operator guarded."""

    class Guard(ast.NodeTransformer):
        def visit_BinOp(self, node):
            self.generic_visit(node)
            return ast.Call(ast.Name("no_float", ast.Load()), [node], [])

    def no_float(result):
        assert not isinstance(result, float)
        return result

    tree = ast.fix_missing_locations(Guard().visit(ast.parse(Path(verifier.__file__).read_text(encoding="utf-8"))))
    guarded = {"no_float": no_float, "__name__": verifier.__name__}
    exec(compile(tree, "verifier", "exec"), guarded)
    dot = guarded["dot"]
    guarded["dot"] = lambda a, b: no_float(dot(a, b))
    for text in OLD, TEXT:
        assert guarded["verify"](text, ROWS, WEIGHTS).to_json() == text
    for scale in None, "standard", "minmax":
        text = certify(PCA(center=False, scale=scale).fit(ROWS[:3]), ROWS[:3]).to_json()
        assert guarded["verify"](text, ROWS[:3]).to_json() == text
