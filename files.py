"""Reading files as people save them, and writing files so that nothing is lost."""

import codecs
import itertools
import os
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import InputError

__all__: list[str] = []


@contextmanager
def replacing(path: Path, overwrite: bool = True) -> Iterator[Path]:
    """Yield a temporary path, which takes the place of `path` only if the block ends well.

    Without `overwrite`, a file that is there by then stays, and this one gets a name beside it.
    """
    temporary = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        yield temporary
        with temporary.open("r+b") as file:
            os.fsync(file.fileno())
        if not overwrite and os.path.lexists(path):
            names = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
            free = next(itertools.filterfalse(os.path.lexists, names))
            warnings.warn(f"{path} appeared in the meantime, so this run wrote {free}", stacklevel=1)
            path = free
        renamed(temporary, path)
    except OSError as error:
        if error.errno and error.filename in (None, temporary, str(temporary)):
            error.filename = str(path)
        raise
    finally:
        temporary.unlink(missing_ok=True)


def renamed(source: Path, target: Path) -> None:
    """On Windows a rename is refused for as long as a reader, such as a virus scanner, has either file open."""
    for pause in (0.01, 0.05, 0.25, 1.0):
        with suppress(PermissionError):
            return os.replace(source, target)
        time.sleep(pause)
    return os.replace(source, target)


def write_whole(path: Path, content: bytes | str, overwrite: bool = True) -> None:
    """Write a file in one piece: a reader finds the old content or the new."""
    with replacing(path, overwrite) as temporary:
        temporary.write_bytes(content.encode() if isinstance(content, str) else content)


def encoding_of(start: bytes) -> str:
    """The encoding of a text file that starts with these bytes, as far as a mark there tells."""
    return "utf-16" if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"


def decoded(raw: bytes, errors: str = "strict") -> str:
    """Unicode text, or else what Chinese Windows saves as "ANSI"."""
    try:
        return raw.decode(encoding_of(raw))
    except UnicodeDecodeError:
        return raw.decode("gb18030", errors)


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
