"""The textbook solvers, each run on a fit's own model matrix."""

from dataclasses import dataclass
from time import perf_counter

import numpy as np
from scipy.linalg import svdvals

from regression_pca.linalg import Floats, refinement
from regression_pca.linalg.blocks import map_blocks
from regression_pca.linalg.factor import Factor, norms, triangle
from regression_pca.linalg.least_squares import solve
from regression_pca.linalg.solvers import COVARIANCE_RATIO, SOLVERS, Breakdown, Solver, correct_digits
from regression_pca.models.regression.fit import Fit
from regression_pca.parallel import serial_blas

# The textbook solvers hold the whole matrix, and copies of it. Past these sizes they get evenly spaced rows.
MOST_ROWS = 2_000_000
MOST_CELLS = 22_000_000
MOST_WORK = 2e9  # rows × columns²


@dataclass(frozen=True)
class Run:
    solver: str
    coefficients: Floats | None  # None if it broke down
    seconds: float
    condition: float
    digits: float
    remark: str


@dataclass(frozen=True)
class Race:
    terms: list[str]
    refined: Floats
    rows: int
    runs: list[Run]


def race(fit: Fit, effort: float = 1) -> Race:
    most = effort * min(MOST_ROWS, MOST_CELLS / fit.rank, MOST_WORK / fit.rank**2)
    most = fit.n if fit.n <= most else max(int(most / 4), 2 * fit.rank)
    rows = np.arange(0, fit.n, -(-fit.n // most))
    block, weights = fit.sample.read(rows if len(rows) < fit.n else slice(None))
    if len(rows) < fit.n:
        solution = solve(Factor.of_block(block.copy(order="F"), weights), fit.formula.intercept) or fit.solution
        kept, beta = solution.kept, solution.coefficients

        def pieces(part: slice) -> Floats:
            some = None if weights is None else weights[part]
            return refinement.gradient_pieces(block[part][:, kept], block[part, -1], some, beta)

        truth = beta + refinement.correction(solution, map_blocks(pieces, len(block), len(kept)))
    else:
        solution, kept, truth = fit.solution, fit.solution.kept, fit.refined
    if weights is not None:
        block *= np.sqrt(weights)[:, None]
    x = block[:, :-1] if len(kept) == block.shape[1] - 1 else np.asfortranarray(block[:, kept])
    r = triangle(solution.r + np.outer(solution.r[:, 0], solution.shift))
    singular = svdvals(r)
    condition = float(singular[0] / singular[-1]) if singular[-1] else np.inf
    simple = kept[0] == 0 and len(kept) == 2 and weights is None
    with serial_blas():
        runs = [_run(solver, x, block[:, -1], truth, norms(r), condition) for solver in _entrants(simple)]
    return Race([fit.design.columns[at].name for at in kept], truth, len(rows), runs)


def _entrants(simple: bool) -> tuple[Solver, ...]:
    return (*SOLVERS, COVARIANCE_RATIO) if simple else SOLVERS


def _run(solver: Solver, x: Floats, y: Floats, truth: Floats, lengths: Floats, condition: float) -> Run:
    seconds, answer = np.inf, None
    with np.errstate(all="ignore"):
        faced = float(np.float64(condition) ** solver.power)
        for _ in range(3 if x.size < 100_000 else 1):  # the best of three, where a first call's overhead would show
            start = perf_counter()
            try:
                answer, remark = solver.solve(x, y)
            except Breakdown as breakdown:
                remark = str(breakdown)
            seconds = min(seconds, perf_counter() - start)
    if answer is None or not np.isfinite(answer).all():
        return Run(solver.name, None, seconds, faced, 0, remark or "its arithmetic overflowed")
    return Run(solver.name, answer, seconds, faced, correct_digits(answer, truth, lengths), remark)
