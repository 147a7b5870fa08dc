"""Reading files as people save them, and writing files so that nothing is lost."""

import codecs
import os
import time
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from .errors import InputError

__all__: list[str] = []

MAX_TOML_BYTES = 1 << 20


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path, which takes the place of `path` only if the block ends well."""
    temporary = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        yield temporary
        with temporary.open("r+b") as file:
            os.fsync(file.fileno())
        _replace(temporary, path)
    except OSError as error:
        if error.errno and error.filename in (None, temporary, str(temporary)):
            error.filename = str(path)
        raise
    finally:
        temporary.unlink(missing_ok=True)


def _replace(source: Path, target: Path) -> None:
    """On Windows a rename is refused for as long as a reader, such as a virus scanner, has either file open."""
    for pause in (0.01, 0.05, 0.25, 1.0):
        with suppress(PermissionError):
            return os.replace(source, target)
        time.sleep(pause)
    return os.replace(source, target)


def write_whole(path: Path, content: bytes | str) -> None:
    """Write a file in one piece: a reader finds the old content or the new."""
    with replacing(path) as temporary:
        temporary.write_bytes(content.encode() if isinstance(content, str) else content)


def encoding_of(start: bytes) -> str:
    """The encoding of a text file that starts with these bytes."""
    return "utf-16" if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"


def read_toml(path: Path) -> dict[str, Any]:
    """The top-level fields of a TOML file, with names in lower case and `-` read as `_`."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_TOML_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; give the path of a TOML file") from None
    if len(raw) > MAX_TOML_BYTES:
        raise InputError(f"{path}: larger than the limit of 1 MB; give the path of a TOML file")
    try:
        table = tomllib.loads("\n".join(raw.decode(encoding_of(raw)).splitlines()))
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        cure = 'write lines like name = "text", name = 3 or name = true'
        raise InputError(f"{path}: not valid TOML: {error}; {cure}") from None
    fields: dict[str, Any] = {}
    for key, value in table.items():
        name = key.strip().lower().replace("-", "_")
        if name in fields:
            raise InputError(f"{path}: {name!r} is set twice; keep one")
        fields[name] = value
    return fields
