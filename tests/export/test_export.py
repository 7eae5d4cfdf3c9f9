"""Each export is compiled and run by its real host, and must give the library's scores."""

import ast
import functools
import json
import random
import sqlite3
import subprocess
import sys

import pytest

from purepca import PCA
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
    "whole numbers": lambda: (PCA(scale="minmax"), [[1, 2], [3, 9], [5, 4]]),
    "hostile names": lambda: (PCA(3), table(20, [1] * 8, [1] * 8, HOSTILE)),
    "1,500 columns": lambda: (PCA(2, scale="standard", whiten=True), table(6, [1e6] * 1500, [1] * 1500)),
}


@functools.cache
def fitted(name):
    model, rows = CASES[name]()
    return model.fit(rows), rows


def run(command, rows, folder):
    return subprocess.run(command, input=rows, cwd=folder, text=True, capture_output=True, check=True).stdout


def in_c(model, rows, folder):
    (folder / "pca.c").write_text(export(model, "c"), "ascii")
    (folder / "main.c").write_text(
        f"""#include <stdio.h>
        void pca_transform(const double *row, double *scores);
        int main(void) {{
            static double row[{len(rows[0])}], scores[{model.n_components_}];
            for (;;) {{
                for (int j = 0; j < {len(rows[0])}; j++) if (scanf("%lf", row + j) != 1) return 0;
                pca_transform(row, scores);
                for (int i = 0; i < {model.n_components_}; i++) printf("%.17g ", scores[i]);
                puts("");
            }}
        }}\n"""
    )
    run(
        [find("gcc"), *["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "pca.c", "main.c", "-o", "pca"]],
        "",
        folder,
    )
    printed = run([folder / "pca"], " ".join(repr(x) for row in rows for x in row), folder)
    return [list(map(float, line.split())) for line in printed.splitlines()]


def in_node(model, rows, folder, result="rows.map(transform)"):
    (folder / "pca.mjs").write_text(export(model, "js"), "ascii")
    (folder / "main.mjs").write_text(
        f'import {{transform, COLUMNS}} from "./pca.mjs"; const rows = {json.dumps(rows)};'
        f"console.log(JSON.stringify({result}));"
    )
    return json.loads(run([find("node"), "main.mjs"], "", folder).encode("utf-8"))


def in_python(
    model, rows, folder, result="[pca.transform(row) for row in json.load(sys.stdin)]", python=sys.executable
):
    (folder / "pca.py").write_text(export(model, "python"), "ascii")
    return json.loads(
        run([python, "-c", f"import json, sys, pca; print(json.dumps({result}))"], json.dumps(rows), folder)
    )


def in_python2(*arguments):
    return in_python(*arguments, python=find("python2.7"))


def in_sqlite(model, rows, folder, names=None):
    names = names or getattr(rows, "columns", None) or [f"x{j}" for j in range(len(rows[0]))]
    database = sqlite3.connect(":memory:")
    try:
        database.execute("CREATE TABLE data ({})".format(", ".join('"' + n.replace('"', '""') + '"' for n in names)))
        database.executemany(f"INSERT INTO data VALUES ({', '.join('?' * len(names))})", rows)
        return list(map(list, database.execute(export(model, "sql"))))
    finally:
        database.close()


@pytest.mark.parametrize("host", [in_c, in_node, in_python, in_python2, in_sqlite])
@pytest.mark.parametrize("case", CASES)
def test_the_scores_are_the_librarys(case, host, tmp_path):
    model, rows = fitted(case)
    assert host(model, rows, tmp_path) == [pytest.approx(t, rel=1e-12, abs=1e-12) for t in model.transform(rows)]


@pytest.mark.parametrize(
    "host, result", [(in_node, "COLUMNS"), (in_python, "pca.COLUMNS"), (in_python2, "pca.COLUMNS")]
)
def test_names_come_through_unchanged(host, result, tmp_path):
    assert host(*fitted("hostile names"), tmp_path, result) == HOSTILE


@pytest.mark.parametrize("host", [in_node, in_python])
@pytest.mark.parametrize("row, message", [([1, 2], "needs 3 values"), ([1, None, 3], "TypeError")])
def test_a_bad_row_is_refused(host, row, message, tmp_path):
    with pytest.raises(subprocess.CalledProcessError) as failure:
        host(fitted("plain")[0], [row], tmp_path)
    assert message in failure.value.stderr


def test_sql_does_not_take_an_absent_column_for_text(tmp_path):
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        in_sqlite(*fitted("plain"), tmp_path, names=["x0", "x1", "other"])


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
