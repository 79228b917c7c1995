"""Logistic regression, by nutpie at its defaults with four chains or by statsmodels at its own.

    glm_peer.py jeffreys|flat|statsmodels DATA COLUMNS

DATA is what `measure` reads. The first two are nutpie under that prior, of which only the sampling
is timed. The best of three runs counts.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

Array = np.ndarray
PROBABILITIES = (0.025, 0.5, 0.975)


def three_runs(work: Callable[[int], Any]) -> tuple[dict[str, float], list[Any]]:
    times, results = [], []
    for seed in range(3):
        start, cpu_start = time.perf_counter(), time.process_time()
        results.append(work(seed))
        times.append((time.perf_counter() - start, time.process_time() - cpu_start))
    ms, cpu_ms = 1e3 * np.min(times, axis=0)
    return {"ms": ms, "cpu_ms": cpu_ms}, results


def named(quantiles: Array) -> dict[str, Any]:
    """Each column of lower ends, centres and upper ends, under the name that `measure` gives it."""
    return {f"x{index}": list(column) for index, column in enumerate(quantiles.T)}


def stated_error(draws: Array) -> float:
    """Our measure of error, for draws by chain: 2.5 standard errors of the worst quantile, in sds."""
    import arviz

    errors = []
    for weight in np.moveaxis(draws, -1, 0):
        lower, upper = np.quantile(weight, [0.025, 0.975])
        worst = max(arviz.mcse(weight, method="quantile", prob=p) for p in PROBABILITIES)
        errors.append(2.5 * worst * 3.92 / (upper - lower))
    return float(np.max(errors))


def sample(design: Array, y: Array, prior: str) -> dict[str, Any]:
    import nutpie
    import pymc as pm
    import pytensor.tensor as pt

    # Orthogonal columns of unit variance are the usual way to help a sampler.
    q, r = np.linalg.qr(design)
    q, r = q * len(y) ** 0.5, r / len(y) ** 0.5
    with pm.Model() as model:
        log_odds = q @ pm.Flat("coefficients", shape=q.shape[1])
        pm.Bernoulli("y", logit_p=log_odds, observed=y.astype(int))
        if prior == "jeffreys":
            chance = pm.math.sigmoid(log_odds)
            root = pt.linalg.cholesky((q.T * (chance * (1 - chance))) @ q)
            pm.Potential("prior", pt.log(pt.diag(root)).sum())
    compiled = nutpie.compile_pymc_model(model)
    times, traces = three_runs(
        lambda seed: nutpie.sample(compiled, chains=4, seed=seed, progress_bar=False)
    )
    runs = [t.posterior["coefficients"].to_numpy() @ np.linalg.inv(r).T for t in traces]
    answer = named(np.quantile(runs[0], PROBABILITIES, axis=(0, 1)))
    answer["error"] = np.median([stated_error(draws) for draws in runs])
    versions = f"PyMC {pm.__version__}, nutpie {nutpie.__version__}"
    return {**times, "answer": answer, "blas": versions}


def estimate(design: Array, y: Array) -> dict[str, Any]:
    import statsmodels
    from statsmodels.discrete.discrete_model import Logit

    design = np.asfortranarray(design)
    times, fits = three_runs(lambda _: Logit(y, design).fit(disp=False))
    lower, upper = fits[0].conf_int().T
    answer = named(np.array([lower, fits[0].params, upper]))
    return {**times, "answer": answer, "blas": statsmodels.__version__}


def main() -> None:
    peer, path, columns = sys.argv[1:]
    values = np.fromfile(path)
    rows = len(values) // (int(columns) + 1)
    x, y = values[:-rows].reshape(rows, -1), values[-rows:]
    design = np.column_stack([np.ones(rows), x])
    result = estimate(design, y) if peer == "statsmodels" else sample(design, y, peer)
    print(json.dumps(result))


if __name__ == "__main__":
    main()
