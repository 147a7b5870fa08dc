"""The error for bad input, which the command line prints as one line."""

import difflib
import os
import reprlib
import shlex
from collections.abc import Iterable
from typing import TextIO

__all__ = ["InputError"]


class InputError(ValueError):
    """Something that a user gave cannot be used. The message names the cause and the cure."""

    def __str__(self) -> str:
        return printable(super().__str__())


class Refusal(InputError):
    """What is wrong with a player's question, in English and in Chinese. `field` names the part that is at fault."""

    def __init__(self, en: str, zh: str, field: str = "") -> None:
        super().__init__(en)
        self.en, self.zh, self.field = en, zh, field


class NewerFormat(InputError):
    """A file from a later release. It is not damaged, so nothing may take its place."""

    def __str__(self) -> str:
        return f"{super().__str__()} is in a newer format than this release reads; upgrade shuangsheng"


def printable(text: str) -> str:
    """A name with its control characters spelled out, so that it cannot steer a terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def say(line: object, file: TextIO | None = None) -> None:
    """Print a line that may hold a user's text."""
    print(printable(str(line)), file=file, flush=True)


def shell_word(path: object) -> str:
    """A path for a command that the user may paste. Between double quotes, a POSIX shell would still run `$(...)`."""
    text = str(path)
    return f'"{text}"' if os.name == "nt" or not set(text) & set('$`"\\!') else shlex.quote(text)


def quoted(value: object) -> str:
    """A user's value as a message shows it: on one line, and short."""
    shortener = reprlib.Repr()
    shortener.maxstring = shortener.maxother = 80
    try:
        return shortener.repr(value)
    except ValueError:  # Python will not write an integer of thousands of digits
        return "a huge number"


def unknown(kind: str, name: object, allowed: Iterable[str], see: str = "") -> InputError:
    """The error for a name that is not among the allowed ones. `see` stands in for a list that is too long."""
    allowed = list(allowed)
    close = difflib.get_close_matches((name if isinstance(name, str) else quoted(name))[:80], allowed, n=1)
    guess = f' (did you mean "{close[0]}"?)' if close else ""
    cure = f"see `{see}`" if see else f"allowed: {', '.join(allowed)}"
    return InputError(f"unknown {kind} {quoted(name)}{guess}; {cure}")
