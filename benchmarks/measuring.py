"""Clocks, a memory gauge, and tables of results."""

import statistics
import subprocess
import threading
import time
from contextlib import contextmanager, suppress

import psutil


def repeated(work, budget=2.0, most=7):
    """The median of what `work` returns, over as many runs as fit the budget. A quick first run is only a warm-up."""
    start, results = time.perf_counter(), [work()]
    if time.perf_counter() - start < budget:
        start, results = time.perf_counter(), [work()]
        while len(results) < most and (len(results) < 3 or time.perf_counter() - start < budget):
            results.append(work())
    return statistics.median(results)


def seconds(work, **limits):
    def timed():
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return repeated(timed, **limits)


def own_memory(process):
    """Resident bytes of a process and its children, less the files that they map."""
    total = 0
    with suppress(psutil.Error):
        for each in (process, *process.children(recursive=True)):
            memory = each.memory_info()
            total += memory.rss - getattr(memory, "shared", 0)
    return total


@contextmanager
def peak_memory(pid):
    """Yields a list that holds the peak so far."""
    peak, done, process = [0], threading.Event(), psutil.Process(pid)

    def watch():
        while not done.wait(0.03):
            with suppress(psutil.Error):
                memory = process.memory_info()
                peak[0] = max(peak[0], memory.rss - getattr(memory, "shared", 0))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield peak
    finally:
        done.set()


def whole_command(command):
    """Seconds and peak memory."""
    peaks = []

    def run():
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process, peak_memory(process.pid) as peak:
            if process.wait():
                raise RuntimeError(f"{command} failed")
        peaks.append(peak[0])

    return seconds(run, most=3), max(peaks)


def show(value):
    """Seconds, or a pair of seconds and bytes."""
    if isinstance(value, tuple):
        return f"{show(value[0])} ({value[1] / 1e6:,.0f} MB)"
    if isinstance(value, float):
        return f"{value:.3g} s" if value >= 0.9995 else f"{value * 1000:.3g} ms"
    return "—" if value is None else str(value)


def heading(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*values):
    print(f"| {' | '.join(map(show, values))} |", flush=True)
