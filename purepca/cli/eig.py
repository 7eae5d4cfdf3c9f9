"""`purepca eig`: a symmetric matrix's eigenpairs, or a solver's steps towards them."""

from __future__ import annotations

import decimal
import json
import os
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from fractions import Fraction
from io import BytesIO
from typing import Any

from ..linalg import ConvergenceError, Trace, eigenpairs, steps
from ..linalg.checks import MAX_DIGITS, check_count
from ..linalg.solvers import SOLVERS
from ..linalg.tracing.all_at_once import PIVOT_RULES
from ..linalg.tracing.display import as_latex, as_text, number_text, right_aligned, step_table
from ..linalg.tracing.trace import DEFLATIONS, STEERED_BY
from ..tables import read_matrix
from .data import read_file
from .options import add_layout, table_options
from .outputs import Outputs
from .terminal import notice, show

ARITHMETICS = {"float": float, "float32": "float32", "decimal": decimal.Decimal, "fraction": Fraction}
PROVED_ROWS = 100  # up to here, proving the digits takes too little time to be worth asking about
SHOWN_DIGITS = 12
_TRACE_OPTIONS = ("plain", "start", "shift", "pivot", "deflation", "tol", "max_steps")
_LITERAL = re.compile(r"[\d\s.,;/eE+\-−\[\]()]*\d[\s.,;\])]*")


def add_options(parser: ArgumentParser) -> None:
    parser._negative_number_matcher = re.compile(r"-\.?\d")  # so that -1/2 and -1,2 are values, not options
    add = parser.add_argument
    add("matrix", metavar="MATRIX", help='a file, - for standard input, or a literal such as "4 1; 1 1/3"')
    add("-k", type=int, metavar="N", help="how many of the largest pairs (default: all)")
    add("--solver", choices=["auto", *STEERED_BY], help="default: auto, or jacobi with --steps")
    add("--digits", type=int, metavar="N", help="prove this many digits; with --steps, compute with this many")
    add("--json", action="store_true", help="print values and vectors for a program to read")
    add("--steps", action="store_true", help="print every step, with its measured and predicted rate")
    add("--latex", action="store_true", help="print the steps as a LaTeX table")
    add("--html", metavar="OUT.html", help="write the steps as a page (needs the plot extra)")
    add = parser.add_argument_group("steering (with --steps, --latex or --html)").add_argument
    add("--plain", action="store_true", help="no safeguards: do what the textbook does, even if it fails")
    add("--start", type=_numbers, metavar="V", help='the first vector, such as "1 0"')
    add("--shift", type=_number, metavar="S", help="power: iterate with A - S I")
    add("--pivot", choices=list(PIVOT_RULES), help="jacobi: which entry to zero next")
    add("--deflation", choices=DEFLATIONS, help="how to remove a pair once it is found")
    add("--tol", type=_number, metavar="T", help="stop at this residual, as a share of the matrix's norm")
    add("--max-steps", type=int, metavar="N", help="for each pair; for jacobi and lanczos, in all")
    add("--arithmetic", choices=list(ARITHMETICS), help="default: float, or decimal with --digits")
    add_layout(parser)


def _number(text: str) -> Fraction | decimal.Decimal:
    try:
        return (Fraction if "/" in text else decimal.Decimal)(text.replace("−", "-"))
    except (ValueError, ArithmeticError):
        raise ArgumentTypeError(f"{text[:40]!r} is not a number such as 4, -0.5, 1e-3 or 1/3") from None


def _numbers(text: str) -> list[Fraction | decimal.Decimal]:
    return [_number(cell) for cell in re.findall(r"[^\s,;\[\]()]+", text)]


def _read(args: Namespace) -> tuple[Any, list[str] | None]:
    """The entries as written, and a file's names for them."""
    source = args.matrix
    if not os.path.exists(source) and (";" in source or _LITERAL.fullmatch(source)):
        return _literal(re.split(r"[;\n\])]", source)), None
    rows, names = read_file(source, lambda content: _from_file(content, args))
    return rows, names


def _from_file(content: bytes, args: Namespace) -> tuple[Any, list[str] | None]:
    text = content.decode("utf-8-sig", "replace")
    if "/" in text and _LITERAL.fullmatch(text):  # a table has no fractions
        return _literal(text.splitlines()), None
    matrix = read_matrix(BytesIO(content), **table_options(args))
    for note in matrix.table.notes:
        notice(note)
    return matrix.rows, list(matrix.columns)


def _literal(lines: list[str]) -> list[list[Fraction | decimal.Decimal]]:
    try:
        return [row for row in map(_numbers, lines) if row]
    except ArgumentTypeError as error:
        raise ValueError(f"in the matrix, {error}") from None


def _check(args: Namespace) -> None:
    if args.digits is not None:
        check_count("--digits", args.digits, MAX_DIGITS)
    if not (args.steps or args.html):
        for name in (*_TRACE_OPTIONS, "arithmetic"):
            if getattr(args, name) is not None and getattr(args, name) is not False:
                raise ValueError(f"--{name.replace('_', '-')} is for tracing a solver: add --steps")
        if args.solver not in (None, "lanczos", *SOLVERS):
            raise ValueError(f"--solver {args.solver} is for tracing: add --steps")
    if args.latex and args.json:
        raise ValueError("--latex and --json both go to standard output: choose one")
    if args.digits and args.arithmetic not in (None, "decimal"):
        raise ValueError(f"--digits does not apply to --arithmetic {args.arithmetic}: leave one out")


def run(args: Namespace) -> None:
    args.steps |= args.latex
    _check(args)
    if args.html:
        from ..plots import solver_page
    with Outputs([args.matrix], {"--html": args.html}) as outputs:
        matrix, names = _read(args)
        try:
            if not (args.steps or args.html):
                return _solve(matrix, names, args)
            trace = _trace(matrix, args)
            if args.html:
                outputs.writer("--html")(solver_page(trace, names=names))
            if not outputs.standard_output_is_taken:
                _print_trace(trace, names, args)
        except (ValueError, ConvergenceError) as error:
            error.args = tuple(_in_shell_words(part) if isinstance(part, str) else part for part in error.args)
            raise


def _in_shell_words(message: str) -> str:
    """The library's messages name its keywords, and count from 0."""
    message = re.sub(r"\b(row|column) (\d+)\b(?=[,: ])", lambda found: f"{found[1]} {int(found[2]) + 1}", message)
    message = re.sub(r"\b(arithmetic|deflation)='?(\w+)'?", lambda found: f"--{found[1]} {found[2].lower()}", message)
    message = re.sub(rf"^({'|'.join(_TRACE_OPTIONS)})\b", r"--\1", message.replace("plain=True", "--plain"))
    return re.sub("(--)?max_steps", "--max-steps", re.sub("^k ", "-k ", message))


def _solve(matrix: Any, names: list[str] | None, args: Namespace) -> None:
    solver, shown = args.solver if args.solver in SOLVERS else "auto", args.digits or SHOWN_DIGITS
    proved = args.digits or len(matrix) <= PROVED_ROWS
    digits = args.digits if args.digits and args.json else min(shown + 6, MAX_DIGITS)  # spare ones, to round once more
    values, vectors = eigenpairs(matrix, args.k, solver, digits=digits if proved else None)
    if args.json:
        print(json.dumps({"values": values, "vectors": vectors}, default=str if args.digits else _as_float))
        return
    note = "an eigenvalue is right to about 1e-14 of the largest. --digits N proves each to N digits."
    ending = f"Each eigenvalue is proved to {shown} digits." if proved else f"In floats: {note}"
    show(_pairs_text(values, vectors, names, shown, args.digits or 6) + "\n" + ending)


def _as_float(value: decimal.Decimal) -> float | str:
    """A JSON number, unless it is beyond a float's range."""
    return float(value) if not value or abs(value.adjusted()) < 308 else str(value)


def _pairs_text(values: Any, vectors: Any, names: list[str] | None, digits: int, places: int) -> str:
    def entry(x: Any) -> str:
        return number_text(x, places) if isinstance(x, Fraction) else re.sub(r"^-([0.]+)$", r"\1", f"{x:.{places}f}")

    heading = ["", "eigenvalue", *(names or ["eigenvector"] + [""] * (len(vectors[0]) - 1))]
    rows = [[str(i), number_text(x, digits), *map(entry, v)] for i, (x, v) in enumerate(zip(values, vectors), 1)]
    return "\n".join(right_aligned([heading, *rows]))


def _trace(matrix: Any, args: Namespace) -> Trace:
    arithmetic = ARITHMETICS[args.arithmetic or ("decimal" if args.digits else "float")]
    options = {name: getattr(args, name) for name in _TRACE_OPTIONS}
    with decimal.localcontext() as context:
        context.prec = args.digits or context.prec
        return steps(matrix, args.solver or "jacobi", args.k, arithmetic=arithmetic, **options)


def _print_trace(trace: Trace, names: list[str] | None, args: Namespace) -> None:
    if args.steps and not args.json:
        show((as_latex if args.latex else as_text)(step_table(trace, args.digits or 10)))
    elif args.plain and not args.json:  # the pairs alone would not show a failure
        show(step_table(trace).ending)
    values, vectors = trace.pairs()  # a run that is not plain raises here if it failed
    if args.json:
        records = [step._asdict() for step in trace]
        converged = not records or records[-1]["converged"]
        print(json.dumps({"values": values, "vectors": vectors, "converged": converged, "steps": records}, default=str))
    elif not args.latex:
        show("\n" * args.steps + _pairs_text(values, vectors, names, args.digits or SHOWN_DIGITS, args.digits or 6))
