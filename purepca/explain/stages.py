"""The lesson, stage by stage: what is done, its formula, what it gives on this data, and the proofs behind it."""

import math
from itertools import product
from typing import Any

from ..linalg.primitives import TINY, hypot
from ..linalg.vectors import diagonal_of, times
from ..model.summary import counted, display_names
from .iteration import solver_stage
from .labels import short_names
from .parts import WIDTH, Formula, Grid, Part, Stage, narrowed, number, style_for, width_of
from .study import MOST_SHOWN, Study

_MOST_COMPONENTS, _BAR = 8, 24
_NEGLIGIBLE = 1e-12
_RULES = {
    "kaiser": "Kaiser's rule keeps those with more variance than the average column",
    "parallel": "Parallel analysis keeps those that beat 95% of like tables with no correlation",
    "mle": "Minka's rule keeps the number with the most evidence under probabilistic PCA",
}


def _cell(x: float) -> str:
    if math.isnan(x):
        return "missing"
    return f"{x:.0f}" if x % 1 == 0 and abs(x) < 1e13 else f"{x:.6g}"


def _by_column(study: Study, caption: str, lines: list[tuple[str, list[str]]]) -> list[Grid]:
    """A table of the shown columns, from lines that have a cell for every column."""
    cells = [[""] + [study.short[i] for i in study.shown]]
    cells += [[label] + [line[study.watched[i]] for i in study.shown] for label, line in lines]
    grid = narrowed(Grid(caption, cells, {**study.wholes, **dict(zip(study.short, study.names))}))
    count, d = len(grid.cells[0]) - 1, study.model.n_features_in_
    return [grid._replace(caption=caption + f", in {count} of {d:,} columns" * (count < d))]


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
        text += f" The fit filled in {counted(model.n_imputed_cells_, 'missing value')}, and the next stages use those."
    if hasattr(model, "filler_") and model.filler_.unseen:
        text += " Fills vary less than real cells, so every sum of squares or products below also gains what they lack."
    lines = [(label, list(map(_cell, row))) for label, row in study.first_cells.items()]
    return Stage("The data", [text, _by_column(study, "The first rows that were fitted", lines)])


def _centring(study: Study) -> Stage:
    model = study.model
    n = "the total weight" if study.is_weighted else "the number of rows"
    where = {"x": "a row", "x̄": "the mean row", "Σ": "a sum over the rows", "n": n}
    if model.center:
        text = "Spread is measured from the middle of the cloud, so each column's mean is subtracted from it."
        means = _by_column(study, "The mean row", [("mean", list(map(_cell, model.mean_)))])
        return Stage("Centring", [text, Formula("x̄ = Σ x / n", where, ["covariance_shift"]), means])
    text = (
        "Centring is off, so spread is measured from the origin and not from the mean x̄. Below, covariance and "
        "variance stand for second moments about the origin, and the first axis tends to point at the mean."
    )
    where["xᵀ"] = "x transposed"
    formula = Formula("Σ x xᵀ = Σ (x − x̄)(x − x̄)ᵀ + n x̄ x̄ᵀ", where, ["uncentred_moments"])
    return Stage("Centring", [text, formula])


def _divisor(study: Study) -> str:
    return f"(n − {study.model.ddof:g})" if study.model.ddof else "n"


def _scaling(study: Study) -> Stage:
    model: Any = study.model
    sizes = study.handy.column_deviations_
    x = "(x − x̄)" if model.center else "(x − min)" if model.scale == "minmax" else "x"
    where = {"z": "a row as it is analysed"}
    if model.scale == "standard":
        size = "standard deviation" if model.center else "root mean square"
        text = f"Each column is divided by its {size} s, so that all have variance 1 and their units do not matter."
        formula = Formula(
            f"z = {x} / s; s² = Σ {x}² / {_divisor(study)}",
            {**where, "s": f"each column's {size}"},
            ["standardised_moments"],
        )
    elif model.scale == "minmax":
        text = "Each column is divided by its range s, so that all span a length of 1 and their units do not matter."
        where.update(s="each column's range", max="its largest cell", min="its smallest")
        formula = Formula(f"z = {x} / s; s = max − min", where, ["minmax_range"])
    else:
        name, widest = max(zip(display_names(model), sizes), key=lambda column: column[1])
        text = (
            "The columns are not scaled, so one in large units counts for more. The widest here, "
            f"{name}, has {(widest / hypot(*sizes)) ** 2:.1%} of all the variance."
        )
        formula = Formula(f"z = {x.strip('()')}", where, [])
    constant = model.column_deviations_.count(0)
    if constant:
        text += f" {counted(constant, 'column')} with no spread will add nothing."
    if study.unit != 1:
        text += f" From here on z is shown in units of {study.unit:g}, to keep its squares in range."
    if any(size and sizes[j] ** 2 < TINY for j, size in enumerate(model.column_deviations_)):
        text += " Some columns are so small beside others that their squares will show as 0; the fit does keep them."
    lines = [("s", list(map(_cell, model.scale_)))] if model.scale else []
    style = style_for(sizes[study.watched[i]] for i in study.shown)
    lines += [(label, list(map(style, z))) for label, z in study.first_analysed.items()]
    return Stage("Scaling", [text, formula, _by_column(study, "The first rows, as z", lines)])


def _corner(study: Study, caption: str, size: int, label_width: int) -> Grid:
    """The covariance of the first few shown columns, which the headings number."""
    shown = study.shown[:size]
    style = style_for(study.covariance[i][i] for i in shown)
    cells = [[""] + [study.numbers[j] for j in shown]]
    short = short_names(study.names, label_width)
    wholes = {f"{study.numbers[i]} {short[i]}": f"{study.numbers[i]} {study.names[i]}" for i in shown}
    cells += [[label] + [style(study.covariance[i][j]) for j in shown] for label, i in zip(wholes, shown)]
    return Grid(caption, cells, wholes)


def _covariance(study: Study) -> Stage:
    d = study.model.n_features_in_
    where = {"C": "the covariance matrix", "zᵀ": "z transposed", "u": "a unit vector", "λ": "its eigenvalue"}
    proofs = ["covariance_matrix", "variance_along_axis", "lagrange_condition", "variance_or_distance"]
    parts: list[Part] = [
        "The diagonal of C holds each column's variance, and the rest shows how pairs of columns move together. The "
        "variance along any unit vector u is uᵀC u. Where that is largest, u is an eigenvector, and the "
        "variance is λ. So the best axes are the eigenvectors of C, and finding them is all that is left to do.",
        Formula(f"C = Σ z zᵀ / {_divisor(study)}; C u = λ u", where, proofs),
        [narrowed(_corner(study, f"C, {d} × {d}" + " (a corner)" * (d > MOST_SHOWN), MOST_SHOWN, 18))],
    ]
    if not study.is_whole:
        parts.append(
            f"That is too large to watch, so the solver is shown on the covariance of the {len(study.watched)} "
            f"columns that load most. Its eigenvalues are not the fit's: the stages after it use all {d:,} columns."
        )
    return Stage("Covariance", parts)


def _iteration(study: Study) -> Stage:
    title, parts = solver_stage(study.run)
    if not study.is_whole:
        return Stage(title, parts)
    deviations = study.handy.standard_deviations_[: study.rank]
    errors = [abs(x / s / s - 1) if s else 1.0 for x, s in zip(study.run.found, deviations)]
    digits = max(0, math.floor(-math.log10(min(1.0, max(errors + [1e-15])))))
    if digits >= 10:
        return Stage(title, [*parts, f"The eigenvalues agree with the fit's variances to {digits} digits."])
    lost = (
        f"The worst of these eigenvalues shares {counted(digits, 'digit')} with the fit's variance. Small variances "
        "are easily lost in a matrix of floats, so the fit tests its answer, and refines it on exact sums if need be."
    )
    return Stage(title, [*parts, lost])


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
        variances += [value for value in study.run.values[k : model.rank_] if value > _NEGLIGIBLE * total]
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
    where = {"k": "the number kept", "λ₁": "the largest eigenvalue", "λₖ": "the last kept", "Σ λ": "the sum of all"}
    caption = f"The first {len(cells) - 1} components" if len(cells) - 1 < max(k, model.rank_) else ""
    formula = Formula("share = (λ₁ + … + λₖ) / Σ λ", where, ["ky_fan", "variance_share"])
    return Stage("Choosing k", [text, formula, [Grid(caption, cells)]])


def _projection(study: Study) -> Stage:
    model = study.handy
    axes, deviations = model.components_[: min(study.rank, MOST_SHOWN)], model.standard_deviations_
    style = style_for([1.0] if model.whiten else deviations[: len(axes)])
    cells = [[""] + [f"PC{i + 1}" for i in range(len(axes))]]
    for label, z in study.first_analysed.items():
        scores = [t / (s or math.inf) if model.whiten else t for t, s in zip(times(axes, z), deviations)]
        cells.append([label] + list(map(style, scores)))
    lost = model.residual_deviation_**2
    text = (
        "A row's scores are its coordinates along the kept eigenvectors. Going back "
        "gives the nearest point that they can express"
    )
    text += f"; what that loses is the variance left out, {number(lost, 5)}." if lost else ": here, the row itself."
    if model.whiten:
        text += " The scores below are whitened: each is divided by √λ, which gives it variance 1."
    proofs = ["coordinate_along_axis", "reconstruction_error"] + ["whitening"] * bool(model.whiten)
    formula = Formula("t = V z; z ≈ Vᵀ t", {"t": "a row's scores", "V": "the kept eigenvectors, as rows"}, proofs)
    caption = "The first rows' scores" + f", on {len(axes)} of {study.rank} components" * (len(axes) < study.rank)
    return Stage("Projection", [text, formula, [narrowed(Grid(caption, cells, study.wholes))]])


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
    formula = Formula(
        "V C Vᵀ = diag(λ₁, …, λₖ)", {"diag": "a matrix with that diagonal"}, ["change_of_basis", "diagonalisation"]
    )
    return Stage("Before and after", [text, formula, grids])


def stages(study: Study) -> dict[str, Stage]:
    return {
        "data": _data(study),
        "centring": _centring(study),
        "scaling": _scaling(study),
        "covariance": _covariance(study),
        "iteration": _iteration(study),
        "choice": _choice(study),
        "projection": _projection(study),
        "result": _before_and_after(study),
    }
