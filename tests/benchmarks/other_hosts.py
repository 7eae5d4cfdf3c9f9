"""The benchmarks that run on other interpreters."""

import inspect
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from purepca.export.bundle import bundle
from tests.benchmarks import peers
from tests.benchmarks.timing import duration, markdown, speedup
from tests.datasets import ROOT, correlated
from tests.embedding.test_hosts import COMMANDS

ON_THE_HOST = """
import json, time, purepca
from peer import eig
with open("data.json") as file:
    rows, small, large = json.load(file)
now = getattr(time, "perf_counter", None) or (lambda: time.ticks_us() / 1e6)
def stream():
    model = purepca.PCA()
    for row in rows:
        model.partial_fit([row])
    return model.components_
jobs = [lambda a=a, solve=solve: solve(a) for a in (small, large) for solve in (purepca.eigenpairs, eig)] + [stream]
best = [1e9] * 5
for _ in range(30):
    for i, job in enumerate(jobs):
        start = now()
        job()
        best[i] = min(best[i], now() - start)
print(json.dumps(best))
"""


def features(pythons):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "cma").symlink_to(Path(sys.modules["cma"].__file__).parent)  # it runs without numpy
        environment = {**os.environ, "PYTHONPATH": folder}
        outputs = [
            subprocess.check_output([python, "-m", "tests.benchmarks.features"], cwd=ROOT, env=environment)
            for python in pythons
        ]
    names, results = zip(*map(json.loads, outputs))
    rows = [[job] + [f"{duration(times[job][0])}, {speedup(*times[job])}" for times in results] for job in results[0]]
    return markdown(["Time, and speed against the peer", *names], rows)


def single_file():
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "purepca.py").write_text(bundle(), encoding="utf-8")
        (folder / "peer.py").write_text(inspect.getsource(peers.eig), encoding="utf-8")
        matrices = [peers.covariance(correlated(100, d, decades=0)) for d in (6, 30)]
        (folder / "data.json").write_text(json.dumps([correlated(2000, 6), *matrices]))
        for host, command in COMMANDS.items():
            a, b, c, d, streaming = json.loads(subprocess.check_output([*command(), ON_THE_HOST], cwd=folder))
            rows.append(
                [host, f"{duration(a)}, {speedup(a, b)}", f"{duration(c)}, {speedup(c, d)}", duration(streaming)]
            )
        subprocess.run(["mpy-cross", "purepca.py"], cwd=folder, check=True)
        source, compiled = [(folder / file).stat().st_size for file in ("purepca.py", "purepca.mpy")]
    heading = ["Host", "`eigenpairs`, d = 6", "d = 30", "2,000 × 6 by `partial_fit`"]
    return f"{markdown(heading, rows)}\n\nThe single file has {source:,} bytes, and {compiled:,} when precompiled."
