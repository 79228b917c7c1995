"""A mixed model under our default prior, by nutpie at its defaults with four chains.

    mixed_peer.py intercepts|slopes DATA COLUMNS

DATA is what `measure` reads. Only the sampling is timed, and the best of three runs counts.
"""

import json
import sys
import time

import numpy as np
import nutpie
import pymc as pm


def main() -> None:
    kind, path, columns = sys.argv[1:]
    values = np.fromfile(path)
    rows = len(values) // (int(columns) + 1)
    table, y = values[:-rows].reshape(rows, -1), values[-rows:]
    group, x = table[:, 0].astype(int), table[:, 1:]
    groups = int(group.max()) + 1
    with pm.Model() as model:
        # Centred inputs and standardised effects are the usual ways to help a sampler.
        weights = pm.Flat("weights", shape=x.shape[1])
        mean = y.mean() + pm.Flat("intercept") + (x - x.mean(axis=0)) @ weights
        sigma = pm.Deterministic("sigma", pm.math.exp(pm.Flat("ln_sigma")))
        first = pm.Normal("first", shape=groups)
        mean += sigma * pm.HalfFlat("spread") * first[group]
        if kind == "slopes":
            rho = pm.Uniform("rho", -1, 1)
            second = pm.Normal("second", shape=groups)
            slopes = rho * first + pm.math.sqrt(1 - rho**2) * second
            mean += sigma * pm.HalfFlat("slope_spread") * slopes[group] * x[:, 0]
        pm.Normal("y", mean, sigma, observed=y)
    compiled, times = nutpie.compile_pymc_model(model), []
    for seed in range(3):
        start, cpu_start = time.perf_counter(), time.process_time()
        trace = nutpie.sample(compiled, chains=4, seed=seed, progress_bar=False)
        times.append((time.perf_counter() - start, time.process_time() - cpu_start))
    ms, cpu_ms = 1e3 * np.min(times, axis=0)
    slope = trace.posterior["weights"].to_numpy()[..., 0]
    lower, upper = np.quantile(slope, [0.025, 0.975])
    noise = np.median(trace.posterior["sigma"].to_numpy())
    answer = {"slope": slope.mean(), "width": upper - lower, "sigma": noise}
    versions = f"PyMC {pm.__version__}, nutpie {nutpie.__version__}"
    print(json.dumps({"ms": ms, "cpu_ms": cpu_ms, "answer": answer, "blas": versions}))


if __name__ == "__main__":
    main()
