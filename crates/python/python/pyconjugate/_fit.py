"""`fit`, and what can be asked of its result."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from . import _native, _options
from ._arrays import Floats, whole
from ._distribution import Distribution
from ._errors import ConjugateError, DataError, DoubtWarning, SpecError

# These are left out when a model is fitted again for its predictions. They would add others, write a
# file or take time, and none of them changes the posterior.
NOT_FOR_PREDICTING = {"predict", "predict-at", "next", "save", "simulate", "sets", "figures"}


def fit(model: str, data: Any = None, *, lang: str = "en", **options: Any) -> Fit:
    """Fits a model, answers its questions, and checks it against the rows.

    Args:
        model: `regression`, or a family such as `beta-binomial`, `gamma-poisson` or `normal`.
        data: A pandas, polars or Arrow table, a dict of arrays, or the path of a CSV or XLSX file.
            A list of those is read one after another. Leave it out with `given` or `resume`.
        lang: The language of sentences and figures: `en` or `ko`.
        **options: The options of `report fit`, with `_` for `-`. `options()` lists them. A value
            is the option's text, or a number, a truth, a list or a dict. None leaves it out.

    Raises:
        SpecError: If the model or its options make no sense.
        DataError: If the data cannot be read, or cannot answer the question.

    Warns:
        DoubtWarning: For each reason to doubt the result.

    Example:
        >>> import pyconjugate as cj
        >>> table = {"dose": [1, 2, 3, 4, 5, 6], "effect": [-2.9, -2.3, -0.6, 0.4, 1.3, 2.7]}
        >>> fit = cj.fit("regression", table, formula="effect ~ dose", level=0.9)
        >>> round(fit.parameter("dose").median, 2)
        1.14
    """
    request = Request.of(model, data, lang, options)
    result = Fit(request, request.run())
    for doubt in result.warnings:
        warnings.warn(doubt, stacklevel=2)
    return result


class Request(NamedTuple):
    """All that the native module needs for a fit."""

    model: str
    sources: list[_native.Table | str]
    options: dict[str, Any]
    lang: str
    unreadable: list[str]

    @classmethod
    def of(cls, model: str, data: Any, lang: str, keywords: dict[str, Any]) -> Request:
        """Checks the keywords, and copies the tables."""
        request = cls(model, [], {}, lang, [])
        for keyword, value in keywords.items():
            option = _options.find(keyword)
            if option.placeholder == "FILE" and _is_table(value):
                request.add_table(value, option.name)
            elif value is not None:
                request.options[option.name] = _options.plain(option, value)
        for table in data if isinstance(data, list) else [data]:
            if isinstance(table, str | os.PathLike):
                request.sources.append(os.fsdecode(table))
            elif table is not None:
                request.add_table(table, None)
        return request

    def add_table(self, data: Any, role: str | None) -> int:
        """Adds rows to fit, or else the table of the option `role`, and gives their number."""
        from . import _tables

        table, rows, unreadable = _tables.convert(data, role)
        self.sources.append(table)
        self.unreadable.extend(unreadable)
        if role:
            self.options[role] = role
        return rows

    def run(self) -> _native.Fit:
        """Fits it. An error gains notes on what only Python knows."""
        try:
            return _native.Fit(self.model, self.sources, [*self.options.items()], self.lang)
        except ConjugateError as error:
            if note := _options.spelling_note(str(error)):
                error.add_note(note)
            for name in self.unreadable:
                if f'"{name}"' in str(error):
                    error.add_note(
                        f'Column "{name}" was left out, because its cells are not all '
                        "numbers, all labels, all truths or all dates."
                    )
            raise


class Fit:
    """A model that has met its data. In a notebook it shows its answer and figures.

    A pickled fit keeps its `results`, `answer` and `warnings`. It drops the rows and the posterior,
    so its methods then raise an error.

    Attributes:
        results: What `report fit --json` prints, as a dict.
        answer: The answer's sentences.
    """

    def __init__(self, request: Request, native: _native.Fit) -> None:
        self.results: dict[str, Any] = json.loads(native.json)
        self.answer: list[str] = native.answer
        self._live: tuple[Request, _native.Fit] | None = (request, native)

    @property
    def warnings(self) -> list[DoubtWarning]:
        """The reasons to doubt the result, each of which `fit` has issued."""
        return [_doubt(warning) for warning in self.results["warnings"]]

    def parameter(self, name: str, *, group: str | None = None) -> Distribution:
        """The posterior of a parameter or a derived quantity. With groups, name one."""
        return Distribution(self._parts()[1].parameter(name, _label(group)))

    def draws(
        self, count: int = 4000, *, seed: int = 0, group: str | None = None
    ) -> dict[str, Floats]:
        """Independent joint draws, by parameter. The same seed gives the same ones."""
        count, seed = whole("count", count), whole("seed", seed)
        return dict(self._parts()[1].draws(count, seed, _label(group)))

    def to_arviz(
        self, draws: int = 1000, *, chains: int = 4, seed: int = 0, group: str | None = None
    ) -> Any:
        """Draws as the `posterior` of a DataTree, or of an InferenceData before ArviZ 1.0.

        They are independent. They are dealt into chains only because ArviZ's summaries expect several.
        """
        import arviz

        shape = (whole("chains", chains), whole("draws", draws))
        drawn = self.draws(chains * draws, seed=seed, group=group)
        posterior = {name: values.reshape(shape) for name, values in drawn.items()}
        if arviz.__version__.startswith("0."):
            return arviz.from_dict(posterior=posterior)
        return arviz.from_dict({"posterior": posterior})

    def predict(self, data: Any, *, group: str | None = None) -> Any:
        """A prediction for each row of a table, as the same kind of table.

        The columns are the numbers of the JSON's `predictions`: `mean`, `sd`, `lower` and `upper` for a
        new observation, and `epistemic_sd`, `epistemic_lower` and `epistemic_upper` for the curve. A
        transformed response adds columns that start with `own_units_`. A number that the JSON gives as
        null, such as the sd of tails too heavy for one, is a missing value.

        Each call fits the model again with the option `predict`, so ask for all rows at once.

        Raises:
            DataError: If a row lacks an input, or the fit's file has changed since.

        Warns:
            DoubtWarning: If the rows bring a new doubt, as those far outside the data do.
        """
        import numpy as np

        from . import _tables

        if isinstance(data, str | os.PathLike):
            raise DataError(
                "read the file into a table first, or give `fit` its path as `predict=`"
            )
        first, native = self._parts()
        kept = {key: own for key, own in first.options.items() if key not in NOT_FOR_PREDICTING}
        request = first._replace(sources=[*first.sources], options=kept, unreadable=[])
        rows = request.add_table(data, "predict")
        if rows == 0:
            raise DataError("predict: the table has no rows")
        again = Fit(request, request.run())
        old, new = (_part(own, _label(group)) for own in (json.loads(native.json), again.results))
        if old["parameters"] != new["parameters"]:
            raise DataError("a file that this fit read has changed since; fit it again")
        predictions = new.get("predictions", [])
        if len(predictions) != rows:
            raise DataError(
                f"predict: an input is missing in {rows - len(predictions)} of the {rows} rows; "
                "fill those in, or drop them"
            )
        known = {own["message"] for own in self.results["warnings"]}
        for warning in again.results["warnings"]:
            if warning["message"] not in known:
                warnings.warn(_doubt(warning), stacklevel=2)
        cells = [dict(_numbers(own)) for own in predictions]
        names = dict.fromkeys(name for row in cells for name in row)
        order = sorted(names, key=lambda name: ("own_units" in name, "epistemic" in name))
        columns = {name: np.array([row.get(name) for row in cells], float) for name in order}
        return _tables.like(data, columns)

    def write(self, folder: str | os.PathLike[str]) -> None:
        """Writes the page into a folder, as `report fit --out` does, but with SVG images and no PNG.

        It replaces only what an earlier page left there.
        """
        self._parts()[1].write(os.fspath(folder))

    def _parts(self) -> tuple[Request, _native.Fit]:
        if self._live is None:
            raise SpecError("a fit that was pickled keeps only its results; fit it again")
        return self._live

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_live": None}

    def __copy__(self) -> Fit:
        return Fit(*self._live) if self._live else self

    def __deepcopy__(self, memo: dict[int, Any]) -> Fit:
        return self.__copy__()

    def __repr__(self) -> str:
        return "\n".join(self.answer)

    def _repr_html_(self) -> str | None:
        return self._live[1].fragment() if self._live else None


def _is_table(value: Any) -> bool:
    return isinstance(value, Mapping) or hasattr(value, "columns")


def _label(group: Any) -> str | None:
    """The label that a column's cell has, in which a number has no needless `.0`."""
    if isinstance(group, float) and group.is_integer():
        return str(int(group))
    return None if group is None else str(group)


def _doubt(warning: dict[str, Any]) -> DoubtWarning:
    remedy = _options.keywords(warning["try"]) if "try" in warning else None
    message = warning["message"]
    if "group" in warning and warning["group"] not in message:
        message = f"{warning['group']}: {message}"
    if remedy:
        keywords = "".join(f", {key}={own!r}" for key, own in remedy.items() if key != "model")
        message += f"\nfit({remedy['model']!r}, data{keywords})"
    elif note := _options.spelling_note(message):
        message += f"\n{note}"
    return DoubtWarning(message, warning["code"], remedy)


def _part(results: dict[str, Any], group: str | None) -> dict[str, Any]:
    """The results of one group, or all of them if there are no groups."""
    each: list[dict[str, Any]] = results.get("groups", [results])
    parts = {own.get("name"): own for own in each}
    if group in parts:
        return parts[group]
    if None in parts:
        raise SpecError(f"there is no group `{group}`; the fit has no groups")
    raise SpecError(f"`group` must be one of {', '.join(map(str, [*parts][:20]))}")


def _numbers(entry: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, float | None]]:
    """A prediction's numbers by their columns' names. What only repeats its inputs is left out."""
    for key, value in entry.items():
        if key.endswith("interval"):
            stem = prefix + key.removesuffix("interval")
            yield from zip((stem + "lower", stem + "upper"), value or (None, None), strict=True)
        elif isinstance(value, dict) and key != "at":
            yield from _numbers(value, f"{prefix}{key}_")
        elif value is None or isinstance(value, float):
            yield prefix + key, value
