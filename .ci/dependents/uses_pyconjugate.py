"""Uses an installed pyconjugate with nothing but its own dependencies."""

import pyconjugate as cj

table = {"x": [0, 1, 2, 3, 4], "y": [1.1, 1.9, 3.2, 3.9, 5.1]}
fit = cj.fit("regression", table, formula="y ~ x")
assert abs(fit.predict({"x": [5]})["mean"][0] - 6.04) < 1e-9
assert "<svg" in fit._repr_html_()
print(fit)
