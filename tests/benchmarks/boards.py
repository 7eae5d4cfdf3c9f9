"""Memory and time on 32-bit MicroPython with 24-bit floats."""

import inspect
import json
import tempfile
from pathlib import Path

from tests import hosts
from tests.benchmarks import peers
from tests.benchmarks.timing import duration, markdown, speedup
from tests.embedding.test_heap import START, prepare

TIMER = """
import time

def least_seconds(job, stream, count):
    # for each reading, in the quickest of five runs
    best = 1e9
    for _ in range(5):
        spent = 0
        for _ in range(count):
            row, start = next(stream), time.ticks_us()
            job(row)
            spent += time.ticks_diff(time.ticks_us(), start)
        best = min(best, spent / count / 1e6)
    return best
"""
# Each is timed for updates alone, then with a check that solves after every reading, and after every hundredth.
SIDE_BY_SIDE = (
    TIMER
    + """
import json
from peer import eig

class Welford:
    def __init__(self, k, refresh):
        self.k, self.refresh, self.n, self.solved = k, refresh, 0, -refresh
        self.mean, self.scatter = [0.0] * D, [[0.0] * (i + 1) for i in range(D)]

    def update(self, row):
        self.n += 1
        before = [x - m for x, m in zip(row, self.mean)]
        self.mean = [m + gap / self.n for m, gap in zip(self.mean, before)]
        after = [x - m for x, m in zip(row, self.mean)]
        self.scatter = [[s + a * b for s, b in zip(line, after)] for line, a in zip(self.scatter, before)]

    def check(self, row):
        if self.n - self.solved >= self.refresh:
            lower = [[s / (self.n - 1) for s in line] for line in self.scatter]
            values, columns = eig([line + [below[i] for below in lower[i + 1 :]] for i, line in enumerate(lower)])
            top = sorted(range(D), key=lambda i: -values[i])[: self.k]
            self.pairs, self.solved = [(values[i], [line[i] for line in columns]) for i in top], self.n
        z, t2 = [x - m for x, m in zip(row, self.mean)], 0
        for value, axis in self.pairs:
            t = purepca.dot(axis, z)
            z, t2 = [x - t * a for x, a in zip(z, axis)], t2 + t * t / value
        return t2, purepca.dot(z, z)

times = []
for refresh, count in (0, 100), (1, 10), (100, 200):
    for learner in purepca.Monitor(K, refresh=refresh or 1), Welford(K, refresh):
        stream = readings(D, K)
        for _ in range(1000):
            learner.update(next(stream))
        both = lambda row: (learner.check(row), learner.update(row))
        times.append(least_seconds(both if refresh else learner.update, stream, count))
print(json.dumps(times))
"""
)
PCA_TIMES = (
    TIMER
    + """
model, stream = purepca.PCA(K, scale="standard"), readings(D, K)
learning = least_seconds(lambda row: model.partial_fit([row]), stream, 40)
solving = least_seconds(lambda row: model.partial_fit([row]).components_, stream, 1)
print([learning, solving, least_seconds(lambda row: model.reconstruction_error([row]), stream, 10)])
"""
)


def least_heap(program, folder, low, high):
    """In KiB, to the next multiple of 4."""
    while high - low > 4:
        middle = (low + high) // 8 * 4
        try:
            hosts.on_board(START + program, folder, heap_kib=middle)
            high = middle
        except AssertionError as error:
            assert "MemoryError" in str(error), error
            low = middle
    return f"{high} KiB"


def least_times(program, folder, heap_kib):
    """The least of each time that a program prints, in three runs."""
    runs = [json.loads(hosts.on_board(START + program, folder, heap_kib=heap_kib)) for _ in range(3)]
    return list(map(min, *runs))


def monitor():
    rows = []
    with tempfile.TemporaryDirectory() as name:
        (Path(name) / "peer.py").write_text(inspect.getsource(peers.eig), encoding="utf-8")
        folder = prepare(Path(name), "Monitor")
        for d, k in (3, 1), (6, 2), (12, 3), (24, 3), (48, 3):
            heap = least_heap(f"watch(purepca, readings({d}, {k}), {k}, 500, 50, 0.999)", folder, 24, 256)
            times = least_times(f"D, K = {d}, {k}\n{SIDE_BY_SIDE}", folder, 512)
            pairs = zip(times[::2], times[1::2])
            rows.append([d, k, heap, *(f"{duration(ours)}, {speedup(ours, theirs)}" for ours, theirs in pairs)])
    return markdown(
        ["Columns", "Components", "Least heap", "`update`", "`check` and `update`", "With `refresh=100`"], rows
    )


def endurance():
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = prepare(Path(name), "Monitor")
        for d, k, heap in (6, 2, 48), (24, 3, 96):
            program = f"watch(purepca, readings({d}, {k}), {k}, 100000, {4 * d}, 0.999)"
            hosts.on_board(START + program, folder, heap_kib=heap)
            rows.append([d, f"{heap} KiB", "100,000"])
    return markdown(["Columns", "Heap", "Readings checked and learnt"], rows)


def pca():
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = prepare(Path(name), "PCA")
        for d in 6, 12, 20:
            heap = least_heap(f"fit(purepca, readings({d}, 3), None, 207)", folder, 96, 192)
            times = least_times(f"D, K = {d}, 3\n{PCA_TIMES}", folder, 192)
            rows.append([d, heap, *map(duration, times)])
    return markdown(["Columns", "Least heap", "`partial_fit`, a reading", "Solving", "Q of a reading"], rows)
