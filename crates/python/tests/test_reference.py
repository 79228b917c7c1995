"""Every reference case gives the command's JSON, from a file and from a data frame."""

import json
from pathlib import Path
from typing import Any

import pandas as pd
import pyconjugate as cj
import pytest
from conftest import REFERENCE, Command, assert_same, assert_same_rows, needs_reference
from pyconjugate._options import keywords

pytestmark = [needs_reference, pytest.mark.filterwarnings("ignore::pyconjugate.DoubtWarning")]

FOLDER = Path(REFERENCE or "", "reference")


def cases() -> list[list[str]]:
    files = [FOLDER / "cases.json", FOLDER / "models.json"] if REFERENCE else []
    return [case["args"] for file in files for case in json.loads(file.read_text("utf-8"))]


@pytest.mark.parametrize("words", cases(), ids=" ".join)
def test_python_agrees_with_the_command(
    words: list[str], command: Command, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(FOLDER / "data")
    expected = command(*words)
    file = words[1] if words[1].endswith(".csv") else None

    def results(data: Any) -> Any:
        return cj.fit(data=data, **keywords(["fit", *words])).results

    if isinstance(expected, str):
        with pytest.raises(cj.ConjugateError):
            results(file)
        pytest.skip(f"both refuse this case: {expected.splitlines()[0]}")
    assert_same(results(file), expected)
    if file:
        separator = ";" if ";" in Path(file).read_text("utf-8").splitlines()[0] else ","
        assert_same_rows(results(pd.read_csv(file, sep=separator)), expected)
