"""A conjugate pair that is updated step by step."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Self

from . import _native
from ._arrays import Floats, floats, whole
from ._distribution import Distribution
from ._errors import DataError, SpecError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Keys = list[tuple[str, float]]

# A name, a prior and the constants
Stated = tuple[str, Keys | None, Keys]


class Model:
    """A conjugate pair, with its prior and the data so far. It can be copied and pickled.

    It keeps only sufficient statistics, so it cannot check the model against the rows as `fit` does.

    Args:
        name: A pair, such as `beta-bernoulli`, `gamma-poisson` or `normal`.
        prior: Its keys, such as `{"a": 2, "b": 2}` or `{"alpha": [1, 1, 2]}`. The default is Jeffreys'
            or the reference prior.
        known: The pair's constant, such as `{"sigma": 0.3}` or `{"categories": 3}`.

    Example:
        >>> import pyconjugate as cj
        >>> counter = cj.Model("gamma-poisson", prior={"shape": 2, "rate": 1})
        >>> counter.update(3, exposure=1).update([12, 0, 41], exposure=[5, 0.5, 20]).posterior
        {'shape': 58.0, 'rate': 27.5}
    """

    def __init__(
        self,
        name: str,
        *,
        prior: Mapping[str, ArrayLike] | None = None,
        known: Mapping[str, float] | None = None,
    ) -> None:
        self._stated = (name, None if prior is None else _keys(prior), _keys(known or {}))
        self._native = _native.Model(*self._stated, None)

    def update(
        self,
        y: ArrayLike,
        *,
        trials: ArrayLike | None = None,
        exposure: ArrayLike | None = None,
        censored: ArrayLike | None = None,
        sigma: ArrayLike | None = None,
    ) -> Self:
        """Takes in one observation or many, and returns this model. A failed update changes nothing.

        Args:
            y: The observations. A category is its position from 0, and an observation of
                `dirichlet-multinomial` is a row of counts.
            trials: The number of trials behind each count of successes.
            exposure: The time or area behind each count of events, which is otherwise 1.
            censored: True where a lifetime is known only to exceed `y`.
            sigma: Each measurement's own noise sd.
        """
        import numpy as np

        values = floats("y", y)
        if values.ndim > 1 + self._native.takes_rows():
            raise DataError(f"`y` has {values.ndim} dimensions, which is too many for this model")
        rows = np.atleast_2d(values) if self._native.takes_rows() else values.reshape(-1, 1)
        given = {"trials": trials, "exposure": exposure, "censored": censored, "sigma": sigma}
        companion = None
        for key, own in given.items():
            if own is None:
                continue
            if key != self._native.companion():
                raise SpecError(f"{self._stated[0]} has no use for `{key}`")
            companion = floats(key, own)
            if companion.shape not in ((), (len(rows),)):
                raise DataError(
                    f"`y` has {len(rows)} values, and `{key}` has the shape {companion.shape}"
                )
            companion = np.full(len(rows), companion)
        self._native = self._native.updated(rows, companion)
        return self

    @property
    def posterior(self) -> dict[str, float]:
        """The posterior's keys, which can be another model's `prior`."""
        return dict(self._native.posterior())

    @property
    def ln_evidence(self) -> float | None:
        """The log probability of the data so far, or None under an improper prior."""
        return self._native.ln_evidence()

    @property
    def names(self) -> list[str]:
        """The names of the parameters."""
        return self._native.names()

    def parameter(self, name: str | None = None) -> Distribution:
        """The posterior of the parameter with this name, or else of the first."""
        return Distribution(self._native.parameter(self.names[0] if name is None else name))

    def predictive(self, size: float = 1, *, category: int | None = None) -> Distribution:
        """The total of the next `size` trials, units of exposure or observations.

        If the model has categories, give the position of one.
        """
        each = self._native.predictives(size)
        if len(each) == 1 and category is None:
            return Distribution(each[0])
        if len(each) == 1:
            raise SpecError(f"{self._stated[0]} has no categories")
        if category is None or category not in range(len(each)):
            raise SpecError(f"`category` must be from 0 to {len(each) - 1}")
        return Distribution(each[category])

    def draws(self, count: int = 4000, *, seed: int = 0) -> dict[str, Floats]:
        """Independent joint draws, by parameter. The same seed gives the same ones."""
        return dict(self._native.draws(whole("count", count), whole("seed", seed)))

    def __getstate__(self) -> tuple[Stated, str]:
        return self._stated, self._native.statistics()

    def __setstate__(self, state: tuple[Stated, str]) -> None:
        self._stated = state[0]
        self._native = _native.Model(*self._stated, state[1])

    def __repr__(self) -> str:
        try:
            return f"<Model {self._stated[0]}: posterior {self.posterior}>"
        except DataError:
            return f"<Model {self._stated[0]}: no proper posterior yet>"


def _keys(settings: Mapping[str, ArrayLike]) -> Keys:
    """The library numbers the items of a list: `alpha1`, `alpha2` and so on."""
    keys = []
    for key, value in settings.items():
        values = floats(key, value)
        for position, own in enumerate(values.ravel(), 1):
            keys.append((f"{key}{position}" if values.ndim else key, float(own)))
    return keys
