"""What fits a small board's heap. tests/benchmarks/boards.py runs the same for 100,000 readings."""

import shutil

import pytest

from purepca.export.bundle import bundle
from tests import hosts
from tests.datasets import ROOT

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


@pytest.mark.parametrize("columns, heap_kib, refresh", [(6, 48, 5), (24, 96, 50)])
@pytest.mark.parametrize("causes, noise, forget", [(3, 0.05, 1), (3, 0.001, 0.99), (2, 0.05, 0.999)])
def test_a_monitor_learns_checks_and_saves(causes, noise, forget, columns, heap_kib, refresh, monitor_folder):
    program = f"print(watch(purepca, readings({columns}, {causes}, {noise}), 3, 700, {refresh}, {forget}))"
    assert int(hosts.on_board(START + program, monitor_folder, heap_kib=heap_kib)) < 20


def test_the_manuals_example(monitor_folder):
    page = (ROOT / "docs/monitor.md").read_text(encoding="utf-8")
    program, expected = (page.split(f"```{kind}\n")[1].split("```")[0] for kind in ("python", "text"))
    assert hosts.on_board(program, monitor_folder, heap_kib=48) == expected


@pytest.mark.parametrize(
    "k, heap_kib, result, expected", [(None, 160, "model.rank_", "20"), (3, 176, "model.to_json()[-2]", "}")]
)
def test_pca_streams_20_columns(k, heap_kib, result, expected, tmp_path):
    program = f"model = fit(purepca, readings(20, 3), {k}, 207); print({result})"
    assert hosts.on_board(START + program, prepare(tmp_path, "PCA"), heap_kib=heap_kib).strip() == expected
