"""Reading files as people save them, and writing files so that nothing is lost."""

import itertools
import math
import os
import time
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from .errors import InputError

__all__: list[str] = []

ENCODINGS = ["utf_8", "utf_16", "gb18030", "big5", "cp1252"]


def renamed(source: Path, target: Path) -> None:
    """On Windows a rename is refused for as long as a reader, such as a virus scanner, has either file open."""
    for pause in (0.01, 0.05, 0.25, 1.0):
        with suppress(PermissionError):
            return os.replace(source, target)
        time.sleep(pause)
    return os.replace(source, target)


def write_whole(path: Path, content: bytes | str, overwrite: bool = True) -> Path:
    """Write a file in one piece, so that a reader finds the old content or the new, and return its path.

    Without `overwrite`, a file that is already there stays, and this one gets a name beside it.
    """
    temporary = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with temporary.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        if not overwrite and os.path.lexists(path):
            stem, dot, endings = path.name.partition(".")
            free = unused(path.with_name(f"{stem}-{number}{dot}{endings}") for number in itertools.count(2))
            warnings.warn(f"{path} appeared in the meantime, so this run wrote {free}", stacklevel=1)
            path = free
        renamed(temporary, path)
    except OSError as error:
        error.filename = str(path)  # the user has never heard of the temporary file
        raise
    finally:
        temporary.unlink(missing_ok=True)
    return path


def unused(paths: Iterator[Path]) -> Path:
    """The first of the paths at which there is nothing."""
    return next(itertools.filterfalse(os.path.lexists, paths))


def decoded(raw: bytes) -> str:
    """Text in any of `ENCODINGS`."""
    readings = from_bytes(raw, steps=1, chunk_size=len(raw), threshold=math.inf, cp_isolation=ENCODINGS)
    if not readings:
        raise InputError("not text in UTF-8, UTF-16, GBK, Big5 or Windows-1252; save it as UTF-8")
    return str(min(readings, key=_oddness))


def _oddness(reading: CharsetMatch) -> tuple[bool, int, float, int]:
    """Ranks the readings of a text. The library ranks by the main language, which misreads one name among English."""
    is_garbled = reading.chaos > 0.2 and not reading.encoding.startswith("utf")
    return is_garbled, len(str(reading)), reading.chaos, ENCODINGS.index(reading.encoding)


def check_writable(folder: Path) -> None:
    """Refuse now what would otherwise fail after all the work."""
    try:
        # Not with `tempfile`, which on Windows tries name after name in a read-only folder.
        (probe := folder / f".probe.{os.getpid()}.tmp").touch()
        probe.unlink()
    except OSError as error:
        raise InputError(
            f"cannot write into {folder}: {error.strerror}; give a folder that exists and is writable"
        ) from None
