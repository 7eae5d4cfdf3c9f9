"""Every feature, small and large, on one interpreter. Prints JSON: for each job, our time and its peer's."""

import compileall
import csv
import json
import platform
import subprocess
import sys

from purepca import PCA, certify, read_table
from tests.benchmarks import peers
from tests.benchmarks.timing import best_times
from tests.datasets import ROOT, sample


def jobs(name):
    rows, path = sample(name), ROOT / "docs/data" / f"{name}.csv"
    model, covariance = PCA(5).fit(rows), peers.covariance(rows)
    scores, fitted = model.transform(rows), (model.mean_, model.components_)

    def one_row_at_a_time():
        streamed = PCA()
        for row in rows:
            streamed.partial_fit([row])
        return streamed.components_

    def plain_reading():
        with open(path, newline="") as file:
            return [list(map(float, row[:-1])) for row in list(csv.reader(file))[1:]]

    def baseline():
        return peers.baseline_fit(rows)

    return {
        "`fit`": (lambda: PCA().fit(rows), baseline),
        "`fit`, weighted": (lambda: PCA().fit(rows, sample_weight=[1.5] * len(rows)), baseline),
        "`fit`, top 5 by power": (lambda: PCA(5, solver="power").fit(rows), baseline),
        "`fit`, top 5 by Rayleigh": (lambda: PCA(5, solver="rayleigh").fit(rows), baseline),
        "`partial_fit` by rows": (one_row_at_a_time, lambda: (peers.welford(rows), peers.eig(covariance))),
        "`transform`": (lambda: model.transform(rows), lambda: peers.baseline_transform(rows, *fitted)),
        "`inverse_transform`": (
            lambda: model.inverse_transform(scores),
            lambda: peers.baseline_inverse(scores, *fitted),
        ),
        "`certify`": (lambda: certify(model, rows), baseline),
        "`read_table`": (lambda: list(read_table(path)), plain_reading),
    }


def start(program):
    return lambda: subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)


if __name__ == "__main__":
    times = {}
    for name in "wine", "digits":
        for job, pair in jobs(name).items():
            times[f"{job}, {name}"] = best_times(*pair, seconds=1.5 if hasattr(sys, "pypy_version_info") else 0.6)
    times = dict(sorted(times.items(), key=lambda item: item[0].rpartition(",")[0]))
    compileall.compile_dir(ROOT / "purepca", quiet=1)  # as installing does
    times["start and `import purepca`"] = best_times(start("import purepca"), start("pass"))
    print(json.dumps([f"{platform.python_implementation()} {sys.version_info[0]}.{sys.version_info[1]}", times]))
