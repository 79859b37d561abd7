"""A class on one server: 30 users on loopback, each with a file of their own, for a bounded time."""

import io
import random
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil

from benchmarks.measuring import heading, own_memory, row
from benchmarks.page import serving
from benchmarks.shapes import SHAPES
from regression_pca.wording import estimate
from tests.dashboard.visitor import Visitor

USERS = 30
ROWS = 10_000
SECONDS = 60
PAUSE = (2, 4)
FOLLOWING = {"regression": ["shape", "geometry", "numerics"], "pca": ["components"]}  # as the page asks for them
NAMES = [f"x{at}" for at in range(8)]


def gunicorn(port):
    return [sys.executable, "-m", "gunicorn", "-w", "2", "--threads", "8", "-b", f"127.0.0.1:{port}", "app:server"]


class Student:
    def __init__(self, address, seed):
        rng = np.random.default_rng(seed)
        self.x = rng.normal(size=(ROWS, len(NAMES))).round(4)
        self.y = (self.x @ rng.uniform(1, 50, len(NAMES)) + rng.normal(size=ROWS)).round(4)
        file = io.BytesIO()
        np.savetxt(file, np.c_[self.x, self.y], "%.4f", ",", header=",".join([*NAMES, "y"]), comments="")
        self.visitor, self.random = Visitor(address), random.Random(seed)
        self.choices = self.visitor.open(file.getvalue())  # every file has the same name and columns

    def change(self):
        """The seconds of each request, the first being the user's wait, and whether the answer was this file's."""
        chosen, tab = sorted(self.random.sample(range(len(NAMES)), 3)), self.random.choice(["regression"] * 2 + ["pca"])
        names, x = [NAMES[at] for at in chosen], self.x[:, chosen]
        choices = self.choices | {"regression.terms": names, "pca.columns": [*names, "y"]}
        if tab == "regression":
            wanted = estimate(np.linalg.lstsq(np.c_[np.ones(ROWS), x], self.y)[0][1])
        else:
            wanted = f"{np.linalg.eigvalsh(np.corrcoef(np.c_[x, self.y].T))[-1] / 4:.2%}"
        times, answers = [], []
        for section in (tab, *FOLLOWING[tab]):
            start = time.perf_counter()
            answers.append(self.visitor.draw(choices, section))
            times.append(time.perf_counter() - start)
        return times, wanted in answers[0] and not any("warning" in answer for answer in answers)

    def work(self, until):
        results = []
        time.sleep(self.random.uniform(0, PAUSE[1]))
        while time.monotonic() < until:
            results.append(self.change())
            time.sleep(self.random.uniform(*PAUSE))
        return results


def load_large(address, until, outcomes):
    visitor = Visitor(address)
    while time.monotonic() < until - 10:
        with SHAPES["1Mx21"].path.open("rb") as file:
            choices = visitor.open(file)
        outcomes.append(all("1,000,000" in visitor.draw(choices, tab) for tab in FOLLOWING))
        time.sleep(8)


def run(_):
    columns = ["changes", "wrong or failed", "median", "95th percentile", "95th, all requests", "memory, by quarters"]
    heading(f"{USERS} users, {SECONDS} s a run", "run", *columns)
    with serving(gunicorn) as (address, process), ThreadPoolExecutor(USERS) as pool:
        students = [Student(address, seed) for seed in range(USERS)]
        for name in ("the class", "the class again", "while another loads 1Mx21 repeatedly"):
            until, outcomes = time.monotonic() + SECONDS, []
            large = threading.Thread(
                target=load_large if "another" in name else lambda *_: None, args=[address, until, outcomes]
            )
            large.start()
            working, memory = [pool.submit(student.work, until) for student in students], []
            for _ in range(4):
                time.sleep(SECONDS / 4)
                memory.append(f"{own_memory(psutil.Process(process.pid)) / 1e6:.0f}")
            results = [result for future in working for result in future.result()]
            large.join()
            wrong = (
                sum(not right for _, right in results) + outcomes.count(False) + ("another" in name and not outcomes)
            )
            waits, every = [times[0] for times, _ in results], [each for times, _ in results for each in times]
            figures = np.median(waits), np.quantile(waits, 0.95), np.quantile(every, 0.95)
            row(name, len(results), wrong, *map(float, figures), f"{', '.join(memory)} MB")
