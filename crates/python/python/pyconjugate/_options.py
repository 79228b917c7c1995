"""Between keywords and the command's options. The list of options is the native module's."""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from . import _native
from ._errors import SpecError


class Option(NamedTuple):
    """One option of `report fit`."""

    name: str
    placeholder: str
    help: str


@functools.cache
def by_keyword() -> dict[str, Option]:
    """Every option, by its keyword."""
    return {own[0].replace("-", "_"): Option(*own) for own in _native.options()}


def options() -> dict[str, str]:
    """Every keyword that `fit` takes, with what it means."""
    return {
        keyword: re.sub(r"--([a-z-]+)", lambda flag: _keyword(flag[1]), option.help)
        for keyword, option in by_keyword().items()
    }


def find(keyword: str) -> Option:
    """The option of this keyword, or else an error that names the nearest."""
    if keyword in by_keyword():
        return by_keyword()[keyword]
    import difflib

    nearest = difflib.get_close_matches(keyword, by_keyword(), n=1)
    advice = f"did you mean `{nearest[0]}`?" if nearest else "`options()` lists them."
    raise SpecError(f"there is no option `{keyword}`; {advice}")


def plain(option: Option, value: Any) -> Any:
    """The value as a study file would hold it: truths and texts, in lists and tables."""
    if option.placeholder.startswith("COL") and type(value).__name__ == "Series":
        raise SpecError(f"{option.name}: give the name of a column of the data, and not its cells")
    if isinstance(value, Mapping) and "NAME=" in option.placeholder:
        return [f"{name}={_plain(own)}" for name, own in value.items()]
    if isinstance(value, range) and option.name == "degree":
        if value.step != 1 or not value:
            raise SpecError(f"degree: {value} must count up by one")
        return f"{value[0]}..{value[-1]}"
    return _plain(value)


def _plain(value: Any) -> Any:
    if isinstance(value, bool | str):
        return value
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return {str(key): _plain(own) for key, own in value.items()}
    if getattr(value, "ndim", None) == 0 and value.dtype.kind == "b":
        return bool(value)
    if isinstance(value, Iterable) and getattr(value, "ndim", 1) > 0:
        return [_plain(own) for own in value]
    return str(value)


def keywords(arguments: list[str]) -> dict[str, Any]:
    """The keywords of `fit` for the words that follow `report` in a warning's advice."""
    _, model, *rest = arguments
    found: dict[str, Any] = {"model": model}
    words = iter(rest)
    for word in words:
        flag, has_value, value = word.partition("=")
        # The other words are the tables, which the caller has.
        if not flag.startswith("--"):
            continue
        keyword = _keyword(flag)
        option = find(keyword)
        if not option.placeholder:
            found[keyword] = True
            continue
        text = value if has_value else next(words)
        # A table in memory stood in for this file, under the option's own name.
        if option.placeholder == "FILE" and text == option.name:
            continue
        if keyword not in found:
            found[keyword] = text
        elif isinstance(found[keyword], list):
            found[keyword].append(text)
        else:
            found[keyword] = [found[keyword], text]
    return found


def spelling_note(message: str) -> str | None:
    """How to write the flags that a message names. The message stays as it is, since it may quote a cell."""
    named = dict.fromkeys(re.findall(r"--[a-z][a-z-]*", message))
    known = [flag for flag in named if _keyword(flag) in by_keyword()]
    pairs = ", ".join(f"{flag} is `{_keyword(flag)}=`" for flag in known)
    return f"In Python, {pairs}." if known else None


def _keyword(flag: str) -> str:
    return flag.removeprefix("--").replace("-", "_")
