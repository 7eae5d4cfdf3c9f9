"""`purepca fit`: one pass to fit, and one more for each result that needs the rows again."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import Any

from ..model.pca import PCA
from ..numerics.options import check_all_wanted
from .data import Data
from .options import add_analysis, add_file, add_model, model_for
from .outputs import Outputs
from .terminal import notice, show

Section = tuple[str, Any, str]  # an extra result: its key and its value in the JSON, and its text

_NEED_ROWS = ("scores", "report", "certify", "outliers")


def add_options(parser: ArgumentParser) -> None:
    add_file(parser)
    add = add_model(parser).add_argument
    add("--whiten", action="store_true", help="give the scores a variance of 1")
    add("--covariance", action="store_true", help="FILE is a covariance or correlation matrix, not rows")
    add("--samples", type=int, metavar="N", help="the number of rows behind that matrix, if known")
    add = add_analysis(parser).add_argument
    add("--correlations", action="store_true", help="each column's correlation with each component")
    add("--contributions", action="store_true", help="each column's share in each component")
    add("--certify", nargs="?", const="", metavar="CERT.json", help="prove the digits; save the proof if given a name")
    add("--digits", type=int, metavar="N", help="how right --certify must prove the fit (default: 10)")
    add = parser.add_argument_group("output (- is standard output)").add_argument
    add("--json", action="store_true", help="print the fitted attributes as JSON instead of the summary")
    add("--scores", metavar="OUT.csv", help="write each row's labels and scores")
    add("--save", metavar="MODEL.json", help="save the model, for transform and export")
    add("--report", metavar="OUT.html", help="write a page of plots (needs the plot extra)")


def run(args: Namespace) -> int:
    _refuse_combinations(args)
    paths = {"--scores": args.scores, "--save": args.save, "--report": args.report, "--certify": args.certify or None}
    outputs = Outputs([args.file], {**paths, "--json": "-" if args.json else None})
    if args.report is not None:
        from . import pages  # noqa: F401  # now, so that a missing extra is reported before any work
    with outputs, Data(args, args.missing, twice=any(getattr(args, name) is not None for name in _NEED_ROWS)) as data:
        model = _fitted(data, args)
        sections = _extras(model, data, outputs, args)
        if args.save is not None:
            outputs.writer("--save")(model.to_json())
    if args.covariance and args.save is not None:
        notice("a matrix has no means, so the saved model takes rows that are centred (for correlations, standardised)")
    records = {key: record for key, record, _ in sections}
    is_wrong = "certificate" in records and not records["certificate"]["right"]
    if outputs.standard_output_is_taken:
        for line in data.describe()[2 if data.table.unused else 3 :]:
            notice(line)
        if is_wrong:
            notice(records["certificate"]["verdict"])
    else:
        show("\n\n".join(["\n".join(data.describe()), model.summary(), *(text for _, _, text in sections)]))
    if args.json:
        from .results import as_json

        outputs.writer("--json")(as_json(model, records))
    return int(is_wrong)


def _fitted(data: Data, args: Namespace) -> PCA:
    """Every limit is checked before the numbers are read."""
    data.check_size()
    if args.components is None:
        data.check_size(check_all_wanted)
    if args.certify is not None:
        from . import proving

        proving.check_digits(args.digits)
        data.check_size(proving.check_table_size)
    if args.covariance:
        return model_for(args).fit_covariance(data.matrix, args.samples)
    if args.missing != "impute":
        return model_for(args).fit_moments(data.moments())
    rows, weights = data.rows_and_weights("Fitting")
    return model_for(args).fit(rows, sample_weight=weights)


def _extras(model: PCA, data: Data, outputs: Outputs, args: Namespace) -> list[Section]:
    """Work out and write what the options ask for beyond the model. Each loads its own code."""
    sections: list[Section] = []
    rotated = certificate = None
    if args.varimax or args.correlations or args.contributions:
        from .results import analyse

        rotated, sections = analyse(model, args)
    if args.certify is not None:
        from .proving import certify_fit, proved_record, proved_text

        certificate = certify_fit(model, data, args.digits)
        sections.append(("certificate", proved_record(certificate, args.digits), proved_text(certificate, args.digits)))
        if args.certify:
            outputs.writer("--certify")(certificate.to_json())
    if args.report is not None:
        from .pages import report

        outputs.writer("--report")(report(model, data, certificate, args))
    if args.scores is not None or args.outliers:
        from .scoring import Outliers, score

        outliers = Outliers(model, args.outliers, True, keep_all=args.json) if args.outliers else None
        score(model, data, None if args.scores is None else outputs.writer("--scores"), rotated, outliers)
        if outliers:
            sections.append(("outliers", outliers.record(), "" if args.json else outliers.text(args.transpose)))
    return sections


def _refuse_combinations(args: Namespace) -> None:
    if args.covariance:
        given = [name for name in (*_NEED_ROWS, "weights", "columns", "na") if getattr(args, name) is not None]
        given += [f"missing {args.missing}"] * (args.missing != "error") + ["scale minmax"] * (args.scale == "minmax")
        if given:
            raise ValueError(f"--{given[0]} needs the rows, and with --covariance there is only their matrix")
        if args.components in ("parallel", "mle") and args.samples is None:
            raise ValueError(f"-k {args.components} depends on the number of rows: give it with --samples")
    elif args.samples is not None:
        raise ValueError("--samples goes with --covariance; the rows of a table are counted")
    if args.certify is None:
        if args.digits is not None:
            raise ValueError("--digits goes with --certify")
    elif args.missing == "impute":
        raise ValueError("--certify proves facts about the data as given, not imputed cells: use --missing drop")
