"""What can be asked of a fit, and how it behaves in a Python program."""

import copy
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import warnings
from pathlib import Path
from typing import Any

import arviz
import numpy as np
import pandas as pd
import pyconjugate as cj
import pytest
from conftest import EXAMPLES, Command, assert_same

pytestmark = pytest.mark.filterwarnings("ignore::pyconjugate.DoubtWarning")

LINE = {"x": [0.0, 1, 2, 3, 4, 5, 6, 7], "y": [1.1, 1.9, 3.2, 3.9, 5.1, 5.8, 7.2, 7.9]}
SEEDLINGS = EXAMPLES / "seedlings.csv"
MIXED = "height ~ week + (1 | plant)"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (
            {"degree": range(3), "predict_at": np.array([-1, 2.5])},
            "--degree 0..2 --predict-at=-1.0,2.5",
        ),
        (
            {
                "prior": {"alpha": 1e-3},
                "known": {"sigma": 0.1},
                "no_intercept": np.True_,
                "select": False,
            },
            "--prior alpha=0.001 --known sigma=0.1 --no-intercept",
        ),
        (
            {
                "derive": {"a": "2*intercept", "b": "intercept+1"},
                "above": {"a": 0, "b": 1},
                "level": None,
            },
            "--derive a=2*intercept --derive b=intercept+1 --above a=0,b=1",
        ),
        ({"invert": "0.3,0.4", "lang": "ko"}, "--invert 0.3,0.4 --lang ko"),
    ],
)
def test_keywords_are_the_commands_options(
    options: dict[str, Any], words: str, command: Command
) -> None:
    file = EXAMPLES / "calibration.csv"
    fit = cj.fit("regression", file, x=["concentration"], y="absorbance", **options)
    columns = ["--x", "concentration", "--y", "absorbance"]
    assert_same(fit.results, command("regression", file, *columns, *words.split()))


def test_typed_rows_need_no_table() -> None:
    fit = cj.fit("beta-binomial", given={"y": 14, "trials": 20}, prior={"a": 1, "b": 1})
    assert fit.parameter("p").mean == pytest.approx(15 / 22)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"formula": "y ~ x", "levle": 0.9}, cj.SpecError, "did you mean `level`"),
        ({"formula": "y ~ x", "level": 2}, cj.SpecError, "level: cannot use `2`"),
        ({"formula": "y ~ x", "select": "no"}, cj.SpecError, "select: expected true or false"),
        ({"formula": "y ~ x", "lang": "fr"}, cj.SpecError, "neither en nor ko"),
        ({"x": "x", "y": pd.Series(LINE["y"])}, cj.SpecError, "y: give the name of a column"),
        ({"formula": "y ~ z"}, cj.DataError, r'no column "z".*\n  y ~ z\n      \^'),
        ({"formula": "y ~ x", "where": "x > 9"}, cj.DataError, "In Python, --where is `where=`"),
    ],
)
def test_bad_input_is_an_exception_with_the_cause(
    options: dict[str, Any], error: type[Exception], message: str
) -> None:
    with pytest.raises(error, match=message) as caught:
        cj.fit("regression", LINE, **options)
    assert type(pickle.loads(pickle.dumps(caught.value))) is error


def test_a_doubt_is_a_warning_at_the_callers_line_with_a_remedy_that_runs() -> None:
    rng = np.random.default_rng(1)
    x = np.linspace(-3, 3, 60)
    table = {"x": x, "y": x**2 + rng.normal(0, 0.3, 60)}
    with pytest.warns(cj.DoubtWarning) as caught:
        fit = cj.fit("regression", table, x="x", y="y")
    assert {own.filename for own in caught} == {__file__}
    assert [str(own.message) for own in caught] == [str(own) for own in fit.warnings]
    doubt = pickle.loads(pickle.dumps(fit.warnings[0]))
    assert doubt.code == "lack-of-fit"
    with warnings.catch_warnings(action="error"):
        fit.predict({"x": [0]})
    mended = cj.fit(data=table, **doubt.remedy)
    assert doubt.code not in [own.code for own in mended.warnings]


def test_draws_are_joint_and_seeded_and_reach_arviz() -> None:
    fit = cj.fit("regression", LINE, formula="y ~ x", known={"sigma": 0.5})
    draws = fit.draws(20_000, seed=1)
    design = np.vander(LINE["x"], 2, increasing=True)
    covariance = 0.25 * np.linalg.inv(design.T @ design)
    assert np.cov(draws["intercept"], draws["x"]) == pytest.approx(covariance, rel=0.05)
    assert np.array_equal(fit.draws(5, seed=1)["x"], draws["x"][:5])
    assert not np.array_equal(fit.draws(5, seed=2)["x"], draws["x"][:5])

    summary = arviz.summary(fit.to_arviz()).astype(float)
    assert summary.loc["x", "mean"] == pytest.approx(
        np.polyfit(LINE["x"], LINE["y"], 1)[0], abs=0.01
    )
    assert summary["r_hat"].max() <= 1.01


def test_predictions_are_the_commands_for_known_and_new_groups(
    command: Command, tmp_path: Path
) -> None:
    new = pd.DataFrame({"week": [2, 2, 3], "plant": ["P01", None, "P02"]}, index=[7, 5, 6])
    new.to_csv(tmp_path / "new.csv", index=False)
    expected = command(
        "regression", SEEDLINGS, "--formula", MIXED, "--predict", tmp_path / "new.csv"
    )
    predicted = cj.fit("regression", pd.read_csv(SEEDLINGS), formula=MIXED).predict(new)
    assert list(predicted.index) == [7, 5, 6]
    intervals = np.array([own["interval"] for own in expected["predictions"]])
    assert predicted[["lower", "upper"]].to_numpy() == pytest.approx(intervals)


def test_a_repaired_model_is_the_one_that_predicts() -> None:
    table = pd.read_csv(SEEDLINGS)
    repaired = cj.fit("regression", table, formula="height ~ week")
    assert repaired.results["repair"]["code"] == "clustered"
    stated = cj.fit("regression", table, formula=repaired.results["repair"]["options"][1])
    assert repaired.predict(table[:2]).to_numpy() == pytest.approx(
        stated.predict(table[:2]).to_numpy()
    )


def test_a_prediction_of_a_logarithm_is_also_in_the_columns_units() -> None:
    predicted = cj.fit("regression", LINE, formula="log(y) ~ x").predict({"x": [3]})
    assert predicted["own_units_upper"] == pytest.approx(np.exp(predicted["upper"]))


def test_predicting_warns_outside_the_data_and_refuses_gaps_and_changed_files(
    tmp_path: Path,
) -> None:
    file = tmp_path / "line.csv"
    pd.DataFrame(LINE).to_csv(file, index=False)
    fit = cj.fit("regression", file, formula="y ~ x", predict_at=[1, 2])
    with pytest.warns(cj.DoubtWarning) as caught:
        assert len(fit.predict({"x": [100]})["mean"]) == 1
    assert [getattr(own.message, "code", None) for own in caught] == ["extrapolation"]
    with pytest.raises(cj.DataError, match="1 of the 2 rows"):
        fit.predict({"x": [None, 1]})
    pd.DataFrame(LINE)[:-1].to_csv(file, index=False)
    with pytest.raises(cj.DataError, match="has changed"):
        fit.predict({"x": [1]})


def test_each_group_is_asked_by_its_label() -> None:
    table = pd.read_csv(SEEDLINGS)
    fit = cj.fit("regression", table, formula="height ~ week", group="light", as_stated=True)
    shade = table[table.light == "shade"]
    slope, intercept = np.polyfit(shade.week, shade.height, 1)
    assert fit.parameter("week", group="shade").median == pytest.approx(slope)
    assert fit.predict({"week": [0]}, group="shade")["mean"] == pytest.approx([intercept])
    for ask in (fit.draws, lambda: fit.predict({"week": [0]})):
        with pytest.raises(cj.SpecError, match="shade"):
            ask()


def test_a_pickled_fit_keeps_its_results_and_a_copy_keeps_all() -> None:
    fit = cj.fit("regression", LINE, formula="y ~ x")
    restored = pickle.loads(pickle.dumps(fit))
    assert (restored.results, repr(restored)) == (fit.results, repr(fit))
    with pytest.raises(cj.SpecError, match="pickled"):
        restored.draws()
    assert len(copy.deepcopy(fit).draws(3)["x"]) == 3


def test_a_users_text_stays_text_in_a_notebook() -> None:
    label = "<img src=x onerror=alert(1)>"
    html = cj.fit("normal", {"y": LINE["y"], "g": [label, "b"] * 4}, y="y", group="g")._repr_html_()
    assert html and "<svg" in html and "&lt;img" in html and "<img" not in html


def test_writing_and_saving_replace_no_file_of_the_users(tmp_path: Path) -> None:
    saved, page = tmp_path / "fit.json", tmp_path / "page"
    cj.fit("normal", {"y": LINE["y"][:4]}, y="y", save=saved).write(page)
    fit = cj.fit("normal", {"y": LINE["y"][4:]}, resume=saved)
    assert fit.parameter("mean").median == pytest.approx(np.mean(LINE["y"]))
    fit.write(page)
    assert "<svg" in (page / "index.html").read_text("utf-8")

    (page / "index.html").write_text("mine")
    with pytest.raises(cj.DataError, match="will not replace"):
        fit.write(page)
    with pytest.raises(cj.SpecError, match="not a saved fit"):
        cj.fit("normal", LINE, y="y", save=page / "index.html")
    assert (page / "index.html").read_text() == "mine"


def slope_in_a_child(_: int) -> float:
    return cj.fit("regression", LINE, formula="y ~ x").parameter("x").median


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_can_fit_after_its_parent_has() -> None:
    expected = slope_in_a_child(0)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.map_async(slope_in_a_child, [0]).get(timeout=300) == [expected]


@pytest.mark.skipif(sys.platform != "linux", reason="it finds the fit's threads in /proc")
def test_another_thread_runs_during_a_fit_and_ctrl_c_ends_the_work() -> None:
    def threads() -> set[str]:
        return set(os.listdir("/proc/self/task"))

    def interrupt_once_it_works() -> None:
        # Without the interpreter's lock, this could not see the fit's threads while they live.
        while len(threads() - before) < 3:
            time.sleep(0.01)
        time.sleep(1)
        signal.raise_signal(signal.SIGINT)

    before = threads()
    watcher = threading.Thread(target=interrupt_once_it_works, daemon=True)
    watcher.start()
    with pytest.raises(KeyboardInterrupt):
        # Left alone, this takes many minutes.
        cj.fit("regression", SEEDLINGS, formula=MIXED, simulate=10_000)
    # The limit only keeps a failure from hanging.
    limit = time.monotonic() + 60
    while threads() - before:
        assert time.monotonic() < limit, "the work goes on"
        time.sleep(0.05)


def test_importing_loads_no_other_library() -> None:
    code = "import sys, pyconjugate; print(*{'numpy', 'narwhals', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""
