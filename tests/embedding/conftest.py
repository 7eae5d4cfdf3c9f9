import json
import math
import shutil

import mpmath
import pytest

from purepca import PCA, Monitor
from purepca.export.bundle import bundle
from tests.datasets import ROOT, correlated, hard_tables, sample
from tests.oracle import reference


def exactly(x, bits=53):
    """Numbers as [m, e] for m × 2ᵉ, rounded to some bits. MicroPython does not read decimals to the last bit."""
    if isinstance(x, (list, tuple)):
        return [exactly(entry, bits) for entry in x]
    fraction, exponent = math.frexp(x)
    return [round(fraction * 2**bits), exponent - bits]


def tables_for_doubles(cases):
    for case in cases["tables"]:
        deviations = [float(mpmath.sqrt(mpmath.mpf(variance))) for variance in case["variances"]]
        yield {**case, "rows": exactly(case["rows"]), "deviations": exactly(deviations)}


def tables_for_every_host():
    """Rounded to 22 bits, and within the range of 32-bit floats."""
    plain = correlated(30, 5, decades=0)
    tables = {
        "wine": [row[5:] for row in sample("wine")[::6]],
        "offset": [[x + 1e4 for x in row] for row in plain],
        "units": [[x * 10.0 ** (6 * j - 12) for j, x in enumerate(row)] for row in plain],
        "squares overflow": [[x * 1e25 for x in row] for row in plain],
        "squares underflow": [[x * 1e-25 for x in row] for row in plain],
        "collinear": correlated(30, 6, noise=1e-4, factors=2),
        "total": [[round(99 * a), round(99 * b), round(99 * a) + round(99 * b)] for a, b, *_ in plain],
        "p-values": [[x if abs(x) > 1e-37 else 0.0 for x in row] for row in hard_tables()["p-values"]],
        "wide": correlated(6, 14),
    }
    for name, rows in tables.items():
        rows = exactly(rows, 22)
        for scale in None, "standard":
            truth = reference([[math.ldexp(*cell) for cell in row] for row in rows], scale=scale)
            deviations = [float(variance**0.5) if variance > truth.zero else 0 for variance in truth.variances]
            yield {"name": name, "scale": scale, "rows": rows, "deviations": exactly(deviations), "components": []}


@pytest.fixture(scope="session")
def shared_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shared")
    (folder / "purepca.py").write_text(bundle(), encoding="utf-8")
    for name in "matrices.py", "embedding/conformance.py", "embedding/circuitpython.py":
        shutil.copy(ROOT / "tests" / name, folder)
    cases = json.loads((ROOT / "tests/data/cases.json").read_text(encoding="utf-8"))
    rows = sample("usarrests")
    model = PCA(3, scale="standard", whiten=True).fit(rows)
    monitor = Monitor(2, scale="minmax", forget=0.9, level=2 / 3)
    for row in rows * 4:
        monitor.update(row)
    on_cpython = {
        "model": model.to_json(),
        "scores": model.transform(rows)[0],
        "monitor": monitor.to_json(),
        "monitored": [*monitor.check(rows[-1])[:2], *monitor.limits()],
    }
    prepared = {
        "doubles": list(tables_for_doubles(cases)),
        "tables": list(tables_for_every_host()),
        "usarrests": {**cases["usarrests"], **on_cpython},
    }
    (folder / "cases.json").write_text(json.dumps(prepared))
    return folder


@pytest.fixture
def host_folder(shared_files, tmp_path):
    """The single file, the cases, and what CPython made of one table."""
    return shutil.copytree(shared_files, tmp_path / "host")
