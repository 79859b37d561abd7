"""Independent pieces of work, spread over the cores."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from regression_pca import progress

Item = TypeVar("Item")
Result = TypeVar("Result")

WORKERS = min(os.cpu_count() or 1, 8)

_controller = cache(ThreadpoolController)
_lock = threading.Lock()
_limit = ExitStack()
_holders = 0


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep BLAS to one thread: its own threads only slow the small blocks that ours hand it."""
    # The limit is process-wide, so only the last of several concurrent callers may lift it.
    global _holders
    with _lock:
        _holders += 1
        if _holders == 1:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if _holders == 0:
                _limit.close()


def spread(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`work` on each item, in order. It gains where `work` is NumPy, LAPACK or Arrow, which release the GIL."""
    if len(items) < 2:
        return [work(item) for item in items]
    size = -(-len(items) // (4 * WORKERS))
    batches = [items[start : start + size] for start in range(0, len(items), size)]
    results: list[Result] = []
    with serial_blas(), ThreadPoolExecutor(WORKERS) as pool:
        for done in pool.map(lambda batch: [work(item) for item in batch], batches):
            results += done
            progress.report(len(results) / len(items))
    return results
