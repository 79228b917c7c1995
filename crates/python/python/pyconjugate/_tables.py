"""From any library's table to typed columns, and back. Narwhals speaks to each library.

This module imports NumPy and Narwhals, so it is itself imported only when a table is first given.
"""

import datetime
import numbers
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, NamedTuple

import narwhals as nw
import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import floats
from ._errors import DataError

# Past this, neighbouring whole numbers are one float, so a column of them is taken for identifiers.
LARGEST_EXACT = 2**53


class Numbers(NamedTuple):
    """NaN is a missing value."""

    numbers: NDArray[np.float64]


class Labels(NamedTuple):
    """`order` is None for plain strings, and empty for categories in no order."""

    labels: list[str | None]
    order: list[str] | None


class Moments(NamedTuple):
    """Microseconds since 1970 by the column's own clock, and by UTC's if it has a zone."""

    local: NDArray[np.int64]
    utc: NDArray[np.int64] | None


Column = Numbers | Labels | Moments


class Converted(NamedTuple):
    """A table, its number of rows, and the names of the columns that no model could read."""

    table: _native.Table
    rows: int
    unreadable: list[str]


def convert(data: Any, role: str | None = None) -> Converted:
    """Copies a table. With a `role`, it is the table that the option of that name reads."""
    if isinstance(data, Mapping):
        found = [(str(name), _of_values(name, own)) for name, own in data.items()]
    else:
        found = [(str(own.name), _of_series(own)) for own in _frame(data).iter_columns()]
    columns = [(name, own) for name, own in found if own is not None]
    unreadable = [name for name, own in found if own is None]
    rows = len(columns[0][1][0]) if columns else 0
    return Converted(_native.Table(columns, role), rows, unreadable)


def like(data: Any, columns: dict[str, NDArray[np.float64]]) -> Any:
    """The columns as the same kind of table as `data`. NaN becomes that library's missing value."""
    if isinstance(data, Mapping):
        return columns
    given = _frame(data)
    frame = nw.from_dict(columns, backend=given.implementation)
    if given.implementation.is_pandas_like():
        return frame.to_native().set_axis(data.index)
    return frame.with_columns(nw.all().fill_nan(None)).to_native()


def _frame(data: Any) -> nw.DataFrame[Any]:
    try:
        frame = nw.from_native(data, eager_only=True, pass_through=True)
    except nw.exceptions.NarwhalsError as cause:
        raise DataError(str(cause)) from None
    if isinstance(frame, nw.DataFrame):
        return frame
    if hasattr(data, "collect"):
        raise DataError("the table is lazy; call its `collect()` first")
    # A single column can be an Arrow stream too.
    is_table = hasattr(data, "columns") or hasattr(data, "schema")
    if is_table and hasattr(data, "__arrow_c_stream__"):
        return nw.from_arrow(data, backend="pyarrow")
    raise DataError(
        "the data must be a pandas, polars or Arrow table, a dict of arrays or a path, "
        f"and not of type {type(data).__name__}"
    )


def _of_series(series: nw.Series[Any]) -> Column | None:
    dtype, native = series.dtype, series.to_native()
    if str(getattr(native, "dtype", "")).startswith("period["):
        return _of_values(series.name, native.dt.to_timestamp())
    if dtype.is_integer():
        ends = (series.min(), series.max()) if series.count() else ()
        if any(abs(int(end)) > LARGEST_EXACT for end in ends):
            return _labels(_cells(series), order=[])
    if dtype.is_integer() or dtype.is_float():
        return Numbers(floats(series.name, series.cast(nw.Float64).to_numpy()))
    if dtype == nw.Categorical or dtype == nw.Enum:
        return _labels(_cells(series), _declared_order(series))
    if dtype == nw.String and not series.implementation.is_pandas_like():
        return Labels(series.to_list(), None)
    if isinstance(dtype, nw.Datetime) and dtype.time_zone:
        clocks = (series, series.dt.convert_time_zone("UTC"))
        local, utc = (own.dt.replace_time_zone(None).to_numpy() for own in clocks)
        return Moments(_microseconds(local), _microseconds(utc))
    if dtype == nw.Datetime or dtype == nw.Duration or dtype == nw.Date:
        array = series.to_numpy()
        if array.dtype.kind in "Mm":
            return _of_values(series.name, array)
    return None if dtype.is_nested() else _of_objects(_cells(series))


def _cells(series: nw.Series[Any]) -> list[Any]:
    """Each library has its own marks for a missing value, which all become None."""
    pairs = zip(series.to_list(), series.is_null().to_list(), strict=True)
    return [None if is_missing else cell for cell, is_missing in pairs]


def _declared_order(series: nw.Series[Any]) -> list[Any]:
    """The order of an unordered polars or Arrow dictionary is only that in which its labels were met."""
    native = series.to_native()
    if series.implementation.is_pandas_like() and hasattr(native, "cat"):
        return list(native.cat.categories)
    if isinstance(series.dtype, nw.Enum):
        return list(series.dtype.categories)
    if series.implementation.is_pyarrow() and native.type.ordered:
        return list(native.combine_chunks().dictionary.to_pylist())
    return []


def _of_values(name: Any, values: Any) -> Column | None:
    """One column of a dict: a series, an array or a sequence."""
    series = nw.from_native(values, series_only=True, pass_through=True)
    if isinstance(series, nw.Series):
        return _of_series(series)
    if hasattr(values, "__arrow_c_array__") and hasattr(values, "type"):
        import pyarrow

        return _of_values(name, pyarrow.chunked_array([values]))
    if nw.dependencies.get_pandas() and type(values).__module__.startswith("pandas"):
        return _of_values(name, nw.dependencies.get_pandas().Series(values))
    if isinstance(values, list | tuple | range):
        return _of_objects(list(values))
    array = np.asanyarray(values)
    if array.ndim != 1:
        raise DataError(f'column "{name}" has {array.ndim} dimensions, but must have one')
    kind = array.dtype.kind
    if kind in "iu" and np.any((array > LARGEST_EXACT) | (array < -LARGEST_EXACT)):
        return _labels(array.tolist(), order=[])
    if kind in "iuf":
        return Numbers(floats(name, array))
    if kind == "M":
        return Moments(_microseconds(array), None)
    if kind == "m":
        return Numbers(floats(name, array / np.timedelta64(1, "D")))
    return _of_objects(array.tolist())


def _of_objects(cells: list[Any]) -> Column | None:
    """Python's own values, which must be of one kind."""
    cells = [None if _is_missing(cell) else cell for cell in cells]
    types = set(map(type, cells)) - {type(None)}

    def are(*kinds: type) -> bool:
        return all(issubclass(own, kinds) for own in types)

    if types and are(bool, np.bool_):
        return _labels(cells, order=[])
    if are(datetime.timedelta, np.timedelta64):
        return _of_values("", np.array(cells, dtype="m8[us]"))
    if are(numbers.Integral) and any(abs(cell or 0) > LARGEST_EXACT for cell in cells):
        return _labels(cells, order=[])
    if are(numbers.Real, Decimal):
        return Numbers(np.array(cells, dtype=np.float64))
    if are(datetime.date, np.datetime64):
        return _moments(cells)
    if are(str, datetime.time):
        return _labels(cells, order=None)
    return None


def _is_missing(cell: Any) -> bool:
    if isinstance(cell, float | np.floating | np.datetime64 | np.timedelta64):
        return bool(np.isnan(cell))
    return cell is None or type(cell).__name__ in ("NAType", "NaTType")


def _labels(cells: list[Any], order: list[Any] | None) -> Labels:
    labels = [None if cell is None else str(cell) for cell in cells]
    return Labels(labels, None if order is None else [str(own) for own in order])


def _moments(cells: list[Any]) -> Moments | None:
    """None if some have a zone and some do not, since those cannot be compared."""
    has_zone = {getattr(own, "tzinfo", None) is not None for own in cells if own is not None}
    if has_zone == {False}:
        return Moments(_microseconds(cells), None)
    if has_zone != {True}:
        return None
    local = [own and own.replace(tzinfo=None) for own in cells]
    utc = [own and own.astimezone(datetime.UTC).replace(tzinfo=None) for own in cells]
    return Moments(_microseconds(local), _microseconds(utc))


def _microseconds(moments: Any) -> NDArray[np.int64]:
    times = np.ma.filled(np.asanyarray(moments, dtype="M8[us]"), np.datetime64("NaT", "us"))
    return np.require(times, requirements=["ALIGNED"]).view(np.int64)
