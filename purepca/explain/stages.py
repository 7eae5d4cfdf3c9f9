"""The lesson, stage by stage: what is done, its formula, what it gives on this data, and the proofs behind it."""

import math
from itertools import product
from typing import Any

from ..linalg.primitives import TINY, hypot
from ..linalg.shapes import Matrix
from ..linalg.vectors import diagonal_of, times
from ..model.summary import counted
from .iteration import SOLVER_STAGES
from .parts import WIDTH, Formula, Grid, Part, Stage, narrowed, number, shortened, style_for, width_of
from .study import MOST_SHOWN, Study

_MOST_COMPONENTS, _BAR = 8, 24
_NEGLIGIBLE = 1e-12
_RULES = {
    "kaiser": "Kaiser's rule keeps those with more variance than the average column",
    "parallel": "Parallel analysis keeps those that beat 95% of like tables with no correlation",
    "mle": "Minka's rule keeps the number with the most evidence under probabilistic PCA",
}


def _cell(x: float) -> str:
    return f"{x:.0f}" if x % 1 == 0 and abs(x) < 1e13 else f"{x:.6g}"


def _by_column(study: Study, caption: str, lines: dict[str, list[str]]) -> list[Grid]:
    """A table of the shown columns, from lines that have a cell for every column."""
    cells = [[""] + [shortened(study.names[i], 18) for i in study.shown]]
    cells += [[label] + [line[study.watched[i]] for i in study.shown] for label, line in lines.items()]
    return [narrowed(Grid(caption, cells))]


def _first_analysed(study: Study) -> Matrix:
    return list(zip(*[study.analysed(column, j) for j, column in enumerate(zip(*study.first_rows))]))


def _data(study: Study) -> Stage:
    model = study.handy
    text = (
        f"The table has {counted(study.count, 'row')} and {counted(model.n_features_in_, 'column')}. Each row x is a "
        "point, with one coordinate for each column. PCA looks for new axes, at right angles to each other, such "
        "that the first few carry as much of the points' spread as any could."
    )
    if study.is_weighted:
        text += f" A row of weight w counts w times in every sum, so n is the total weight, {model.n_samples_:g}."
    if model.n_dropped_rows_:
        text += f" {counted(model.n_dropped_rows_, 'other row')} had missing values, and took no part."
    if model.n_imputed_cells_:
        text += f" The fit filled in {counted(model.n_imputed_cells_, 'missing value')}, as shown here."
    lines = {f"row {i + 1}": list(map(_cell, row)) for i, row in enumerate(study.first_rows)}
    return Stage("The data", [text, _by_column(study, "The first rows that were fitted", lines)], [])


def _centring(study: Study) -> Stage:
    model = study.model
    if model.center:
        text = "Spread is measured from the middle of the cloud, so each column's mean is subtracted from it."
        means = _by_column(study, "", {"mean": list(map(_cell, model.mean_))})
        return Stage("Centring", [text, Formula("x ← x − x̄        x̄ = Σ x / n"), means], ["covariance_shift"])
    text = (
        "Centring is off, so spread is measured from the origin and not from the mean x̄. Below, “covariance” and "
        "“variance” stand for second moments about the origin, and the first axis tends to point at the mean."
    )
    formula = Formula("Σ x xᵀ / n = Σ (x − x̄)(x − x̄)ᵀ / n + x̄ x̄ᵀ")
    return Stage("Centring", [text, formula], ["uncentred_moments", "mistake_uncentred"])


def _divisor(study: Study) -> str:
    return f"(n − {study.model.ddof:g})" if study.model.ddof else "n"


def _scaling(study: Study) -> Stage:
    model: Any = study.model
    sizes = study.handy.column_deviations_
    x = "(x − x̄)" if model.center else "(x − min)" if model.scale == "minmax" else "x"
    if model.scale == "standard":
        size = "standard deviation" if model.center else "root mean square"
        text = f"Each column is divided by its {size} s, so that all have variance 1 and their units do not matter."
        formula, proof = f"z = {x} / s        s² = Σ {x}² / {_divisor(study)}", "standardised_moments"
    elif model.scale == "minmax":
        text = "Each column is divided by its range s, so that all span a length of 1 and their units do not matter."
        formula, proof = f"z = {x} / s        s = max − min", "minmax_range"
    else:
        widest = max(study.watched, key=lambda j: sizes[j])
        name, share = shortened(study.names[study.watched.index(widest)], 40), (sizes[widest] / hypot(*sizes)) ** 2
        text = (
            "The columns are not scaled, so one in large units counts for more. The widest here, "
            f"{name}, has {share:.1%} of all the variance."
        )
        formula, proof = f"z = {x.strip('()')}", "mistake_must_standardise"
    constant = model.column_deviations_.count(0)
    if constant:
        text += f" {counted(constant, 'column')} with no spread will add nothing."
    if study.unit != 1:
        text += f" From here on z is shown in units of {study.unit:g}, to keep its squares in range."
    if any(size and sizes[j] ** 2 < TINY for j, size in enumerate(model.column_deviations_)):
        text += " Some columns are so small beside others that their squares will show as 0; the fit does keep them."
    lines = {"s": list(map(_cell, model.scale_))} if model.scale else {}
    style = style_for(sizes[study.watched[i]] for i in study.shown)
    lines.update({f"z, row {i + 1}": list(map(style, z)) for i, z in enumerate(_first_analysed(study))})
    return Stage("Scaling", [text, Formula(formula), _by_column(study, "", lines)], [proof])


def _corner(study: Study, caption: str, size: int, label_width: int) -> Grid:
    """The covariance of the first few shown columns, which the headings number."""
    shown = study.shown[:size]
    style = style_for(study.covariance[i][i] for i in shown)
    cells = [[""] + [study.numbers[j] for j in shown]]
    for i in shown:
        label = f"{study.numbers[i]} {shortened(study.names[i], label_width)}"
        cells.append([label] + [style(study.covariance[i][j]) for j in shown])
    return Grid(caption, cells)


def _covariance(study: Study) -> Stage:
    d = study.model.n_features_in_
    parts: list[Part] = [
        "The diagonal of C holds each column's variance, and the rest shows how pairs of columns move together. The "
        "variance along any unit vector u is uᵀC u. Where that is largest, u is an eigenvector, C u = λ u, and the "
        "variance is λ. So the best axes are the eigenvectors of C, and finding them is all that is left to do.",
        Formula(f"C = Σ z zᵀ / {_divisor(study)}"),
        [narrowed(_corner(study, f"C, {d} × {d}" + " (a corner)" * (d > MOST_SHOWN), MOST_SHOWN, 18))],
    ]
    if not study.is_whole:
        parts.append(
            f"That is too large to watch, so the solver is shown on the covariance of the {len(study.watched)} "
            f"columns that load most. Its eigenvalues are not the fit's: the stages after it use all {d:,} columns."
        )
    return Stage("Covariance", parts, ["covariance_matrix", "variance_along_axis", "lagrange_condition"])


def _reason(wanted: object) -> str:
    if wanted is None:
        return "No k was asked for, so all are kept"
    if isinstance(wanted, str):
        return _RULES[wanted]
    if isinstance(wanted, float):
        return f"The fewest that reach {100 * wanted:.10g}% are kept"
    return "The number to keep was given"


def _choice(study: Study) -> Stage:
    model, k = study.handy, study.model.n_components_
    variances = [deviation**2 for deviation in model.standard_deviations_]
    total = sum(variances) + model.residual_deviation_**2
    if study.is_whole:
        variances += [value for value in study.eigenvalues[k : model.rank_] if value > _NEGLIGIBLE * total]
    cells, reached = [["Component", "Variance λ", "Share", "Cumulative", "Kept", ""]], 0.0
    for i, variance in enumerate(variances[:_MOST_COMPONENTS]):
        reached += variance
        row = [f"PC{i + 1}", number(variance, 5), f"{variance / total:.1%}", f"{reached / total:.1%}"]
        cells.append(row + ["yes" if i < k else "no", "█" * round(_BAR * variance / total)])
    text = (
        "Each eigenvalue is the variance along its axis, and together they add up to the columns' total, "
        f"{number(total, 5)}. No k axes keep more of it than the first k. {_reason(model.n_components)}: k = {k}, "
        f"with {model.cumulative_variance_ratio_[-1]:.1%} of the variance."
    )
    if k > model.rank_:
        text += f" The data has rank {model.rank_}, so the components after PC{model.rank_} are null."
    if model.ties_:
        first = model.ties_[0] + 1
        text += f" PC{first} and PC{first + 1} tie, so any rotation of those two axes would do as well."
    caption = f"The first {len(cells) - 1} components" if len(cells) - 1 < max(k, model.rank_) else ""
    formula = Formula("share kept = (λ₁ + … + λₖ) / Σ λ")
    return Stage("Choosing k", [text, formula, [Grid(caption, cells)]], ["ky_fan", "variance_share"])


def _projection(study: Study) -> Stage:
    model = study.handy
    axes, deviations = model.components_[: min(study.rank, MOST_SHOWN)], model.standard_deviations_
    style = style_for([1.0] if model.whiten else deviations[: len(axes)])
    cells = [[""] + [f"PC{i + 1}" for i in range(len(axes))]]
    for i, z in enumerate(_first_analysed(study)):
        scores = [t / (s or math.inf) if model.whiten else t for t, s in zip(times(axes, z), deviations)]
        cells.append([f"t, row {i + 1}"] + list(map(style, scores)))
    lost = model.residual_deviation_**2
    text = (
        "With the kept eigenvectors as the rows of V, a row's scores t are its coordinates along them. Going back "
        "gives the nearest point that they can express"
    )
    text += f"; what that loses is the variance left out, {number(lost, 5)}." if lost else ": here, the row itself."
    if model.whiten:
        text += " The scores below are whitened: each is divided by √λ, which gives it variance 1."
    proofs = ["coordinate_along_axis", "reconstruction_error"] + ["whitening"] * bool(model.whiten)
    return Stage("Projection", [text, Formula("t = V z        z ≈ Vᵀ t"), [Grid("", cells)]], proofs)


def _diagonal(study: Study, size: int) -> Grid:
    after = [row[:size] for row in study.score_covariance[:size]]
    style = style_for(diagonal_of(after)[: study.rank])
    cells = [[""] + [f"PC{i + 1}" for i in range(len(after))]]
    for i, row in enumerate(after):
        matters = [i == j < study.rank or abs(x) > _NEGLIGIBLE * after[0][0] for j, x in enumerate(row)]
        cells.append([f"PC{i + 1}"] + [style(x) if shows else "·" for x, shows in zip(row, matters)])
    return Grid("After: the scores", cells)


def _before_and_after(study: Study) -> Stage:
    for size, label_width in product(range(MOST_SHOWN, 1, -1), (18, 11)):
        grids = [_corner(study, "Before: the columns", size, label_width), _diagonal(study, size)]
        if sum(max(width_of(grid), len(grid.caption)) for grid in grids) <= WIDTH - 7:
            break
    text = (
        f"Both covariances are computed from the rows{', before whitening' * bool(study.model.whiten)}. On the new "
        "axes all the variance stands on the diagonal, largest first, and no two scores are correlated. A dot is "
        f"less than {_NEGLIGIBLE:g} of λ₁."
    )
    if size < study.model.n_features_in_:
        text += " There is room only for a corner."
    formula = Formula("V C Vᵀ = diag(λ₁, …, λₖ)")
    return Stage("Before and after", [text, formula, grids], ["change_of_basis", "diagonalisation"])


def stages(study: Study) -> dict[str, Stage]:
    return {
        "data": _data(study),
        "centring": _centring(study),
        "scaling": _scaling(study),
        "covariance": _covariance(study),
        "iteration": SOLVER_STAGES[study.solver](study),
        "choice": _choice(study),
        "projection": _projection(study),
        "result": _before_and_after(study),
    }
