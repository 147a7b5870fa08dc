"""The keyword arguments of a user's class: a dict from Python or a config, or words from the command line."""

import ast
import json
import tomllib
from contextlib import suppress
from typing import Any

from ...errors import InputError, quoted


def arguments(setting: str, given: Any) -> dict[str, Any]:
    """As plain values, so that a run's config can hold them."""
    words = [given] if isinstance(given, str) else given
    if isinstance(words, list) and all(isinstance(word, str) for word in words):
        given = {name: value for word in words for name, value in _parsed(setting, word).items()}
    with suppress(TypeError, ValueError, AttributeError, RecursionError):
        plain = json.loads(json.dumps(dict(given), default=lambda array: array.tolist()))
        if tomllib.loads(f"all = {as_toml(plain)}")["all"] == plain:
            return plain
    cure = "give names with numbers, texts, true or false, or lists of them, as in {width = 96}"
    raise InputError(f"{setting} is {quoted(given)}; {cure}")


def as_toml(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(as_toml, value))}]"
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {as_toml(each)}' for key, each in value.items())} }}"
    return json.dumps(value, ensure_ascii=False)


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
