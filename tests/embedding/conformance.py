"""The cases that every interpreter must pass. Needs only `math` and `json`, so that MicroPython can run it.

`check` raises AssertionError, or returns how many cases passed.
"""

import json
import math

SOLVERS = ("auto", "jacobi", "power", "rayleigh")


def check_matrices(epsilon, huge):
    from matrices import errors, families

    from purepca.linalg import eigenpairs, steps

    count = 0
    for size in (1, 2, 3, 7):
        for name, matrix in families(size, huge=huge, epsilon=epsilon).items():
            for solver in SOLVERS:
                values, vectors = eigenpairs(matrix, solver=solver)
                assert values == sorted(values, reverse=True) and len(values) == size, (name, solver)
                assert max(errors(matrix, values, vectors)) <= 50 * size * epsilon, (name, size, solver)
                count += 1
    assert list(steps([[2, 1], [1, 2]]))[-1].off_norm == 0
    assert abs(list(steps([[2, 1], [1, 2]], "power", 1))[-1].value - 3) < 20 * epsilon
    return count


def check_table(model, case, tolerance):
    for deviation, variance in zip(model.standard_deviations_, case["variances"]):
        digits, _, power = variance.partition("e")
        power = int(power or 0)
        expected = math.sqrt(float(digits) * 10 ** (power % 2)) * 10.0 ** (power // 2)
        assert abs(deviation - expected) <= expected * tolerance / 2, (case["name"], deviation, expected)
    for found, expected in zip(model.components_, case["components"]):
        assert expected is None or max(abs(x - y) for x, y in zip(found, expected)) < 1e4 * tolerance, case["name"]


def check_tables(purepca, tables, tolerance):
    PCA, Moments = purepca.PCA, purepca.Moments
    for case in tables:
        rows, scale = case["rows"], case["scale"]
        for solver in SOLVERS:
            check_table(PCA(scale=scale, solver=solver).fit(rows), case, tolerance)
        streamed = PCA(scale=scale)
        for row in rows:
            streamed.partial_fit([row])
        check_table(streamed, case, tolerance)
        check_table(PCA(scale=scale).fit(iter(rows)), case, tolerance)
        check_table(PCA(scale=scale).fit_moments(Moments(rows[2:]) + Moments(rows[:2])), case, tolerance)
        loaded = PCA.from_json(streamed.to_json())
        assert loaded.transform(rows) == streamed.transform(rows), case["name"]
        size = max(abs(x) for row in rows for x in row)
        for row, back in zip(rows, loaded.inverse_transform(loaded.transform(rows))):
            assert max(abs(x - y) for x, y in zip(row, back)) <= tolerance * size, case["name"]
        assert "PC1" in loaded.summary()
    return len(tables)


def check_features(purepca, arrests, saved):
    PCA, rows = purepca.PCA, arrests["rows"]
    expected = arrests["standard_deviations"]

    def near(found, wanted, tolerance=1e-12):
        return len(found) == len(wanted) and all(abs(x - y) <= tolerance * abs(y) for x, y in zip(found, wanted))

    for rule, count in ((0.8, 2), ("kaiser", 1), ("parallel", 1), (3, 3)):
        assert near(PCA(rule, scale="standard").fit(rows).standard_deviations_, expected[:count])
    assert 1 <= PCA("mle", scale="standard").fit(rows).n_components_ <= 3
    twice = PCA(scale="standard", missing="drop").fit(rows + [[None] * 4], sample_weight=[2] * 51)
    assert near(twice.standard_deviations_, expected)
    model = PCA().fit(rows[:20]).partial_fit(rows[20:])
    assert near(PCA(scale="standard").fit_covariance(model.get_covariance()).standard_deviations_, expected, 1e-10)
    assert near([sum(model.hotelling_t2(rows))], [4 * 49])
    line = PCA(1, missing="impute").fit([[i, 2 * i, 3 * i] for i in range(9)] + [[9, None, 27]])
    assert near(line.mean_, [4.5, 9, 13.5], 1e-6)
    assert near(PCA.from_json(saved["model"]).transform(rows[:1])[0], saved["scores"])
    for bad in ([], [[1, 2]], [[1, 2], [3]], [[1, "a"], [2, 3]], [[1, math.nan], [2, 3]], [[1, 2], [1, 2]]):
        try:
            model.fit(bad)
        except ValueError:
            assert model.n_samples_ == 50
        else:
            raise AssertionError(bad)
    return 1


def check(purepca, folder):
    with open(folder + "/cases.json") as file:
        cases = json.load(file)
    with open(folder + "/saved.json") as file:
        saved = json.load(file)
    count = check_matrices(2.0**-52, 1e300) + check_tables(purepca, cases["tables"], 1e-12)
    return count + check_features(purepca, cases["usarrests"], saved)
