"""A `map` that spreads a long job over the machine's cores, in order and in flat memory.

Each worker is a fresh interpreter that answers pickles on its standard input. multiprocessing would either fork, which
is unsafe beside threads and on macOS, or run the caller's main script again. A worker that fails in any way just ends,
and its item is done here, so errors are raised as they would be without workers.
"""

from __future__ import annotations

import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from itertools import chain, cycle
from typing import Any

PATIENCE = 0.15  # seconds of work before starting processes is worth their cost
MOST_WORKERS = 8  # about as many as one process can feed with lines

_HOME = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
_START = f"import sys; sys.path.append(sys.argv[1]); from {__name__} import serve; serve()"


def shared_map(work: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
    """The first items are done here."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    items, deadline = iter(items), time.process_time() + PATIENCE
    for item in items:
        if cores > 1 and time.process_time() >= deadline:
            yield from _shared(work, chain([item], items), min(cores, MOST_WORKERS))
        else:
            yield work(item)


def _shared(work: Callable[[Any], Any], items: Iterator[Any], count: int) -> Iterator[Any]:
    """The workers take turns. Each holds one item at a time, so that no full pipe can block both of its ends."""
    import pickle
    from subprocess import DEVNULL, PIPE, Popen

    def send(worker: Any, message: Any) -> None:
        with suppress(OSError):
            pickle.dump(message, worker.stdin)
            worker.stdin.flush()

    def answer(worker: Any, item: Any) -> Any:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            return pickle.load(worker.stdout)
        return work(item)

    command = [sys.executable, "-I", "-S", "-B", "-c", _START, _HOME]  # nothing is imported from the user's folder
    with ExitStack() as running:
        workers: list[Any] = []
        with suppress(OSError, TypeError):  # a host without processes, or without an interpreter to start
            while len(workers) < count:
                workers.append(Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL))
                running.callback(workers[-1].communicate)
                running.callback(workers[-1].kill)
        for worker in workers:
            send(worker, work)
        pending: deque[tuple[Any, Any]] = deque()
        for worker, item in zip(cycle(workers), items):
            done = [answer(*pending.popleft())] if len(pending) == len(workers) else []
            send(worker, item)
            pending.append((worker, item))
            yield from done
        yield from (answer(worker, item) for worker, item in pending)
        yield from map(work, items)  # all of them, if no worker could start


def serve() -> None:
    """A worker's life. It ends with its input, so it cannot outlive the command."""
    import pickle

    work = pickle.load(sys.stdin.buffer)
    while True:
        pickle.dump(work(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
        sys.stdout.flush()
