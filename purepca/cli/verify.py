"""`purepca verify`: checking a certificate against its data."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from .options import add_file
from .outputs import Outputs
from .proving import verify_file


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("certificate", metavar="CERT.json", help="from fit --certify")
    add_file(parser)


def run(args: Namespace) -> int:
    with Outputs([args.certificate, args.file], {}):
        return verify_file(args)
