"""The keyword arguments of a user's class: a dict from Python or a config, or words from the command line."""

from __future__ import annotations

import ast
import json
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from ...errors import InputError, quoted


def arguments(setting: str, given: Any) -> dict[str, Any]:
    """As plain values, so that a run's config can hold them."""
    words = [given] if isinstance(given, str) else given
    if isinstance(words, list) and all(isinstance(word, str) for word in words):
        given = {name: value for word in words for name, value in _parsed(setting, word).items()}
    with suppress(TypeError, RecursionError):
        return _plain(dict(given.items()) if isinstance(given, Mapping) else None)
    cure = "give names with numbers, texts, true or false, or lists of them, as in {width = 96}"
    raise InputError(f"{setting} is {quoted(given)}; {cure}")


def _parsed(setting: str, word: str) -> dict[str, Any]:
    with suppress(ValueError, TypeError, RecursionError):
        return {**json.loads(word)}
    with suppress(ValueError, RecursionError):
        return tomllib.loads("all = " + (word if word.startswith("{") else f"{{{word}}}"))["all"]
    name, equals, text = (part.strip() for part in word.partition("="))
    if not equals or not name.isidentifier() or "=" in text.partition(",")[2]:
        raise InputError(f"{setting} has {quoted(word)}; write each argument as a word of its own, as in width=96")
    with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return {name: ast.literal_eval(text)}
    return {name: text}


def _plain(value: Any) -> Any:
    match value.tolist() if isinstance(value, np.generic | np.ndarray) else value:
        case bool() | int() | str() as same:
            return same
        case float(number) if np.isfinite(number):
            return number
        case list() | tuple() as items:
            return [*map(_plain, items)]
        case dict(items) if all(isinstance(name, str) and name.isascii() and name.isidentifier() for name in items):
            return {name: _plain(each) for name, each in items.items()}
    raise TypeError
