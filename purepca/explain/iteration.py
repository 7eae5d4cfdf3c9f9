"""The stage of the lesson in which a solver runs."""

import math
from collections.abc import Sequence

from ..linalg import Estimate
from ..linalg.rayleigh import gradient_steps
from ..linalg.shapes import Vector
from ..linalg.vectors import diagonal_of
from ..model.summary import counted
from .parts import Formula, Grid, Part, Stage, number, shortened
from .study import Study
from .traces import JacobiRun, climbs, measured_rate, predicted_rate, thinned

_MOST_STEPS, _MOST_PAIRS = 12, 13
_DEFLATION = (
    "Deflation removes each pair once it is found: a reflection takes its vector onto a coordinate axis, which is "
    "then dropped. What is left is one row and column smaller, and has all the other eigenvalues."
)
_UNLIKE = (
    "Two things can part the rates. A run may end before its rate has settled. Or rounding leaves an eigenvalue just "
    "below 0, and the solver plays safe by iterating with C + ‖C‖ I, whose eigenvalues are closer in ratio."
)
_DEFLATION_PROOFS = ["householder_reflection", "householder_deflation"]


def _error(x: float) -> str:
    return number(x, 3 if x >= 1e-3 else 2)


def _falling_bar(x: float, start: float) -> str:
    """One block for each of the sixteen powers of ten that are still to go."""
    return "█" * round(16 + math.log10(x) - math.log10(start)) if x and start else ""


def _some(shown: int, count: int, noun: str) -> str:
    return counted(count, noun) if shown == count else f"{shown} of {counted(count, noun)}"


def _agreement(study: Study, values: Vector) -> list[Part]:
    if not study.is_whole:
        return []
    deviations = study.handy.standard_deviations_[: study.rank]
    errors = [abs(x / s / s - 1) if s else 1.0 for x, s in zip(sorted(values, reverse=True), deviations)]
    digits = max(0, math.floor(-math.log10(min(1.0, max(errors + [1e-15])))))
    if digits >= 10:
        return [f"The eigenvalues agree with the fit's variances to {digits} digits."]
    return [
        f"The worst of these eigenvalues shares {counted(digits, 'digit')} with the fit's variance. Small variances "
        "are easily lost in a matrix of floats, so the fit itself works on a factor of C, from exact sums if need be."
    ]


def _rotation_table(study: Study, run: JacobiRun) -> Grid:
    axes, start = study.axis_numbers, run.norms[0]
    cells = [["Step", "Pivot p, q", "c_pq", "Angle θ", "Off-diagonal", ""]]
    cells.append(["0", "", "", "", _error(start), _falling_bar(start, start)])
    for step in thinned(run.rotations, _MOST_STEPS, head=4):
        pivot, angle = number(run.pivots[step.number - 1], 2), number(math.degrees(step.angle), 2) + "°"
        left = [_error(step.off_norm), _falling_bar(step.off_norm, start)]
        cells.append([str(step.number), f"{axes[step.p]}, {axes[step.q]}", pivot, angle] + left)
    rotations = _some(len(cells) - 2, len(run.rotations), "rotation")
    return Grid(f"{rotations}, in {counted(run.rotations[-1].sweep, 'sweep')}; logarithmic bars", cells)


def jacobi_stage(study: Study) -> Stage:
    run = study.jacobi
    parts: list[Part] = [
        "Jacobi's iteration picks a pivot c_pq off the diagonal, and turns the axes p and q by the angle that makes "
        "it zero. Later rotations refill it, but with less: each one takes 2 c_pq² from the sum of the squares off "
        "the diagonal, whose root is the off-diagonal norm. A sweep goes once through the pivots.",
        Formula("C ← J C Jᵀ        tan 2θ = 2 c_pq / (c_qq − c_pp)"),
    ]
    proofs = ["rotation_orthogonal", "rotation_zeroes_entry", "rotation_progress"]
    if run.is_factored:
        parts.append(
            "For a matrix this large it is faster to write C = FᵀF (Cholesky) and turn the rows of F. That rotates "
            "F Fᵀ, which has the eigenvalues of C; so here p and q number the rows of F, not the data's columns."
        )
        proofs += ["one_sided_rotation", "gram_eigenpairs"]
    if run.rotations:
        parts.append([_rotation_table(study, run)])
        if not run.is_factored:
            p, q = (shortened(study.names[i], 30) for i in (run.rotations[0].p, run.rotations[0].q))
            parts.append(f"Each sweep takes the largest pivots first, so it began with the columns {p} and {q}.")
    else:
        parts.append("Here there is nothing to rotate: C is diagonal already, so the columns are the components.")
    values = diagonal_of(run.rotations[-1].matrix if run.rotations else run.start)
    return Stage("Jacobi's iteration", parts + _agreement(study, values), proofs)


def _first_climb(climb: Sequence[Estimate], headings: list[str], extras: list[list[str]]) -> Grid:
    cells = [["Step", "ρ = xᵀC x", "Residual"] + headings]
    for step in thinned(climb, _MOST_STEPS, head=5):
        cells.append([str(step.number), number(step.value, 10), _error(step.residual)] + extras[step.number])
    return Grid(f"The first component: {_some(len(cells) - 2, len(climb) - 1, 'step')}", cells)


def _deflations(study: Study, found: list[list[Estimate]], with_rates: bool) -> list[Part]:
    cells = [["Pair", "Matrix", "Steps", "Eigenvalue"] + ["Measured rate", "Predicted"] * with_rates]
    for climb in thinned(found, _MOST_PAIRS, head=8):
        last, rate = climb[-1], measured_rate(climb)
        size = len(study.covariance) - last.component
        rates = ["", ""] if rate is None else [f"{rate:.4f}", f"{predicted_rate(last.value, study.eigenvalues):.4f}"]
        row = [str(last.component + 1), f"{size} × {size}", str(last.number), number(last.value, 5)]
        cells.append(row + rates * with_rates)
    table = Grid(f"{_some(len(cells) - 1, len(found), 'pair')}, with a deflation after each", cells)
    unlike = with_rates and any(row[-2] and abs(float(row[-2]) - float(row[-1])) > 0.02 for row in cells[1:])
    return [_DEFLATION, [table], *[_UNLIKE] * unlike, *_agreement(study, [climb[-1].value for climb in found])]


def _found(study: Study) -> list[list[Estimate]]:
    return climbs(study.covariance, study.solver, min(study.rank, len(study.covariance)))


def power_stage(study: Study) -> Stage:
    found = _found(study)
    climb = found[0]
    rate = predicted_rate(climb[-1].value, study.eigenvalues)
    extras = [["", "", ""]]
    for before, step in zip(climb, climb[1:]):
        extras.append([number(step.residual / before.residual, 4), number(rate**step.stride, 4), str(step.stride)])
    parts: list[Part] = [
        "Multiplying by C stretches a vector most along the leading eigenvector, so that direction outgrows the "
        f"rest. The residual ‖C x − ρ x‖ should come to fall by λ₂/λ₁ a step, which here is {number(rate, 4)}.",
        Formula("x ← C x / ‖C x‖"),
        [_first_climb(climb, ["Measured rate", "(λ₂/λ₁)ᵐ", "m"], extras)],
    ]
    if any(step.stride > 1 for steps in found for step in steps):
        parts.append("When progress is slow the matrix is squared, so that one step multiplies by Cᵐ: m = 2, 4, 8, ...")
    if study.handy.ties_:
        parts.append(
            "Any mix of tied eigenvectors is an eigenvector too, so λ₂ here means the next smaller eigenvalue."
        )
    proofs = ["power_step", "power_squaring"] + _DEFLATION_PROOFS
    return Stage("Power iteration", parts + _deflations(study, found, True), proofs)


def rayleigh_stage(study: Study) -> Stage:
    found = _found(study)
    climb, uphill = found[0], gradient_steps(len(study.covariance))
    extras = [["", ""]]
    for before, step in zip(climb, climb[1:]):
        gain = step.value - before.value
        move = "gradient" if step.number <= uphill else "finisher"
        extras.append(["+" + _error(gain) if gain > 1e-14 * step.value else "rounding", move])
    parts: list[Part] = [
        "The variance along a unit vector x is the Rayleigh quotient ρ = xᵀC x, and its summit is the leading "
        "eigenvector. Each step sets off along the gradient and stops at the highest point of that great circle, so "
        "ρ never falls. It settles long before the residual ‖C x − ρ x‖ does: its error is the square of x's.",
        Formula("x ← x cos θ + u sin θ        u = (C x − ρ x) / ‖C x − ρ x‖"),
        [_first_climb(climb, ["Gain in ρ", "Move"], extras)],
    ]
    proofs = ["rayleigh_gradient", "rayleigh_ascent", "rayleigh_error_quadratic"] + _DEFLATION_PROOFS
    if len(climb) - 1 > uphill:
        proofs.insert(2, "inverse_step_ascent")
        parts.append(
            f"Gradient steps zigzag along a ridge, so after {uphill} of them a finisher takes over: x ← (μI − C)⁻¹ x, "
            "with μ just above λ₁. It climbs too."
        )
    return Stage("Rayleigh ascent", parts + _deflations(study, found, False), proofs)


SOLVER_STAGES = {"jacobi": jacobi_stage, "power": power_stage, "rayleigh": rayleigh_stage}
