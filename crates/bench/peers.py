"""The Python side of the benchmarks, which run.py drives: it makes the data and times the peers.

    peers.py make KIND ROWS COLUMNS PATH
    peers.py TASK PATH COLUMNS [ALPHA SIGMA]

A task prints its best time and its answer as JSON, as the Rust side does.
"""

import json
import math
import sys
import time
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from sklearn.linear_model import BayesianRidge
from threadpoolctl import threadpool_info, threadpool_limits

Array = np.ndarray
Answer = dict[str, Any]
NOISE = 0.1


def make(kind: str, rows: int, columns: int, path: str) -> None:
    rng = np.random.default_rng(columns)
    x = rng.standard_normal((rows, columns))
    y = NOISE * rng.standard_normal(rows)
    if kind == "ill-conditioned":
        rotation = np.linalg.qr(rng.standard_normal((columns, columns)))[0]
        x = x @ (np.logspace(0, -10, columns)[:, None] * rotation)
    if kind in ("cubic", "csv"):
        x = rng.uniform(-1, 1, (rows, 1))
        y += 1 - 2 * x[:, 0] + 1.5 * x[:, 0] ** 3
    elif kind == "line-csv":
        y += 1 - 2 * x[:, 0]
    elif kind.startswith("logistic"):
        x = x.round(4)
        log_odds = x @ (0.3 * (-1.0) ** np.arange(columns)) - 1
        y = (rng.logistic(size=rows) < log_odds).astype(float)
    elif kind == "normal":
        y /= NOISE
    elif kind == "sparse":
        y += NOISE * x @ 0.7 ** np.arange(columns)
    else:
        y += x @ rng.standard_normal(columns)
    if kind in ("csv", "line-csv"):
        import polars

        polars.DataFrame({"x": x[:, 0], "y": y}).write_csv(path, float_precision=9)
    elif kind == "logistic-csv":
        import polars

        inputs = {f"x{index + 1}": x[:, index] for index in range(columns)}
        polars.DataFrame({**inputs, "y": y.astype(int)}).write_csv(path)
    else:
        np.concatenate([x.ravel(), y]).astype("<f8").tofile(path)


def ridge() -> Any:
    """With no intercept and no hyperpriors, this is our empirical Bayes, and does the least work."""
    flat = {"alpha_1": 0, "alpha_2": 0, "lambda_1": 0, "lambda_2": 0}
    return BayesianRidge(fit_intercept=False, compute_score=True, copy_X=False, **flat)


def bayesian_ridge(x: Array, y: Array) -> Answer:
    model = ridge().fit(x, y)
    return {
        "weights": model.coef_,
        "ln_evidence": model.scores_[-1],
        "sigma": model.alpha_**-0.5,
    }


def evidence_table(x: Array, y: Array) -> Answer:
    powers = np.asfortranarray(np.vander(x[:, 0], 10, increasing=True))
    fits = [bayesian_ridge(powers[:, : degree + 1], y) for degree in range(10)]
    return {"ln_evidence": [fit["ln_evidence"] for fit in fits]}


def ln_evidence(rows: int, leftover: float, volume: float, sigma: float) -> float:
    noise = rows * math.log(2 * math.pi * sigma**2)
    return -0.5 * (noise + leftover / sigma**2 + volume)


def normal_equations(x: Array, y: Array, alpha: float, sigma: float) -> Answer:
    (rows, columns), penalty = x.shape, alpha * sigma**2
    gram, moment = x.T @ x, y @ x
    gram.flat[:: columns + 1] += penalty
    weights = np.linalg.solve(gram, moment)
    volume = np.linalg.slogdet(gram)[1] - columns * math.log(penalty)
    leftover = y @ y - moment @ weights
    return {
        "weights": weights,
        "ln_evidence": ln_evidence(rows, leftover, volume, sigma),
    }


def triangle(matrix: Array) -> Array:
    # NumPy's stubs give this mode the return type of the others.
    return cast(Array, np.linalg.qr(matrix, mode="r"))


def qr(stacked: Array, alpha: float, sigma: float) -> Answer:
    rows, columns = stacked.shape[0], stacked.shape[1] - 1
    root = math.sqrt(alpha) * sigma
    prior = root * np.eye(columns, columns + 1)
    r = triangle(np.vstack([triangle(stacked), prior]))
    volume = 2 * np.log(np.abs(r.diagonal()[:-1]) / root).sum()
    return {
        "weights": np.linalg.solve(r[:-1, :-1], r[:-1, -1]),
        "ln_evidence": ln_evidence(rows, r[-1, -1] ** 2, volume, sigma),
    }


def prepare(task: str, x: Array, y: Array, prior: list[float]) -> Callable[[], Answer]:
    """The work to time. LAPACK wants columns, so those who call it get them for free."""
    if task == "numpy-normal-equations":
        return lambda: normal_equations(x, y, *prior)
    if task == "numpy-qr":
        stacked = np.asfortranarray(np.column_stack([x, y]))
        return lambda: qr(stacked, *prior)
    if task == "bayesian-ridge":
        columns = np.asfortranarray(x)
        return lambda: bayesian_ridge(columns, y)
    if task == "evidence-table":
        return lambda: evidence_table(x, y)
    if task != "predict":
        raise SystemExit(f"there is no task {task}")
    model = ridge().fit(x, y)

    def predict() -> Answer:
        means, sds = model.predict(x, return_std=True)
        return {"means": means[::9973], "sds": sds[::9973]}

    return predict


def best_time(work: Callable[[], Answer], batch: int) -> tuple[float, Answer]:
    """The shortest time in milliseconds among the runs that start within a second and a half."""
    started, best = time.perf_counter(), math.inf
    while True:
        start = time.perf_counter()
        for _ in range(batch):
            answer = work()
        now = time.perf_counter()
        best = min(best, now - start)
        if now - started > 1.5:
            return 1e3 * best / batch, answer


def measure(task: str, path: str, columns: int, prior: list[float]) -> None:
    values = np.fromfile(path, dtype="<f8")
    rows = values.size // (columns + 1)
    x, y = values[: rows * columns].reshape(rows, columns), values[rows * columns :]
    work, results = prepare(task, x, y, prior), []
    for threads in (None, 1):
        with threadpool_limits(threads):
            results.append(best_time(work, 1000 if rows < 1000 else 1))
    ms, answer = min(results, key=lambda result: result[0])
    libraries = {
        f"OpenBLAS {pool['version']}, {pool['architecture']}"
        for pool in threadpool_info()
        if pool["internal_api"] == "openblas"
    }
    result = {"ms": ms, "answer": answer, "blas": " and ".join(sorted(libraries))}
    print(json.dumps(result, default=np.ndarray.tolist))


def main() -> None:
    task, *rest = sys.argv[1:]
    if task == "make":
        make(rest[0], int(rest[1]), int(rest[2]), rest[3])
    else:
        measure(task, rest[0], int(rest[1]), [float(value) for value in rest[2:]])


if __name__ == "__main__":
    main()
