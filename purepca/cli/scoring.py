"""The second pass over a file: each row's scores, and the rows beyond the control limits."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from ..analysis import Varimax, control_limits
from ..linalg.vectors import times
from ..model.pca import PCA
from ..model.summary import aligned, counted
from ..numerics.projection import distances, scores_of
from ..tables import Batch
from ..tables.scores import heading_line, score_lines
from .data import Data
from .terminal import notice

SHOWN = 10


class Outliers:
    """Counts the rows beyond a limit, and keeps the furthest of them, or with `keep_all` every one."""

    def __init__(self, model: PCA, level: float, fitted_rows: bool, keep_all: bool = False) -> None:
        self._model, self._level, self._keep_all = model, level, keep_all
        self._limits = control_limits(model, level, fitted_rows)
        self._rows: list[tuple[int, str, float, float]] = []
        self._count = self._seen = 0
        self._has_q = min(model.rank_, model.n_components_) < model.n_features_in_

    def measure(self, block: Batch) -> list[tuple[float, float, int]]:
        """Each row's T², its Q, and 1 if either is beyond its limit."""
        limits, results = self._limits, []
        for i, (inside, outside) in enumerate(distances(self._model, block)):
            t2, q = inside * inside, outside * outside
            beyond = t2 > limits.t2 or q > limits.q
            results.append((t2, q, int(beyond)))
            if beyond:
                self._count += 1
                self._rows.append((block.lines[i], ", ".join(column[i] for column in block.labels), t2, q))
        self._seen += len(results)
        if not self._keep_all:
            self._rows.sort(
                key=lambda row: -max(row[2] / limits.t2, row[3] / limits.q if limits.q else row[3] and math.inf)
            )
            del self._rows[SHOWN:]
        return results

    def headline(self) -> str:
        limits = f"T² ≤ {self._limits.t2:.4g}"
        if self._has_q:
            limits += f" and Q ≤ {self._limits.q:.4g}"
        return (
            f"Outliers: {self._count:,} of {counted(self._seen, 'row')} beyond the {self._level * 100:.10g}% "
            f"limits, {limits}"
        )

    def text(self) -> str:
        if not self._rows:
            return self.headline()
        table = [["Line", "T²", "Q", ""]]
        for line, label, t2, q in self._rows:
            table.append([str(line), f"{t2:.4g}", f"{q:.4g}", " ".join(label.split())[:40]])
        if not self._has_q:
            table = [row[:2] + row[3:] for row in table]
        more = f"\nThese are the furthest {SHOWN}. --scores marks them all." * (self._count > SHOWN)
        return f"{self.headline()}\n{aligned(table)}{more}"

    def record(self) -> dict[str, Any]:
        rows = [{"line": line, "t2": t2, "q": q} for line, _, t2, q in self._rows]
        return {"level": self._level, "t2_limit": self._limits.t2, "q_limit": self._limits.q, "rows": rows}


def score(
    model: PCA, data: Data, write: Callable[[str], object] | None, rotated: Varimax | None, outliers: Outliers | None
) -> None:
    numbers = range(1, model.n_components_ + 1)
    names = [f"PC{i}" for i in numbers] + [f"RC{i}" for i in numbers if rotated]
    names += ["T2", "Q", "outlier"] * bool(outliers)
    heading = heading_line([label + "_label" * (label in names) for label in data.table.label_columns] + names)
    for block in data.kept_blocks("Scoring"):
        measures = outliers.measure(block) if outliers else ()
        if write:
            rows = model.transform(block)
            if rotated:
                for row, whitened in zip(rows, scores_of(model, block, True)):
                    row += times(rotated.rotation, whitened)
            for row, measure in zip(rows, measures):
                row += measure
            write(heading + score_lines(block.labels, rows))
            heading = ""
    data.progress.clear()
    if write:
        write(heading)
        if data.dropped:
            notice(f"the scores leave out {counted(data.dropped, 'row')} with missing values")
