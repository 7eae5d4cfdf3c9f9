"""The whole `purepca fit` process."""

import compileall
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from tests.benchmarks.fits import SEED
from tests.benchmarks.timing import best_times, duration, markdown, speedup
from tests.datasets import ROOT, correlated

NUMPY_SCRIPT = """import numpy, sys
X = numpy.loadtxt(sys.argv[1], delimiter=",", skiprows=1, usecols=range(int(sys.argv[2])))
"""


def _process(*arguments):
    return partial(
        subprocess.run, [sys.executable, *map(str, arguments)], cwd=ROOT, check=True, stdout=subprocess.DEVNULL
    )


def processes():
    compileall.compile_dir(ROOT / "purepca", quiet=1)  # as installing does
    rows = []
    with_numpy = NUMPY_SCRIPT + "print(numpy.linalg.eigh(numpy.cov(X.T)))"
    with_sklearn = NUMPY_SCRIPT + "from sklearn.decomposition import PCA; print(PCA().fit(X).components_)"
    for name, d in ("wine", 13), ("digits", 64):
        path = f"docs/data/{name}.csv"
        ours, plain = best_times(_process("-m", "purepca", "fit", path), _process("-c", with_numpy, path, d), seconds=6)
        (heavy,) = best_times(_process("-c", with_sklearn, path, d))
        rows.append([name, duration(ours), *(f"{duration(peer)}, {speedup(ours, peer)}" for peer in (plain, heavy))])
    return markdown(["The whole process", "`purepca fit`", "a numpy script", "a scikit-learn script"], rows)


def large_files():
    measured = (
        "import sys, purepca.cli; assert not purepca.cli.main(sys.argv[1:]); print(open('/proc/self/status').read())"
    )
    lines = "".join(",".join(f"{x:.6g}" for x in row) + "\n" for row in correlated(10_000, 20, SEED))
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.csv")
        for n in 100_000, 1_000_000:
            path.write_text(lines * (n // 10_000))
            for name, more in ("fit", []), ("fit --scores", ["--scores", path.with_name("scores.csv")]):
                printed = []
                command = [sys.executable, "-c", measured, "fit", path, *more]
                (seconds,) = best_times(lambda: printed.append(subprocess.check_output(command, cwd=ROOT)), seconds=0)  # noqa: B023
                peak = int(printed[0].split(b"VmHWM:")[1].split()[0]) / 1024
                rows.append([f"`{name}`, {n:,} × 20", duration(seconds), f"{peak:.0f} MiB"])
    return markdown(["Command", "time", "peak memory"], rows)
