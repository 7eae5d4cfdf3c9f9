"""A certificate speaks of the numbers as written, and recognises them in another form."""

import io
from decimal import Decimal
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from purepca import PCA, CertificateError, certify, read_table, verify
from tests.datasets import correlated

TEXTS = ["10000000.2"] + ["10000000.1", "10000000.3"] * 500  # shaped like NIST's NumAcc4
HUNDREDTH = SimpleNamespace(components_=[[1]], explained_variance_=[0.01])


def file_of(rows, style="%s"):
    return read_table(io.StringIO("\n".join(",".join(style % x for x in row) for row in rows)))


def encloses(certificate, truth):
    low, high = certificate.variances[0]
    return low <= truth <= high


@pytest.mark.parametrize("kind", [Decimal, Fraction, str])
def test_decimals_count_exactly(kind):
    rows = [[kind(text)] for text in TEXTS]
    certificate = certify(HUNDREDTH, file_of(rows) if kind is str else rows)
    assert certificate and encloses(certificate, Fraction(1, 100))
    for same in file_of(zip(TEXTS)), [[float(text)] for text in TEXTS], np.array([TEXTS], float).T, rows:
        assert verify(certificate.to_json(), same).to_json() == certificate.to_json()


def test_floats_count_as_floats_also_when_they_come_from_a_file():
    certificate = certify(HUNDREDTH, [[float(text)] for text in TEXTS])
    assert certificate.correct_digits == [7] and certificate.document["data"]["readings"] == ["float"]
    assert verify(certificate.to_json(), file_of(zip(TEXTS))).to_json() == certificate.to_json()


@pytest.mark.parametrize("style", ["%r", "%.17g", "%.18e", "%.6f"])
def test_printed_floats_are_recognised(style):
    rows = [[a, b, a + b] for a, b in correlated(20, 2)]
    model, floats = PCA().fit(file_of(rows, style)), list(file_of(rows, style))
    proved = verify(certify(model, file_of(rows, style)).to_json(), floats)
    assert proved and proved.nulls == [2] * (style != "%.6f")
    assert verify(certify(PCA().fit(floats), floats).to_json(), file_of(rows, style))


@pytest.mark.parametrize("make", [list, file_of, pd.DataFrame, lambda rows: np.array(rows, int)])
def test_timestamps_keep_their_spread(make):
    rows = [[1_700_000_000_000_000_000 + i, 0.0] for i in range(3)]
    certificate = certify(SimpleNamespace(components_=[[1, 0]], explained_variance_=[1]), make(rows))
    assert verify(certificate.to_json(), make(rows)) and encloses(certificate, 1)


def test_a_whole_number_with_an_exponent_is_a_printed_float():
    rows = [[1.7e18 + 256 * (i % 2), i] for i in range(4)]
    for style, variance in ("%.18e", Fraction(5, 3)), ("%d", 2**16 / 3):
        certificate = certify(PCA(1).fit(file_of(rows, style)), file_of(rows, style))
        assert certificate and certificate.variances[0][0] == pytest.approx(variance, rel=1e-4)


def test_numbers_that_floats_cannot_stand_for():
    rows = [[Fraction(1, 3), 0.1], [Fraction(2, 3), Fraction(1, 7)], [1, 0.7]]
    certificate = certify(PCA().fit(rows), rows)
    assert verify(certificate.to_json(), rows) and certificate.document["data"]["readings"] == ["exact", "mixed"]
    with pytest.raises(CertificateError, match="only to a float's precision"):
        verify(certificate.to_json(), np.array(rows, float))


def test_a_change_below_a_floats_precision_is_refused():
    text = certify(HUNDREDTH, file_of(zip(TEXTS))).to_json()
    with pytest.raises(CertificateError, match="only to a float's precision"):
        verify(text, file_of(zip([TEXTS[0] + "00000000000001", *TEXTS[1:]])))


def test_cells_beyond_the_floats():
    assert certify(HUNDREDTH, [[Decimal("1e-999999999")], [Decimal("0.1")], [Decimal("0.2")]])
    for huge in 10**400, Decimal("1e999999999"), Fraction(-(10**400)):
        with pytest.raises(ValueError, match="row 1"):
            certify(HUNDREDTH, [[0], [huge]])
