"""Runs work that waits for the disk or releases the GIL on several threads."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_THREADS = 8


def cpu_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], workers: int | None = None
) -> Generator[tuple[Item, Future[Result]], None, None]:
    """In order, and only a few items ahead, so that memory stays flat and a stop is prompt."""
    workers = workers or min(cpu_cores(), _MOST_THREADS)
    pool = ThreadPoolExecutor(workers)
    started: deque[tuple[Item, Future[Result]]] = deque()
    try:
        for item in items:
            started.append((item, pool.submit(work, item)))
            if len(started) > 2 * workers:
                yield started.popleft()
        yield from started
    finally:
        pool.shutdown(cancel_futures=True)


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> Generator[Result, None, None]:
    """The results of `in_parallel`, for callers that stop at the first error."""
    with closing(in_parallel(work, items)) as outcomes:
        yield from (outcome.result() for _, outcome in outcomes)
