"""The course's exercises and lab, with models that are updated step by step."""

import copy
import json
import math
import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyconjugate as cj
import pytest
from conftest import REFERENCE, ROOT, needs_reference

COURSE = json.loads((ROOT / "tests/data/course.json").read_text("utf-8"))
SINE = pd.read_csv(ROOT / "reports/regression/sine.csv")


def test_counts_one_by_one_equal_all_at_once_and_the_course() -> None:
    rows = pd.read_csv(ROOT / "reports/gamma-poisson/counts.csv")
    expected = COURSE["gamma-poisson"]
    stepped = cj.Model("gamma-poisson", prior={"shape": 2, "rate": 1})
    whole = copy.copy(stepped).update(rows["count"], exposure=rows["seconds"])
    for count, seconds in zip(rows["count"], rows["seconds"], strict=True):
        stepped = pickle.loads(pickle.dumps(stepped.update(count, exposure=seconds)))
    for model in (stepped, whole):
        assert model.posterior == pytest.approx(expected["posterior"])
        assert model.ln_evidence == pytest.approx(expected["ln_evidence"], rel=1e-9)
        assert model.parameter().interval() == pytest.approx(expected["interval"], rel=1e-9)
        assert model.parameter("rate").survival(2.5) == pytest.approx(
            expected["probability_above_2.5"]
        )
        assert model.predictive(10).mean == pytest.approx(10 * expected["mean"])
    assert whole.draws(10_000)["rate"].mean() == pytest.approx(expected["mean"], abs=0.012)


BETA, GAMMA, DIRICHLET = {"a": 1, "b": 1}, {"shape": 1, "rate": 1}, {"alpha": [1, 1, 2]}


@pytest.mark.parametrize(
    ("name", "prior", "data", "posterior"),
    [
        ("beta-bernoulli", BETA, {"y": [True, False, True]}, [3, 2]),
        ("beta-binomial", BETA, {"y": [3, 4], "trials": 10}, [8, 14]),
        ("gamma-exponential", GAMMA, {"y": [2, 5], "censored": [False, True]}, [2, 8]),
        ("normal-normal", {"mean": 0, "sd": 1}, {"y": 3, "sigma": 1}, [1.5, math.sqrt(0.5)]),
        ("dirichlet-categorical", DIRICHLET, {"y": [0, 2, 2]}, [2, 1, 4]),
        ("dirichlet-multinomial", DIRICHLET, {"y": [5, 0, 1]}, [6, 1, 3]),
    ],
)
def test_each_kind_of_observation_updates_as_the_textbook_says(
    name: str, prior: dict[str, Any], data: dict[str, Any], posterior: list[float]
) -> None:
    known = {"categories": 3} if prior is DIRICHLET else None
    model = cj.Model(name, prior=prior, known=known).update(**data)
    assert list(model.posterior.values()) == pytest.approx(posterior)
    assert cj.Model(name, prior=model.posterior, known=known).posterior == pytest.approx(
        model.posterior
    )


def test_a_failed_update_changes_nothing() -> None:
    model = cj.Model("gamma-poisson", prior=GAMMA)
    bad: list[dict[str, Any]] = [
        {"y": [1, -1]},
        {"y": [1, math.nan]},
        {"y": ["1"]},
        {"y": [[1, 2]]},
        {"y": [1, 2], "exposure": [1]},
        {"y": 1, "trials": 2},
    ]
    for data in bad:
        with pytest.raises(cj.ConjugateError):
            model.update(**data)
    assert model.posterior == GAMMA

    line = cj.Regression(degree=1)
    rows: list[Any] = [([1, math.nan], [1, 2]), ([1, 2], [1]), (np.ones((2, 2)), [1, 2])]
    for x, y in rows:
        with pytest.raises(cj.DataError):
            line.update(x, y)
    assert line.rows == 0


def test_a_distribution_takes_numbers_and_arrays() -> None:
    # Beta(2, 1) has the density 2p.
    p = cj.Model("beta-bernoulli", prior=BETA).update(1).parameter("p")
    assert (p.density(0.3), p.cdf(0.3), p.quantile(0.25)) == pytest.approx((0.6, 0.09, 0.5))
    assert p.cdf([[0.1], [0.2]]) == pytest.approx(np.array([[0.01], [0.04]]))
    assert p.draws(10_000).mean() == pytest.approx(2 / 3, abs=0.01)
    for ask in (
        lambda: p.cdf(math.nan),
        lambda: p.quantile(2),
        lambda: p.draws(-1),
        lambda: p.draws(2**40),
    ):
        with pytest.raises(cj.ConjugateError):
            ask()


def test_a_regression_row_by_row_equals_the_whole_matrix_and_the_course() -> None:
    expected = COURSE["regression"]
    at = np.array([own["x"] for own in expected["predictions"]])
    stepped = cj.Regression(degree=5, scale=3, alpha=1, sigma=0.1)
    assert stepped.covariance == pytest.approx(np.eye(6))
    for x, y in zip(SINE.x, SINE.y, strict=True):
        stepped = pickle.loads(pickle.dumps(stepped.update(x, y)))
    whole = cj.Regression(6, alpha=1, sigma=0.1).update(np.vander(SINE.x / 3, 6, True), SINE.y)
    for model, inputs in [(stepped, at), (whole, np.vander(at / 3, 6, True))]:
        assert model.mean == pytest.approx(expected["weights"], rel=1e-9)
        assert model.ln_evidence == pytest.approx(expected["ln_evidence"], rel=1e-9)
        for key in ("mean", "epistemic_sd", "sd"):
            values = [own[key] for own in expected["predictions"]]
            assert model.predict(inputs)[key] == pytest.approx(values, rel=1e-9)
    assert whole.draws(10_000)["weights"].std(axis=0) == pytest.approx(
        expected["weight_sds"], rel=0.03
    )


def test_empirical_bayes_finds_the_courses_peak_and_warns_at_an_edge() -> None:
    cubic = pd.read_csv(ROOT / "reports/evidence/cubic.csv")
    model = cj.Regression(degree=3).update(cubic.x, cubic.y)
    assert model.empirical_bayes() == pytest.approx(
        {"alpha": 0.362503, "sigma": 0.168697}, rel=1e-5
    )
    with pytest.warns(cj.DoubtWarning, match="edge"):
        model.empirical_bayes(alphas=[10, 20, 30], sigmas=[1, 2, 3])


@needs_reference
def test_the_labs_draws_give_the_courses_hit_counts() -> None:
    hits = {method: {"covered": 0, "gap": 0} for method in COURSE["coverage"]["hits"]}
    grid = {"alphas": np.logspace(-3, 2, 26), "sigmas": np.linspace(0.05, 0.6, 56)}
    for _, rows in pd.read_csv(Path(REFERENCE or "", "course/lab-draws.csv")).groupby("set"):
        parts = dict(list(rows.groupby("part")))
        model = cj.Regression(degree=5, scale=3).update(parts["train"].x, parts["train"].y)
        methods = {
            "plug-in": model,
            "true-noise": model.with_prior(alpha=1, sigma=0.2),
            "small-noise": model.with_prior(alpha=1, sigma=0.05),
            "empirical": model.with_prior(**model.empirical_bayes(**grid)),
        }
        for method, own in methods.items():
            for region in ("covered", "gap"):
                band = own.predict(parts[region].x, level=0.9, plug_in=method == "plug-in")
                hits[method][region] += parts[region].y.between(band["lower"], band["upper"]).sum()
    assert hits == COURSE["coverage"]["hits"]
