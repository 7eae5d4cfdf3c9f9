"""What is taught of each solver, and the tables of its steps. This needs only a symmetric matrix A."""

import math
from typing import Optional

from ..model.text import counted
from .document import Formula, Grid, Part, brief, number, some_of, thinned
from .solver_run import RatedStep, SolverRun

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
_METHODS: dict[str, tuple[str, Formula]] = {  # solvers and deflations
    "jacobi": (
        "Jacobi's iteration picks a pivot off the diagonal, and turns two axes by the angle that makes it zero. Later "
        "rotations refill it, but with less: each one takes twice the pivot's square from the sum of the squares off "
        "the diagonal, whose root is the off-diagonal norm. A sweep goes once through the pivots.",
        Formula(
            "A ← J A Jᵀ; tan 2θ = 2 A_pq / (A_qq − A_pp)",
            {"J": "the rotation of the axes p and q", "θ": "its angle", "A_pq": "the pivot, in row p and column q"},
            ["rotation_orthogonal", "rotation_zeroes_entry", "rotation_progress"],
        ),
    ),
    "power": (
        "Multiplying by A stretches a vector most along the eigenvector whose eigenvalue λ₁ is largest in size, so "
        "that direction outgrows the rest. The residual ‖A x − ρ x‖ should come to fall by |λ₂/λ₁| a step, where λ₂ "
        "is the next largest that does not tie with it.",
        Formula("x ← A x / ‖A x‖; ρ = xᵀA x", _ESTIMATE, ["power_step"]),
    ),
    "rayleigh": (
        "The Rayleigh quotient's summit is the leading eigenvector. Each step sets off along the gradient and stops at "
        "the highest point of that great circle, so ρ never falls. It settles long before the residual ‖A x − ρ x‖ "
        "does: its error is the square of x's.",
        Formula(
            "ρ = xᵀA x; u = (A x − ρ x) / ‖A x − ρ x‖; x ← x cos θ + u sin θ",
            {**_ESTIMATE, "u": "the way uphill", "θ": "the angle to the highest point"},
            ["rayleigh_gradient", "rayleigh_ascent", "rayleigh_error_quadratic"],
        ),
    ),
    "rqi": (
        "Solving with A − ρ I stretches a vector most along the eigenvector whose eigenvalue is nearest ρ. As ρ "
        "improves too, each step cubes the residual ‖A x − ρ x‖. The pair that it finds need not be the largest.",
        Formula(
            "ρ = xᵀA x; y = (A − ρ I)⁻¹ x; x ← y / ‖y‖",
            {**_ESTIMATE, "I": "the identity", "y": "the next estimate, before scaling"},
            ["rayleigh_error_quadratic"],
        ),
    ),
    "lanczos": (
        "Lanczos' method keeps every vector that power iteration passes through, and takes the mix of them with the "
        "largest Rayleigh quotient. In an orthonormal basis of their span the matrix is small and tridiagonal.",
        Formula(
            "T = Q A Qᵀ; x = Qᵀ y; ρ = xᵀA x",
            {"Q": "the basis, as rows", "T": "that small matrix", "y": "its leading eigenvector", **_ESTIMATE},
            ["change_of_basis"],
        ),
    ),
    "householder": (
        "Deflation removes each pair once it is found: a reflection takes its vector onto a coordinate axis, which is "
        "then dropped. What is left is one row and column smaller, and has all the other eigenvalues.",
        Formula(
            "A ← H A H",
            {"H": "Householder's reflection of x onto an axis"},
            ["householder_reflection", "householder_deflation"],
        ),
    ),
    "hotelling": (
        "Deflation removes each pair once it is found, by moving its eigenvalue out of the way. The other pairs stay, "
        "but for the errors in this one.",
        Formula("A ← A − (ρ − τ) x xᵀ", {"τ": "where the eigenvalue goes: in a textbook, 0"}, ["hotelling_deflation"]),
    ),
}
_PHASES = {  # what is said of a run in which some step has this phase
    "sorted": "Each sweep takes the largest pivots first.",
    "cyclic": "The pivots are taken row by row.",
    "largest": "Each pivot is the largest entry off the diagonal.",
    "squared": "When progress is slow the matrix is squared, so that one step does the work of 2, 4, 8, ...",
    "inverse": "Gradient steps zigzag along a ridge, so inverse iteration takes over: it solves with μ I − A, for a "
    "number μ just above every eigenvalue and the identity I. That climbs too.",
    "restart": "Where the span stops growing, a fresh vector restarts it.",
}


def _rate(x: Optional[float]) -> str:
    return "" if x is None else f"{x:.4f}" if 1e-3 <= x < 100 else number(x, 2)


def _rotation_table(run: SolverRun) -> Grid:
    """A bar has one block for each of the sixteen powers of ten that are still to go."""
    start = run.errors[0]
    cells = [["Step", "p, q", "Pivot", "Angle θ", "Off-diagonal", ""], ["0", "", "", "", brief(start), "█" * 16]]
    for step in thinned(run.rotations, _MOST_STEPS, head=4):
        pair, angle = f"{run.numbers[step.p]}, {run.numbers[step.q]}", number(math.degrees(step.angle), 2) + "°"
        bar = "█" * round(16 + math.log10(step.off_norm / start or 1e-16))
        cells.append([str(step.number), pair, number(step.entry, 2), angle, brief(step.off_norm), bar])
    rotations = some_of(len(cells) - 2, len(run.rotations), "rotation")
    return Grid(f"{rotations}, in {counted(run.rotations[-1].sweep, 'sweep')}; logarithmic bars", cells)


def _climb_table(climb: list[RatedStep]) -> Grid:
    cells = [["Step", "Quotient ρ", "Residual", "Measured rate", "Predicted", "Move"]]
    for step, measured, predicted in thinned(climb, _MOST_STEPS, head=5):
        state = [str(step.number), number(step.value, 10), brief(step.residual)]
        cells.append([*state, _rate(measured), _rate(predicted), step.phase])
    count = climb[-1].record.number
    return Grid(f"The first pair: {some_of(sum(row[0] != '0' for row in cells[1:]), count, 'step')}", cells)


def _settled_rates(climb: list[RatedStep]) -> list[str]:
    """Measured and predicted, for one multiplication, as late in the climb as rounding lets them be seen."""
    for record, *rates in reversed(climb[1:]):
        if record.residual > _CLEAR * abs(record.value):
            return [_rate(rate and rate ** (1 / record.stride)) for rate in rates]
    return ["", ""]


def _pair_table(run: SolverRun) -> Grid:
    has_rates = run.solver == "power"
    cells = [["Pair", "Steps", "Eigenvalue"] + (["Measured rate", "Predicted"] if has_rates else [])]
    for climb in thinned(run.climbs, _MOST_PAIRS, head=8):
        last, rates = climb[-1].record, _settled_rates(climb) if has_rates else []
        cells.append([str(last.component + 1), str(last.number), number(last.value, 5), *rates])
    return Grid(f"{some_of(len(cells) - 1, len(run.climbs), 'pair')}, with a deflation after each", cells)


def solver_stage(run: SolverRun) -> list[Part]:
    parts: list[Part] = [*_METHODS[run.solver]]
    records = run.rotations or [step.record for climb in run.climbs for step in climb]
    if not records:
        return [*parts, "Here there is nothing to rotate: A is diagonal already."]
    parts.append([_climb_table(run.climbs[0]) if run.climbs else _rotation_table(run)])
    if len(run.climbs) > 1:
        parts += [*_METHODS[run.deflation], [_pair_table(run)]]
    phases = {record.phase for record in records}
    remarks = [text for phase, text in _PHASES.items() if phase in phases]
    shifted = next((record for record in records if record.shift), None)
    if shifted and run.solver == "power":
        remarks.append(
            f"From pair {shifted.component + 1} on, the steps take a shift, at first {number(shifted.shift)}, "
            "from the diagonal. That moves every eigenvalue by as much, and the predicted rates allow for it."
        )
    if not run.converged:
        remarks.append("This run stopped without converging, so what it ends on is not to be taken for an eigenpair.")
    return [*parts, " ".join(remarks)] if remarks else parts
