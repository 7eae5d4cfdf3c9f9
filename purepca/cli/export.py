"""`purepca export`: a saved model in another language."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..export import LANGUAGES, export
from ..model.pca import PCA
from .data import read_file
from .options import add_output
from .outputs import Outputs


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL.json", help="from fit --save")
    parser.add_argument("--to", required=True, choices=LANGUAGES, help="the language")
    parser.add_argument("--level", type=float, help="the share of normal rows within each limit of the check (0.99)")
    parser.add_argument("--float32", action="store_true", help="in C, use float and never double")
    parser.add_argument("--prefix", default="pca", metavar="NAME", help="in C, begin every name with NAME_ (pca)")
    add_output(parser)


def run(args: Namespace) -> None:
    with Outputs([args.model], {"--output": args.output}) as outputs:
        model = read_file(args.model, PCA.from_json)
        outputs.writer("--output")(export(model, args.to, level=args.level, float32=args.float32, prefix=args.prefix))
