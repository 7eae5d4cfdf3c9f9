"""The lesson, stage by stage: what is done, its formula, what it gives on this data, and the proofs behind it."""

import math
from itertools import accumulate
from typing import Callable

from ..linalg.primitives import TINY, hypot
from ..linalg.shapes import Vector
from ..linalg.vectors import times
from ..model.text import counted
from .analysed_table import MOST_SHOWN, AnalysedTable
from .document import Formula, Grid, Part, number, some_of, style_for
from .solver_lesson import TITLES, solver_stage

_MOST_COMPONENTS, _BAR = 8, 24
_NEGLIGIBLE = 1e-12
_RULES = {
    None: "No k was asked for, so all are kept",
    "kaiser": "Kaiser's rule keeps those with more variance than the average column",
    "parallel": "Parallel analysis keeps those that beat 95% of like tables with no correlation",
    "mle": "Minka's rule keeps the number with the most evidence under probabilistic PCA",
}


def stages(table: AnalysedTable) -> dict[str, list[Part]]:
    """Each stage under its title."""
    return {
        "The data": _data(table),
        "Centring": _centring(table),
        "Scaling": _scaling(table),
        "Covariance": _covariance(table),
        TITLES[table.run.solver]: _iteration(table),
        "Choosing k": _choice(table),
        "Projection": _projection(table),
        "Before and after": _before_and_after(table),
    }


def _cell(x: float) -> str:
    if math.isnan(x):
        return "missing"
    return f"{x:.0f}" if x % 1 == 0 and abs(x) < 1e13 else f"{x:.6g}"


def _line(table: AnalysedTable, label: str, row: Vector, style: Callable[[float], str] = _cell) -> list[str]:
    return [label] + [style(row[table.watched[i]]) for i in table.shown]


def _by_column(table: AnalysedTable, caption: str, lines: list[list[str]]) -> list[Grid]:
    if len(table.shown) < len(table.fit.names):
        caption += f", in {some_of(len(table.shown), len(table.fit.names), 'column')}"
    return [Grid(caption, [[""] + [table.names[i] for i in table.shown], *lines])]


def _corner(table: AnalysedTable, caption: str) -> Grid:
    """The covariance of the shown columns, which the headings number."""
    covariance, shown = table.covariance, table.shown
    style = style_for(covariance[i][i] for i in shown)
    lines = [[f"{table.numbers[i]} {table.names[i]}"] + [style(covariance[i][j]) for j in shown] for i in shown]
    return Grid(caption, [[""] + [table.numbers[j] for j in shown], *lines])


def _divisor(table: AnalysedTable) -> str:
    ddof = table.fit.options["ddof"]
    return f"(n − {ddof:g})" if ddof else "n"


def _data(table: AnalysedTable) -> list[Part]:
    model = table.fit.model
    text = (
        f"The table has {counted(len(table.used), 'row')} and {counted(model.n_features_in_, 'column')}. Each row x is "
        "a point, with one coordinate for each column. PCA looks for new axes, at right angles to each other, such "
        "that the first few carry as much of the points' spread as any could."
    )
    if table.is_weighted:
        text += f" A row of weight w counts w times in every sum, so n is the total weight, {_cell(model.n_samples_)}."
    if model.n_dropped_rows_:
        text += f" {counted(model.n_dropped_rows_, 'other row')} had missing values, and took no part."
    if model.n_imputed_cells_:
        text += f" The fit filled in {counted(model.n_imputed_cells_, 'missing value')}, and the next stages use those."
    if hasattr(model, "filler_") and model.filler_.unseen:
        text += " Fills vary less than real cells, so every sum of squares or products below also gains what they lack."
    lines = [_line(table, label, cells) for label, cells, _ in table.first_rows]
    return [text, _by_column(table, "The first rows that were fitted", lines)]


def _centring(table: AnalysedTable) -> list[Part]:
    n = "the total weight" if table.is_weighted else "the number of rows"
    where = {"x": "a row", "x̄": "the mean row", "Σ": "a sum over the rows", "n": n}
    if table.fit.options["center"]:
        return [
            "Spread is measured from the middle of the cloud, so each column's mean is subtracted from it.",
            Formula("x̄ = Σ x / n", where, ["covariance_shift"]),
            _by_column(table, "The mean row", [_line(table, "mean", table.fit.model.mean_)]),
        ]
    return [
        "Centring is off, so spread is measured from the origin and not from the mean x̄. Below, covariance and "
        "variance stand for second moments about the origin, and the first axis tends to point at the mean.",
        Formula("Σ x xᵀ = Σ (x − x̄)(x − x̄)ᵀ + n x̄ x̄ᵀ", {**where, "xᵀ": "x transposed"}, ["uncentred_moments"]),
    ]


def _scaling_rule(table: AnalysedTable) -> tuple[str, Formula]:
    fit, center, scale = table.fit, table.fit.options["center"], table.fit.options["scale"]
    x = "(x − x̄)" if center else "(x − min)" if scale == "minmax" else "x"
    where = {"z": "a row as it is analysed"}
    if scale == "standard":
        size = "standard deviation" if center else "root mean square"
        text = f"Each column is divided by its {size} s, so that all have variance 1 and their units do not matter."
        where.update(s=f"each column's {size}")
        return text, Formula(f"z = {x} / s; s² = Σ {x}² / {_divisor(table)}", where, ["standardised_moments"])
    if scale == "minmax":
        text = "Each column is divided by its range s, so that all span a length of 1 and their units do not matter."
        where.update(s="each column's range", max="its largest cell", min="its smallest")
        return text, Formula(f"z = {x} / s; s = max − min", where, ["minmax_range"])
    widest, name = max(zip(fit.column_deviations, fit.names))
    text = (
        "The columns are not scaled, so one in large units counts for more. The widest here, "
        f"{name}, has {(widest / hypot(*fit.column_deviations)) ** 2:.1%} of all the variance."
    )
    return text, Formula(f"z = {x.strip('()')}", where, [])


def _scaling(table: AnalysedTable) -> list[Part]:
    fit, (text, formula) = table.fit, _scaling_rule(table)
    constant = fit.model.column_deviations_.count(0)
    if constant:
        text += f" {counted(constant, 'column')} with no spread will add nothing."
    if fit.unit != 1:
        text += f" From here on z is shown in units of {fit.unit:g}, to keep its squares in range."
    if sum(size**2 < TINY for size in fit.column_deviations) > constant:
        text += " Some columns are so small beside others that their squares will show as 0; the fit does keep them."
    style = style_for(fit.column_deviations[table.watched[i]] for i in table.shown)
    lines = [_line(table, "s", fit.model.scale_)] if fit.options["scale"] else []
    lines += [_line(table, label, z, style) for label, _, z in table.first_rows]
    return [text, formula, _by_column(table, "The first rows, as z", lines)]


def _covariance(table: AnalysedTable) -> list[Part]:
    d = len(table.fit.names)
    where = {"C": "the covariance matrix", "zᵀ": "z transposed", "u": "a unit vector", "λ": "its eigenvalue"}
    proofs = ["covariance_matrix", "variance_along_axis", "lagrange_condition", "variance_or_distance"]
    return [
        "The diagonal of C holds each column's variance, and the rest shows how pairs of columns move together. The "
        "variance along any unit vector u is uᵀC u. Where that is largest, u is an eigenvector, and the "
        "variance is λ. So the best axes are the eigenvectors of C, and finding them is all that is left to do.",
        Formula(f"C = Σ z zᵀ / {_divisor(table)}; C u = λ u", where, proofs),
        [_corner(table, f"C, {d} × {d}" + (" (a corner)" if d > MOST_SHOWN else ""))],
    ]


def _iteration(table: AnalysedTable) -> list[Part]:
    if not table.is_whole:
        too_large = (
            f"C is too large to watch, so the solver's matrix A starts as the covariance of the {len(table.watched)} "
            "columns that load most. Its eigenvalues are not the fit's: the later stages use every column."
        )
        return [too_large, *solver_stage(table.run)]
    found, deviations = sorted(table.run.found, reverse=True), table.fit.deviations[: table.fit.rank]
    worst = max(abs(x / s / s - 1) if s else 1.0 for x, s in zip(found, deviations))
    digits = math.floor(-math.log10(min(1.0, max(worst, 1e-15))))
    verdict = f"The eigenvalues agree with the fit's variances to {digits} digits."
    if digits < 10:
        verdict = (
            f"The worst of these eigenvalues shares {counted(digits, 'digit')} with the fit's variance. A matrix of "
            "floats easily loses small variances, so the fit tests its answer, and can refine it on exact sums."
        )
    return ["The solver works on a matrix A, which starts as a copy of C.", *solver_stage(table.run), verdict]


def _choice(table: AnalysedTable) -> list[Part]:
    fit, model, wanted = table.fit, table.fit.model, table.fit.options["n_components"]
    k, variances = model.n_components_, [deviation**2 for deviation in fit.deviations]
    total = sum(variances) + fit.residual_deviation**2
    if table.is_whole:  # the fit does not have the variances that it left out
        variances += [value for value in table.run.values[k : model.rank_] if value > _NEGLIGIBLE * total]
    cells = [["Component", "Variance λ", "Share", "Cumulative", "Kept", ""]]
    for i, (variance, reached) in enumerate(zip(variances[:_MOST_COMPONENTS], accumulate(variances))):
        row = [f"PC{i + 1}", number(variance, 5), f"{variance / total:.1%}", f"{reached / total:.1%}"]
        cells.append(row + ["yes" if i < k else "no", "█" * round(_BAR * variance / total)])
    reason = _RULES.get(wanted) or (
        f"The fewest that reach {100 * wanted:.6g}% are kept" if wanted < 1 else "The number to keep was given"
    )
    text = (
        "Each eigenvalue is the variance along its axis, and together they add up to the columns' total, "
        f"{number(total, 5)}. No k axes keep more of it than the first k. {reason}: k = {k}, "
        f"with {model.cumulative_variance_ratio_[-1]:.1%} of the variance."
    )
    if k > model.rank_:
        text += f" The data has rank {model.rank_}, so the components after PC{model.rank_} are null."
    if model.ties_:
        first = model.ties_[0] + 1
        text += f" PC{first} and PC{first + 1} tie, so any rotation of those two axes would do as well."
    where = {"k": "the number kept", "λ₁": "the largest eigenvalue", "λₖ": "the last kept", "Σ λ": "the sum of all"}
    caption = some_of(len(cells) - 1, max(k, model.rank_), "component")
    return [text, Formula("share = (λ₁ + … + λₖ) / Σ λ", where, ["ky_fan", "variance_share"]), [Grid(caption, cells)]]


def _projection(table: AnalysedTable) -> list[Part]:
    fit, lost = table.fit, table.fit.residual_deviation**2
    count = min(fit.rank, MOST_SHOWN)
    scores = [times(fit.model.components_[:count], z) for _, _, z in table.first_rows]
    style = style_for(fit.deviations[:count])
    text = (
        "A row's scores are its coordinates along the kept eigenvectors. Going back "
        "gives the nearest point that they can express"
    )
    text += f"; what that loses is the variance left out, {number(lost, 5)}." if lost else ": here, the row itself."
    proofs = ["coordinate_along_axis", "reconstruction_error"]
    if fit.options["whiten"]:
        text += " The scores below are whitened: each is divided by √λ, which gives it variance 1."
        proofs.append("whitening")
        scores, style = [[t / (s or math.inf) for t, s in zip(row, fit.deviations)] for row in scores], style_for([1])
    cells = [[""] + [f"PC{i + 1}" for i in range(count)]]
    cells += [[label, *map(style, row)] for (label, _, _), row in zip(table.first_rows, scores)]
    formula = Formula("t = V z; z ≈ Vᵀ t", {"t": "a row's scores", "V": "the kept eigenvectors, as rows"}, proofs)
    return [text, formula, [Grid(f"The first rows' scores, on {some_of(count, fit.rank, 'component')}", cells)]]


def _before_and_after(table: AnalysedTable) -> list[Part]:
    fit, after = table.fit, table.score_covariance
    style = style_for(row[i] for i, row in enumerate(after[: fit.rank]))
    cells = [[""] + [f"PC{i + 1}" for i in range(len(after))]]
    for i, row in enumerate(after):
        matters = [i == j < fit.rank or abs(x) > _NEGLIGIBLE * after[0][0] for j, x in enumerate(row)]
        cells.append([f"PC{i + 1}"] + [style(x) if shows else "·" for x, shows in zip(row, matters)])
    text = (
        f"Both covariances are computed from the rows{', before whitening' if fit.options['whiten'] else ''}. On the "
        "new axes all the variance stands on the diagonal, largest first, and no two scores are correlated. A dot is "
        f"less than {_NEGLIGIBLE:g} of λ₁."
    )
    if len(fit.names) > MOST_SHOWN:
        text += " These are only corners."
    where, proofs = {"diag": "a matrix with that diagonal"}, ["change_of_basis", "diagonalisation"]
    grids = [_corner(table, "Before: the columns"), Grid("After: the scores", cells)]
    return [text, Formula("V C Vᵀ = diag(λ₁, …, λₖ)", where, proofs), grids]
