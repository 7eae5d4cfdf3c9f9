"""`purepca transform`: the scores of new rows under a saved model."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..analysis import varimax
from ..model.pca import PCA
from ..tables.cells import fold, listing
from ..tables.columns import NOT_CHOSEN
from .data import Data, read_file
from .options import MISSING, add_analysis, add_file, add_output
from .outputs import Outputs
from .scoring import Outliers, score
from .terminal import notice


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL.json", help="from fit --save")
    add_file(parser, weights=False)
    parser.add_argument("--missing", choices=MISSING, help="what to do at a missing value (default: as in the fit)")
    add_analysis(parser)
    add_output(parser, "--scores")


def run(args: Namespace) -> None:
    with Outputs([args.model, args.file], {"--output": args.output}) as outputs:
        model = read_file(args.model, PCA.from_json)
        model.missing = args.missing or model.missing
        outliers = Outliers(model, args.outliers, fitted_rows=False) if args.outliers else None
        with Data(args, model.missing, match=getattr(model, "feature_names_in_", None)) as data:
            data.require_width(model.n_features_in_, "model")
            score(model, data, outputs.writer("--output"), varimax(model) if args.varimax else None, outliers)
    if list(map(fold, data.table.columns)) != list(map(fold, getattr(model, "feature_names_in_", ()))):
        notice(f"the model's columns were taken in order, not by name: {listing(data.table.columns)}")
    left_out = [name for name, reason in data.table.unused.items() if reason == NOT_CHOSEN]
    if left_out:
        notice(f"not in the model, so left out (--label keeps a column): {listing(left_out)}")
    for note in data.table.notes + ([outliers.headline()] if outliers else []):
        notice(note)
