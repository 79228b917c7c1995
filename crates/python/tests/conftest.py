"""What the tests share. `just test-python` names the command in REPORT."""

import json
import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

ROOT = Path(__file__).resolve().parents[3]
EXAMPLES = ROOT / "docs/examples"
REFERENCE = os.environ.get("CONJUGATE_REFERENCE_DATA")

needs_reference = pytest.mark.skipif(not REFERENCE, reason="needs CONJUGATE_REFERENCE_DATA")

Command = Callable[..., Any]


@pytest.fixture
def command() -> Command:
    """Runs `report fit` with these words, and gives its JSON, or its message if it refuses them."""

    def run(*words: Any) -> Any:
        program = os.environ.get("REPORT", "report")
        line = [program, "fit", *map(str, words), "--json"]
        done = subprocess.run(line, capture_output=True, encoding="utf-8", check=False)
        return done.stderr if done.returncode else json.loads(done.stdout)

    return run


def assert_same(ours: Any, theirs: Any, ignored: tuple[str, ...] = (), path: str = "") -> None:
    """Two results have the same keys and texts, and numbers that differ only by rounding.

    The command's linear algebra is OpenBLAS's and ours is not. The place of a peak, such as a mode, can be
    found only to the square root of that rounding.
    """
    if isinstance(theirs, dict):
        assert list(ours) == list(theirs), path
        for key in theirs.keys() - set(ignored):
            assert_same(ours[key], theirs[key], ignored, f"{path}/{key}")
    elif isinstance(theirs, list):
        assert len(ours) == len(theirs), path
        for index, pair in enumerate(zip(ours, theirs, strict=True)):
            assert_same(pair[0], pair[1], ignored, f"{path}/{index}")
    elif isinstance(theirs, float):
        is_searched = any(word in path for word in ("/mode", "/hdr", "/grid"))
        tolerance = 1e-5 if is_searched else 1e-8
        assert ours == pytest.approx(theirs, rel=tolerance, abs=tolerance), path
    else:
        assert ours == theirs, path


def assert_same_rows(ours: Any, theirs: Any) -> None:
    """The same for a table in memory, whose results count rows and not lines, and name no file."""
    assert_same(ours, theirs, ignored=("line", "lines", "message", "try"))
