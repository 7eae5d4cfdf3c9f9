"""`purepca bundle`: the core as one Python file."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..export.bundle import bundle
from .options import add_output
from .outputs import Outputs


def add_options(parser: ArgumentParser) -> None:
    add_output(parser)


def run(args: Namespace) -> None:
    with Outputs([], {"--output": args.output}) as outputs:
        outputs.writer("--output")(bundle())
