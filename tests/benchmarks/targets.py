"""The jobs that have a goal, on the interpreter that runs the benchmark."""

import compileall
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy
from sklearn import decomposition

from purepca import PCA, certify
from purepca.linalg import eigenpairs
from tests.benchmarks import peers
from tests.benchmarks.timing import best_times, duration, markdown, speedup
from tests.datasets import ROOT, chained, correlated, sample

SEED = 2718
NUMPY_SCRIPT = """import numpy, sys
X = numpy.loadtxt(sys.argv[1], delimiter=",", skiprows=1, usecols=range(int(sys.argv[2])))
"""


def _row(job, goal, ours, theirs, *more):
    return [job, duration(ours), duration(theirs), speedup(ours, theirs), goal, *map(duration, more)]


def fits():
    rows = []

    def measure(job, goal, table, k=None, peer=peers.baseline_fit):
        array = numpy.array(table)
        ours, theirs = best_times(lambda: PCA(k).fit(table), lambda: peer(table), seconds=4)
        compiled = best_times(
            lambda: decomposition.PCA(k).fit(array), lambda: numpy.linalg.svd(array - array.mean(0), False), seconds=0.5
        )
        rows.append(_row(job, goal, ours, theirs, *compiled))
        return theirs / ours

    for name, make in ("factors", correlated), ("chained", chained):
        shapes = (10_000, 20), (1797, 64), (500, 100), (100_000, 10)
        ratios = [measure(f"{name}, {n:,} × {d}", "1.5×", make(n, d, SEED)) for n, d in shapes]
        rows.append([f"{name}, geometric mean", "", "", speedup(1, statistics.geometric_mean(ratios)), "2×", "", ""])
        measure(f"{name}, top 5 of 1,000 × 400", "10×", make(1000, 400, SEED), 5)
        wide = make(60, 4000, SEED)
        transposed = partial(lambda tall, _: PCA().fit(tall), list(zip(*wide)))
        measure(f"{name}, 60 × 4,000, against our fit of its transpose", "0.17×", wide, peer=transposed)
    measure("fully mixed, 1,797 × 64", "1.5×", correlated(1797, 64, SEED, noise=0, factors=64))
    measure("150 × 4", "0.33×", correlated(150, 4, SEED))
    for n, d in (2000, 10), (10_000, 20), (500, 100):
        measure(f"collinear {n:,} × {d}", "0.2×", correlated(n, d, SEED, noise=1e-9))
    digits = sample("digits")
    model = PCA().fit(digits)
    rows.append(
        _row(
            "`certify` on digits",
            "0.1×",
            *best_times(lambda: certify(model, digits), lambda: peers.baseline_fit(digits)),
        )
        + ["", ""]
    )
    return markdown(["`fit`", "purepca", "baseline", "speed", "goal", "scikit-learn", "numpy SVD"], rows)


def solvers():
    rows = []
    matrices = {d: peers.covariance(correlated(4 * d, d, SEED, decades=0)) for d in (12, 50, 100, 200)}
    for d, goal in zip(matrices, ["1×", "2.5×", "3×", "3×"]):
        jobs = [partial(solve, matrices[d]) for solve in (eigenpairs, peers.eig, numpy.linalg.eigh)]
        rows.append(_row(f"d = {d}", goal, *best_times(*jobs)))
    jobs = [
        partial(solve, matrices[100])
        for solve in (partial(eigenpairs, solver="jacobi"), peers.eig, peers.textbook_jacobi)
    ]
    ours, householder, textbook = best_times(*jobs, seconds=4)
    rows.append(_row("Jacobi, d = 100", "about 0.5×", ours, householder) + [""])
    rows.append(_row("the same, against a textbook cyclic Jacobi", "3×", ours, textbook) + [""])
    return markdown(["`eigenpairs`", "purepca", "`purecma.eig`", "speed", "goal", "numpy"], rows)


def _process(*arguments):
    return partial(
        subprocess.run, [sys.executable, *map(str, arguments)], cwd=ROOT, check=True, stdout=subprocess.DEVNULL
    )


def processes():
    compileall.compile_dir(ROOT / "purepca", quiet=1)  # as installing does
    rows = []
    with_numpy = NUMPY_SCRIPT + "print(numpy.linalg.eigh(numpy.cov(X.T)))"
    with_sklearn = NUMPY_SCRIPT + "from sklearn.decomposition import PCA; print(PCA().fit(X).components_)"
    for name, d, goal in ("wine", 13, "2×"), ("digits", 64, "1.25×"):
        path = f"docs/data/{name}.csv"
        jobs = _process("-m", "purepca", "fit", path), _process("-c", with_numpy, path, d)
        ours, plain = best_times(*jobs, seconds=6)
        rows.append(_row(f"{name}, against a numpy script", goal, ours, plain))
        rows.append(
            _row(
                f"{name}, against a scikit-learn script",
                "10×",
                ours,
                *best_times(_process("-c", with_sklearn, path, d)),
            )
        )
    return markdown(["The whole `purepca fit` process", "purepca", "script", "speed", "goal"], rows)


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
