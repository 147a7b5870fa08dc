"""Finds the class that `--network`, `--critic` or `--algorithm` names, and reports its faults in one line."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from ...errors import InputError, quoted, unknown
from ...user_code import described, imported

Base = TypeVar("Base")


@contextmanager
def blamed(what: str, cure: str, source: type | None = None) -> Iterator[None]:
    """An error of the user's code in the block becomes an `InputError`, which names its line in `source`'s file."""
    try:
        yield
    except (InputError, FloatingPointError):
        raise
    except Exception as error:
        cause: BaseException = error
        while cause.__cause__:  # exporters wrap the real reason in advice about themselves
            cause = cause.__cause__
        raise InputError(f"{what} ({described(cause, _file_of(source) if source else None)}); {cure}") from error


def _file_of(source: type) -> str | None:
    return next((each.__code__.co_filename for each in vars(source).values() if hasattr(each, "__code__")), None)


def class_named(setting: str, given: Any, ours: Mapping[str, Any], base: type[Base]) -> type[Base]:
    """One of `ours` by its name, a `py:FILE:CLASS`, or a class itself."""
    found = given
    if isinstance(given, str):
        if given in ours:
            return ours[given]
        prefix, _, target = given.partition(":")
        module, _, name = (part.strip() for part in target.rpartition(":"))
        if prefix.lower() != "py" or not module or not name:
            raise unknown(setting, given, [*ours, "py:FILE:CLASS"])
        with blamed(f"the {setting} {given} cannot be loaded", "check the file and the name"):
            found = getattr(imported(module), name)
    if not (isinstance(found, type) and issubclass(found, base)):
        raise InputError(f"the {setting} {quoted(given)} is not a class derived from {base.__name__}; name one that is")
    return found
