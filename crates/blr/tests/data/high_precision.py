"""Writes high-precision.json: hard regressions solved by the textbook formulas in 200 digits.

Run it with mpmath installed: python high_precision.py
"""

import json
import random
from pathlib import Path
from typing import Any

import mpmath as mp

mp.mp.dps = 200


def powers(xs: list[float], degree: int) -> Any:
    return mp.matrix([[mp.mpf(x) ** k for k in range(degree + 1)] for x in xs])


def posterior(
    xs: list[float], ys: list[float], degree: int, alpha: float, sigma: float
) -> dict[str, Any]:
    """The fit under w ~ N(0, I/alpha) with known noise. An alpha of 0 is the flat prior."""
    phi, y, variance = powers(xs, degree), mp.matrix(ys), mp.mpf(sigma) ** 2
    precision = alpha * mp.eye(degree + 1) + phi.T * phi / variance
    covariance = precision**-1
    mean = covariance * phi.T * y / variance
    at = [xs[0], (xs[0] + xs[-1]) / 2, xs[-1] + (xs[-1] - xs[0]) / 8]
    rows = [powers([x], degree) for x in at]
    ln_evidence = None
    if alpha > 0:
        misfit = mp.norm(y - phi * mean) ** 2 / variance + alpha * mp.norm(mean) ** 2
        volume = mp.log(mp.det(precision / alpha))
        noise = len(xs) * mp.log(2 * mp.pi * variance)
        ln_evidence = float(-(misfit + volume + noise) / 2)
    return {
        "degree": degree,
        "alpha": alpha,
        "sigma": sigma,
        "weights": [float(w) for w in mean],
        "sds": [float(mp.sqrt(covariance[k, k])) for k in range(degree + 1)],
        "ln_evidence": ln_evidence,
        "at": at,
        "means": [float((row * mean)[0]) for row in rows],
        "epistemic_sds": [float(mp.sqrt((r * covariance * r.T)[0])) for r in rows],
    }


def zellner_siow(xs: list[float], ys: list[float], degree: int) -> float:
    """The log Bayes factor against a constant, as in Liang et al. (2008)."""
    y, n = mp.matrix(ys), len(xs)
    left = (
        mp.qr_solve(powers(xs, degree), y)[1] / mp.qr_solve(powers(xs, 0), y)[1]
    ) ** 2

    def integrand(t: Any) -> Any:
        g = mp.exp(t)
        given_g = mp.sqrt((1 + g) ** (n - 1 - degree) / (1 + g * left) ** (n - 1))
        return given_g * mp.sqrt(n / (2 * mp.pi * g)) * mp.exp(-n / (2 * g))

    with mp.workdps(30):
        return float(mp.log(mp.quad(integrand, mp.linspace(-8, 120, 129))))


def data_set(
    name: str, xs: list[float], offset: float, noise: float, degrees: list[int]
) -> dict[str, Any]:
    rng = random.Random(name)
    ts = [2 * (x - xs[0]) / (xs[-1] - xs[0]) - 1 for x in xs]
    ys = [offset + 1 - 2 * t + 1.5 * t**3 + rng.gauss(0, noise) for t in ts]
    alphas = [0.0, 1e-20, 1e-12, 1e-9, 1e-6, 1e-3, 1.0, 1e3, 1e12]
    return {
        "name": name,
        "x": xs,
        "y": ys,
        "fits": [posterior(xs, ys, d, a, noise) for d in degrees for a in alphas],
        "zellner_siow": [[d, zellner_siow(xs, ys, d)] for d in degrees],
    }


def main() -> None:
    sets = [
        data_set("years", [1990.0 + i for i in range(31)], 0, 0.2, [3, 4, 5]),
        data_set("percent", [2.5 * i for i in range(41)], 0, 0.2, [9]),
        data_set("offset", [i / 10 - 1 for i in range(21)], 1e6, 0.2, [1, 3]),
        data_set("loads", [1.5e5 * i for i in range(1, 21)], 0, 1e-4, [2, 3]),
        data_set("few", [0.0, 1.0, 2.5, 3.0, 4.0], 0, 0.3, [1, 3]),
    ]
    lines = ",\n".join(json.dumps(entry) for entry in sets)
    Path(__file__).with_name("high-precision.json").write_text(f"[\n{lines}\n]\n")


if __name__ == "__main__":
    main()
