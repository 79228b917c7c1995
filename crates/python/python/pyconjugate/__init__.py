"""Bayesian inference without a sampler.

`fit` takes a model's name and a table, and gives an answer in words, its figures and the
reasons to doubt it. `Model` and `Regression` are updated step by step, as in a course.

    >>> import pyconjugate as cj
    >>> fit = cj.fit("beta-bernoulli", {"heads": [1, 0, 1, 1]}, y="heads", prior={"a": 2, "b": 2})
    >>> round(fit.parameter("p").mean, 3)
    0.625
"""

from ._distribution import Distribution
from ._errors import ConjugateError, DataError, DoubtWarning, SpecError
from ._fit import Fit, fit
from ._model import Model
from ._native import VERSION as __version__
from ._options import options
from ._regression import Regression

__all__ = [
    "ConjugateError",
    "DataError",
    "Distribution",
    "DoubtWarning",
    "Fit",
    "Model",
    "Regression",
    "SpecError",
    "__version__",
    "fit",
    "options",
]
