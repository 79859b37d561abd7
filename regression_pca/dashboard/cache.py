"""Results kept in a worker's memory. Losing one costs only the time to compute it again."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, TypeVar

Value = TypeVar("Value")

NEWEST = 2  # always kept, whatever they weigh: a PCA is two entries, which must not push each other out


class Cache:
    """Drops the least recently used past `capacity`. Callers who ask for one key at once share one computation."""

    def __init__(self, capacity: float, dropped: Callable[[Any], None] = lambda _: None) -> None:
        self._capacity, self._dropped = capacity, dropped
        self._lock = threading.Lock()
        self._pending: dict[Hashable, Future[Any]] = {}
        self._kept: OrderedDict[Hashable, tuple[Any, float]] = OrderedDict()

    def get(self, key: Hashable, compute: Callable[[], Value], weigh: Callable[[Value], float]) -> Value:
        with self._lock:
            if key in self._kept:
                self._kept.move_to_end(key)
                return self._kept[key][0]
            fresh = key not in self._pending
            future = self._pending.setdefault(key, Future())
        if fresh:
            try:
                value = compute()
                self._keep(key, value, weigh(value))
                future.set_result(value)
            except BaseException as error:
                future.set_exception(error)
            finally:
                with self._lock:
                    del self._pending[key]
        return future.result()

    def _keep(self, key: Hashable, value: Any, weight: float) -> None:
        with self._lock:
            self._kept[key] = value, weight
            total, oldest = sum(weight for _, weight in self._kept.values()), set()
            for older, (_, freed) in list(self._kept.items())[:-NEWEST]:
                if total > self._capacity:
                    oldest.add(older)
                    total -= freed
        self.forget(lambda key, _: key in oldest)

    def forget(self, matches: Callable[[Any, Any], bool]) -> None:
        with self._lock:
            gone = [self._kept.pop(key)[0] for key, (value, _) in list(self._kept.items()) if matches(key, value)]
        for value in gone:
            self._dropped(value)
