"""Each library's types keep their meaning."""

import datetime as dt
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyconjugate as cj
import pytest
from conftest import EXAMPLES, Command, assert_same_rows

pytestmark = pytest.mark.filterwarnings("ignore::pyconjugate.DoubtWarning")

Make = Callable[[dict[str, list[Any]]], Any]

KINDS: dict[str, Make] = {
    "lists": dict,
    "arrays": lambda columns: {name: np.array(own) for name, own in columns.items()},
    "series": lambda columns: {name: pl.Series(own) for name, own in columns.items()},
    "pandas": pd.DataFrame,
    "pandas-nullable": lambda columns: pd.DataFrame(columns).convert_dtypes(),
    "pandas-arrow": lambda columns: pa.table(columns).to_pandas(types_mapper=pd.ArrowDtype),
    "pandas-objects": lambda columns: pd.DataFrame(columns, dtype=object),
    "polars": pl.DataFrame,
    "arrow": pa.table,
    "arrow-batch": pa.record_batch,
}
each_kind = pytest.mark.parametrize("make", KINDS.values(), ids=list(KINDS))

Y = [1.0, 2.5, 2.0, 4.5, 4.0, 6.5, 7.0, 7.5]


def medians(fit: cj.Fit) -> dict[str, float]:
    return {own["name"]: own["median"] for own in fit.results["parameters"]}


@each_kind
def test_a_table_gives_what_its_file_does(make: Make, command: Command) -> None:
    file, formula = EXAMPLES / "harvest.csv", "log(yield) ~ soil + water"
    table = make(pl.read_csv(file).to_dict(as_series=False))
    fit = cj.fit("regression", table, formula=formula, where='soil != "clay" | water > 9')
    expected = command(
        "regression", file, "--formula", formula, "--where", 'soil != "clay" | water > 9'
    )
    assert_same_rows(fit.results, expected)


@each_kind
def test_a_missing_cell_of_any_type_leaves_its_row_out(make: Make) -> None:
    def with_gap(cells: list[Any], row: int) -> list[Any]:
        return [None if index == row else cell for index, cell in enumerate(cells)]

    rng = np.random.default_rng(0)
    whole: dict[str, list[Any]] = {
        "y": rng.normal(size=20).tolist(),
        "count": rng.integers(9, size=20).tolist(),
        "label": ["a", "b"] * 10,
        "truth": [True, True, False, False] * 5,
        "day": [dt.date(2024, 3, day) for day in range(1, 21)],
    }
    gaps = {name: with_gap(own, row) for row, (name, own) in enumerate(whole.items())}
    fit = cj.fit("regression", make(gaps), formula="y ~ .")
    rest = cj.fit("regression", {name: own[5:] for name, own in whole.items()}, formula="y ~ .")
    assert fit.results["rows"] == 15
    assert medians(fit) == pytest.approx(medians(rest))
    assert any(doubt["value"] == 5 for doubt in fit.results["warnings"])


@each_kind
def test_strings_are_labels_however_they_are_spelled(make: Make) -> None:
    fit = cj.fit(
        "regression", make({"y": Y, "region": ["01", "1", "NA", "2"] * 2}), formula="y ~ region"
    )
    # Each weight is the difference between two means of two rows.
    expected = {"intercept": 2.5, "region[1]": 2.0, "region[2]": 3.5, "region[NA]": 2.0}
    assert {name: medians(fit)[name] for name in expected} == pytest.approx(expected)


DOSES = ["low", "none"] * 4


@pytest.mark.parametrize(
    "dose",
    [
        pd.Categorical(DOSES, categories=["unused", "none", "low"]),
        pd.Series(pd.Categorical(DOSES, categories=["none", "low"], ordered=True)),
        pl.Series(DOSES, dtype=pl.Enum(["none", "low"])),
        pa.DictionaryArray.from_arrays([1, 0] * 4, ["none", "low"], ordered=True),
    ],
    ids=["pandas", "pandas-ordered", "polars", "arrow"],
)
def test_the_first_declared_category_is_the_baseline(dose: Any) -> None:
    fit = cj.fit("regression", {"y": Y, "dose": dose}, formula="y ~ dose")
    assert medians(fit)["dose[low]"] == pytest.approx(np.mean(Y[::2]) - np.mean(Y[1::2]))


def test_categories_that_are_numbers_or_months_are_still_categories() -> None:
    for labels, name in [([8, 4, None, 4] * 2, "c[8]"), (["2024-01", "2024-02"] * 4, "c[2024-02]")]:
        table = pd.DataFrame({"y": Y, "c": pd.Categorical(labels)})
        assert name in medians(cj.fit("regression", table, formula="y ~ c"))


def test_numbers_that_look_like_dates_are_numbers() -> None:
    x = np.array([20240101, 20240115, 20240201, 20240215, 20240301, 20240315, 20240401, 20240415])
    slope = medians(cj.fit("regression", {"x": x, "y": Y}, formula="y ~ x", as_stated=True))["x"]
    assert slope == pytest.approx(np.polyfit(x - x[0], Y, 1)[0])


@each_kind
def test_identifiers_too_long_for_a_float_stay_apart(make: Make) -> None:
    fit = cj.fit("normal", make({"y": Y, "id": [2**60, 2**60 + 1] * 4}), y="y", group="id")
    assert [group["name"] for group in fit.results["groups"]] == [str(2**60), str(2**60 + 1)]


@each_kind
def test_a_slope_on_dates_or_durations_is_per_day(make: Make) -> None:
    spans = [dt.timedelta(hours=12 * step) for step in range(8)]
    times = [dt.datetime.fromisoformat("2024-02-28") + span for span in spans]
    expected = np.polyfit(np.arange(8) / 2, Y, 1)[0]
    for x in (spans, times, [str(time) for time in times]):
        fit = cj.fit("regression", make({"x": list(x), "y": Y}), formula="y ~ x")
        assert medians(fit)["x"] == pytest.approx(expected)


@each_kind
def test_times_keep_their_instant_and_zone_across_a_change_of_clocks(
    make: Make, command: Command, tmp_path: Path
) -> None:
    start = dt.datetime(2024, 3, 30, 21, tzinfo=dt.UTC)
    times = [
        (start + dt.timedelta(hours=hour)).astimezone(ZoneInfo("Europe/Berlin"))
        for hour in range(8)
    ]
    fit = cj.fit(
        "regression", make({"t": times, "y": Y}), x="t", y="y", predict_at="2024-03-31 12:00"
    )
    assert medians(fit)["t"] == pytest.approx(24 * np.polyfit(np.arange(8), Y, 1)[0])

    file = tmp_path / "times.csv"
    file.write_text(
        "t,y\n" + "".join(f"{t.isoformat()},{y}\n" for t, y in zip(times, Y, strict=True))
    )
    expected = command(
        "regression", file, "--x", "t", "--y", "y", "--predict-at", "2024-03-31 12:00"
    )
    assert_same_rows(fit.results, expected)


def test_a_period_is_its_first_day() -> None:
    months = pd.period_range("2024-01", periods=8, freq="M")
    fit = cj.fit("regression", pd.DataFrame({"x": months, "y": Y}), formula="y ~ x")
    assert medians(fit)["x"] == pytest.approx(
        np.polyfit(months.to_timestamp().day_of_year, Y, 1)[0]
    )


def test_decimals_masks_and_strided_arrays_are_numbers() -> None:
    masked = np.ma.masked_array([*Y, 50.0], mask=[False] * 8 + [True])
    for y in (
        [Decimal(str(own)) for own in Y],
        masked,
        np.array([Y, Y]).T[::-1, 0],
        np.array(Y, ">f4"),
    ):
        assert medians(cj.fit("normal", {"y": y}, y="y"))["mean"] == pytest.approx(np.mean(Y))


def test_a_long_table_is_read_alike_in_blocks_with_and_without_gaps() -> None:
    y = np.random.default_rng(0).normal(size=40_000)
    y[20_000] = np.nan
    fit = cj.fit("normal", {"y": y}, y="y")
    assert fit.results["rows"] == 39_999
    assert medians(fit)["mean"] == pytest.approx(np.nanmean(y), abs=1e-12)
    y[39_000] = np.inf
    with pytest.raises(cj.DataError, match='row 39001, column "y"'):
        cj.fit("normal", {"y": y}, y="y")


def test_a_mark_for_a_missing_value_is_noticed_in_any_block() -> None:
    y = np.random.default_rng(0).normal(2000, 10, size=40_000)
    y[39_999] = -999
    with pytest.raises(cj.DataError, match="row 40000.*-999 looks like a mark"):
        cj.fit("normal", {"y": y}, y="y")
    assert cj.fit("normal", {"y": y}, y="y", missing=-999).results["rows"] == 39_999


def test_a_column_of_other_things_matters_only_if_it_is_used() -> None:
    table = pd.DataFrame({"y": Y, "notes": [[1], "a"] * 4})
    assert cj.fit("normal", table, y="y").results["rows"] == 8
    with pytest.raises(cj.DataError, match='"notes" was left out'):
        cj.fit("regression", table, formula="y ~ notes")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"y": Y, "x": [1]}, 'column "y" has 8 rows, and column "x" has 1'),
        ({"y": np.ones((2, 2))}, "2 dimensions"),
        ({"y": ["1", "2", "3"]}, "is a label, not a number"),
        ({}, "no columns"),
        (np.array(Y), "not of type ndarray"),
        (pl.LazyFrame({"y": Y}), "collect"),
        (pd.DataFrame([[1, 2]], columns=["y", "y"]), "y"),
        ("absent.csv", "absent.csv"),
    ],
)
def test_what_is_no_table_of_numbers_is_refused_with_the_cause(data: Any, message: str) -> None:
    with pytest.raises(cj.DataError, match=message):
        cj.fit("normal", data, y="y")


@pytest.mark.parametrize("kind", ["lists", "pandas", "polars", "arrow"])
def test_predictions_come_as_the_kind_of_table_that_was_given(kind: str) -> None:
    fit = cj.fit("regression", {"x": range(8), "y": Y}, formula="y ~ x")
    new = KINDS[kind]({"x": [10, 2]})
    predicted = fit.predict(new)
    assert type(predicted) is type(new)
    assert np.array(predicted["mean"]) == pytest.approx(
        np.polyval(np.polyfit(range(8), Y, 1), [10, 2])
    )
