"""The commands and their options."""

from __future__ import annotations

import argparse
import math
from functools import partial
from typing import NoReturn

from .. import __version__
from ..linalg.solvers import SOLVERS
from ..numerics.selection import RULES, check_components


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message} (see {self.prog} --help)")


def parse(argv: list[str]) -> argparse.Namespace:
    layout = partial(argparse.HelpFormatter, max_help_position=28, width=100)
    parser = _Parser(
        prog="purepca",
        description="Principal component analysis, with answers that can be proved right.",
        epilog="Start with: purepca fit FILE.csv --scale standard",
        formatter_class=layout,
    )
    parser.add_argument("--version", action="version", version=f"purepca {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name in argv[:1] if argv and argv[0] in _COMMANDS else _COMMANDS:
        purpose, add_options = _COMMANDS[name]
        command = commands.add_parser(name, help=purpose, description=purpose, formatter_class=layout)
        add_options(command)
    return parser.parse_args(argv or ["--help"])


def _fit(parser: argparse.ArgumentParser) -> None:
    _file(parser)
    add = _model(parser).add_argument
    add("--whiten", action="store_true", help="give the scores a variance of 1")
    add("--covariance", action="store_true", help="FILE is a covariance or correlation matrix, not rows")
    add("--samples", type=int, metavar="N", help="the number of rows behind that matrix, if known")
    add = _analysis(parser).add_argument
    add("--correlations", action="store_true", help="each column's correlation with each component")
    add("--contributions", action="store_true", help="each column's share in each component")
    add("--certify", nargs="?", const="", metavar="CERT.json", help="prove the digits; save the proof if given a name")
    add("--digits", type=int, metavar="N", help="how narrow the proved intervals are (default: 15)")
    add = parser.add_argument_group("output (- is standard output)").add_argument
    add("--json", action="store_true", help="print the fitted attributes as JSON instead of the summary")
    add("--scores", metavar="OUT.csv", help="write each row's labels and scores")
    add("--save", metavar="MODEL.json", help="save the model, for transform and export")
    add("--report", metavar="OUT.html", help="write a page of plots (needs the plot extra)")


def _transform(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL.json", help="from fit --save")
    _file(parser, weights=False)
    parser.add_argument("--missing", choices=_MISSING, help="what to do at a missing value (default: as in the fit)")
    _analysis(parser)
    _output(parser, "--scores")


def _verify(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("certificate", metavar="CERT.json", help="from fit --certify")
    _file(parser)


def _explain(parser: argparse.ArgumentParser) -> None:
    _file(parser, weights=False)
    _model(parser, solver="jacobi")
    parser.add_argument("--html", metavar="OUT.html", help="write the lesson as a page (needs the plot extra)")


def _export(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL.json", help="from fit --save")
    parser.add_argument("--to", required=True, choices=("c", "js", "python", "sql"), help="the language")
    _output(parser)


def _output(parser: argparse.ArgumentParser, *aliases: str) -> None:
    parser.add_argument("-o", "--output", *aliases, default="-", metavar="OUT", help="default: standard output")


def _file(parser: argparse.ArgumentParser, weights: bool = True) -> None:
    parser.add_argument("file", metavar="FILE", help="a table of text, such as CSV; - is standard input")
    add = parser.add_argument_group("columns (by name, or by number from 1)").add_argument
    add("--columns", action="append", metavar="A,B", help="use these only (default: every column of numbers)")
    add("--exclude", action="append", metavar="A,B", help="leave these out")
    add("--label", action="append", metavar="COL", help="keep it beside the scores; it colours a report")
    if weights:
        add("--weights", metavar="COL", help="how many times each row counts")
    add = parser.add_argument_group("layout (worked out from the file unless given)").add_argument
    add("--delimiter", metavar="C", help="one character, or tab or space")
    add("--decimal", metavar="C", help="the decimal mark: . or ,")
    add("--thousands", metavar="C", help="the thousands separator")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row holds the names")
    add("--skip-lines", type=_Lines, default=(), metavar="1-3,9", help="lines to ignore: a title, units, totals")
    add("--encoding", metavar="E", help="such as cp1252 or utf-16 (default: utf-8)")


def _model(parser: argparse.ArgumentParser, solver: str = "auto") -> argparse._ArgumentGroup:
    group = parser.add_argument_group("model")
    add = group.add_argument
    add("-k", "--components", type=_components, metavar="K", help=f"how many to keep: {_K} (default: all)")
    add("--scale", choices=("none", "standard", "minmax"), default="none", help="use standard if units differ")
    add("--no-center", action="store_true", help="analyse moments about the origin")
    add("--ddof", type=_ddof, default=1, metavar="N", help="divide by the number of rows less N (default: 1)")
    add("--solver", choices=SOLVERS, default=solver, help=f"default: {solver}")
    add("--missing", choices=_MISSING, default="error", help="stop (default), drop the row, or fill the cell")
    return group


def _analysis(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("analysis")
    add = group.add_argument
    add("--varimax", action="store_true", help="rotate the kept components, so that they read more easily")
    add("--outliers", nargs="?", const=0.95, type=_level, metavar="LEVEL", help="T2 and Q limits (default: 0.95)")
    return group


_MISSING = ("error", "drop", "impute")
_K = f"a count, a share such as 0.9, {', '.join(RULES[:-1])} or {RULES[-1]}"
_COMMANDS = {
    "fit": ("analyse a table and print a summary", _fit),
    "transform": ("give the scores of new rows under a saved model", _transform),
    "verify": ("check a certificate against its data", _verify),
    "explain": ("walk through the algorithm on your own data", _explain),
    "prove": ("run the machine-checked derivations", lambda parser: None),
    "export": ("write a saved model's transform in C, JavaScript, Python or SQL", _export),
    "bundle": ("write the core as one Python file", _output),
}


def _number(text: str) -> float:
    try:
        return int(text) if text.isdecimal() else float(text.rstrip("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        return math.nan


def _components(text: str) -> float | str:
    wanted = text if text in RULES else _number(text)
    try:
        check_components(wanted)
    except ValueError:
        raise argparse.ArgumentTypeError(f"must be {_K}, not {text!r}") from None
    return wanted


def _ddof(text: str) -> float:
    if not 0 <= _number(text) < math.inf:
        raise argparse.ArgumentTypeError(f"must be a number, 0 or more, not {text!r}")
    return _number(text)


def _level(text: str) -> float:
    if not 0 < _number(text) < 1:
        raise argparse.ArgumentTypeError(f"must be between 0 and 1, such as 0.99, not {text!r}")
    return _number(text)


class _Lines:
    """Line numbers, given as 1-3,9."""

    def __init__(self, text: str) -> None:
        ends = [part.strip().split("-", 1) for part in text.split(",")]
        if not all(all(map(str.isdecimal, pair)) and 1 <= int(pair[0]) <= int(pair[-1]) for pair in ends):
            raise argparse.ArgumentTypeError(f"must be line numbers from 1, such as 2 or 1-3,9, not {text!r}")
        self._ranges = [range(int(pair[0]), int(pair[-1]) + 1) for pair in ends]

    def __contains__(self, line: object) -> bool:
        return any(line in lines for lines in self._ranges)
