"""The distribution of one quantity."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from . import _native
from ._arrays import Floats, floats, whole

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class Distribution:
    """A parameter's posterior, or a forecast. `Fit.parameter` and `Model.parameter` give one.

    Its functions take a number or an array, and give the same.
    """

    def __init__(self, native: _native.Distribution) -> None:
        self._native = native

    @property
    def mean(self) -> float | None:
        """The mean, or None if the tails are too heavy for one."""
        return self._native.mean()

    @property
    def sd(self) -> float | None:
        """The standard deviation, or None if the tails are too heavy for one."""
        return self._native.sd()

    @property
    def median(self) -> float:
        """The value with half of the probability on each side."""
        return self._native.median()

    @property
    def mode(self) -> float | None:
        """The most probable value, or None if there is no single one."""
        return self._native.mode()

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """The interval with this probability and equal tails."""
        return self._native.interval(level)

    def density(self, x: ArrayLike) -> Any:
        """The density at `x`, or its probability if the quantity is a count."""
        return _each(self._native.density, "x", x)

    def cdf(self, x: ArrayLike) -> Any:
        """The probability of at most `x`."""
        return _each(self._native.cdf, "x", x)

    def survival(self, x: ArrayLike) -> Any:
        """The probability of more than `x`. Far in the tail it keeps digits that `1 - cdf` loses."""
        return _each(self._native.survival, "x", x)

    def quantile(self, probability: ArrayLike) -> Any:
        """The least value at which the `cdf` reaches `probability`."""
        return _each(self._native.quantile, "probability", probability)

    def draws(self, count: int = 4000, *, seed: int = 0) -> Floats:
        """Independent draws. The same seed gives the same ones."""
        return self._native.draws(whole("count", count), whole("seed", seed))

    def __repr__(self) -> str:
        lower, upper = self.interval()
        return f"<Distribution: median {self.median:.4g}, 95% from {lower:.4g} to {upper:.4g}>"


def _each(function: Callable[[Floats], Floats], name: str, values: ArrayLike) -> Any:
    array = floats(name, values)
    results = function(array.ravel())
    return results.reshape(array.shape) if array.ndim else float(results[0])
