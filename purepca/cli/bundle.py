"""`purepca bundle`: the core as one Python file."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..export.bundle import EXTRAS, HOMES, bundle
from .options import add_output
from .outputs import Outputs


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--only", metavar="NAMES", help=f"keep only what these need, from {', '.join([*HOMES, *EXTRAS])}"
    )
    add_output(parser)


def run(args: Namespace) -> None:
    only = None if args.only is None else [name.strip() for name in args.only.split(",")]
    with Outputs([], {"--output": args.output}) as outputs:
        outputs.writer("--output")(bundle(only))
