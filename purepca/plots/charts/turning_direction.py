"""What every solver looks for, in a plane: the direction of most variance.

Source: Pearson, On lines and planes of closest fit to systems of points in space (1901).
"""

import math
from decimal import Decimal

from ...explain.analysed_table import AnalysedTable
from ...explain.document import short_names
from ...linalg.primitives import dot, hypot
from ...linalg.shapes import Matrix
from ...linalg.vectors import times
from ..scored_rows import sample_of
from .drawing import Spec, axis, chart, dots, frame, line, literal, rounded, segments, tooltip
from .markers import Markers
from .theme import GREY, INK, MUTED

_SAMPLE, _FARTHEST = 270, 30
_CAPTION = (
    "What the solver looks for, in the plane of two columns. As the line turns, the variance of the rows' feet along "
    "it has one maximum. By Pythagoras that and the mean square of the grey distances have a fixed sum, so the line "
    "of most variance is also the line that fits best."
)
_STACKED = {"xaxis": [0, 1], "xaxis2": [0, 0.98], "yaxis": [0.38, 1], "yaxis2": [0, 0.25]}  # the domains on a phone


def _clearest_pair(covariance: Matrix) -> tuple[int, int]:
    """The two columns whose cloud leans most visibly: well correlated, and of like size."""

    def lean(pair: tuple[int, int]) -> tuple[float, float]:
        low, high = sorted(covariance[i][i] for i in pair)
        return abs(covariance[pair[0]][pair[1]]) / high if high else 0.0, low + high

    return max(((p, q) for q in range(len(covariance)) for p in range(q)), key=lean)


def _sum_text(along: float, total: float) -> str:
    """All three are rounded at the same place, and the second is the difference, so that they add up as printed.

    >>> _sum_text(1.1544, 1.2686)
    'variance <b>1.154</b> + squared distance <b>0.115</b> = 1.269'
    """
    whole = Decimal(f"{total:.3e}")
    first, kind = Decimal(min(along, total)).quantize(whole), "f" if abs(whole.adjusted()) < 7 else "e"
    return f"variance <b>{first:{kind}}</b> + squared distance <b>{whole - first:{kind}}</b> = {whole:{kind}}"


def _turn(plane: Matrix, cloud: Matrix, reach: float, note: str) -> tuple[list[Spec], list[float], list[float]]:
    """The frames of half a turn through a cloud with this covariance, their angles and their variances."""
    (a, b), (_, c) = plane
    best = math.degrees(math.atan2(2 * b, a - c) / 2) % 180
    frames, angles, variances = [], sorted({*range(0, 181, 5), best}), []
    for angle in angles:
        u = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        variances.append(max(0.0, dot(u, times(plane, u))))
        x, y = (rounded((t * entry for t in times(cloud, u)), 4) for entry in u)
        text = f"Direction {angle:.1f}°{', the best' if angle == best else ''}<br>{_sum_text(variances[-1], a + c)}"
        ends = [[way * reach * entry for entry in u] for way in (-2, 2)]
        drops, dot_on_curve = segments(cloud, list(zip(x, y))), {"x": [angle], "y": variances[-1:]}
        frames.append(frame(text + note, drops, segments(ends[:1], ends[1:]), {"x": x, "y": y}, dot_on_curve))
    return frames, angles, variances


def turning_direction_chart(table: AnalysedTable) -> Spec:
    if len(table.watched) < 2:
        raise ValueError("a direction needs a plane to turn in, but the data has 1 column; give 2 or more")
    pair = _clearest_pair(table.covariance)
    plane, names = [[table.covariance[i][j] for j in pair] for i in pair], [table.names[j] for j in pair]
    places = {i: [z[table.watched[j]] for j in pair] for i, z in table.analysed()}
    sample, farthest = sample_of({i: hypot(*place) for i, place in places.items()}, _SAMPLE, _FARTHEST)
    cloud = {i: rounded(places[i], 4) for i in sorted(sample | farthest)}
    reach, total = 1.06 * max(abs(x) for place in cloud.values() for x in place), plane[0][0] + plane[1][1]
    note = (
        f"<br>{len(cloud)} of {len(places):,} rows drawn: a sample and, hollow, the farthest"
        if len(cloud) < len(places)
        else ""
    )
    frames, angles, variances = _turn(plane, list(cloud.values()), reach, note)
    side: Spec = {"xaxis": "x2", "yaxis": "y2"}
    hover = f"{tooltip(names[0])}: %{{x:.4~g}}<br>{tooltip(names[1])}: %{{y:.4~g}}"
    data = [
        *(line(GREY, 0.7), line(INK, 1.5), dots(INK, 3), dots(INK, 10, **side)),  # what the frames move
        line(INK, x=angles, y=variances, name="variance", hovertemplate="%{y:.4~g} at %{x:.1f}°", **side),
        line(MUTED, 1, "dash", x=angles, y=[total - part for part in variances], name="squared distance", **side),
        *Markers(table.rows, cloud, hover, farthest - sample).by_group(),
    ]
    across, up = map(literal, short_names(names, 24))
    square = {"range": [-reach, reach], "constrain": "domain", "showgrid": False}
    layout = {
        "xaxis": axis(across, **square, domain=[0, 0.54]),
        "yaxis": axis(up, **square, scaleanchor="x"),
        "xaxis2": axis("Direction", anchor="y2", domain=[0.66, 0.98], range=[-4, 184], dtick=45, ticksuffix="°"),
        "yaxis2": axis("Variance", anchor="x2", range=[0, 1.05 * total], domain=[0.1, 0.9]),
        "height": 480,
    }
    narrow = {name: {"domain": domain} for name, domain in _STACKED.items()}
    return chart("direction", _CAPTION, data, layout, frames=frames, narrow=narrow)
