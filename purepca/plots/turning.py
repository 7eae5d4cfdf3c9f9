"""What every solver looks for, in a plane: the direction of most variance."""

import math
from decimal import Decimal

from ..explain.study import Study
from ..linalg.primitives import dot, hypot
from ..linalg.shapes import Matrix
from ..linalg.vectors import times
from .points import Points, sample_with, top
from .row_figures import coloured
from .style import GREY, INK, MUTED, Spec, axis, dots, figure, line, literal, rounded, tooltip

_CLOUD, _FARTHEST = 300, 30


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


def turning_direction_of(study: Study, points: Points) -> Spec:
    if len(study.watched) < 2:
        raise ValueError("a direction needs a plane to turn in, but the data has 1 column; give 2 or more")
    pair = _clearest_pair(study.covariance)
    (a, b), (_, c) = plane = [[study.covariance[i][j] for j in pair] for i in pair]
    places = {i: [z[study.watched[j]] for j in pair] for i, z in study.analysed()}
    used = [point for point in points.all if point.row in places]
    farthest = top([hypot(*places[point.row]) for point in used], _FARTHEST)
    drawn = [used[i] for i in sample_with(range(len(used)), _CLOUD - _FARTHEST, farthest)]
    cloud = [rounded(places[point.row], 4) for point in drawn]
    reach, best = 1.06 * max(abs(x) for place in cloud for x in place), math.degrees(math.atan2(2 * b, a - c) / 2) % 180
    angles = sorted({*range(0, 181, 5), best})
    directions = [(math.cos(math.radians(angle)), math.sin(math.radians(angle))) for angle in angles]
    variances = [max(0.0, dot(u, times(plane, u))) for u in directions]
    side: Spec = {"xaxis": "x2", "yaxis": "y2"}
    frames: list[Spec] = []
    for angle, u, variance in zip(angles, directions, variances):
        feet = [rounded([t * entry for t in times(cloud, u)], 4) for entry in u]
        x, y = ([end for place, foot in zip(cloud, feet[j]) for end in (place[j], foot, None)] for j in (0, 1))
        ends = [[-2 * reach * entry, 2 * reach * entry] for entry in u]
        data = [line(x, y, GREY, 0.7), line(ends[0], ends[1], INK, 1.5), dots(feet[0], feet[1], INK, 3)]
        text = f"Direction {angle:.1f}°{', the best' * (angle == best)}<br>{_sum_text(variance, a + c)}"
        text += f"<br>{len(drawn)} of {len(used):,} rows drawn" * (len(drawn) < len(used))
        frames.append(
            {"data": [*data, dots([angle], [variance], INK, 10, **side)], "layout": {"title": {"text": text}}}
        )
    curves = [
        line(angles, variances, INK, name="variance", hovertemplate="%{y:.4~g} at %{x:.1f}°", **side),
        line(angles, [a + c - variance for variance in variances], MUTED, 1, "dash", name="squared distance", **side),
    ]
    square = {"range": [-reach, reach], "constrain": "domain", "showgrid": False}
    layout = {
        "xaxis": axis(literal(study.short[pair[0]]), **square, domain=[0, 0.54]),
        "yaxis": axis(literal(study.short[pair[1]]), **square, scaleanchor="x"),
        "xaxis2": axis("Direction", anchor="y2", domain=[0.66, 0.98], range=[-4, 184], dtick=45, ticksuffix="°"),
        "yaxis2": axis("Variance", anchor="x2", range=[0, 1.05 * (a + c)], domain=[0.1, 0.9]),
        "height": 480,
    }
    narrow: Spec = {"xaxis": {"domain": [0, 1]}, "xaxis2": {"domain": [0, 0.98]}}
    narrow.update(yaxis={"domain": [0.38, 1]}, yaxis2={"domain": [0, 0.25]})
    first, second = (tooltip(study.names[j]) for j in pair)
    hover = {"hovertemplate": f"%{{text}}<br>{first}: %{{x:.4~g}}<br>{second}: %{{y:.4~g}}"}
    rows = [trace | hover for trace in coloured(points, lambda point: places[point.row], drawn)]
    data = frames[0]["data"] + curves + rows
    return figure(data, {**layout, **frames[0]["layout"]}, frames=frames, narrow=narrow)
