"""Seeded small tables, and the commands that are timed on them.

Each function gives, for each of its cases, a name, the words that follow `report fit`, and the
goal in units of the command's time for a line through a million rows.
"""

import math
import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

Case = tuple[str, list[Any], float | None]

# No command on a table of under 1,000 rows should take longer than this.
MOST_UNITS = 8


def table(path: Path, header: str, rows: Iterable[Iterable[Any]]) -> Path:
    def cell(value: Any) -> str:
        return f"{value:.6g}" if isinstance(value, float) else str(value)

    lines = [header, *(",".join(map(cell, row)) for row in rows)]
    path.write_text("\n".join(lines) + "\n")
    return path


def proportions(groups: int, trials: range) -> list[tuple[int, int]]:
    """Made-up trials and successes, from a population like that of Tarone's rats."""
    rng, rows = random.Random(groups), []
    for _ in range(groups):
        size, share = rng.choice(trials), rng.betavariate(2.3, 14)
        rows.append((size, sum(rng.random() < share for _ in range(size))))
    return rows


def binomial(folder: Path, name: str, counts: Iterable[tuple[int, int]]) -> list[Any]:
    rows = ((f"g{index}", n, y) for index, (n, y) in enumerate(counts))
    path = table(folder / f"{name}.csv", "g,n,y", rows)
    return ["beta-binomial", path, "--y", "y", "--trials", "n", "--group", "g"]


def groups(folder: Path) -> Iterator[Case]:
    def large(count: int) -> list[Any]:
        return binomial(folder, f"groups-{count}", proportions(count, range(100, 1000)))

    # Without `--as-stated`, groups that chance alone could set apart would be pooled as well.
    yield "10 groups", [*large(10), "--as-stated"], None
    yield "45 groups", [*large(45), "--as-stated"], 2
    yield "1,000 groups", [*large(1000), "--as-stated"], 4
    mixture = [f"--prior=a={k},b={22 - 2 * k},weight=1" for k in range(1, 11)]
    yield "2 groups, a mixture of 10 priors", [*large(2), *mixture], None

    tiny = [(78, 12), (2, 1), (2, 1), (5, 1), (2, 0), (21, 5), (1, 0), (62, 13)]
    yield "8 groups of 1 to 78 trials, pooled", [*binomial(folder, "tiny", tiny), "--pool"], 2
    rats = binomial(folder, "rats", proportions(71, range(10, 53)))
    yield "71 groups of 10 to 52 trials, pooled", [*rats, "--pool"], 0.3
    yield "1,000 groups, pooled", [*large(1000), "--pool"], 2
    yield "10,000 groups, pooled", [*large(10_000), "--pool"], 12

    rng = random.Random(30)
    lives = (
        (f"g{group}", rng.weibullvariate(100 + 3 * group, 1 + group / 10))
        for group in range(30)
        for _ in range(20)
    )
    path = table(folder / "lives.csv", "g,y", lives)
    words = ["gamma-weibull", path, "--y", "y", "--group", "g"]
    yield "30 groups of 20 lives, with unknown shapes", words, 4


def unknowns(folder: Path) -> Iterator[Case]:
    """A thousand readings against standards whose noise grows with the amount."""
    designs = {
        "24 standards from 5 to 15,000": [4.8 * 5**step for step in range(6)] * 4,
        "30 standards from 0 to 50": [10.0 * step for step in range(6)] * 5,
        "10 standards from 1 to 10": [1.0 + step for step in range(10)],
    }
    for name, amounts in designs.items():
        rng, top = random.Random(len(amounts)), max(amounts)

        def read(x: float, rng: random.Random = rng, top: float = top) -> float:
            return rng.gauss(2 + 1.5 * x, math.hypot(0.002 * top, 0.08 * x))

        rows = [(x, read(x)) for x in amounts]
        standards = table(folder / f"standards-{len(amounts)}.csv", "x,y", rows)
        readings = [[read(top * rng.random() ** 2)] for _ in range(1000)]
        path = table(folder / f"unknowns-{len(amounts)}.csv", "y", readings)
        words = ["regression", standards, "--x", "x", "--y", "y", "--noise", "growing"]
        yield f"1,000 unknowns, {name}", [*words, "--unknowns", path], 4


def corners(folder: Path) -> Iterator[Case]:
    """Every model with every kind of question, on tables that are tiny, sparse or crowded."""
    for shape, sizes in {
        "3 rows": [3],
        "2 groups of 2 and 3": [2, 3],
        "8 groups of 2 to 40": [40, 2, 2, 5, 3, 21, 2, 30],
        "40 groups of 4": [4] * 40,
        "200 groups of 4": [4] * 200,
    }.items():
        path = awkward(folder / f"awkward-{len(sizes)}.csv", sizes)
        grouping = ["--group", "g"] if len(sizes) > 1 else []
        for words in [*families(len(sizes)), *regressions(len(sizes))]:
            model, *options = words.split()
            # Each formula has the group in it already.
            by_group = [] if "--formula" in words else grouping
            yield f"{shape}: {words}", [model, path, *options, *by_group], MOST_UNITS


def awkward(path: Path, sizes: list[int]) -> Path:
    """A column for every kind of model. Counts are mostly zero, and sizes are skewed."""
    rng, rows = random.Random(len(sizes)), []
    for group, size in enumerate(sizes):
        level = rng.gauss(0, 0.4)
        for row in range(size):
            x, trials = 1 + row + rng.random(), rng.choice([1, 2, 5])
            events = sum(rng.random() < 0.15 * math.exp(level) for _ in range(trials))
            events = 1 if group == row == 0 else events
            rows.append(
                [
                    f"g{group}",
                    x,
                    rng.gauss(0, 1),
                    rng.gauss(2 + level + 0.5 * x, 0.2 + 0.1 * x),
                    rng.lognormvariate(level, 0.8),
                    events,
                    trials,
                    int(events > 0),
                    int(row > 1 and rng.random() < 0.3),
                    rng.uniform(0.2, 1),
                    rng.choice("aaabbc"),
                ]
            )
    return table(path, "g,x,z,y,size,count,n,yes,lost,se,label", rows)


def questions(words: str) -> str:
    """Those that this model can answer."""
    is_count = words.startswith(("beta-", "gamma-poisson"))
    if "--sigma" in words or ("--noise" in words and not is_count):
        return "--level 0.99"
    if is_count or "--pool" in words or words.startswith(("gamma-laplace", "gamma-inverse")):
        return "--level 0.99 --exceeds 2"
    return "--level 0.99 --exceeds 2 --quantile 0.1"


def families(groups: int) -> Iterator[str]:
    counts = [
        "beta-bernoulli --y yes",
        "beta-binomial --y count --trials n",
        "gamma-poisson --y count --exposure n",
    ]
    pooled = [
        *counts,
        "gamma-exponential --y size --censored lost",
        "normal-normal --y y --sigma se",
        "normal --y y",
    ]
    others = [
        "beta-geometric --y count",
        "beta-negative-binomial --y count --known successes=2",
        "gamma-weibull --y size --censored lost --known shape=2",
        "gamma-weibull --y size --censored lost",
        "gamma-gamma --y size --known shape=2",
        "gamma-gamma --y size",
        "gamma-inverse-gamma --y size --known shape=2",
        "gamma-pareto --y size --known minimum=0.01",
        "gamma-laplace --y y --known center=3",
        "pareto-uniform --y size",
        "normal-variance --y y --known mean=3",
        "log-normal --y size",
        "normal --y y --noise heavy",
        "normal --y y --noise ar1",
        "beta-binomial --y count --trials n --noise extra",
        "gamma-poisson --y count --exposure n --noise extra",
    ]
    for words in [*pooled, *others, *(f"{words} --pool" for words in pooled)]:
        yield words
        yield f"{words} {questions(words)}"
    for words in counts:
        yield f"{words} --next 1000 --pool"
        yield f"{words} --next 1000 --level 0.9999 --as-stated"
    yield f"{counts[1]} --prior=a=1,b=9,weight=1 --prior=a=0.5,b=0.5,weight=1"
    yield f"{counts[2]} --prior=shape=0.001,rate=0.001"
    yield f"{counts[1]} --derive odds=p/(1-p) --steps 1,2"
    yield "normal --y y --derive cv=sigma/mean"
    yield "dirichlet-categorical --y label"
    yield "dirichlet-multinomial --y count,n,yes"
    if groups > 1:
        yield f"{counts[1]} --pool --control g0"
        yield f"{counts[2]} --pool --control g0"
        yield "normal --y y --pool --control g0"
        yield "normal --y y --equals difference=0"


def regressions(groups: int) -> Iterator[str]:
    line = "regression --x x --y y"
    for words in [
        line,
        f"{line} --degree 0..3",
        f"{line} --prior empirical",
        f"{line} --prior hierarchical",
        f"{line} --noise growing",
        f"{line} --noise heavy",
        f"{line} --noise ar1",
        "logistic --x x --y yes",
        "poisson --x x --y count --exposure n",
    ]:
        yield words
        yield f"{words} --predict-at 1,2,30 --invert 0.4 --above x=0"
    yield f"{line} --sigma se --noise extra"
    yield f"{line} --derive root=-intercept/x"
    yield "regression --x x,z,size,se --y y --select"
    if groups > 1:
        yield "regression --formula y~x+g --compare g"
        yield "regression --formula y~x+(1|g)"
        yield "regression --formula y~x+(x|g)"
        yield "logistic --formula yes~x+g --compare g"
