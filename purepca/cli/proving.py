"""`fit --certify` and `verify`: running the prover and the verifier on a file, and showing what they prove."""

from __future__ import annotations

from argparse import Namespace
from typing import Any

from ..certificates import Certificate, CertificateError, certify, verify
from ..certificates.verifier import MAX_DIGITS, check_size, parse
from ..model.pca import PCA
from ..model.summary import aligned, counted
from .data import Data, read_file
from .terminal import notice, show

SHOWN = 30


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
    return certify(model, rows, digits or 15, sample_weight=weights)


def verify_file(args: Namespace) -> int:
    """Exit status 1 for a certificate that is refused. A file that cannot be read is bad input, as elsewhere."""
    try:
        text = read_file(args.certificate, lambda content: content.decode("utf-8-sig", "replace"))
        facts = parse(text)["data"]
        if facts.get("weighted") is True and args.weights is None:
            raise ValueError("the certificate is for weighted rows: name their column with --weights")
        with Data(args, "drop" if facts.get("dropped") else "keep", match=facts["names"]) as data:
            data.require_width(facts["columns"], "certificate")
            rows, weights = data.rows_and_weights("Verifying")
            certificate = verify(text, iter(rows), weights)  # without names: the reader has matched them
    except CertificateError as error:
        notice(f"certificate refused: {error}")
        return 1
    options = certificate.document["options"]
    show(
        f"The certificate holds for {data.name}: {counted(certificate.rows, 'row')} × "
        f"{counted(len(data.table.columns), 'column')}, {'centred' if options['center'] else 'not centred'}, "
        f"scale {options['scale'] or 'none'}, ddof {options['ddof']}.\n\n{proved_text(certificate)}"
    )
    return 0


def proved_record(certificate: Certificate) -> dict[str, Any]:
    """The ends of each interval are decimal strings, since a float would round them."""
    document = certificate.document
    return {
        "variances": document["variances"],
        "correct_digits": certificate.correct_digits,
        "angles": certificate.angles,
    }


def proved_text(certificate: Certificate) -> str:
    document, digits = certificate.document, certificate.correct_digits
    table = [["Component", "True variance from", "to", "Correct digits", "Sine of angle ≤"]]
    for i, (low, high) in enumerate(document["variances"][:SHOWN]):
        table.append([f"PC{i + 1}", low, high, str(digits[i]), document["angles"][i]])
    verdict = f"Proved in exact arithmetic: every variance has at least {counted(min(digits), 'correct digit')}."
    if not min(digits) and any(digits):
        without = [f"PC{i + 1}" for i, count in enumerate(digits) if not count]
        verdict = (
            f"Proved in exact arithmetic: no digit of {', '.join(without[:8])}{', ...' * (len(without) > 8)}, and at "
            f"least {counted(min(filter(None, digits)), 'correct digit')} in every other variance."
        )
    more = f"\nand {len(digits) - SHOWN} more" * (len(digits) > SHOWN)
    return f"{verdict}\n{aligned(table)}{more}"
