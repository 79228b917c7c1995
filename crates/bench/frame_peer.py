"""Times pyconjugate beside statsmodels, from a data frame to a checked result, and times its import.

`just bench python` installs both and runs this.
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pyconjugate as cj
from statsmodels.formula.api import ols

ROWS, INPUTS, REPEATS = 10**6, 10, 7
GOAL, IMPORT_GOAL_MS = 5, 100

IMPORT = "import time; t = time.perf_counter(); import pyconjugate; print(time.perf_counter() - t)"


def timed(work: Callable[[], Any]) -> tuple[float, float, Any]:
    """The milliseconds by the clock and of CPU, and the result."""
    start, cpu = time.perf_counter(), time.process_time()
    result = work()
    return 1e3 * (time.perf_counter() - start), 1e3 * (time.process_time() - cpu), result


def verdict(is_met: bool) -> str:
    """What follows a goal in the table."""
    return "" if is_met else " (**missed**)"


def main() -> None:
    """Prints a table of medians. The two sides take turns, after one run each to warm up."""
    rng = np.random.default_rng(0)
    names = [f"x{index}" for index in range(INPUTS)]
    frame = pd.DataFrame(rng.normal(size=(ROWS, INPUTS)), columns=names)
    frame["y"] = frame.to_numpy() @ rng.normal(size=INPUTS) + rng.normal(size=ROWS)
    formula = "y ~ " + " + ".join(names)

    ours, theirs = [], []
    for _ in range(1 + REPEATS):
        *times, fit = timed(lambda: cj.fit("regression", frame, formula=formula))
        ours.append(times)
        *times, peer = timed(lambda: ols(formula, frame).fit())
        theirs.append(times)
    if not any(check["outcome"] == "passed" for check in fit.results["checks"]):
        raise SystemExit("no check of the model ran")
    # Under the reference prior, the intervals are those of least squares.
    intervals = [own["interval"] for own in fit.results["parameters"][: 1 + INPUTS]]
    difference = np.abs(intervals - peer.conf_int().to_numpy()).max()
    if not difference < 1e-9:
        raise SystemExit(f"the intervals differ by {difference}")

    (wall, cpu), (peer_wall, peer_cpu) = (np.median(side[1:], axis=0) for side in (ours, theirs))
    imports = [subprocess.check_output([sys.executable, "-c", IMPORT]) for _ in range(REPEATS)]
    import_ms = 1e3 * statistics.median(map(float, imports))
    print("| job | ours | statsmodels | we are | goal | answers differ by |")
    print("|---|--:|--:|---|---|--:|")
    print(
        f"| a data frame of 1e6×{INPUTS} | {wall:,.0f} ms, {cpu:,.0f} ms of CPU "
        f"| {peer_wall:,.0f} ms, {peer_cpu:,.0f} ms of CPU | {peer_wall / wall:.3g}× faster "
        f"| {GOAL}× faster{verdict(peer_wall >= GOAL * wall)} | {difference:.0e} |"
    )
    print(
        f"| `import pyconjugate` | {import_ms:.0f} ms | | "
        f"| under {IMPORT_GOAL_MS} ms{verdict(import_ms < IMPORT_GOAL_MS)} | |"
    )


if __name__ == "__main__":
    main()
