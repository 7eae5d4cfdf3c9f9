"""What fits a small board's heap. tests/benchmarks/boards.py runs the same for 100,000 readings."""

import json
import shutil
from itertools import islice

import pytest

from purepca import Monitor
from purepca.export.bundle import bundle
from tests import hosts
from tests.datasets import ROOT
from tests.embedding.streams import readings

START = "import purepca\nfrom streams import *\n"


def prepare(folder, name):
    """A folder with the single file for this name, and the programs, both precompiled."""
    (folder / "purepca.py").write_text(bundle([name]), encoding="utf-8")
    shutil.copy(ROOT / "tests/embedding/streams.py", folder)
    for path in list(folder.glob("*.py")):
        hosts.precompile(path)
    return folder


@pytest.fixture(scope="module")
def monitor_folder(tmp_path_factory):
    return prepare(tmp_path_factory.mktemp("monitor"), "Monitor")


@pytest.fixture(scope="module")
def pca_folder(tmp_path_factory):
    return prepare(tmp_path_factory.mktemp("pca"), "PCA")


@pytest.mark.parametrize("columns, heap_kib, refresh", [(6, 48, 5), (24, 88, 50)])  # 96 KiB, with room to spare
@pytest.mark.parametrize("causes, noise, forget", [(3, 0.05, 1), (3, 0.001, 0.99), (2, 0.05, 0.999)])
def test_a_monitor_learns_checks_and_saves(causes, noise, forget, columns, heap_kib, refresh, monitor_folder):
    program = f"print(watch(purepca, readings({columns}, {causes}, {noise}), 3, 700, {refresh}, {forget}))"
    assert int(hosts.on_board(START + program, monitor_folder, heap_kib=heap_kib)) < 20


@pytest.mark.parametrize(
    "columns, heap_kib, scale, forget, first",
    [
        (6, 48, "standard", 0.95, 1e-30),
        (24, 96, "minmax", 0.999, 1.0),
        (24, 96, None, 0.99, 3e38),
        (24, 96, None, 1, 1e-30),
    ],
)
def test_a_loaded_monitor_goes_on_and_saves_again(columns, heap_kib, scale, forget, first, monitor_folder):
    program = f"""
stream, monitor = readings({columns}, 3), purepca.Monitor(3, scale={scale!r}, forget={forget}, refresh=50)
monitor.update([{first}] + next(stream)[1:])
print(with_restarts(monitor, stream, 100, 8))"""
    assert int(hosts.on_board(START + program, monitor_folder, heap_kib=heap_kib)) == 801


def test_a_monitor_trained_on_a_desktop_goes_on(monitor_folder):
    monitor = Monitor(3, scale="standard", forget=0.999, refresh=50)
    for row in islice(readings(24, 3), 300):
        monitor.update(row)
    (monitor_folder / "trained.json").write_text(monitor.to_json())
    program = """
monitor = purepca.Monitor.from_json(open("trained.json").read())
print(with_restarts(monitor, readings(24, 3), 100, 2))"""
    assert int(hosts.on_board(START + program, monitor_folder, heap_kib=96)) == 500


@pytest.mark.parametrize("bits", [24, 22])
def test_a_board_counts_an_integers_bits(bits, monitor_folder):
    numbers = "[s * (2**e + i) for e in range(400) for i in (-1, 0, 1) for s in (1, -1)]"
    found = hosts.on_board(f"{START}print(list(map(purepca.bit_length, {numbers})))", monitor_folder, bits)
    assert json.loads(found) == [n.bit_length() for n in eval(numbers)]


def test_the_manuals_example(monitor_folder):
    page = (ROOT / "docs/monitor.md").read_text(encoding="utf-8")
    program, expected = (page.split(f"```{kind}\n")[1].split("```")[0] for kind in ("python", "text"))
    assert hosts.on_board(program, monitor_folder, heap_kib=48) == expected


def test_pca_streams_20_columns_and_saves(pca_folder):
    program = """
model = fit(purepca, readings(20, 3), None, 207)
print(len(model.components_), model.set_params(n_components=3).partial_fit([[0, 20] * 10]).to_json()[-2])"""
    assert hosts.on_board(START + program, pca_folder, heap_kib=160).split() == ["20", "}"]


def test_pca_streams_20_columns_in_mixed_units(pca_folder):
    program = """
stream, model = readings(20, 3), purepca.PCA(3)
for _ in range(47):
    model.partial_fit([[x * 10.0 ** (j % 8 - 4) + x * x / 1e9 for j, x in enumerate(next(stream))]])
print(model.rank_)"""
    assert hosts.on_board(START + program, pca_folder, heap_kib=160).strip() == "20"


def test_a_solved_model_holds_no_reading(pca_folder):
    """Each float of one would lie among the garbage that made it, and cut the heap."""
    program = "print(len(fit(purepca, readings(6, 3), 3, 20)._fit.moments.waiting))"
    assert int(hosts.on_board(START + program, pca_folder)) == 0
