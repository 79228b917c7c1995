"""What the package raises, and what it warns of."""

from typing import Any


class ConjugateError(ValueError):
    """There is no answer. The message names the place, and then the cause."""

    __module__ = "pyconjugate"


class SpecError(ConjugateError):
    """The model or the question makes no sense, whatever the data are."""

    __module__ = "pyconjugate"


class DataError(ConjugateError):
    """The data cannot be read, or cannot answer the question."""

    __module__ = "pyconjugate"


class DoubtWarning(UserWarning):
    """A reason to doubt a result.

    Attributes:
        code: The kind of doubt, such as `autocorrelation` or `outlier`.
        remedy: If there is a model without the fault, the keywords that state it, so that
            `fit(data=table, **warning.remedy)` follows the advice.
    """

    __module__ = "pyconjugate"

    def __init__(self, message: str, code: str = "", remedy: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.remedy = remedy
