"""The stage of a lesson in which a solver runs. It needs only a matrix. The texts call that {A}."""

import math
from typing import Optional

from ..model.summary import counted
from .parts import Formula, Grid, Part, Stage, number
from .runs import Step, WatchedRun, thinned

_MOST_STEPS, _MOST_PAIRS = 12, 13
_CLEAR = 1e-11  # a residual above this share of the value is well clear of rounding errors
TITLES = {
    "jacobi": "Jacobi's iteration",
    "power": "Power iteration",
    "rayleigh": "Rayleigh ascent",
    "rqi": "Rayleigh quotient iteration",
    "lanczos": "Lanczos' method",
}
_ESTIMATE = {"x": "the estimate, a unit vector", "‖x‖": "its length", "ρ": "its Rayleigh quotient"}
_METHODS = {
    "jacobi": (
        "Jacobi's iteration picks a pivot off the diagonal, and turns two axes by the angle that makes it zero. Later "
        "rotations refill it, but with less: each one takes twice the pivot's square from the sum of the squares off "
        "the diagonal, whose root is the off-diagonal norm. A sweep goes once through the pivots.",
        "{A} ← J {A} Jᵀ; tan 2θ = 2 {A}_pq / ({A}_qq − {A}_pp)",
        {"J": "the rotation of the axes p and q", "θ": "its angle", "{A}_pq": "the pivot, in row p and column q"},
        ["rotation_orthogonal", "rotation_zeroes_entry", "rotation_progress"],
    ),
    "power": (
        "Multiplying by {A} stretches a vector most along the eigenvector whose eigenvalue λ₁ is largest in size, so "
        "that direction outgrows the rest. The residual ‖{A} x − ρ x‖ should come to fall by |λ₂/λ₁| a step, where λ₂ "
        "is the next largest that does not tie with it.",
        "x ← {A} x / ‖{A} x‖; ρ = xᵀ{A} x",
        _ESTIMATE,
        ["power_step"],
    ),
    "rayleigh": (
        "The Rayleigh quotient's summit is the leading eigenvector. Each step sets off along the gradient and stops at "
        "the highest point of that great circle, so ρ never falls. It settles long before the residual ‖{A} x − ρ x‖ "
        "does: its error is the square of x's.",
        "ρ = xᵀ{A} x; u = ({A} x − ρ x) / ‖{A} x − ρ x‖; x ← x cos θ + u sin θ",
        {**_ESTIMATE, "u": "the way uphill", "θ": "the angle to the highest point"},
        ["rayleigh_gradient", "rayleigh_ascent", "rayleigh_error_quadratic"],
    ),
    "rqi": (
        "Solving with {A} − ρ I stretches a vector most along the eigenvector whose eigenvalue is nearest ρ. As ρ "
        "improves too, each step cubes the residual ‖{A} x − ρ x‖. The pair that it finds need not be the largest.",
        "ρ = xᵀ{A} x; y = ({A} − ρ I)⁻¹ x; x ← y / ‖y‖",
        {**_ESTIMATE, "I": "the identity", "y": "the next estimate, before scaling"},
        ["rayleigh_error_quadratic"],
    ),
    "lanczos": (
        "Lanczos' method keeps every vector that power iteration passes through, and takes the mix of them with the "
        "largest Rayleigh quotient. In an orthonormal basis of their span the matrix is small and tridiagonal.",
        "T = Q {A} Qᵀ; x = Qᵀ y; ρ = xᵀ{A} x",
        {"Q": "the basis, as rows", "T": "that small matrix", "y": "its leading eigenvector", **_ESTIMATE},
        ["change_of_basis"],
    ),
}
_PHASES = {  # what is said of a run in which some step has this phase
    "sorted": "Each sweep takes the largest pivots first.",
    "cyclic": "The pivots are taken row by row.",
    "largest": "Each pivot is the largest entry off the diagonal.",
    "squared": "When progress is slow the matrix is squared, so that one step does the work of 2, 4, 8, ...",
    "inverse": "Gradient steps zigzag along a ridge, so inverse iteration takes over: it solves with μ I − {A}, for a "
    "number μ just above every eigenvalue and the identity I. That climbs too.",
    "restart": "Where the span stops growing, a fresh vector restarts it.",
}
_DEFLATIONS = {
    "householder": (
        "Deflation removes each pair once it is found: a reflection takes its vector onto a coordinate axis, which is "
        "then dropped. What is left is one row and column smaller, and has all the other eigenvalues.",
        "{A} ← H {A} H",
        {"H": "Householder's reflection of x onto an axis"},
        ["householder_reflection", "householder_deflation"],
    ),
    "hotelling": (
        "Deflation removes each pair once it is found, by moving its eigenvalue out of the way. The other pairs stay, "
        "but for the errors in this one.",
        "{A} ← {A} − (ρ − τ) x xᵀ",
        {"τ": "where the eigenvalue goes: in a textbook, 0"},
        ["hotelling_deflation"],
    ),
}


def _told(run: WatchedRun, text: str, equations: str, where: dict[str, str], proofs: list[str]) -> list[Part]:
    where = {symbol.format(A=run.letter): meaning for symbol, meaning in where.items()}
    return [text.format(A=run.letter), Formula(equations.format(A=run.letter), where, proofs)]


def _error(x: float) -> str:
    return number(x, 3 if x >= 1e-3 else 2)


def _rate(x: Optional[float]) -> str:
    return "" if x is None else f"{x:.4f}" if 1e-3 <= x < 100 else number(x, 2)


def _some(shown: int, count: int, noun: str) -> str:
    return counted(count, noun) if shown == count else f"{shown} of {counted(count, noun)}"


def _rotation_table(run: WatchedRun) -> Grid:
    """A bar has one block for each of the sixteen powers of ten that are still to go."""
    start = run.errors[0]
    cells = [["Step", "p, q", "Pivot", "Angle θ", "Off-diagonal", ""], ["0", "", "", "", _error(start), "█" * 16]]
    for step in thinned(run.rotations, _MOST_STEPS, head=4):
        pair, angle = f"{run.numbers[step.p]}, {run.numbers[step.q]}", number(math.degrees(step.angle), 2) + "°"
        bar = "█" * round(16 + math.log10(step.off_norm / start or 1e-16))
        cells.append([str(step.number), pair, number(step.entry, 2), angle, _error(step.off_norm), bar])
    rotations = _some(len(cells) - 2, len(run.rotations), "rotation")
    return Grid(f"{rotations}, in {counted(run.rotations[-1].sweep, 'sweep')}; logarithmic bars", cells)


def _climb_table(climb: list[Step]) -> Grid:
    cells = [["Step", "Quotient ρ", "Residual", "Measured rate", "Predicted", "Move"]]
    for step, measured, predicted in thinned(climb, _MOST_STEPS, head=5):
        state = [str(step.number), number(step.value, 10), _error(step.residual)]
        cells.append([*state, _rate(measured), _rate(predicted), step.phase])
    first = climb[0].record.number == 0
    return Grid(f"The first pair: {_some(len(cells) - 1 - first, len(climb) - first, 'step')}", cells)


def _pair_table(run: WatchedRun) -> Grid:
    """Power iteration's rates are for one multiplication, as late in the run as rounding lets them be seen."""
    cells = [["Pair", "Steps", "Eigenvalue", "Measured rate", "Predicted"]]
    for climb in thinned(run.climbs, _MOST_PAIRS, head=8):
        last = climb[-1].record
        clear = [step for step in climb[1:] if step.record.residual > _CLEAR * abs(step.record.value)]
        rates = [rate and rate ** (1 / clear[-1].record.stride) for rate in clear[-1][1:]] if clear else [None, None]
        cells.append([str(last.component + 1), str(last.number), number(last.value, 5), *map(_rate, rates)])
    caption = f"{_some(len(cells) - 1, len(run.climbs), 'pair')}, with a deflation after each"
    return Grid(caption, [row[: 5 if run.solver == "power" else 3] for row in cells])


def solver_stage(run: WatchedRun) -> Stage:
    parts = _told(run, *_METHODS[run.solver])
    records = run.rotations or [step.record for climb in run.climbs for step in climb]
    if not records:
        parts.append(f"Here there is nothing to rotate: {run.letter} is diagonal already.")
        return Stage(TITLES[run.solver], parts)
    parts.append([_climb_table(run.climbs[0]) if run.climbs else _rotation_table(run)])
    phases = {record.phase for record in records}
    remarks = [text.format(A=run.letter) for phase, text in _PHASES.items() if phase in phases]
    shifted = next((record for record in records if record.shift), None)
    if shifted and run.solver == "power":
        remarks.append(
            f"From pair {shifted.component + 1} on, the steps take a shift, at first {number(shifted.shift)}, "
            "from the diagonal. That moves every eigenvalue by as much, and the predicted rates allow for it."
        )
    if not run.converged:
        remarks.append("This run stopped without converging, so what it ends on is not to be taken for an eigenpair.")
    parts += [" ".join(remarks)] * bool(remarks)
    if len(run.climbs) > 1:
        parts += [*_told(run, *_DEFLATIONS[run.deflation]), [_pair_table(run)]]
    return Stage(TITLES[run.solver], parts)
