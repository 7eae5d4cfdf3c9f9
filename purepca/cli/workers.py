"""A `map` that spreads a long job over the machine's cores, in order and in flat memory."""

from __future__ import annotations

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

PATIENCE = 0.15  # seconds of work before starting processes is worth their cost
MOST_WORKERS = 8  # about as many as one process can feed with lines

_work: Callable[[Any], Any]


def shared_map(work: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
    """The first items are done here."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    items, deadline = iter(items), time.process_time() + PATIENCE
    for item in items:
        if cores > 1 and time.process_time() >= deadline:
            yield from _pooled(work, chain([item], items), min(cores, MOST_WORKERS))
        else:
            yield work(item)


def _pooled(work: Callable[[Any], Any], items: Iterator[Any], count: int) -> Iterator[Any]:
    try:
        from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

        pool = ProcessPoolExecutor(count, initializer=_start, initargs=(work,))
    except (ImportError, NotImplementedError, OSError):  # a host without processes or semaphores
        yield from map(work, items)
        return
    pending: deque[Any] = deque()
    try:
        for item in items:
            pending.append(pool.submit(_do, item))
            if len(pending) > 3 * count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor:
        raise MemoryError from None  # the usual reason for the system to end a worker
    finally:
        pool.shutdown(cancel_futures=True)


def _start(work: Callable[[Any], Any]) -> None:
    import multiprocessing
    import signal
    import threading

    def follow_parent(parent: Any) -> None:
        parent.join()
        os._exit(1)

    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and is the parent's to handle
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=follow_parent, args=[multiprocessing.parent_process()], daemon=True).start()


def _do(item: Any) -> Any:
    return _work(item)
