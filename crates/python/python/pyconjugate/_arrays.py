"""Checks and converts what the native module takes.

NumPy takes longer to import than this whole package, so each function imports it when it is called.
"""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, TypeAlias

from ._errors import DataError, SpecError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = "NDArray[np.float64]"


def floats(name: str, values: ArrayLike) -> Floats:
    """The values as an array of the same shape. A masked one becomes NaN."""
    import numpy as np

    try:
        array = np.asanyarray(values)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"its type is {array.dtype}")
        array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as cause:
        raise DataError(f"`{name}` must hold numbers: {cause}") from None
    if hasattr(array, "mask"):
        array = np.ma.filled(array, np.nan)
    return np.require(array, requirements=["ALIGNED", "ENSUREARRAY"])


def whole(name: str, value: int) -> int:
    """A count or a seed, which must fit in 64 bits without a sign."""
    if not 0 <= operator.index(value) < 2**64:
        raise SpecError(f"`{name}` is {value}, but must be from 0 to 2**64 - 1")
    return operator.index(value)
