"""The cases that every interpreter must pass. Needs only `math` and `json`, so that MicroPython can run it.

`check` raises AssertionError, or returns the largest relative error in any variance of the hard tables.
"""

import json
import math

SOLVERS = ("auto", "jacobi", "power", "rayleigh")
DIGITS = {53: 12, 24: 5, 22: 4}  # that hold, by the bits of a float
NAN = float("nan")


def floats(pairs):
    return [math.ldexp(mantissa, exponent) for mantissa, exponent in pairs]


def near(found, wanted, tolerance):
    return len(found) == len(wanted) and all(abs(x - y) <= tolerance * abs(y) for x, y in zip(found, wanted))


def refuses(function, *arguments):
    try:
        function(*arguments)
    except ValueError:
        return True
    return False


def check_matrices(epsilon, huge):
    from matrices import errors, families

    from purepca.linalg import eigenpairs, steps

    for size in (1, 2, 3, 7):
        for name, matrix in families(size, huge=huge, epsilon=epsilon).items():
            for solver in SOLVERS:
                values, vectors = eigenpairs(matrix, solver=solver)
                assert values == sorted(values, reverse=True) and len(values) == size, (name, solver)
                assert max(errors(matrix, values, vectors)) <= 50 * size * epsilon, (name, size, solver)
    assert list(steps([[2, 1], [1, 2]]))[-1].off_norm == 0
    assert abs(list(steps([[2, 1], [1, 2]], "power", 1))[-1].value - 3) < 20 * epsilon


def check_table(purepca, case, tolerance, epsilon):
    PCA, Moments = purepca.PCA, purepca.Moments
    rows, scale, label = list(map(floats, case["rows"])), case["scale"], (case["name"], case["scale"])
    streamed = PCA(scale=scale)
    for row in rows:
        streamed.partial_fit([row])
    models = [PCA(scale=scale, solver=solver).fit(rows) for solver in SOLVERS]
    models += [streamed, PCA(scale=scale).fit(iter(rows))]
    models.append(PCA(scale=scale).fit_moments(Moments(rows[2:]) + Moments(rows[:2])))
    worst = 0
    for model in models:
        for found, expected in zip(model.standard_deviations_, floats(case["deviations"])):
            assert abs(found - expected) <= expected * tolerance / 2, (label, model, found, expected)
            assert abs(found - expected) <= expected * (model.error_bound_ + 2 * epsilon) / 2, (label, model, "bound")
            worst = max(worst, expected and 2 * abs(found - expected) / expected)
        for found, expected in zip(model.components_, case["components"]):
            assert expected is None or max(abs(x - y) for x, y in zip(found, expected)) < 1e4 * tolerance, label
    loaded = PCA.from_json(streamed.to_json())
    assert loaded.transform(rows) == streamed.transform(rows), label
    size = max(abs(x) for row in rows for x in row)
    for row, back in zip(rows, loaded.inverse_transform(loaded.transform(rows))):
        assert max(abs(x - y) for x, y in zip(row, back)) <= tolerance * size, label
    assert "PC1" in loaded.summary()
    return worst


def check_options(PCA, arrests, tolerance):
    rows, expected = arrests["rows"], arrests["standard_deviations"]
    for rule, count in ((0.8, 2), ("kaiser", 1), ("parallel", 1), (3, 3)):
        assert near(PCA(rule, scale="standard").fit(rows).standard_deviations_, expected[:count], tolerance), rule
    assert 1 <= PCA("mle", scale="standard").fit(rows).n_components_ <= 3
    twice = PCA(scale="standard", missing="drop").fit(rows + [[None] * 4], sample_weight=[2] * 51)
    assert near(twice.standard_deviations_, expected, tolerance)
    model = PCA().fit(rows[:20]).partial_fit(rows[20:])
    from_matrix = PCA(scale="standard").fit_covariance(model.get_covariance())
    assert near(from_matrix.standard_deviations_, expected, 100 * tolerance)
    assert near([sum(model.hotelling_t2(rows))], [4 * 49], tolerance)
    line = PCA(1, missing="impute").fit([[i, 2 * i, 3 * i] for i in range(9)] + [[9, None, 27]])
    assert near(line.mean_, [4.5, 9, 13.5], tolerance**0.5), line.mean_
    assert near(PCA.from_json(arrests["model"]).transform(rows[:1])[0], arrests["scores"], tolerance)
    for bad in ([], [[1, 2]], [[1, 2], [3]], [[1, "a"], [2, 3]], [[1, NAN], [2, 3]], [[1, 2], [1, 2]]):
        assert refuses(model.fit, bad) and model.n_samples_ == 50, bad


def check_what_boards_do_differently(PCA):
    pressures = [[101325 + 1 / 32 + i % 4] for i in range(8)]  # more digits than a board prints
    assert PCA.from_json(PCA().fit(pressures).to_json()).transform(pressures[:1]) == [[-1.5]]
    assert not hasattr(PCA(), "components_") and refuses(PCA().transform, [[1, 2]])
    pixels = [[0, 255], [2, 251], [4, 247]]
    assert PCA(1).fit_transform(list(map(bytearray, pixels))) == PCA(1).fit_transform(pixels)


def check_monitor(purepca, arrests, tables, tolerance):
    for case in tables:
        rows, scale = list(map(floats, case["rows"])), case["scale"]
        model, monitor = purepca.PCA(2, scale=scale).fit(rows), purepca.Monitor(2, scale=scale)
        for row in rows:
            monitor.update(row)
        for row, expected in zip(rows, model.hotelling_t2(rows[:5])):
            assert abs(monitor.check(row).t2 - expected) <= 100 * tolerance * (1 + expected), (case["name"], scale)
        assert sum(monitor.check(row).alarm for row in rows) <= len(rows) / 10, (case["name"], scale)
    monitor = purepca.Monitor(2, scale="minmax", forget=0.9, level=2 / 3)
    for row in arrests["rows"] * 3:
        monitor.update(row)
    loaded = purepca.Monitor.from_json(monitor.to_json())
    for row in arrests["rows"]:
        assert loaded.check(row) == monitor.check(row)
        assert refuses(monitor.update, row[1:]) and refuses(monitor.update, row[1:] + [NAN])
        monitor.update(row)
        loaded.update(row)
    for each in monitor, purepca.Monitor.from_json(arrests["monitor"]):
        assert near(list(each.check(row))[:2] + list(each.limits()), arrests["monitored"], 10 * tolerance)
    failed, rows = purepca.Monitor(3), [[3e38 if t == 9 else t % 2, t % 5, t % 3, t % 7 / 9] for t in range(211)]
    for row in rows:
        failed.update(row)
    assert near([sum(failed.check(row).t2 for row in rows)], [3 * 210], 10 * tolerance)  # as for any table
    assert [failed.check([0, 2, 1, x]).alarm for x in (0.5, 2)] == [False, True]
    idling = purepca.Monitor(1, scale="standard", forget=0.7)
    for t in range(300):  # two channels stop, and are forgotten
        row = [t % 5, t % 3, t % 7 / 7] if t < 20 else [t % 5, 0, 0.1]
        idling.update(row)
        assert t < 40 or not idling.check(row).alarm, t
    assert idling.check([2, 1, 0.1]).alarm
    recovering = purepca.Monitor(2, scale="standard", forget=0.9, level=0.9999)
    for t in range(300):  # as a wild reading fades, the signal rises from under its rounding
        row = [1e10] * 3 if t == 9 else [t % 5 / 3, t % 3 / 7, t % 7 / 9]
        assert t < 10 or not recovering.check(row).alarm, t
        recovering.update(row)
    counting, rows = purepca.Monitor(2), [[t % 5 * 999, t % 7 * 777, t % 5 * 999 + t % 7 * 777] for t in range(35)]
    for row in rows:
        counting.update(row)
    for a, b, total in rows:
        assert [counting.check([a, b, total + slip]).alarm for slip in (0, 1)] == [False, True]


def check(purepca, bits, step=1):
    """With a step, only some of the tables are used."""
    epsilon, tolerance = math.ldexp(1, 1 - bits), 10.0 ** -DIGITS[bits]
    assert 1 + epsilon > 1 and 1 + epsilon / 2 == 1, "the floats have other bits"
    with open("cases.json") as file:
        cases = json.load(file)
    check_matrices(epsilon, 10.0 ** (300 if bits == 53 else 30))
    tables = cases["doubles"] * (bits == 53) + cases["tables"]
    worst = max(check_table(purepca, case, tolerance, epsilon) for case in tables[::step])
    check_options(purepca.PCA, cases["usarrests"], tolerance)
    check_what_boards_do_differently(purepca.PCA)
    check_monitor(purepca, cases["usarrests"], cases["tables"][::step], tolerance)
    return worst
