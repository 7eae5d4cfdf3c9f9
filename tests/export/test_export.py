"""Each export is compiled and run by its real host, and must give the library's results."""

import ast
import functools
import json
import math
import random
import re
import sqlite3
import subprocess
import sys
from array import array
from contextlib import closing

import duckdb
import pytest

from purepca import PCA
from purepca.analysis import outliers
from purepca.export import export
from tests.hosts import find

HOSTILE = [
    'it\'s "quoted"',
    "*/ int x; /*",
    "back\\slash\\",
    "two\nlines\r\u2028",
    "Größe µ 😀",
    "what??/",
    "</script>${x}`{0}%s",
    '"); DROP TABLE data; --',
]


class Named(list):
    columns = None


def table(n, offsets, units, names=None):
    generator = random.Random(len(offsets))
    rows = Named()
    for _ in range(n):
        shared = generator.gauss(0, 1)
        rows.append([offset + unit * (shared + generator.gauss(0, 1)) for offset, unit in zip(offsets, units)])
    rows.columns = names
    return rows


CASES = {
    "plain": lambda: (PCA(), table(20, [0, -5, 3], [1, 2, 3])),
    "one column": lambda: (PCA(), table(5, [1], [1])),
    "not centred": lambda: (PCA(2, center=False), table(20, [0, -5, 3], [1, 2, 3])),
    "minmax": lambda: (PCA(2, scale="minmax"), table(20, [0, -5, 3], [1, 200, 0.03])),
    "large means": lambda: (PCA(scale="standard", whiten=True), table(30, [1.7e9, -3e12, 1e15, 0], [1, 1, 50, 1e-9])),
    "extreme units": lambda: (PCA(scale="standard"), table(20, [0, 0, 1e200], [1e-200, 1e250, 1e190])),
    "null components": lambda: (PCA(whiten=True), table(20, [1, 2, 7], [1, 1, 0])),
    "a total": lambda: (PCA(2), [[a, b, a + b] for a, b in table(20, [1e6, 0], [1, 1e-3])]),
    "whole numbers": lambda: (PCA(scale="minmax"), [[1, 2], [3, 9], [5, 4], [2, 2], [4, 7]]),
    "hostile names": lambda: (PCA(3), table(20, [1] * 8, [1] * 8, HOSTILE)),
    "1,500 columns": lambda: (PCA(2, scale="standard", whiten=True), table(6, [1e6] * 1500, [1] * 1500)),
}


@functools.cache
def fitted(name):
    model, rows = CASES[name]()
    return model.fit(rows), rows


def run(command, rows, folder):
    return subprocess.run(command, input=rows, cwd=folder, text=True, capture_output=True, check=True).stdout


STRICT = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-Wdouble-promotion", "-Wconversion", "-Wshadow"]
MAIN = """#include <stdio.h>
#include "pca.c"
int main(void) {
    static REAL row[PCA_COLUMNS], out[PCA_COLUMNS + PCA_SCORES + 3];
    for (double x;;) {
        for (int j = 0; j < PCA_COLUMNS; j++) { if (scanf("%lf", &x) != 1) return 0; row[j] = (REAL)x; }
        REAL *checked = out + PCA_COLUMNS + PCA_SCORES;
        pca_transform(row, out);
        pca_inverse(out, out + PCA_SCORES);
        checked[2] = (REAL)pca_check(row, checked, checked + 1);
        for (int i = 0; i < PCA_COLUMNS + PCA_SCORES + 3; i++) printf("%.17g ", (double)out[i]);
        puts("");
    }
}
"""


def in_c(model, rows, folder, **options):
    """For each row its scores, their inverse and its check, in one list; likewise in the other languages."""
    (folder / "pca.c").write_text(export(model, "c", **options), "ascii")
    (folder / "main.c").write_text(MAIN.replace("REAL", "float" if options.get("float32") else "double"))
    run([find("gcc"), *STRICT, "main.c", "-o", "pca"], "", folder)
    printed = run([folder / "pca"], " ".join(repr(x) for row in rows for x in row), folder)
    return [list(map(float, line.split())) for line in printed.splitlines()]


def in_node(model, rows, folder, result="rows.map(all)", **options):
    (folder / "pca.mjs").write_text(export(model, "js", **options), "ascii")
    (folder / "main.mjs").write_text(
        f'import * as pca from "./pca.mjs"; const rows = {json.dumps(rows)};'
        "const all = (row) => [...pca.transform(row), ...pca.inverse(pca.transform(row)), ...pca.check(row)];"
        f"console.log(JSON.stringify({result}));"
    )
    return json.loads(run([find("node"), "main.mjs"], "", folder).encode("utf-8"))


def in_python(model, rows, folder, result="list(map(all, rows))", python=sys.executable, **options):
    (folder / "pca.py").write_text(export(model, "python", **options), "ascii")
    program = (
        "import json, sys, pca; rows = json.load(sys.stdin);"
        "all = lambda row: pca.transform(row) + pca.inverse(pca.transform(row)) + list(pca.check(row));"
        f"print(json.dumps({result}))"
    )
    return json.loads(run([python, "-B", "-c", program], json.dumps(rows), folder))


def in_python2(*arguments, **options):
    return in_python(*arguments, python=find("python2.7"), **options)


def queried(connect, model, rows, kind="DOUBLE", names=None):
    names = names or getattr(rows, "columns", None) or [f"x{j}" for j in range(len(rows[0]))]
    with closing(connect(":memory:")) as database:
        columns = ", ".join('"{}" {}'.format(name.replace('"', '""'), kind) for name in names)
        database.execute(f"CREATE TABLE data ({columns})")
        database.executemany(f"INSERT INTO data VALUES ({', '.join('?' * len(names))})", rows)
        return list(map(list, database.execute(export(model, "sql")).fetchall()))


def with_faults(model, rows):
    """The rows, then one far along the first component, and each of the first columns far off alone."""
    far = [mean + 40 * (x - mean) for mean, x in zip(model.mean_, model.inverse_transform(model.transform(rows))[0])]
    steps = [30 * (max(column) - min(column) or 1) for column in zip(*rows)]
    return [*rows, far, *([x + steps[j] * (i == j) for j, x in enumerate(rows[0])] for i in range(min(3, len(steps))))]


def assert_like_the_library(results, model, rows, tolerance, level=0.99):
    k, d = model.n_components_, model.n_features_in_
    scores = model.transform(rows)
    alarms = {row.row for row in outliers(model, rows, level)}
    expected = zip(scores, model.inverse_transform(scores), model.hotelling_t2(rows), model.reconstruction_error(rows))
    assert len(results) == len(rows)
    for i, (found, (t, back, t2, q)) in enumerate(zip(results, expected)):
        length = math.sqrt(t2 * model.explained_variance_[0] + q)  # at least that of the analysed row
        assert math.dist(found[:k], t) <= tolerance * (math.hypot(*t) + 1)
        for x, y, scale in zip(found[k : k + d], back, model.scale_):
            assert abs(x - y) <= tolerance * (length * scale + abs(y) / 50)
        assert abs(math.sqrt(found[-3]) - math.sqrt(t2)) <= tolerance * (math.sqrt(t2) + 1)
        assert abs(math.sqrt(found[-2]) - math.sqrt(q)) <= tolerance * length
        assert found[-1] == (i in alarms)


PROGRAMS = [in_c, in_node, in_python, in_python2]
DATABASES = [sqlite3.connect, duckdb.connect]


@pytest.mark.parametrize("host", PROGRAMS)
@pytest.mark.parametrize("case", CASES)
def test_a_program_gives_the_librarys_results(case, host, tmp_path):
    model, rows = fitted(case)
    rows = with_faults(model, rows)
    assert_like_the_library(host(model, rows, tmp_path), model, rows, 1e-12)


@pytest.mark.parametrize("host", PROGRAMS[:3])
def test_the_level_sets_the_alarms(host, tmp_path):
    rows = table(200, [0, 1, 2], [1, 1, 1])
    model = PCA(1).fit(rows)
    results = host(model, rows, tmp_path, level=0.7)
    assert_like_the_library(results, model, rows, 1e-12, 0.7)
    assert 70 < sum(result[-1] for result in results) < 130  # 1 - 0.7² of them


@pytest.mark.parametrize(("host", "options"), [*((host, {}) for host in PROGRAMS), (in_c, {"float32": True})])
def test_a_truncated_model_sees_a_row_leave_the_span(host, options, tmp_path):
    rows = [[a, b, a + b, 0.1] for a, b in table(100, [50, 3], [1, 1])]
    a, b, total, level = rows[0]
    faults = [[a, b, total + 1e-3, level], [a, b, total - 1e-3, level], [a, b, total, level + 1e-5]]
    results = host(PCA(1).fit(rows), rows + faults, tmp_path, level=0.999999, **options)
    assert [result[-1] for result in results] == [0] * 100 + [1] * 3


def singles(rows):
    return [array("f", row).tolist() for row in rows]


@pytest.mark.parametrize("options", [{}, {"scale": "standard", "whiten": True}])
@pytest.mark.parametrize("offsets", [[0, -5, 3], [101325.3, -2e4, 3]])
def test_float32_keeps_its_digits_under_large_means(offsets, options, tmp_path):
    rows = table(100, offsets, [1, 2, 3])
    model = PCA(2, **options).fit(rows)
    rows = singles(with_faults(model, rows))
    assert_like_the_library(in_c(model, rows, tmp_path, float32=True), model, rows, 5e-6)


@pytest.mark.parametrize("offset", [0, 1e5])
def test_float32_does_not_take_its_own_rounding_for_a_fault(offset, tmp_path):
    rows = [[a, b, a + b, 0.1, 2.0**30] for a, b in table(100, [offset, 3], [1, 1])]
    model = PCA(2).fit(rows)
    a, b, total, *rest = rows[0]
    results = in_c(model, [*rows, [a, b, total + 0.1, *rest]], tmp_path, float32=True, level=0.99999)
    assert [result[-1] for result in results] == [0] * 100 + [1]


@pytest.mark.parametrize("noise", [0, 1e-6])
@pytest.mark.parametrize("offset", [0, 101325])
def test_float32_rounding_in_a_large_column_hides_no_fault_in_a_small_one(offset, noise, tmp_path):
    rows = [[a, b, 2 * b + c] for a, b, c in table(100, [offset, 0, 0], [1000, 1e-3, noise])]
    a, b, c = rows[0]
    results = in_c(PCA(2).fit(rows), [*rows, [a, b, c + 1e-4]], tmp_path, float32=True, level=0.99999)
    assert [result[-1] for result in results] == [0] * 100 + [1]


@pytest.mark.parametrize("offset, noise", [(0, 1e-9), (1e5, 1e-3)])
def test_float32_refuses_a_component_that_is_lost_in_its_rounding(offset, noise):
    rows = [[a, a + b] for a, b in table(100, [offset, 0], [1, noise])]
    assert export(PCA(1).fit(rows), "c", float32=True)
    with pytest.raises(ValueError, match="PC2 varies less than rounding"):
        export(PCA(2).fit(rows), "c", float32=True)


def test_float32_compiles_to_no_instruction_for_doubles(tmp_path):
    source = export(PCA(2, whiten=True).fit(fitted("plain")[1]), "c", float32=True)
    assembly = run([find("gcc"), *STRICT, "-x", "c", "-S", "-o", "-", "-"], source, tmp_path)
    assert "double" not in source and not re.search(r"\b(cvtss2sd|(add|sub|mul|div)sd|fcvt)\b", assembly)


@pytest.mark.parametrize("offset, unit, scale", [(0, 1e-50, "standard"), (1e40, 1e30, "standard"), (0, 1e25, None)])
def test_float32_refuses_a_model_beyond_its_range(offset, unit, scale):
    with pytest.raises(ValueError, match="outside the range of 32-bit floats"):
        export(PCA(1, scale=scale).fit(table(9, [offset] * 2, [unit] * 2)), "c", float32=True)


@pytest.mark.parametrize("sources", [["both.c"], ["pump.c", "fan.c", "main.c"]])
def test_two_models_make_one_program(sources, tmp_path):
    (tmp_path / "pump.c").write_text(export(PCA(1).fit([[0], [2], [4]]), "c", prefix="pump"))
    (tmp_path / "fan.c").write_text(export(PCA(1).fit([[0, 7], [0, 8], [0, 9]]), "c", prefix="fan", float32=True))
    (tmp_path / "main.c").write_text(
        """#include <stdio.h>
        void pump_transform(const double *, double *), fan_transform(const float *, float *);
        int main(void) {
            double x[] = {5}, s; float y[] = {0, 12}, t;
            pump_transform(x, &s); fan_transform(y, &t); printf("%g %g", s, (double)t);
        }\n"""
    )
    (tmp_path / "both.c").write_text('#include "pump.c"\n#include "fan.c"\n#include "main.c"\n')
    run([find("gcc"), *STRICT, *sources, "-o", "both"], "", tmp_path)
    assert run([tmp_path / "both"], "", tmp_path) == "3 4"


@pytest.mark.parametrize("host", PROGRAMS[:3])
def test_nan_raises_the_alarm(host, tmp_path):
    assert host(fitted("plain")[0], [[0.0, math.nan, 3.0]], tmp_path)[0][-1] == 1


def test_a_javascript_check_has_names_too(tmp_path):
    result = "[pca.check(rows[0])].map((r) => [[r.t2, r.q, r.alarm], r])[0]"
    named, listed = in_node(*fitted("minmax"), tmp_path, result)
    assert named == listed


@pytest.mark.parametrize("model", [PCA(1).fit([[1, 2], [1, 6]]), PCA(1).fit_covariance([[1, 0], [0, 4]], mean=[1, 4])])
def test_a_model_without_limits_has_scores_and_says_why_it_has_no_check(model, tmp_path):
    result = "[pca.transform(rows[0]), 'check' in {}]"
    assert in_node(model, [[1, 7]], tmp_path, result.format("pca")) == [[3], False]
    assert in_python(model, [[1, 7]], tmp_path, result.format("dir(pca)")) == [[3], False]
    source = export(model, "c")
    run([find("gcc"), *STRICT, "-x", "c", "-c", "-"], source, tmp_path)
    assert "is no check" in " ".join(source.replace("//", "").split()) and "pca_check" not in source
    with pytest.raises(ValueError, match="control limits"):
        export(model, "c", level=0.99)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_no_check_is_written_whose_q_would_be_out_of_range(unit):
    with pytest.raises(ValueError, match="scale='standard'"):
        export(PCA(1).fit(table(9, [0, 0], [unit, unit])), "c", level=0.99)


@pytest.mark.parametrize("connect", DATABASES, ids=["SQLite", "DuckDB"])
@pytest.mark.parametrize("case", CASES)
def test_the_query_gives_the_librarys_scores(case, connect):
    model, rows = fitted(case)
    assert queried(connect, model, rows) == [pytest.approx(t, rel=1e-12, abs=1e-12) for t in model.transform(rows)]


@pytest.mark.parametrize("connect", DATABASES, ids=["SQLite", "DuckDB"])
@pytest.mark.parametrize("kind", ["SMALLINT", "INTEGER", "BIGINT", "DECIMAL(18, 3)", "REAL"])
@pytest.mark.parametrize("options", [{}, {"center": False}, {"scale": "minmax", "whiten": True}])
def test_the_query_computes_in_floats_whatever_the_columns_are(options, kind, connect):
    rows = [[100, 2], [3000, 9], [500, 4]]
    model = PCA(1, **options).fit(rows)
    assert queried(connect, model, rows, kind) == [pytest.approx(t, rel=1e-14, abs=0) for t in model.transform(rows)]


@pytest.mark.parametrize(
    "host, result", [(in_node, "pca.COLUMNS"), (in_python, "pca.COLUMNS"), (in_python2, "pca.COLUMNS")]
)
def test_names_come_through_unchanged(host, result, tmp_path):
    assert host(*fitted("hostile names"), tmp_path, result) == HOSTILE


@pytest.mark.parametrize("host", [in_node, in_python])
@pytest.mark.parametrize("row, message", [([1, 2], "needs 3 values"), ([1, None, 3], "TypeError")])
def test_a_bad_row_is_refused(host, row, message, tmp_path):
    with pytest.raises(subprocess.CalledProcessError) as failure:
        host(fitted("plain")[0], [row], tmp_path)
    assert message in failure.value.stderr


def test_sql_does_not_take_an_absent_column_for_text():
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        queried(sqlite3.connect, *fitted("plain"), names=["x0", "x1", "other"])


def test_the_python_imports_nothing():
    tree = ast.parse(export(fitted("plain")[0], "python"))
    assert not any(isinstance(node, (ast.Import, ast.ImportFrom)) for node in ast.walk(tree))


def test_refusals():
    with pytest.raises(ValueError, match="'c', 'js', 'python', 'sql'"):
        export(fitted("plain")[0], "rust")
    with pytest.raises(ValueError, match="not fitted"):
        export(PCA(), "c")
    with pytest.raises(TypeError, match="from_json"):
        export("model.json", "c")
    with pytest.raises(ValueError, match="letter case"):
        export(PCA().fit(table(5, [0, 0], [1, 1], ["a", "A"])), "sql")


@pytest.mark.parametrize(
    "to, options, message",
    [
        ("c", {"prefix": "a b"}, "prefix must be a letter"),
        ("c", {"prefix": "a\n"}, "prefix must be a letter"),
        ("c", {"prefix": ""}, "prefix must be a letter"),
        ("js", {"prefix": "pump"}, "for C alone"),
        ("python", {"float32": True}, "for C alone"),
        ("sql", {"level": 0.9}, "no level"),
        ("c", {"level": 99.0}, "between 0 and 1"),
        ("c", {"level": 0.0}, "between 0 and 1"),
    ],
)
def test_a_bad_option_is_refused(to, options, message):
    with pytest.raises(ValueError, match=message):
        export(fitted("plain")[0], to, **options)
