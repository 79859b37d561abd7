"""Long work says how far it has come, to whichever door is listening."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic

Listener = Callable[[str, float | None], None]

QUIET_SECONDS = 0.4  # work that ends sooner is never reported

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
_step: ContextVar[str] = ContextVar("step", default="Working through the rows")


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    due = monotonic() + QUIET_SECONDS

    def throttled(text: str, share: float | None) -> None:
        nonlocal due
        if monotonic() >= due:
            due = monotonic() + 0.1
            listener(text, share)

    token = _listener.set(throttled)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def step(text: str) -> Iterator[None]:
    token = _step.set(text)
    report(None)
    try:
        yield
    finally:
        _step.reset(token)


def report(share: float | None) -> None:
    if listener := _listener.get():
        listener(_step.get(), share)
