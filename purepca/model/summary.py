"""A fit in words and tables, for a terminal or a notebook."""

import math
from typing import Any

from ..linalg.primitives import hypot
from ..linalg.vectors import descending
from .storage import options_of
from .text import aligned, counted, variance_text

_MOST_COMPONENTS, _MOST_LOADINGS, _MOST_COLUMNS, _BAR = 30, 6, 30, 30


def feature_names(model: Any) -> list[str]:
    return getattr(model, "feature_names_in_", None) or [f"x{j}" for j in range(model.n_features_in_)]


def display_names(model: Any) -> list[str]:
    """The columns' names, without the control characters that could rewrite a terminal."""
    return ["".join(" " if c < " " or "\x7f" <= c <= "\x9f" else c for c in name) for name in feature_names(model)]


def headline(model: Any) -> str:
    rows = "a matrix of" if model.n_samples_ is None else counted(model.n_samples_, "row") + " ×"
    moments = model._fit.moments
    if moments and moments.rows != model.n_samples_:
        rows = f"{counted(moments.rows, 'row')} (total weight {model.n_samples_:g}) ×"
    options = options_of(model)
    scaling = {None: "not scaled", "standard": "standardised", "minmax": "min-max scaled"}[options["scale"]]
    steps = ["centred" if options["center"] else "not centred", scaling] + ["whitened"] * bool(model.whiten)
    return f"PCA of {rows} {counted(model.n_features_in_, 'column')}: {', '.join(steps)}"


def _bar(share: float) -> str:
    eighths = round(share * _BAR * 8)
    return "█" * (eighths // 8) + ("", "▏", "▎", "▍", "▌", "▋", "▊", "▉")[eighths % 8]


def _variance_table(model: Any) -> list[list[str]]:
    table = [["Component", "Variance", "Share", "Cumulative", ""]]
    shares, cumulative = model.explained_variance_ratio_, model.cumulative_variance_ratio_
    for i, deviation in enumerate(model.standard_deviations_[:_MOST_COMPONENTS]):
        table.append(
            [f"PC{i + 1}", variance_text(deviation), f"{shares[i]:.1%}", f"{cumulative[i]:.1%}", _bar(shares[i])]
        )
    if model.n_components_ > _MOST_COMPONENTS:
        rest, share = hypot(*model.standard_deviations_[_MOST_COMPONENTS:]), sum(shares[_MOST_COMPONENTS:])
        label = f"{model.n_components_ - _MOST_COMPONENTS} more"
        table.append([label, variance_text(rest), f"{share:.1%}", f"{cumulative[-1]:.1%}", _bar(share)])
    return table


def _loading_table(model: Any) -> tuple[str, list[list[str]]]:
    loadings = model.loadings_[: max(1, min(model.rank_, _MOST_LOADINGS))]
    names, by_column = display_names(model), list(zip(*loadings))
    shown = sorted(descending([hypot(*entries) for entries in by_column])[:_MOST_COLUMNS])
    styles = ["{:.3f}" if 0.01 <= max(map(abs, loading)) < 1e5 else "{:.2e}" for loading in loadings]
    table = [["Column"] + [f"PC{i + 1}" for i in range(len(loadings))]]
    table += [[names[j]] + [style.format(x) for style, x in zip(styles, by_column[j])] for j in shown]
    title = "Loadings"
    if len(loadings) < min(model.rank_, model.n_components_):
        title += f" of the first {len(loadings)} components"
    if len(shown) < len(names):
        title += f", for the {len(shown)} columns that load most"
    return title, table


def notes_on(model: Any) -> list[str]:
    notes, k, sizes = [], model.n_components_, model.column_deviations_
    if model.n_dropped_rows_:
        notes.append(f"Dropped {counted(model.n_dropped_rows_, 'row')} with missing values.")
    if model.n_imputed_cells_:
        notes.append(f"Imputed {counted(model.n_imputed_cells_, 'missing value')}.")
    if k < model.rank_:
        notes.append(
            f"Kept {k} of {model.rank_} components, with {model.cumulative_variance_ratio_[-1]:.1%} of the variance."
        )
    if k > model.rank_:
        nulls = f"PC{k} is" if k == model.rank_ + 1 else f"PC{model.rank_ + 1} to PC{k} are"
        notes.append(f"The data has rank {model.rank_}: {nulls} null, with no spread beyond rounding.")
    constant = [name for name, size in zip(display_names(model), sizes) if not size]
    if constant:
        notes.append(f"Constant, so without effect: {', '.join(constant[:8])}{', ...' * (len(constant) > 8)}.")
    for first in model.ties_:
        if first - 1 not in model.ties_:
            last = first + 1
            while last in model.ties_:
                last += 1
            span = f"PC{first + 1} {'and' if last == first + 1 else 'to'} PC{last + 1}"
            notes.append(f"The variances of {span} tie, so their axes are not unique: any rotation of them would do.")
    share = (max(sizes) / hypot(*sizes)) ** 2
    if not options_of(model)["scale"] and len(sizes) - len(constant) > 1 and share > 0.8:
        name = display_names(model)[sizes.index(max(sizes))]
        notes.append(f"The column {name} dominates, with {share:.1%} of the variance; consider standard scaling.")
    return notes


def proof_note(model: Any) -> str:
    """Empty for a model that was saved without a bound."""
    bound = model.error_bound_
    if bound is None:
        return ""
    power = math.floor(math.log(bound) / math.log(10)) - 1
    given = "given the estimates for the holes, " * bool(model.n_imputed_cells_)
    shown = math.ceil(bound / 10.0**power) * 10.0**power
    return f"Proved: {given}the relative error of every variance is at most {shown:.1e}."


def summary_text(model: Any) -> str:
    title, loadings = _loading_table(model)
    parts = [
        headline(model),
        (aligned(_variance_table(model)) + "\n" + proof_note(model)).rstrip(),
        title + "\n" + aligned(loadings),
        "\n".join(notes_on(model)),
    ]
    return "\n\n".join(part for part in parts if part)


def summary_html(model: Any) -> str:
    from html import escape

    def html_table(caption: str, table: list[list[str]]) -> str:
        sides = ["left"] + ["right" if heading else "left" for heading in table[0][1:]]
        rows = [
            "".join(f'<{tag} style="text-align:{side}">{escape(cell)}</{tag}>' for cell, side in zip(row, sides))
            for row, tag in zip(table, ["th"] + ["td"] * len(table))
        ]
        return f"<table><caption>{escape(caption)}</caption><tr>{'</tr><tr>'.join(rows)}</tr></table>"

    tables = html_table(headline(model), _variance_table(model)) + html_table(*_loading_table(model))
    return tables + "".join(f"<p>{escape(note)}</p>" for note in [proof_note(model)] + notes_on(model) if note)
