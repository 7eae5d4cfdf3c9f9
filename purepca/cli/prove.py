"""`purepca prove`: the machine-checked derivations."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from importlib import import_module
from importlib.util import find_spec


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="show this claim step by step (default: list all)")
    parser.add_argument("--json", action="store_true", help="print the verdicts as JSON")


def run(args: Namespace) -> int:
    if find_spec("sympy") is None:
        raise ImportError('the proofs need sympy: run pip install ".[proofs]" in a clone of purepca')
    # The wheel holds them as purepca.proofs; in a checkout they lie beside the package.
    package = "purepca.proofs" if find_spec("purepca.proofs") else "proofs"
    return int(import_module(package + ".command").main(args.names + ["--json"] * args.json) or 0)
