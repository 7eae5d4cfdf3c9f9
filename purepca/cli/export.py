"""`purepca export`: a saved model's transform in another language."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..export import export
from ..model.pca import PCA
from .data import read_file
from .options import add_output
from .outputs import Outputs


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL.json", help="from fit --save")
    parser.add_argument("--to", required=True, choices=("c", "js", "python", "sql"), help="the language")
    add_output(parser)


def run(args: Namespace) -> None:
    with Outputs([args.model], {"--output": args.output}) as outputs:
        outputs.writer("--output")(export(read_file(args.model, PCA.from_json), args.to))
