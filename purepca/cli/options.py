"""The options that several commands share."""

from __future__ import annotations

import argparse
import csv
import math
from typing import Any

from ..linalg.solvers import SOLVERS
from ..model.pca import PCA
from ..numerics.selection import RULES, check_components

MISSING = ("error", "drop", "impute")
_K = f"a count, a share such as 0.9, {', '.join(RULES[:-1])} or {RULES[-1]}"


def add_output(parser: argparse.ArgumentParser, *aliases: str) -> None:
    parser.add_argument("-o", "--output", *aliases, default="-", metavar="OUT", help="default: standard output")


def add_file(parser: argparse.ArgumentParser, weights: bool = True) -> None:
    parser.add_argument("file", metavar="FILE", help="a table of text, such as CSV; - is standard input")
    add = parser.add_argument_group("columns (by name, or by number from 1)").add_argument
    add(
        "--columns",
        action="extend",
        type=_names,
        metavar="A,B",
        help="use these only (default: every column of numbers)",
    )
    add("--exclude", action="extend", type=_names, metavar="A,B", help="leave these out")
    add("--label", action="extend", type=_names, metavar="COL", help="keep it beside the scores; it colours a report")
    if weights:
        add("--weights", metavar="COL", help="how many times each row counts")
    add = parser.add_argument_group("rows").add_argument
    add("--na", action="extend", type=_names, metavar="A,B", help="more marks of a missing value, such as ND,-200")
    add("--transpose", action="store_true", help="the file's rows are the variables, as genes often are")
    add("--as-rows", action="store_true", help="analyse the rows, though they look like a covariance matrix")
    add_layout(parser)


def add_layout(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("layout (worked out from the file unless given)").add_argument
    add("--delimiter", metavar="C", help="one character, or tab or space")
    add("--decimal", metavar="C", help="the decimal mark: . or ,")
    add("--thousands", metavar="C", help="the thousands separator")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row holds the names")
    add("--skip-lines", action="extend", type=_ranges, metavar="1-3,9", help="lines to ignore: units, totals, a footer")
    add("--encoding", metavar="E", help="such as cp1252 or utf-16 (default: utf-8)")


def add_model(parser: argparse.ArgumentParser, solver: str = "auto") -> argparse._ArgumentGroup:
    group = parser.add_argument_group("model")
    add = group.add_argument
    add("-k", "--components", type=_components, metavar="K", help=f"how many to keep: {_K} (default: all)")
    add("--scale", choices=("none", "standard", "minmax"), default="none", help="use standard if units differ")
    add("--no-center", action="store_true", help="analyse moments about the origin")
    add("--ddof", type=_ddof, default=1, metavar="N", help="divide by the number of rows less N (default: 1)")
    add("--solver", choices=SOLVERS, default=solver, help=f"default: {solver}")
    add("--missing", choices=MISSING, default="error", help="stop (default), drop the row, or fill the cell")
    return group


def add_analysis(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("analysis")
    add = group.add_argument
    add("--varimax", action="store_true", help="rotate the kept components, so that they read more easily")
    add("--outliers", nargs="?", const=0.95, type=_level, metavar="LEVEL", help="T2 and Q limits (default: 0.95)")
    return group


def table_options(args: argparse.Namespace) -> dict[str, Any]:
    """The keywords for `read_table`: those options that the command has, and was given."""
    names = "columns exclude label weights na transpose as_rows delimiter decimal thousands header encoding"
    given = {name: value for name in names.split() if (value := getattr(args, name, None)) is not None}
    return {**given, "skip_lines": _Lines(args.skip_lines or ())}


def model_for(args: argparse.Namespace) -> PCA:
    return PCA(
        args.components,
        center=not args.no_center,
        scale=None if args.scale == "none" else args.scale,
        whiten=getattr(args, "whiten", False),
        ddof=args.ddof,
        solver=args.solver,
        missing=args.missing,
    )


class _Lines(tuple[range, ...]):
    def __contains__(self, line: object) -> bool:
        return any(line in lines for lines in self)


def _names(text: str) -> list[str]:
    """Names are separated by commas. One that holds a comma goes in double quotes, as in a CSV file."""
    try:
        return list(filter(None, next(csv.reader([text], skipinitialspace=True), ())))
    except csv.Error:
        raise argparse.ArgumentTypeError("a name that holds a line break goes in double quotes") from None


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


def _ranges(text: str) -> list[range]:
    """Line numbers, given as 1-3,9."""
    ends = [part.strip().split("-", 1) for part in text.split(",")]
    if not all(all(map(str.isdecimal, pair)) and 1 <= int(pair[0]) <= int(pair[-1]) for pair in ends):
        raise argparse.ArgumentTypeError(f"must be line numbers from 1, such as 2 or 1-3,9, not {text!r}")
    return [range(int(pair[0]), int(pair[-1]) + 1) for pair in ends]
