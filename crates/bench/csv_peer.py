"""Fits a cubic to the x and y of a CSV file with polars and scikit-learn, as a whole process."""

import json
import sys

import polars as pl
from sklearn.linear_model import BayesianRidge


def main() -> None:
    powers = [(pl.col("x") ** power).alias(f"x{power}") for power in range(4)]
    table = pl.scan_csv(sys.argv[1]).select(*powers, "y").collect()
    flat = {"alpha_1": 0, "alpha_2": 0, "lambda_1": 0, "lambda_2": 0}
    model = BayesianRidge(fit_intercept=False, compute_score=True, copy_X=False, **flat)
    model.fit(table.drop("y").to_numpy(writable=True), table["y"].to_numpy())
    parameters = [{"mean": weight} for weight in model.coef_]
    print(json.dumps({"parameters": parameters, "ln_evidence": model.scores_[-1]}))


if __name__ == "__main__":
    main()
