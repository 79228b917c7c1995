"""Writes the reference values beside this file, from textbook formulas in 60-digit arithmetic.

Run it as `python generate.py`, with mpmath installed. Inputs are floats, taken exactly.
"""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import mpmath as mp  # type: ignore[import-untyped]

mp.mp.dps = 60

Real = Any
Record = dict[str, Any]
Keys = dict[str, float]
# Each row is a datum's numbers, then its weight.
Rows = list[list[float]]

ln, ln_gamma = mp.log, mp.loggamma


def ln_beta(*alpha: Real) -> Real:
    return sum(map(ln_gamma, alpha)) - ln_gamma(sum(alpha))


def ln_multinomial(*counts: Real) -> Real:
    return ln_gamma(sum(counts) + 1) - sum(ln_gamma(count + 1) for count in counts)


def ln_gamma_normalizer(shape: Real, rate: Real) -> Real:
    return ln_gamma(shape) - shape * ln(rate)


def ln_failures_base(r: Real, x: Real) -> Real:
    return ln_gamma(x + r) - ln_gamma(r) - ln_gamma(x + 1)


# For a known constant and a datum: ln h, then what is added to each hyperparameter.
TERMS: dict[str, Callable[..., tuple[Real, ...]]] = {
    "beta-bernoulli": lambda _, x: (0, x, 1 - x),
    "beta-binomial": lambda _, x, n: (ln_multinomial(x, n - x), x, n - x),
    "beta-geometric": lambda _, x: (0, 1, x),
    "beta-negative-binomial": lambda r, x: (ln_failures_base(r, x), r, x),
    "dirichlet-categorical": lambda _, x: (0, *(int(x == j) for j in range(3))),
    "dirichlet-multinomial": lambda _, *x: (ln_multinomial(*x), *x),
    "gamma-poisson": lambda _, x, t: (x * ln(t) - ln_gamma(x + 1), x, t),
    "gamma-exponential": lambda _, t, cut: (0, 1 - cut, t),
    "gamma-weibull": lambda k, t, cut: (
        (1 - cut) * ln(k * t ** (k - 1)),
        1 - cut,
        t**k,
    ),
    "gamma-gamma": lambda k, x: ((k - 1) * ln(x) - ln_gamma(k), k, x),
    "gamma-inverse-gamma": lambda k, x: (-(k + 1) * ln(x) - ln_gamma(k), k, 1 / x),
    "gamma-pareto": lambda m, x: (-ln(x), 1, ln(x / m)),
    "gamma-laplace": lambda c, x: (-ln(2), 1, abs(x - c)),
    "normal-variance": lambda m, x: (-ln(2 * mp.pi) / 2, mp.mpf(0.5), (x - m) ** 2 / 2),
}


def ln_evidence(model: str, known: float, prior: Keys, rows: Rows) -> Real:
    start = [mp.mpf(value) for value in prior.values()]
    data = [([mp.mpf(x) for x in row[:-1]], mp.mpf(row[-1])) for row in rows]
    n = sum(w for _, w in data)
    if model == "pareto-uniform":
        a, m = start
        top = max(m, *(x for (x,), _ in data))
        return ln(a / (a + n)) + a * ln(m) - (a + n) * ln(top)
    if model == "normal-normal":
        m, sd = start
        precision = 1 / sd**2 + sum(w / s**2 for (_, s), w in data)
        linear = m / sd**2 + sum(w * x / s**2 for (x, s), w in data)
        base = sum(w * (ln(2 * mp.pi * s**2) + (x / s) ** 2) for (x, s), w in data)
        return (
            -(base + (m / sd) ** 2 - linear**2 / precision + ln(precision * sd**2)) / 2
        )
    if model in ("normal", "log-normal"):
        m, k, a, b = start
        values = [(x if model == "normal" else ln(x), w) for (x,), w in data]
        total = sum(w * y for y, w in values)
        squares = (
            k * m**2 + sum(w * y**2 for y, w in values) - (k * m + total) ** 2 / (k + n)
        )
        noise = ln_gamma_normalizer(a + n / 2, b + squares / 2) - ln_gamma_normalizer(
            a, b
        )
        jacobian = 0 if model == "normal" else -total
        return noise + (ln(k / (k + n)) - n * ln(2 * mp.pi)) / 2 + jacobian
    terms = [[w * term for term in TERMS[model](mp.mpf(known), *x)] for x, w in data]
    ln_base, *added = map(sum, zip(*terms))
    normalizer = (
        ln_beta if model.startswith(("beta", "dirichlet")) else ln_gamma_normalizer
    )
    return ln_base + normalizer(*map(sum, zip(start, added))) - normalizer(*start)


def evidence_cases(size: float, s: float) -> Iterator[tuple[str, float, Keys, Rows]]:
    """Data of about `size` counts, under a prior that agrees with them and is worth `s`."""
    n = float(int(size / 4))
    jitter = float(int(n**0.5))
    some = float(int(0.3 * n))
    beta = {"a": 0.3 * s, "b": 0.7 * s}
    gamma = {"shape": s, "rate": s / 0.3}
    shares = {"alpha1": 0.3 * s, "alpha2": 0.7 * s, "alpha3": 0.25}
    both = {"mean": 1e8, "strength": s, "shape": s, "scale": 0.7 * s}
    values = [[3.1, n], [4.7, n], [2.2, 2 * n]]
    offset = [[1e8 + 0.1, n], [1e8 - 0.7, n], [1e8 + 0.4, 2 * n]]
    times = [[3.1, 0, n], [4.7, 1, n], [0.2, 0, 2 * n]]
    yield "beta-bernoulli", 0, beta, [[1, some], [0, n - some]]
    yield "beta-binomial", 0, beta, [[some, n, 1], [some + jitter, n, 3]]
    yield "beta-binomial", 0, {"a": s, "b": 0.5}, [[n, n, 1], [n - 2, n, 3]]
    yield "beta-binomial", 0, {"a": 0.5, "b": s}, [[0, n, 1], [2, n, 3]]
    yield "beta-geometric", 0, beta, [[2, n], [3, n]]
    yield "beta-geometric", 0, {"a": 1, "b": s}, [[n, 1], [3 * n, 1]]
    yield "beta-negative-binomial", some, beta, [[n - some, 1], [n - some + jitter, 3]]
    yield "dirichlet-categorical", 0, shares, [[0, some], [1, n - some], [2, 1]]
    yield "dirichlet-categorical", 0, {**shares, "alpha2": 1}, [[1, 1], [0, n], [0, n]]
    table = [[some, n - some, 0, 1], [some + jitter, n - some, 3, 3]]
    yield "dirichlet-multinomial", 0, shares, table
    yield "gamma-poisson", 0, gamma, [[some, n, 1], [some + jitter, n + 0.5, 3]]
    yield (
        "gamma-poisson",
        0,
        {"shape": s, "rate": s / n},
        [[n, 1, 1], [n + jitter, 1, 3]],
    )
    yield "gamma-exponential", 0, gamma, times
    yield "gamma-weibull", 1.7, gamma, times
    yield "gamma-gamma", 2.5, gamma, values
    yield "gamma-gamma", n, gamma, [[n / 0.3, 1], [(n + jitter) / 0.3, 3]]
    yield "gamma-inverse-gamma", 2.5, gamma, values
    yield "gamma-pareto", 2.2, gamma, values
    yield "gamma-laplace", 3.1, gamma, values
    yield "pareto-uniform", 0, {"shape": s, "scale": 4.6}, values
    yield "normal-variance", 1e8, {"shape": s, "scale": 0.2 * s}, offset
    measured = [[x, 0.5 + 0.1 * i, w] for i, (x, w) in enumerate(offset)]
    yield "normal-normal", 0, {"mean": 1e8, "sd": s**-0.5}, measured
    yield "normal", 0, both, offset
    yield "log-normal", 0, {**both, "mean": 1.0}, values


def evidence() -> Iterator[Record]:
    for size in (40.0, 1e6, 1e9, 1e12, 1e15):
        for strength in (1e-3, 2.0, size):
            for model, known, prior, rows in evidence_cases(size, strength):
                value = float(ln_evidence(model, known, prior, rows))
                case = {"model": model, "size": size, "known": known, "prior": prior}
                yield {**case, "rows": rows, "ln_evidence": value}


def ln_density(family: str, p: Real, q: Real, x: Real) -> Real:
    if family == "beta":
        return (p - 1) * ln(x) + (q - 1) * ln(1 - x) - ln_beta(p, q)
    if family == "gamma":
        return (p - 1) * ln(x) - q * x - ln_gamma_normalizer(p, q)
    if family == "student-t":
        return (
            -(p + 1) / 2 * ln(1 + (x / q) ** 2 / p)
            - ln_beta(p / 2, 0.5)
            - ln(q * mp.sqrt(p))
        )
    return ln_density("gamma", p, q, 1 / x**2) + ln(2 / x**3)


def densities() -> Iterator[Record]:
    for p in (1e-6, 0.5, 7.0, 15.9, 16.1, 1e4, 1e9, 1e15):
        for z in (0.0, 3.0):
            spread = 1 + z / (p + 9) ** 0.5
            cases = [("beta", 3 * p, spread / 4), ("gamma", 3.0, spread * p / 3)]
            cases += [("student-t", 2.0, z), ("root-inverse-gamma", 4 * p, 2 * spread)]
            for family, q, x in cases:
                value = float(ln_density(family, *map(mp.mpf, (p, q, x))))
                yield {"family": family, "p": p, "q": q, "x": x, "ln_density": value}


def root_moments() -> Iterator[Record]:
    for shape in (1.5, 7.0, 16.4, 17.1, 1e3, 1e12):
        a = mp.mpf(shape)
        mean = mp.sqrt(3) * mp.exp(ln_gamma(a - 0.5) - ln_gamma(a))
        sd = mp.sqrt(3 / (a - 1) - mean**2)
        yield {"shape": shape, "scale": 3.0, "mean": float(mean), "sd": float(sd)}


def count_tails() -> Iterator[Record]:
    """Predictive tails as plain sums, at counts past those that the library sums."""
    cases = [
        ("beta-binomial", 9.0, 15.0, 2000.0, 700),
        ("beta-binomial", 0.05, 0.02, 2000.0, 1700),
        ("beta-binomial", 3e11, 7e11, 2000.0, 450),
        ("beta-binomial", 30.5, 1e12, 1e13, 400),
        ("beta-binomial", 0.5, 0.5, 1e12, 300),
        ("beta-geometric", 4.0, 900.0, 3.0, 1500),
        ("beta-geometric", 0.01, 2.0, 1.0, 900),
        ("beta-geometric", 1e12, 50.0, 1e13, 600),
    ]
    for model, a, b, size, count in cases:
        p, q, n = map(mp.mpf, (a, b, size))
        if model == "beta-binomial":
            ks = range(count + 1)
            terms = [ln_multinomial(k, n - k) + ln_beta(p + k, q + n - k) for k in ks]
        else:
            terms = [
                ln_failures_base(n, k) + ln_beta(p + n, q + k) for k in range(count + 1)
            ]
        cdf = sum(mp.exp(term - ln_beta(p, q)) for term in terms)
        case = {"model": model, "a": a, "b": b, "next": size, "count": count}
        yield {**case, "cdf": float(cdf), "survival": float(1 - cdf)}


def beta_mass(a: Real, b: Real, x: Real) -> Real:
    return mp.betainc(a, b, 0, min(max(x, 0), 1), regularized=True)


def beta_average(
    a: Real, b: Real, g: Callable[[Real], Real], kinks: list[Real]
) -> Real:
    points = sorted({*mp.linspace(0, 1, 9), *(kink for kink in kinks if 0 < kink < 1)})
    total = mp.quad(lambda y: y ** (a - 1) * (1 - y) ** (b - 1) * g(y), points)
    return total / mp.beta(a, b)


def beta_comparison(first: tuple[float, float], second: tuple[float, float]) -> Record:
    a, b, c, d = map(mp.mpf, (*first, *second))
    shift, factor = mp.mpf(0.05), mp.mpf(0.9)
    with mp.workdps(35):
        greater = 1 - beta_average(c, d, lambda y: beta_mass(a, b, y), [])
        difference = beta_average(
            c, d, lambda y: beta_mass(a, b, y + shift), [1 - shift]
        )
        ratio = beta_average(c, d, lambda y: beta_mass(a, b, y * factor), [])
    return {
        "first": first,
        "second": second,
        "greater": float(greater),
        "difference": [float(shift), float(difference)],
        "ratio": [float(factor), float(ratio)],
    }


def comparisons() -> Iterator[Record]:
    yield beta_comparison((9, 15), (4, 18))
    yield beta_comparison((0.5, 0.5), (0.5, 0.5))
    yield beta_comparison((0.5, 10.5), (0.5, 40.5))
    yield beta_comparison((10.5, 0.5), (30.5, 0.5))
    yield beta_comparison((2, 0.5), (0.5, 3))
    yield beta_comparison((120, 80), (1, 1))


def main() -> None:
    for table in (evidence, densities, root_moments, count_tails, comparisons):
        lines = ",\n".join(
            json.dumps(record, separators=(",", ":")) for record in table()
        )
        Path(__file__).with_name(f"{table.__name__}.json").write_text(
            f"[\n{lines}\n]\n"
        )


if __name__ == "__main__":
    main()
