"""Results kept in a worker's memory. Losing one costs only the time to compute it again."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, TypeVar

Value = TypeVar("Value")


class Cache:
    """Drops the least recently used past `capacity`. Callers who ask for one key at once share one computation."""

    def __init__(self, capacity: float) -> None:
        self._capacity = capacity
        self._lock = threading.Lock()
        self._entries: OrderedDict[Hashable, tuple[Future[Any], float]] = OrderedDict()

    def get(self, key: Hashable, compute: Callable[[], Value], weight: float = 1) -> Value:
        with self._lock:
            fresh = key not in self._entries
            future = self._entries.setdefault(key, (Future(), weight))[0]
            self._entries.move_to_end(key)
            total = sum(weight for _, weight in self._entries.values())
            while total > self._capacity and len(self._entries) > 1:
                total -= self._entries.popitem(last=False)[1][1]
        if fresh:
            try:
                future.set_result(compute())
            except BaseException as error:
                future.set_exception(error)
                with self._lock:
                    self._entries.pop(key, None)
        return future.result()

    def forget(self, matches: Callable[[Any], bool]) -> None:
        with self._lock:
            for key in list(filter(matches, self._entries)):
                del self._entries[key]
