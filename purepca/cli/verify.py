"""`purepca verify`: checking a certificate against its data, and judging the model in it."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..certificates import Certificate, CertificateError, verify
from ..certificates.models import names_of
from ..certificates.verifier import VERDICT_DIGITS, parse
from ..model.pca import PCA
from ..model.text import counted
from .data import Data, read_file
from .options import add_file
from .outputs import Outputs
from .proving import check_digits, verdict_text
from .terminal import notice, show


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("certificate", metavar="CERT.json", help="from fit --certify")
    add_file(parser)
    add("--model", metavar="MODEL.json", help="require the certificate to be about this saved model")
    add("--digits", type=int, metavar="N", help=f"how right the model must be (default: {VERDICT_DIGITS})")


def run(args: Namespace) -> int:
    """Exit status 1 for a refused certificate or a wrong model. A file that cannot be read is bad input."""
    check_digits(args.digits)
    digits = args.digits or VERDICT_DIGITS
    try:
        with Outputs(filter(None, [args.certificate, args.file, args.model]), {}):
            certificate, name = _verified(args)
    except CertificateError as error:
        notice(f"certificate refused: {error}")
        return 1
    facts, options = certificate.document["data"], certificate.document["options"]
    is_right = certificate.right_digits >= digits
    dropped = f" ({counted(certificate.dropped, 'incomplete row')} dropped)" * bool(certificate.dropped)
    lines = [
        f"The certificate {'holds for' if is_right else 'matches'} {name}: "
        f"{counted(certificate.rows - certificate.dropped, 'row')}{dropped} × {counted(facts['columns'], 'column')}, "
        f"{'weighted, ' * certificate.weighted}{'centred' if options['center'] else 'not centred'}, "
        f"scale {options['scale'] or 'none'}, ddof {options['ddof']}."
    ]
    readings = set(facts.get("readings", ["float"]))
    if "float" in readings:
        lines.append("It was made from floats, so it speaks of the file's numbers rounded to floats.")
    elif readings != {"exact"}:
        lines.append("It takes some columns for printed floats, whose last digits may be rounding noise.")
    if args.model:
        lines.append(f"Its model is the one in {args.model}.")
    lines.append(f"Judged: {', '.join(certificate.grades)}.")
    show("\n".join([*lines, "", verdict_text(certificate, digits)]))
    return int(not is_right)


def _verified(args: Namespace) -> tuple[Certificate, str]:
    text = read_file(args.certificate, lambda content: content.decode("utf-8-sig", "replace"))
    facts = parse(text)["data"]
    model = None if args.model is None else read_file(args.model, PCA.from_json)
    if facts.get("weighted") is True and args.weights is None:
        raise ValueError("the certificate is for weighted rows: name their column with --weights")
    names = facts["names"] if model is None else names_of(model)
    with Data(args, "drop" if facts.get("dropped") else "keep", match=names) as data:
        data.require_width(facts["columns"], "certificate")
        rows, weights = data.rows_and_weights("Verifying")
        rows.columns = names  # the reader has matched them
        try:
            return verify(text, rows, weights, model=model), data.name
        finally:  # a skipped line may be why it is refused
            data.progress.clear()
            for note in data.table.notes:
                notice(note)
