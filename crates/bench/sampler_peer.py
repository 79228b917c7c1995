"""Pooled proportions by PyMC's sampler or nutpie's, at their defaults with four chains.

    sampler_peer.py pymc|nutpie DATA

DATA holds each group's trials and then its successes, as `f64`. For nutpie, only the sampling is timed.
"""

import json
import sys
import time

import numpy as np
import nutpie
import pymc as pm


def main() -> None:
    sampler, path = sys.argv[1:]
    trials, successes = np.fromfile(path).reshape(2, -1)
    start = time.perf_counter()
    with pm.Model() as model:
        # Flat in these two is p(a, b) ∝ (a + b)^(−5/2).
        mean, spread = pm.Uniform("mean"), pm.HalfFlat("spread")
        a, b = mean / spread**2, (1 - mean) / spread**2
        share = pm.Beta("share", a, b, shape=len(trials))
        pm.Binomial("successes", trials, share, observed=successes)
    if sampler == "nutpie":
        compiled = nutpie.compile_pymc_model(model)
        start = time.perf_counter()
        trace = nutpie.sample(compiled, chains=4, seed=1, progress_bar=False)
    else:
        options = {"chains": 4, "random_seed": 1, "progressbar": False}
        trace = pm.sample(model=model, nuts_sampler="pymc", **options)
    ms = 1e3 * (time.perf_counter() - start)
    draws = trace.posterior["share"].to_numpy().reshape(-1, len(trials))
    means, uppers = draws.mean(axis=0), np.quantile(draws, 0.975, axis=0)
    answer = {"means": means.tolist(), "uppers": uppers.tolist()}
    versions = f"PyMC {pm.__version__}, nutpie {nutpie.__version__}"
    print(json.dumps({"ms": ms, "answer": answer, "blas": versions}))


if __name__ == "__main__":
    main()
