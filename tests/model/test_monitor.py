import json
import math
import pickle
import random

import mpmath
import numpy as np
import pytest

from purepca import PCA, Monitor
from purepca.analysis import control_limits
from tests.datasets import ROOT, correlated, sample
from tests.oracle import reference


def learnt(rows, *arguments, **options):
    monitor = Monitor(*arguments, **options)
    for row in rows:
        monitor.update(row)
    return monitor


def true_distances(rows, k, probes, **options):
    """T² and Q in mpmath."""
    truth = reference(rows, digits=200, **options)
    with mpmath.workdps(200):
        for probe in probes:
            z = [(x - origin) / scale for x, origin, scale in zip(probe, truth.origins, truth.scales)]
            t = [mpmath.fdot(axis, z) for axis in truth.axes]
            yield float(sum(x * x / v for x, v in zip(t[:k], truth.variances))), float(sum(x * x for x in t[k:]))


PLAIN = correlated(80, 6, decades=0, factors=2)
TABLES = {
    "plain": (2, PLAIN),
    "every component": (6, PLAIN),
    "one column": (1, [row[:1] for row in PLAIN]),
    "wine": (3, sample("wine")),
    "more components than causes": (4, correlated(80, 14, decades=0, factors=2)),
    "fewer readings than columns": (2, correlated(9, 14, decades=0)),
    "offset": (2, [[x + 1e12 for x in row] for row in PLAIN]),
    "units": (3, [[x * 10.0 ** (3 * j - 9) for j, x in enumerate(row)] for row in PLAIN]),
    "little noise": (2, correlated(80, 6, decades=0, factors=2, noise=1e-5)),
    "a faint component": (3, correlated(80, 6, decades=0, factors=2, noise=1e-5)),
    "counts": (2, [[round(99 * x) for x in row] for row in correlated(80, 4, decades=0, factors=1, noise=1e-3)]),
    "a constant column": (2, [[*row, 0.1] for row in PLAIN]),
    "units far apart": (3, [[x * 10.0 ** (25 * max(0, j - 3)) for j, x in enumerate(row)] for row in PLAIN]),
    "two sensors that failed once": (4, [PLAIN[0][:5] + [1e15], *PLAIN[:40], [3e38, *PLAIN[0][1:]], *PLAIN[40:]]),
    "zeros and tiny cells": (2, [[0, 0.0, 1e-300, 0, 0, 0], *PLAIN, [1e-200] * 6]),
}


@pytest.mark.parametrize("scale", [None, "standard", "minmax"])
@pytest.mark.parametrize("name", TABLES)
def test_t2_and_q_are_right_and_the_limits_are_the_librarys(name, scale):
    k, rows = TABLES[name]
    monitor = learnt(rows[:-4], k, scale=scale)
    for row in rows[-4:]:  # each refresh starts from the last axes
        monitor.check(row)
        monitor.update(row)
    probes = rows[1:6]
    for probe, expected in zip(probes, true_distances(rows, k, probes, scale=scale)):
        assert monitor.check(probe)[:2] == pytest.approx(expected, rel=1e-9, abs=0)
    level = 0.99 if k == len(rows[0]) else math.sqrt(0.99)
    assert monitor.limits() == pytest.approx(control_limits(PCA(k, scale=scale).fit(rows), level), rel=1e-9, abs=0)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_the_alarm_holds_where_squares_are_out_of_range(unit):
    plain, scaled = learnt(PLAIN, 2, level=0.5), learnt([[x * unit for x in row] for row in PLAIN], 2, level=0.5)
    assert [scaled.check([x * unit for x in row]).alarm for row in PLAIN] == [plain.check(row).alarm for row in PLAIN]
    assert plain.check([1e300] * 6).alarm and plain.check([1.7e308, -1.7e308] * 3).alarm


@pytest.mark.parametrize("forget", [1.0, 0.9])
def test_a_long_integer_offset_costs_no_digits(forget):
    rows = [[round(100 * x) for x in row] for row in PLAIN] * 3
    moved = [[x + 2**62 for x in row] for row in rows]
    expected = learnt(rows, 2, forget=forget).check(rows[0])
    assert learnt(moved, 2, forget=forget).check(moved[0]) == pytest.approx(expected, rel=1e-12, abs=0)


@pytest.mark.parametrize("offset", [0, 1e12])
def test_forgetting_weighs_each_reading_by_its_age(offset):
    rows = [[x + offset for x in row] for row in correlated(400, 4, decades=0, factors=2)]
    weights = [0.9**age for age in range(400)][::-1]
    ddof = math.fsum(w * w for w in weights) / math.fsum(weights)
    (expected,) = true_distances(rows, 2, rows[:1], weights=weights, ddof=ddof)
    assert learnt(rows, 2, forget=0.9).check(rows[0])[:2] == pytest.approx(expected, rel=1e-11, abs=0)


def test_the_largest_float_in_one_channel_leaves_the_others_their_digits():
    rows = [[1.7e308, *PLAIN[0][1:]], *PLAIN]
    monitor = learnt(rows, 3)
    assert math.fsum(monitor.check(row).t2 for row in rows) == pytest.approx(3 * 80, rel=1e-12, abs=0)  # k (n - 1)


def test_the_rounding_of_a_total_is_no_component_even_beside_a_smaller_channel():
    rows = [[a + 1e3, b, a + 1e3 + b, c * 1e-20] for a, b, c, *_ in PLAIN]
    monitor = learnt(rows, 4)
    assert math.fsum(monitor.check(row).t2 for row in rows) == pytest.approx(
        3 * 79, abs=3
    )  # the rounding takes a little of the channel


def test_the_rounding_of_a_total_raises_no_alarm_where_only_smaller_channels_are_left_out():
    rows = [[a + 1e3, b, a + 1e3 + b, c * 1e-20, d * 1e-20] for a, b, c, d, *_ in PLAIN]
    monitor = learnt(rows, 3, level=0.9999)
    assert not any(monitor.check(row).alarm for row in rows)
    for j, step in (2, 1e-6), (4, 1e-18):
        assert monitor.check([x + step * (i == j) for i, x in enumerate(rows[0])]).alarm


def test_a_part_as_small_as_the_rounding_of_its_total_raises_no_alarm():
    rows = [[1e16 + 100 * a, b, 1e16 + 100 * a + b] for a, b, *_ in PLAIN]
    monitor = learnt(rows, 3, level=0.9999)
    assert not any(monitor.check(row).alarm for row in rows)
    assert monitor.check([rows[0][0], 1e3, rows[0][2]]).alarm


def test_distances_that_overflow_are_infinite():
    monitor = learnt([[x / 100 for x in row] for row in PLAIN], 2, scale="standard")
    assert monitor.check([1.7e308, -1.7e308] * 3) == (math.inf, math.inf, True)


def test_a_wild_first_reading_is_forgotten():
    rows = correlated(2000, 4, decades=0, factors=2)
    expected = learnt(rows, 2, forget=0.9).check(rows[0])
    assert learnt([[1e15] * 4, *rows], 2, forget=0.9).check(rows[0]) == pytest.approx(expected, rel=1e-11, abs=0)


def test_a_direction_that_overtakes_the_last_axis_is_found():
    """The last axis is still an exact eigenvector, so a search from it alone would never leave it."""
    rows = [[s * (12 - j) * (i == j) for j in range(12)] for i in range(12) for s in (1, -1)]
    monitor = learnt(rows, 1)
    assert monitor.check([5] + [0] * 11).q < 1e-20
    for s in 1, -1:
        monitor.update([0] * 11 + [s * 13])
    assert monitor.check([5] + [0] * 11).q == pytest.approx(25, rel=1e-12, abs=0)


@pytest.mark.parametrize("forget, level, k", [(1.0, 0.95, 2), (0.99, 0.95, 2), (0.95, 0.95, 2), (1.0, 0.9, 5)])
def test_false_alarms_match_the_level(forget, level, k):
    rows = correlated(4100, 5, decades=0, factors=2)
    monitor, alarms = learnt(rows[:100], k, forget=forget, level=level, refresh=4), 0
    for row in rows[100:]:
        alarms += monitor.check(row).alarm
        monitor.update(row)
    expected = 4000 * (1 - level)
    assert abs(alarms - expected) < 3.5 * math.sqrt(expected)


@pytest.mark.parametrize("level", [0.3, 0.8, 0.961])
def test_the_alarm_is_raised_beyond_either_limit(level):
    monitor = learnt(PLAIN, 2, level=level)
    t2_limit, q_limit = monitor.limits()
    checks = [monitor.check([x + (x - y) / 4 for x, y in zip(row, other)]) for row in PLAIN for other in PLAIN[:5]]
    assert [each.alarm for each in checks] == [each.t2 > t2_limit or each.q > q_limit for each in checks]


@pytest.mark.parametrize("forget", [1.0, 0.9])
@pytest.mark.parametrize("k", [2, 3])
@pytest.mark.parametrize("number", [float, round])
def test_an_exact_relation_raises_the_alarm_only_when_it_breaks(number, k, forget):
    rows = [[number(99 * a), number(99 * b), number(99 * a) + number(99 * b)] for a, b, *_ in PLAIN * 3]
    monitor = learnt(rows, k, forget=forget, level=0.999999)
    assert not any(monitor.check(row).alarm for row in rows)
    assert monitor.check([*rows[0][:2], rows[0][2] + 1e-6]).alarm


def test_integers_are_allowed_no_rounding_and_large_floats_are():
    rows = [[2**60 + i % 7, i % 5, 2**60 + i % 7 + i % 5, 2**60, 2.0**60 + 256 * (i % 2)] for i in range(70)]
    monitor = learnt(rows, 2, scale="standard")
    moved = [[x + step * (i == j) for i, x in enumerate(rows[3])] for j, step in ((0, 0), (2, 1), (3, 1), (4, 256))]
    assert [monitor.check(row).alarm for row in moved] == [False, True, True, False]


@pytest.mark.parametrize("scale", [None, "standard"])
@pytest.mark.parametrize("idle", [[0, 0, 0], [0.1, 7, 0.0]])
def test_a_machine_may_stand_still_until_all_is_forgotten(idle, scale):
    monitor = learnt([row[:3] for row in PLAIN], 2, scale=scale, forget=0.7)
    for t in range(4300):  # until even the root of the last move's weight is too small for a float
        monitor.update(idle)
        assert t < 20 or t % (t // 20) or not monitor.check(idle).alarm
    assert monitor.check([*idle[:2], 0.5]) == (0, 0.25, True)


@pytest.mark.parametrize("wild", [1e-300, 3e38, -1.7e308])
def test_a_wild_reading_does_not_lengthen_the_state(wild):
    plain, hit = (learnt([*PLAIN, [x, *PLAIN[0][1:]], *PLAIN], 2).to_json() for x in (1.0, wild))
    assert len(hit) < 1.1 * len(plain)


def test_the_state_does_not_grow():
    noise = random.Random(0)
    monitor, sizes = Monitor(2, forget=0.99), []
    for t in range(6000):
        monitor.update([noise.gauss(0, 1), noise.gauss(0, 1), 0.5 ** (t % 1000)])
        sizes.append(len(monitor.to_json()))
    assert max(sizes[3000:]) < 1.1 * max(sizes[:3000])


def test_refresh_lets_the_axes_lag_by_fewer_readings_than_it():
    monitor = learnt(PLAIN[:50], 2, refresh=3)
    seen = [monitor.check(PLAIN[0])]
    for row in PLAIN[50:53]:
        monitor.update(row)
        seen.append(monitor.check(PLAIN[0]))
    assert seen[0] == seen[1] == seen[2]
    assert seen[3] == pytest.approx(learnt(PLAIN[:53], 2).check(PLAIN[0]), rel=1e-12, abs=0)


@pytest.mark.parametrize("options", [{}, {"scale": "minmax", "forget": 0.9, "level": 0.9, "refresh": 4}])
@pytest.mark.parametrize("before", [0, 1, 30])
@pytest.mark.parametrize("copy", [lambda m: Monitor.from_json(m.to_json()), lambda m: pickle.loads(pickle.dumps(m))])
def test_a_saved_monitor_goes_on_exactly_as_the_original(copy, before, options):
    original = learnt(PLAIN[:before], 2, **options)
    if before > 4:
        first = original.check(PLAIN[0])
        assert copy(original).check(PLAIN[0]) == first
    loaded = copy(original)
    for i, row in enumerate(PLAIN * 3):
        original.update(row)
        loaded.update(row)
        assert i < 5 or loaded.check(PLAIN[0]) == original.check(PLAIN[0])
    assert loaded.to_json() == original.to_json() and loaded.n_samples_ == before + 240


def test_the_first_saved_format_opens():
    rows = sample("usarrests")
    monitor = Monitor.from_json((ROOT / "tests/data/monitor-v1.json").read_text(encoding="utf-8"))
    for row in rows[30:]:
        monitor.update(row)
    (expected,) = true_distances(rows, 2, rows[:1], scale="standard")
    assert monitor.check(rows[0])[:2] == pytest.approx(expected, rel=1e-12, abs=0)


def test_the_text_may_pass_through_other_json_tools():
    text = learnt(PLAIN, 2).to_json()
    for other in (
        text.encode(),
        json.dumps({"pump": 7, **json.loads(text)}, indent=2, sort_keys=True),
        text.replace("/", "\\/"),
    ):
        assert Monitor.from_json(other).to_json() == text


def test_a_text_of_another_kind_is_named():
    newer = learnt(PLAIN, 2).to_json().replace('"version": 1', '"version": 2')
    for text, kind in (PCA().fit(PLAIN).to_json(), "purepca-model"), (newer, "purepca-monitor of version 2"):
        with pytest.raises(ValueError, match=f"it is a {kind}"):
            Monitor.from_json(text)


def test_a_damaged_text_is_refused():
    text = learnt(PLAIN, 2).to_json()
    saved = json.loads(text)
    state = saved["state"]
    places = [i for i in range(len(state)) if "=" not in state[i : i + 2]]  # padding holds no bits
    changes = [{"state": state[:i] + "AB"[state[i] == "A"] + state[i + 1 :]} for i in places]
    changes += [{"state": state.rpartition(" ")[0]}, {"state": ""}, {"state": []}]
    for bad in text[:-9], "[]", None, *(json.dumps({**saved, **x}) for x in changes):
        with pytest.raises(ValueError, match="not the text that a Monitor"):
            Monitor.from_json(bad)


@pytest.mark.parametrize("method", ["update", "check"])
@pytest.mark.parametrize(
    "row, message",
    [
        ([1, 2, 3, 4, 5], "has 5 values; this monitor needs 6"),
        ([1, 2, math.nan, 4, 5, 6], "column 2: the value is missing"),
        ([1, 2, 3, 4, 5, None], "column 5: the value is missing"),
        ([math.inf, 2, 3, 4, 5, 6], "column 0: the value is infinite"),
        ([10**400, 2, 3, 4, 5, 6], "column 0: the value is infinite"),
        ([1, "2", 3, 4, 5, 6], "column 1: '2' is text"),
        ([[1]] * 6, "column 0: a list is not a number"),
        (7.0, "list of numbers, not a float"),
    ],
)
def test_a_bad_reading_is_refused_and_changes_nothing(row, message, method):
    monitor = learnt(PLAIN, 2)
    before = monitor.to_json()
    with pytest.raises((ValueError, TypeError), match=message):
        getattr(monitor, method)(row)
    assert monitor.to_json() == before


def test_too_few_readings_or_columns_are_refused():
    monitor = Monitor(2)
    with pytest.raises(ValueError, match="has 1 values; this monitor needs n_components=2 or more"):
        monitor.update([1])
    for count, row in enumerate(PLAIN[:4]):
        with pytest.raises(ValueError, match=f"{count} readings are too few"):
            monitor.check(row)
        monitor.update(row)
    assert not monitor.check(PLAIN[0]).alarm


@pytest.mark.parametrize(
    "name, value",
    [("n_components", x) for x in (0, 0.9, None, True)]
    + [("forget", x) for x in (0, 0.01, 1.5, math.nan, "1")]
    + [("level", 1.0), ("level", 99), ("scale", True), ("refresh", 0)],
)
def test_a_bad_option_is_refused(name, value):
    with pytest.raises(ValueError, match=f"{name} must be"):
        Monitor(**{"n_components": 2, name: value})


@pytest.mark.parametrize("kind", [tuple, bytearray, np.array, iter])
def test_a_reading_may_be_any_sequence(kind):
    rows = [[i, i * i % 251, 7 * i % 13] for i in range(30)]
    assert learnt(map(kind, rows), 1).check(kind(rows[3])) == learnt(rows, 1).check(rows[3])


@pytest.mark.parametrize("scale", [None, "standard"])
def test_a_constant_channel_that_moves_raises_the_alarm_also_where_variance_is_left_out(scale):
    monitor = learnt([[i % 7, i % 3, 0.1] for i in range(100)], 1, scale=scale)
    assert [monitor.check([3, 1, x]).alarm for x in (0.1, 0.3 - 0.2, 0.1 + 1e-9)] == [False, False, True]
