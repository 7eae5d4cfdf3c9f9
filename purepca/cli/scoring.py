"""The second pass over a file: each row's scores, and the rows beyond the control limits."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from ..analysis import Varimax
from ..analysis.limits import Thresholds, judged, thresholds_of
from ..linalg.vectors import times
from ..model.pca import PCA
from ..model.text import aligned, counted
from ..numerics.projection import scores_of
from ..tables import Batch
from .data import Data
from .rows import Rows, complete
from .scores import heading_line, score_lines
from .terminal import notice

SHOWN = 10


class FarRow(NamedTuple):
    line: int
    label: str
    t2: float
    q: float
    has_left: bool  # the span
    excess: float


class Outliers:
    """Counts the rows beyond a limit, and keeps the furthest of them, or with `keep_all` every one."""

    def __init__(self, model: PCA, level: float, fitted_rows: bool, keep_all: bool = False) -> None:
        self._level, self._keep_all = level, keep_all
        self.thresholds = thresholds_of(model, level, fitted_rows)
        self.limits = self.thresholds.limits()
        self._rows: list[FarRow] = []
        self._count = self._seen = 0
        self._has_q = min(model.rank_, model.n_components_) < model.n_features_in_

    def add(self, rows: list[FarRow], seen: int) -> None:
        self._rows += rows
        self._count, self._seen = self._count + len(rows), self._seen + seen
        if not self._keep_all:
            self._rows.sort(key=lambda row: (row.excess, row.q), reverse=True)
            del self._rows[SHOWN:]

    def headline(self) -> str:
        limits = f"T² ≤ {self.limits.t2:.4g}" + f" and Q ≤ {self.limits.q:.4g}" * self._has_q
        return (
            f"Outliers: {self._count:,} of {counted(self._seen, 'row')} beyond the {self._level * 100:.10g}% "
            f"limits, {limits}"
        )

    def text(self, transposed: bool) -> str:
        if not self._rows:
            return self.headline()
        table = [["Column" if transposed else "Line", "T²", "Q", ""]]
        for line, label, t2, q, has_left, _ in self._rows:
            remark = " ".join(label.split())[:40] + " (breaks a constant or an exact relation)" * has_left
            table.append([str(line), f"{t2:.4g}", f"{q:.4g}", remark.strip()])
        if not self._has_q:
            table = [row[:2] + row[3:] for row in table]
        more = f"\nThese are the furthest {SHOWN}. --scores marks them all." * (self._count > SHOWN)
        return f"{self.headline()}\n{aligned(table)}{more}"

    def record(self) -> dict[str, Any]:
        rows = [{"line": row.line, "t2": row.t2, "q": row.q} for row in self._rows]
        return {"level": self._level, "t2_limit": self.limits.t2, "q_limit": self.limits.q, "rows": rows}


def score(
    model: PCA, data: Data, write: Callable[[str], object] | None, rotated: Varimax | None, outliers: Outliers | None
) -> None:
    numbers = range(1, model.n_components_ + 1)
    names = [f"PC{i}" for i in numbers] + [f"RC{i}" for i in numbers if rotated]
    names += ["T2", "Q", "outlier"] * bool(outliers)
    heading = heading_line([label + "_label" * (label in names) for label in data.table.label_columns] + names)
    job, dropped = partial(_score_batch, model, bool(write), rotated, outliers.thresholds if outliers else None), 0
    for text, beyond, seen, incomplete in data.scan("Scoring", job):
        dropped += incomplete
        if outliers:
            outliers.add(beyond, seen)
        if write:
            write(heading + text)
            heading = ""
    data.progress.clear()
    if write and dropped:
        notice(f"the scores leave out {counted(dropped, 'row')} with missing values")


def _score_batch(
    model: PCA, written: bool, rotated: Varimax | None, thresholds: Thresholds | None, whole: Batch
) -> tuple[str, list[FarRow], int, int]:
    """A batch's lines of the scores file, its outliers, and how many of its rows were scored and dropped."""
    batch = complete(whole) if model.missing == "drop" else whole
    table = Rows([batch])
    rows = scores_of(model, table, model.whiten) if written else [[] for _ in batch.lines]
    if rotated and written:
        for row, whitened in zip(rows, scores_of(model, table, True)):
            row += times(rotated.rotation, whitened)
    beyond = []
    if thresholds:
        for i, (_, inside, outside, has_left) in enumerate(judged(model, table)):
            t2, q, excess = inside * inside, outside * outside, thresholds.excess(inside, outside, has_left)
            rows[i] += t2, q, int(excess > 1)
            if excess > 1:
                label = ", ".join(column[i] for column in batch.labels)
                beyond.append(FarRow(batch.lines[i], label, t2, q, has_left, excess))
    return score_lines(batch.labels, rows) if written else "", beyond, len(rows), len(whole.lines) - len(rows)
