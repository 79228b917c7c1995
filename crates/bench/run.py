"""Runs us and the peers in turn on the same data, checks the answers, and prints the table.

    run.py [JOB ...]

It needs only the standard library, and keeps everything it makes in target/bench.
"""

import csv
import json
import math
import os
import random
import shutil
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import small_tables

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
WORK = TARGET / "bench"
PYTHON = WORK / "python/bin/python"

# A machine may pin OpenBLAS to an older kernel. The Python peers are spared that.
UNPINNED = {k: v for k, v in os.environ.items() if k != "OPENBLAS_CORETYPE"}
SIZES = {"1e6×10": (10**6, 10), "1e6×50": (10**6, 50)}
WIDE = {"1e5×500": (10**5, 500)}

# How far a peer's answers may be from ours. The normal equations lose digits of the evidence, and
# BayesianRidge stops iterating early.
TOLERANCES = {"numpy-normal-equations": 1e-8, "numpy-qr": 1e-9, "rv": 1e-9}
TOLERANCES |= {"bms": 1e-9, "openblas": 1e-5, "nutpie": 0.1, "pymc": 0.1}
# lmer's σ is a mode, and ours is a median.
TOLERANCES |= {"lmer": 0.03}
# Our intervals are good to 0.05 sd, and the weights of the long tables are 40 sds or more from zero.
TOLERANCES |= {"statsmodels": 2e-3}
ITERATIVE = 1e-4

UNIT = "our line through 1e6 rows"

libraries: dict[str, str] = {}


class Failure(SystemExit):
    def __init__(self, words: list[str], status: int) -> None:
        super().__init__(f"failed: {' '.join(words)}")
        self.status = status


@dataclass
class Run:
    ms: float
    answer: dict[str, Any]
    megabytes: float = 0
    cpu_ms: float = 0
    # The stated error of an answer that is not exact, in posterior sds.
    error: float | None = None


@dataclass
class Line:
    """One comparison. `goal` is the least ratio of the peer's time to ours that we aim for."""

    size: str
    peer: str
    ours: Run
    theirs: Run
    goal: float | None


def execute(
    command: list[Any], environment: dict[str, str] | None = None, is_quiet: bool = False
) -> Run:
    """Runs a whole process that prints JSON, and measures its time and peak memory."""
    start, words = time.perf_counter(), [str(word) for word in command]
    warnings = subprocess.DEVNULL if is_quiet else None
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=warnings, env=environment
    ) as process:
        output = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise Failure(words, os.waitstatus_to_exitcode(status))
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    cpu_ms = 1e3 * (usage.ru_utime + usage.ru_stime)
    return Run(1e3 * (time.perf_counter() - start), json.loads(output), peak, cpu_ms)


def timed(side: str, result: Run) -> Run:
    libraries[side] = result.answer["blas"]
    cpu_ms = result.answer.get("cpu_ms", result.cpu_ms)
    answer = result.answer["answer"]
    error = answer.pop("error", None)
    return Run(result.answer["ms"], answer, result.megabytes, cpu_ms, error)


def rust(task: str, path: Path, columns: int) -> Run:
    return timed("Ours", execute([TARGET / "release/measure", task, path, columns]))


def python(task: str, path: Path, columns: int, *prior: float) -> Run:
    command = [PYTHON, HERE / "peers.py", task, path, columns, *prior]
    return timed("Python", execute(command, UNPINNED))


def data(kind: str, rows: int, columns: int) -> Path:
    path = WORK / f"{kind}-{rows}-{columns}.{'csv' if 'csv' in kind else 'f64'}"
    if not path.exists():
        part = path.with_suffix(".part")
        words = ["make", kind, str(rows), str(columns), str(part)]
        subprocess.run([PYTHON, HERE / "peers.py", *words], check=True, env=UNPINNED)
        part.rename(path)
    return path


def environment(name: str, requirements: str) -> Path:
    """The interpreter of a virtual environment with these requirements."""
    program = WORK / name / "bin/python"
    if not program.with_name("pip").exists():
        subprocess.run([sys.executable, "-m", "venv", WORK / name], check=True)
    install = ["install", "--quiet", "--disable-pip-version-check", "--requirement"]
    subprocess.run([program, "-m", "pip", *install, HERE / requirements], check=True)
    return program


def build(*arguments: str) -> None:
    subprocess.run(["cargo", "build", "--release", *arguments], check=True, cwd=ROOT)


def fits(
    kind: str, sizes: dict[str, tuple[int, int]], goals: dict[str, float | None]
) -> Iterator[Line]:
    for size, (rows, columns) in sizes.items():
        path = data(kind, rows, columns)
        ours = rust("fit", path, columns)
        prior = ours.answer["alpha"], ours.answer["sigma"]
        for peer, goal in goals.items():
            if peer == "dsyrk":
                theirs = rust(peer, path, columns)
            else:
                theirs = python(peer, path, columns, *prior)
            yield Line(size, peer, ours, theirs, goal)


def tall_fits() -> Iterator[Line]:
    for size, ridge, numpy in (("1e6×10", 25, 2), ("1e6×50", 30, 3)):
        goals = {"bayesian-ridge": ridge, "numpy-normal-equations": numpy}
        yield from fits("plain", {size: SIZES[size]}, {**goals, "dsyrk": 1 / 1.5})


def small_fit() -> Iterator[Line]:
    path, peer = data("plain", 30, 6), "numpy-normal-equations"
    ours = rust("small-fit", path, 6)
    yield Line("30×6", peer, ours, python(peer, path, 6, 1.0, 0.1), 5)


def against_ridge(
    task: str, size: str, kind: str, columns: int, goal: float
) -> Iterator[Line]:
    path = data(kind, 10**6, columns)
    ours = rust(task, path, columns)
    yield Line(size, "bayesian-ridge", ours, python(task, path, columns), goal)


def conjugate_update() -> Iterator[Line]:
    path = data("normal", 10**7, 0)
    for family in ("bernoulli", "poisson", "normal"):
        ours, theirs = rust(family, path, 0), rust(f"rv-{family}", path, 0)
        yield Line(f"1e7 {family}", "rv", ours, theirs, 1.5)
    # rv has no exposures, so only its time for plain counts is compared.
    ours, theirs = rust("exposures", path, 0), rust("rv-poisson", path, 0)
    yield Line("1e7 poisson with exposures", "rv", ours, Run(theirs.ms, {}), None)


def subsets() -> Iterator[Line]:
    path = data("sparse", 47, 15)
    theirs = timed("R", execute(["Rscript", HERE / "bms.R", path, 15]))
    yield Line("2¹⁵, g-prior", "bms", rust("subsets-g", path, 15), theirs, 20)
    # BMS has no such prior, so only its time is compared.
    ours = rust("subsets-zellner-siow", path, 15)
    yield Line("2¹⁵, Zellner–Siow", "bms", ours, Run(theirs.ms, {}), 1)


def inversions() -> Iterator[Line]:
    ours = rust("invert", data("cubic", 1000, 1), 1)
    yardstick = rust("fit", data("plain", 10**6, 50), 50)
    yield Line("1,000 readings", "our fit of 1e6×50", ours, Run(yardstick.ms, {}), None)


def pooling() -> Iterator[Line]:
    program, path = environment("samplers", "samplers.txt"), WORK / "rats.f64"
    trials, successes = zip(*small_tables.proportions(71, range(10, 53)), strict=True)
    path.write_bytes(struct.pack("<142d", *trials, *successes))
    ours = rust("pooling", path, 1)
    for peer, goal in (("nutpie", 10), ("pymc", 100)):
        theirs = execute([program, HERE / "sampler_peer.py", peer, path], UNPINNED)
        yield Line("71 groups", peer, ours, timed("Samplers", theirs), goal)


def commands(
    cases: Callable[[Path], Iterator[small_tables.Case]], runs: int
) -> Iterator[Line]:
    """Whole commands. The unit, a line through a million rows, is timed again after every ten."""
    build("--bin", "report")

    def best(words: list[Any], runs: int) -> Run | None:
        """`None` if the command refuses the table, as it does where a group is too small for the model."""
        command = [TARGET / "release/report", "fit", *words, "--json"]
        try:
            each = [execute(command, is_quiet=True) for _ in range(runs)]
        except Failure as failure:
            if cases is small_tables.corners and failure.status == 1:
                return None
            raise
        return Run(min(run.ms for run in each), {}, cpu_ms=min(run.cpu_ms for run in each))

    line = ["regression", data("line-csv", 10**6, 1), "--x", "x", "--y", "y"]
    unit = None
    for index, (name, words, goal) in enumerate(cases(WORK)):
        unit = best(line, 3) if index % 10 == 0 else unit
        if unit and (ours := best(words, runs)):
            yield Line(name.replace("|", "\\|"), UNIT, ours, unit, goal and 1 / goal)


# A group's number, the inputs x and perhaps z, and then y.
GroupedRows = Iterator[tuple[float, ...]]


def children() -> GroupedRows:
    """Like Orthodont: 27 children at four ages, of whom 16 are boys."""
    rng = random.Random(27)
    for child in range(27):
        is_boy, effect = int(child < 16), rng.gauss(0, 1.8)
        for age in (8, 10, 12, 14):
            mean = 15.4 + 0.66 * age + 2.3 * is_boy + effect
            yield child, age, is_boy, rng.gauss(mean, 1.43)


def sleepers() -> GroupedRows:
    """Like sleepstudy: 18 people on ten days, each with a line of their own."""
    rng = random.Random(18)
    for person in range(18):
        intercept, slope = rng.gauss(251, 25), rng.gauss(10.5, 5.9)
        for day in range(10):
            yield person, day, rng.gauss(intercept + slope * day, 25.6)


def crowd(rows: int) -> GroupedRows:
    """Rows of 10,000 groups of unequal sizes, in no order."""
    rng = random.Random(rows)
    effects = [rng.gauss(0, 1) for _ in range(10_000)]
    for _ in range(rows):
        group, x = rng.randrange(len(effects)), round(rng.gauss(0, 1), 4)
        yield group, x, round(rng.gauss(1 + 0.5 * x + effects[group], 1), 4)


def grouped_table(name: str, inputs: str, rows: GroupedRows) -> Path:
    """Writes a CSV file, and the same numbers beside it as `f64`.

    It streams, because a process's peak memory counts that of the process that started it.
    """
    path, part = WORK / f"{name}.csv", WORK / f"{name}.part"
    if not path.exists():
        with (
            part.open("w") as text,
            path.with_suffix(".f64").open("wb") as numbers,
            tempfile.TemporaryFile() as outputs,
        ):
            text.write(f"g,{inputs},y\n")
            for row in rows:
                text.write(f"g{','.join(map(str, row))}\n")
                numbers.write(struct.pack(f"<{len(row) - 1}d", *row[:-1]))
                outputs.write(struct.pack("<d", row[-1]))
            outputs.seek(0)
            shutil.copyfileobj(outputs, numbers)
        part.rename(path)
    return path


def mixed_command(path: Path, formula: str) -> Run:
    command = [TARGET / "release/report", "fit", "regression", path, "--json"]
    runs = [execute([*command, "--formula", formula]) for _ in range(3)]
    named = {estimate["name"]: estimate for estimate in runs[0].answer["parameters"]}
    lower, upper = named["x"]["interval"]
    answer = {"slope": named["x"]["mean"], "width": upper - lower}
    return Run(
        min(run.ms for run in runs),
        answer | {"sigma": named["sigma"]["median"]},
        max(run.megabytes for run in runs),
        min(run.cpu_ms for run in runs),
    )


def mixed_models() -> Iterator[Line]:
    """The library and the whole command, each beside the peers' fitting alone."""
    build("--bin", "report")
    sampler = [environment("samplers", "samplers.txt"), HERE / "mixed_peer.py"]
    cases: list[tuple[str, str, str, GroupedRows, dict[str, float | None]]] = [
        ("108-rows", "x,z", "1", children(), {"lmer": 1, "nutpie": 50}),
        ("180-rows", "x", "x", sleepers(), {"lmer": None, "nutpie": 10}),
        ("1e6-rows", "x", "1", crowd(10**6), {"lmer": 10}),
    ]
    for name, inputs, varying, rows, goals in cases:
        path, columns = grouped_table(name, inputs, rows), 2 + inputs.count(",")
        formula = f"y ~ {inputs.replace(',', ' + ')} + ({varying} | g)"
        task = "intercepts" if varying == "1" else "slopes"
        library = rust(task, path.with_suffix(".f64"), columns)
        library.cpu_ms /= library.answer["calls"]
        command = mixed_command(path, formula)
        for peer, goal in goals.items():
            if peer == "lmer":
                theirs = timed("lmer", execute(["Rscript", HERE / "lmer.R", path, formula]))
            else:
                words = [*sampler, task, path.with_suffix(".f64"), columns]
                theirs = timed("Samplers", execute(words, UNPINNED))
            size = f"{name.replace('-', ' ')}, {task}"
            yield Line(f"{size}, library", peer, library, theirs, goal)
            yield Line(f"{size}, command", peer, command, theirs, goal)


def mixed_memory() -> Iterator[Line]:
    build("--bin", "report")
    paths = [grouped_table(f"{k}e6-rows", "x", crowd(k * 10**6)) for k in (1, 2)]
    one, two = (mixed_command(path, "y ~ x + (1 | g)") for path in paths)
    one.answer = {}
    yield Line("2e6 rows, intercepts, command", "ours on 1e6 rows", two, one, None)


def births() -> tuple[str, list[tuple[float, ...]]]:
    """A mother's weight, smoking and race, and whether the birth weight was low.

    They are those of `birthwt.csv` if CONJUGATE_REFERENCE_DATA is set, and otherwise made up.
    """
    rows: list[tuple[float, ...]] = []
    if folder := os.environ.get("CONJUGATE_REFERENCE_DATA"):
        text = (Path(folder) / "reference/data/birthwt.csv").read_text()
        for row in csv.DictReader(text.splitlines()):
            pounds, smokes, race, low = (int(row[k]) for k in ("lwt", "smoke", "race", "low"))
            rows.append((pounds, smokes, int(race == 2), int(race == 3), low))
        return "birthwt", rows
    rng = random.Random(189)
    for _ in range(189):
        pounds, smokes = round(rng.lognormvariate(4.84, 0.22)), int(rng.random() < 0.4)
        race = rng.choices((1, 2, 3), (0.5, 0.15, 0.35))[0]
        odds = math.exp(-0.1 - 0.013 * pounds + smokes + 1.1 * (race > 1))
        low = int(rng.random() < odds / (1 + odds))
        rows.append((pounds, smokes, int(race == 2), int(race == 3), low))
    return "189×4", rows


def logistic_library(path: Path, columns: int, tolerance: float | None = None) -> Run:
    settings = {k: v for k, v in os.environ.items() if k != "TOLERANCE"}
    settings |= {"TOLERANCE": str(tolerance)} if tolerance else {}
    command = [TARGET / "release/measure", "logistic", path, columns]
    run = timed("Ours", execute(command, settings))
    run.cpu_ms /= run.answer["calls"]
    return run


def logistic_command(path: Path, columns: int) -> Run:
    formula = "y ~ " + " + ".join(f"x{index + 1}" for index in range(columns))
    command = [TARGET / "release/report", "fit", "logistic", path, "--json"]
    runs = [execute([*command, "--formula", formula]) for _ in range(3)]
    answer = {}
    for estimate in runs[0].answer["parameters"]:
        (lower, upper), name = estimate["interval"], estimate["name"]
        answer["x0" if name == "intercept" else name] = [lower, estimate["median"], upper]
    return Run(
        min(run.ms for run in runs),
        answer,
        cpu_ms=min(run.cpu_ms for run in runs),
        error=runs[0].answer["quadrature_error"],
    )


def logistic_models(with_command: bool) -> Iterator[Line]:
    """A small table beside nutpie's sampling alone, and long ones beside a point estimate."""
    if with_command:
        build("--bin", "report")
    sampler, script = environment("samplers", "samplers.txt"), HERE / "glm_peer.py"
    (size, rows), path = births(), WORK / "births.f64"
    values = [value for row in rows for value in row[:-1]] + [row[-1] for row in rows]
    path.write_bytes(struct.pack(f"<{len(values)}d", *values))
    lines = ["x1,x2,x3,x4,y", *(",".join(map(str, row)) for row in rows)]
    path.with_suffix(".csv").write_text("\n".join(lines) + "\n")
    for prior, peer in (("jeffreys", "nutpie"), ("flat", "nutpie, flat prior")):
        theirs = timed("Samplers", execute([sampler, script, prior, path, 4], UNPINNED))
        if prior == "flat":
            # That is another posterior, so only its time and its error are compared.
            theirs.answer = {}
        sides = {
            "library": logistic_library(path, 4),
            "library at the peer's error": logistic_library(path, 4, theirs.error),
        }
        if with_command:
            sides["command"] = logistic_command(path.with_suffix(".csv"), 4)
        for side, ours in sides.items():
            yield Line(f"{size}, {side}", peer, ours, theirs, 10)
    for power, goal in ((5, None), (6, 1 / 2)):
        path = data("logistic", 10**power, 10)
        words = [PYTHON, script, "statsmodels", path, 10]
        theirs = timed("statsmodels", execute(words, UNPINNED))
        sides = {"library": logistic_library(path, 10)}
        if with_command:
            sides["command"] = logistic_command(data("logistic-csv", 10**power, 10), 10)
        for side, ours in sides.items():
            yield Line(f"1e{power}×10, {side}", "statsmodels", ours, theirs, goal)


def blas_threads() -> Iterator[Line]:
    path = data("plain", *WIDE["1e5×500"])
    command = [TARGET / "release/measure", "fit", path, 500]
    ours = timed("Ours", execute(command, {**os.environ, "LEAVE_BLAS_THREADS": "1"}))
    peer = "ours after use_one_thread"
    yield Line("1e5×500", peer, ours, rust("fit", path, 500), 1 / 1.25)


def portable() -> Iterator[Line]:
    program = WORK / "portable"
    build("--package", "benchmarks", "--features", "portable")
    shutil.copy(TARGET / "release/measure", program)
    build("--package", "benchmarks", "--features", "measure")
    rows, columns = WIDE["1e5×500"]
    for task, kind in (("fit", "plain"), ("fit", "ill-conditioned"), ("predict", "plain")):
        path = data(kind, rows, columns)
        ours = timed("Portable", execute([program, task, path, columns]))
        size = f"{task}, {kind}, 1e5×500"
        yield Line(size, "openblas", ours, rust(task, path, columns), 1 / 1.5)


def report_fit(path: Path) -> Run:
    options = ["--x", "x", "--y", "y", "--degree", "3", "--prior", "empirical"]
    command = [TARGET / "release/report", "fit", "regression", path, *options, "--json"]
    return best_process(command, None)


def best_process(command: list[Any], environment: dict[str, str] | None) -> Run:
    run = min((execute(command, environment) for _ in range(3)), key=lambda r: r.ms)
    weights = [parameter["mean"] for parameter in run.answer["parameters"]]
    run.answer = {"weights": weights, "ln_evidence": run.answer["ln_evidence"]}
    return run


def csv_fit() -> Iterator[Line]:
    build("--bin", "report")
    path = data("csv", 10**7, 1)
    ours = report_fit(path)
    theirs = best_process([PYTHON, HERE / "csv_peer.py", path], UNPINNED)
    yield Line("1e7 rows", "polars-bayesian-ridge", ours, theirs, 2)


JOBS: dict[str, Callable[[], Iterator[Line]]] = {
    "fit": tall_fits,
    "ill-conditioned-fit": partial(
        fits, "ill-conditioned", SIZES, {"bayesian-ridge": 5, "numpy-qr": 3}
    ),
    "wide-fit": partial(
        fits,
        "plain",
        WIDE,
        {"dsyrk": 1 / 1.2, "bayesian-ridge": 12, "numpy-normal-equations": 1.2},
    ),
    "wide-ill-conditioned-fit": partial(
        fits, "ill-conditioned", WIDE, {"dsyrk": 1 / 4, "numpy-qr": None}
    ),
    "small-fit": small_fit,
    "evidence-table": partial(
        against_ridge, "evidence-table", "1e6 rows", "cubic", 1, 100
    ),
    "predict": partial(against_ridge, "predict", "1e6×50", "plain", 50, 2),
    "conjugate-update": conjugate_update,
    "csv-fit": csv_fit,
    "subsets": subsets,
    "inversions": inversions,
    "pooling": pooling,
    "groups": partial(commands, small_tables.groups, 3),
    "unknowns": partial(commands, small_tables.unknowns, 3),
    "corners": partial(commands, small_tables.corners, 1),
    "mixed": mixed_models,
    "mixed-memory": mixed_memory,
    "glm": partial(logistic_models, with_command=True),
    "glm-library": partial(logistic_models, with_command=False),
    "blas-threads": blas_threads,
    "portable": portable,
}


def scaling() -> None:
    """Prints time and memory at one size and at ten times as many rows."""
    print("\n| work | rows | time | memory beyond the data |\n|---|---|--:|--:|")
    for kind in ("plain", "ill-conditioned"):
        for power in (6, 7):
            run = rust("fit", data(kind, 10**power, 10), 10)
            extra = run.megabytes - 88 * 10**power / 1e6
            print(f"| {kind}, 10 columns | 1e{power} | {ms(run.ms)} | {extra:.0f} MB |")


def difference(line: Line) -> float | None:
    """The largest difference between the two sides' answers, relative to the size of each."""
    if line.peer == "dsyrk" or not line.theirs.answer:
        return None
    differences = []
    for key, theirs in line.theirs.answer.items():
        ours = line.ours.answer[key]
        ours, theirs = (v if isinstance(v, list) else [v] for v in (ours, theirs))
        size = max(abs(value) for value in ours)
        differences += [abs(a - b) / size for a, b in zip(ours, theirs, strict=True)]
    tolerance = TOLERANCES.get(line.peer, ITERATIVE)
    if not all(value <= tolerance for value in differences):
        raise SystemExit(f"{line.peer} disagrees with us at {line.size}: {line}")
    return max(differences)


def ms(value: float) -> str:
    if value < 0.1:
        return f"{1e3 * value:.1f} µs"
    return f"{value:,.{1 if value < 100 else 0}f} ms"


def times(ratio: float) -> str:
    factor, word = (ratio, "faster") if ratio >= 1 else (1 / ratio, "slower")
    return f"{factor:.3g}× {word}"


def table_row(job: str, line: Line) -> str:
    ratio, error = line.theirs.ms / line.ours.ms, difference(line)
    ours, theirs, goal = ms(line.ours.ms), ms(line.theirs.ms), ""
    met = line.goal is None or ratio >= line.goal
    if line.goal is not None:
        goal = times(line.goal)
    standing = times(ratio)
    if line.peer == UNIT:
        standing = f"{1 / ratio:.2f} units, {line.ours.cpu_ms / line.theirs.cpu_ms:.2f} by CPU"
        goal = f"{1 / line.goal:.2g} units" if line.goal else ""
    if job in ("mixed", "glm", "glm-library") or line.peer == UNIT:
        ours += f", {ms(line.ours.cpu_ms)} of CPU"
        theirs += f", {ms(line.theirs.cpu_ms)} of CPU"
    if line.ours.error is not None and line.theirs.error is not None:
        ours += f", within {line.ours.error:.3f} sd"
        theirs += f", within {line.theirs.error:.3f} sd"
        goal += ", as precise"
        met = met and line.ours.error <= line.theirs.error
    if job in ("csv-fit", "mixed-memory"):
        ours += f", {line.ours.megabytes:,.0f} MB"
        theirs += f", {line.theirs.megabytes:,.0f} MB"
    if job == "mixed-memory":
        goal = "at most a tenth more memory"
        met = line.ours.megabytes <= 1.1 * line.theirs.megabytes
    if job == "csv-fit":
        goal += ", a tenth of the memory"
        met = met and 10 * line.ours.megabytes <= line.theirs.megabytes
    goal += "" if met else " (**missed**)"
    agreement = "" if error is None else f"{error:.0e}"
    cells = [job, line.size, line.peer, ours, theirs, standing, goal, agreement]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    names = [*JOBS, "scaling"]
    # `glm` includes all of `glm-library`, which saves building the command.
    # `corners` takes longer than all the rest, so it too runs only when it is named.
    chosen = sys.argv[1:] or [n for n in names if n not in ("glm-library", "corners")]
    if unknown := set(chosen) - set(names):
        raise SystemExit(f"no job {', '.join(unknown)}; there are {', '.join(names)}")
    environment("python", "requirements.txt")
    if set(chosen) - {"groups", "unknowns", "corners"}:
        build("--package", "benchmarks", "--features", "measure")

    print("| job | size | peer | ours | theirs | we are | goal | answers differ by |")
    print("|---|---|---|--:|--:|---|---|--:|")
    results = []
    for job in (job for job in JOBS if job in chosen):
        for line in JOBS[job]():
            print(table_row(job, line), flush=True)
            names_of = {"job": job, "size": line.size, "peer": line.peer}
            elapsed = {"ours_ms": line.ours.ms, "peer_ms": line.theirs.ms}
            cpu = {"ours_cpu_ms": line.ours.cpu_ms, "peer_cpu_ms": line.theirs.cpu_ms}
            results.append(names_of | elapsed | cpu)
            text = json.dumps(results, indent=1, ensure_ascii=False)
            (WORK / "results.json").write_text(text + "\n", encoding="utf-8")
    if "scaling" in chosen:
        scaling()
    sides = "".join(f" {side}: {library}." for side, library in libraries.items())
    print(f"\n{os.cpu_count()} cores.{sides}")


if __name__ == "__main__":
    main()
