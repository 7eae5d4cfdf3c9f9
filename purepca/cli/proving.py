"""What `fit --certify` and `verify` share: the digits that they require, and showing what is proved."""

from __future__ import annotations

from typing import Any

from ..certificates import Certificate, CertificateError, certify
from ..certificates.verifier import DEFAULT_DIGITS, MAX_DIGITS, VERDICT_DIGITS, check_size
from ..model.pca import PCA
from ..model.text import aligned, counted
from .data import Data

SHOWN = 30
FLOAT_DIGITS = 17


def check_digits(digits: int | None) -> None:
    if digits is not None and not 1 <= digits <= MAX_DIGITS:
        raise ValueError(f"--digits must be from 1 to {MAX_DIGITS}, not {digits}")


def check_table_size(rows: int, columns: int) -> None:
    try:
        check_size(min(rows, columns), columns, 0)
    except CertificateError:
        raise ValueError(
            f"{rows:,} or more rows of {columns:,} columns are too many for --certify: use fewer"
        ) from None


def certify_fit(model: PCA, data: Data, digits: int | None) -> Certificate:
    rows, weights = data.rows_and_weights("Certifying")
    return certify(model, rows, max(digits or 0, DEFAULT_DIGITS), sample_weight=weights)


def required_of_fit(digits: int | None) -> int:
    """More digits than a float has can only be meant for the intervals."""
    return digits if digits and digits <= FLOAT_DIGITS else VERDICT_DIGITS


def proved_record(certificate: Certificate, digits: int | None) -> dict[str, Any]:
    """The ends of each interval are decimal strings, since a float would round them."""
    return {
        "right": certificate.right_digits >= required_of_fit(digits),
        "verdict": certificate.verdict(required_of_fit(digits)),
        "right_digits": certificate.right_digits,
        "variances": certificate.document["variances"],
        "correct_digits": certificate.correct_digits,
        "angles": certificate.angles,
        "groups": certificate.document["groups"],
        "nulls": certificate.nulls,
        "dropped": certificate.dropped,
    }


def proved_text(certificate: Certificate, digits: int | None) -> str:
    dropped = f"\nIt leaves out {counted(certificate.dropped, 'incomplete row')}." * bool(certificate.dropped)
    return verdict_text(certificate, required_of_fit(digits), dropped)


def verdict_text(certificate: Certificate, digits: int, remark: str = "") -> str:
    """The verdict, and a line for each of the first components."""
    document, count = certificate.document, len(certificate.variances)
    table = [["Component", "Model's variance", "True variance from", "to", "Digits", "Sine of angle ≤", ""]]
    for i, (claimed, group) in enumerate(zip(document["model"]["variances"][:SHOWN], certificate.groups)):
        note = "null" if i in certificate.nulls else f"tie: PC{group[0] + 1} to PC{group[-1] + 1}" * (len(group) > 1)
        grade = str(certificate.grades["variances"][i])
        stated = "not finite" if claimed is None else repr(claimed)
        table.append([f"PC{i + 1}", stated, *document["variances"][i], grade, document["angles"][i], note])
    more = f"\nand {count - SHOWN} more" * (count > SHOWN)
    return f"{certificate.verdict(digits)}{remark}\n{aligned(table)}{more}"
