"""Timing jobs side by side, and writing the results as Markdown."""

import gc
import time


def best_times(*jobs, seconds=2.0):
    """Each job's best time. They take turns, so that a slow spell of the machine falls on all of them."""
    best, rounds, start = [float("inf")] * len(jobs), 0, time.perf_counter()
    gc.collect()
    while rounds < 2 or time.perf_counter() - start < seconds:
        rounds += 1
        for i, job in enumerate(jobs):
            before = time.perf_counter()
            job()
            best[i] = min(best[i], time.perf_counter() - before)
    return best


def duration(seconds):
    value, unit = (
        (seconds, "s") if seconds >= 1 else (seconds * 1e3, "ms") if seconds >= 1e-3 else (seconds * 1e6, "µs")
    )
    return f"{value:.{0 if value >= 20 else 1}f} {unit}"


def speedup(ours, theirs):
    return f"{theirs / ours:.{1 if theirs > 3 * ours else 2}f}×"


def markdown(heading, rows):
    lines = [heading, ["---"] + ["---:"] * (len(heading) - 1), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)
