"""A trace as a table: for a terminal, for slides and for a notebook. The cells are numbers and our own words only."""

import math
import re
from decimal import MAX_EMAX, MIN_EMIN, Context
from fractions import Fraction
from typing import Any, NamedTuple

from ..errors import ConvergenceError, counted_steps
from .rates import with_rates
from .records import Estimate, Record, Rotation

SHOWN_ENTRIES = 4  # a longer vector is left out
NOTEBOOK_ROWS = 60


class StepTable(NamedTuple):
    headings: list[str]
    rows: list[list[str]]
    ending: str  # how the run ended


def number_text(x: Any, digits: int) -> str:
    """Like %g, for any type and range; but a short fraction stays one."""
    if x is None:
        return ""
    if isinstance(x, Fraction) and max(abs(x.numerator), x.denominator) < 10**6:
        return str(x)
    if digits <= 15 and (isinstance(x, float) or not x or 1e-300 < abs(x) < 1e300):
        return f"{float(x) + 0.0:.{digits}g}"
    context = Context(digits, Emin=MIN_EMIN, Emax=MAX_EMAX)
    rounded = context.divide(x.numerator, x.denominator) if isinstance(x, Fraction) else context.create_decimal(str(x))
    return f"{rounded:g}" if x else "0"


def _cells(step: Record, digits: int) -> dict[str, str]:
    if isinstance(step, Rotation):
        place = {"step": str(step.number), "sweep": str(step.sweep), "p, q": f"{step.p + 1}, {step.q + 1}"}
        turn = {"entry": number_text(step.entry, 4), "degrees": number_text(math.degrees(step.angle), 4)}
        diagonal = [row[i] for i, row in enumerate(step.matrix)]
        return {**place, **turn, **_vector("diagonal", diagonal), "off-norm": number_text(step.off_norm, 3)}
    if isinstance(step, Estimate):
        phase = f"squared ×{step.stride}" if step.phase == "squared" else step.phase
        cells = {"pair": str(step.component + 1), "step": str(step.number), "phase": phase}
        cells["shift"] = number_text(step.shift, 6)
    else:
        cells = {"step": str(step.number), "alpha": number_text(step.alpha, 6), "beta": number_text(step.beta, 6)}
        cells["overlap"] = number_text(step.overlap, 1)
    cells["value"] = number_text(step.value, digits)
    return {**cells, **_vector("vector", step.vector), "residual": number_text(step.residual, 3)}


def _vector(heading: str, entries: Any) -> dict[str, str]:
    return {heading: ", ".join(number_text(x, 5) for x in entries)} if len(entries) <= SHOWN_ENTRIES else {}


def step_table(trace: Any, digits: int = 10) -> StepTable:
    """The whole run. Rows, columns and pairs count from 1, as on a blackboard."""
    rows: list[dict[str, str]] = []
    ending = (
        "The matrix is diagonal already, to within the tolerance." if trace.solver == "jacobi" else "Not converged."
    )
    try:
        for step, measured, predicted in with_rates(trace):
            rates = {"measured rate": number_text(measured, 4), "predicted rate": number_text(predicted, 4)}
            rows.append({**_cells(step, digits), **rates})
            ending = "Converged." if step.converged else f"Not converged after {counted_steps(step.number)}."
    except ConvergenceError as error:
        ending = f"{error}."
    idle = {"shift": "0", "pair": "1"}  # a column that only ever says this is left out
    headings = [name for name in (rows[0] if rows else ()) if any(row[name] != idle.get(name) for row in rows)]
    return StepTable(headings, [[row[name] for name in headings] for row in rows], ending)


def right_aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows)]
    return ["  ".join(map(str.rjust, row, widths)).rstrip() for row in rows]


def as_text(table: StepTable) -> str:
    return "\n".join((right_aligned([table.headings] + table.rows) if table.rows else []) + [table.ending])


def _latex_cell(cell: str) -> str:
    if not re.match(r"-?\d", cell):
        return cell.replace("×", r"$\times$")
    return "$" + re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", cell).replace(", ", r",\ ") + "$"


def as_latex(table: StepTable) -> str:
    if not table.rows:
        return table.ending
    heading, *body = (" & ".join(map(_latex_cell, row)) + r" \\" for row in [table.headings] + table.rows)
    opening = r"\begin{tabular}{" + "r" * len(table.headings) + "}"
    return "\n".join([opening, heading, r"\hline", *body, r"\end{tabular}", f"% {table.ending}"])


def as_html(table: StepTable) -> str:
    def line(cells: list[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells) + "</tr>"

    rows, note = table.rows, ""
    if len(rows) > NOTEBOOK_ROWS:
        note = f" {len(rows) - NOTEBOOK_ROWS:,} rows are left out; print the trace to see all."
        rows = rows[: NOTEBOOK_ROWS - 10] + [["…"] * len(table.headings)] + rows[-10:]
    body = "".join(line(row, "td") for row in rows)
    return f"<table><thead>{line(table.headings, 'th')}</thead><tbody>{body}</tbody></table><p>{table.ending}{note}</p>"
