"""A linear regression that is updated step by step."""

from __future__ import annotations

import copy
import warnings
from typing import TYPE_CHECKING, Any, Self

from . import _native
from ._arrays import Floats, floats, whole
from ._errors import DataError, DoubtWarning, SpecError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class Regression:
    """y ~ N(Φw, σ²I) with w ~ N(0, I/α), on the rows so far. It can be copied and pickled.

    Its memory does not grow with the rows, so it cannot check the model against them as `fit` does.

    Args:
        features: The number of columns of Φ, if `x` is that matrix. No intercept is added.
        degree: Or else a polynomial's degree, whose features are ((x − center)/scale)ᵏ.
        center: See `degree`.
        scale: See `degree`.
        alpha: The precision of the weights' prior, which is otherwise flat. It needs `sigma`.
        sigma: The noise's sd. Without it, σ² has the prior 1/σ², and intervals are Student's.

    Example:
        >>> import pyconjugate as cj
        >>> line = cj.Regression(degree=1).update([0, 1, 2], [1.1, 1.9, 3.2]).update([3, 4], [3.9, 5.1])
        >>> line.predict(5)["mean"].round(2)
        array([6.04])
    """

    def __init__(
        self,
        features: int | None = None,
        *,
        degree: int | None = None,
        center: float = 0,
        scale: float = 1,
        alpha: float | None = None,
        sigma: float | None = None,
    ) -> None:
        if features is None and degree is not None:
            empty = _native.Regression.polynomial(whole("degree", degree), center, scale)
        elif features is not None and (degree, center, scale) == (None, 0, 1):
            empty = _native.Regression.matrix(whole("features", features))
        else:
            raise SpecError("give either `features`, or `degree` with any `center` and `scale`")
        self._native = empty.with_prior(alpha, sigma)

    def update(self, x: ArrayLike, y: ArrayLike) -> Self:
        """Takes in one row or many, and returns this regression. A failed update changes nothing."""
        responses = floats("y", y)
        if responses.ndim > 1:
            raise DataError(f"`y` has {responses.ndim} dimensions, but must have at most one")
        self._native = self._native.updated(self._rows(x), responses.ravel())
        return self

    def with_prior(self, *, alpha: float | None = None, sigma: float | None = None) -> Self:
        """A regression of the same rows under another prior."""
        other = copy.copy(self)
        other._native = self._native.with_prior(alpha, sigma)
        return other

    @property
    def rows(self) -> int:
        """How many rows it has taken in."""
        return self._native.rows()

    @property
    def mean(self) -> Floats:
        """The posterior mean of the weights, m."""
        return self._native.mean()

    @property
    def covariance(self) -> Floats | None:
        """Their posterior covariance S, or None if σ is unknown and too few rows leave it infinite."""
        return self._native.covariance()

    @property
    def ln_evidence(self) -> float | None:
        """The log density of the rows so far, or None under a flat prior."""
        return self._native.ln_evidence()

    def predict(
        self, x: ArrayLike, *, level: float = 0.95, plug_in: bool = False
    ) -> dict[str, Floats]:
        """The predictive at each row of `x`.

        The keys are `mean`, `sd`, `lower` and `upper` for a new observation, and `epistemic_sd`,
        `epistemic_lower` and `epistemic_upper` for the curve. An sd may be infinite.

        Args:
            x: The inputs, as for `update`.
            level: The probability in each interval.
            plug_in: Use least squares, as if its weights and σ were exact. Those intervals are too
                narrow, and are here to be compared with.
        """
        import numpy as np

        rows = self._rows(x)
        columns = self._native.predict(rows, level, plug_in)
        return {name: np.full(len(rows), np.inf) if own is None else own for name, own in columns}

    def empirical_bayes(
        self, *, alphas: ArrayLike | None = None, sigmas: ArrayLike | None = None
    ) -> dict[str, float]:
        """The `alpha` and `sigma` of the highest evidence, on the grid of both lists if they are given.

        Warns:
            DoubtWarning: If the evidence has no peak there, but goes on rising.
        """
        grid = None
        if alphas is not None and sigmas is not None:
            grid = (
                floats("alphas", alphas).ravel().tolist(),
                floats("sigmas", sigmas).ravel().tolist(),
            )
        elif alphas is not None or sigmas is not None:
            raise SpecError("a grid needs both `alphas` and `sigmas`")
        alpha, sigma, is_peak = self._native.empirical_bayes(grid)
        if not is_peak:
            message = (
                "The evidence is highest at the edge of the search, so this α and σ are no peak."
            )
            warnings.warn(DoubtWarning(message, "boundary"), stacklevel=2)
        return {"alpha": alpha, "sigma": sigma}

    def draws(self, count: int = 4000, *, seed: int = 0) -> dict[str, Floats]:
        """Independent joint draws of the `weights`, a row for each, and of `sigma`."""
        drawn = self._native.draws(whole("count", count), whole("seed", seed))
        return {"weights": drawn[:, :-1], "sigma": drawn[:, -1]}

    def _rows(self, x: ArrayLike) -> Floats:
        """A flat array is a column if there is one input, and otherwise a row."""
        array = floats("x", x)
        if array.ndim > 2:
            raise DataError(f"`x` has {array.ndim} dimensions, but must have at most two")
        if array.ndim == 2:
            return array
        return array.reshape(-1, 1) if self._native.inputs() == 1 else array.reshape(1, -1)

    def __copy__(self) -> Self:
        other = object.__new__(type(self))
        other._native = self._native
        return other

    def __getstate__(self) -> Any:
        return self._native.to_json()

    def __setstate__(self, state: str) -> None:
        self._native = _native.Regression.from_json(state)

    def __repr__(self) -> str:
        return f"<Regression of {self.rows} rows>"
