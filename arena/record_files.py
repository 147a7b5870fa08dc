"""The lines of a record file, which may be compressed with gzip."""

import codecs
import gzip
import io
import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..errors import InputError
from ..files import decoded, write_whole

MAX_LINE = 1 << 20  # characters; a deal takes about 3,000
GZIP_START = b"\x1f\x8b"
DEALS_COMPRESSED_TOGETHER = 32  # more would save under a tenth of the space
Source = str | os.PathLike[str] | bytes


def name_of(source: Source) -> str:
    return "the record" if isinstance(source, bytes) else os.fspath(source)


def numbered_lines(source: Source) -> Iterator[tuple[int, str]]:
    """Each line with its number from 1, without blank lines and comments.

    The content says whether a file is compressed. Its name does not, since some `.gz` records hold plain text.
    """
    name, number = name_of(source), 0
    try:
        with io.BufferedReader(io.BytesIO(source) if isinstance(source, bytes) else io.FileIO(source)) as file:
            raw = gzip.open(file) if file.peek(2).startswith(GZIP_START) else file  # noqa: SIM115
            # Each line is decoded by itself, since joined files may differ. Latin-1 keeps its bytes until then.
            encoding = "utf-16" if raw.peek(2).startswith((codecs.BOM_LE, codecs.BOM_BE)) else "latin-1"
            text = io.TextIOWrapper(raw, encoding, errors="replace")
            while line := text.readline(MAX_LINE):
                number += 1
                if len(line) == MAX_LINE:
                    raise InputError(f"{name}, line {number} is longer than the limit of 1 MB; is it a game record?")
                with suppress(InputError):  # a line that is not text is reported later, as not JSON
                    line = line if line.isascii() else decoded(line.encode(encoding))
                line = line.strip().lstrip("\ufeff")  # files that were joined keep each one's BOM
                if line and not line.startswith(("#", "//")):
                    yield number, line
    except EOFError:
        yield number + 1, "{"  # compressed data that ends early reads as a last line that is cut off
    except (gzip.BadGzipFile, zlib.error):
        raise InputError(f"{name} is a damaged gzip file, after line {number}; copy it again") from None
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}; check the path") from None


class RecordWriter:
    """Adds deals to a file as they finish, so that a crash or a full disk keeps the earlier ones.

    A name that ends in `.gz` gets a series of complete gzip members, which every reader takes for one file.
    An earlier file of that name stays as it is until the first deal is on the disk.
    """

    def __init__(self, path: Path, overwrite: bool = False) -> None:
        self._path, self._overwrite = path, overwrite
        self._deals = self._bytes = 0  # in the file so far

    def write(self, lines: list[str]) -> None:
        """Raises `OSError` if the disk is full, and then leaves only whole deals in the file."""
        is_gzip = self._path.suffix.lower() == ".gz"
        size = DEALS_COMPRESSED_TOGETHER if is_gzip else 1
        for start in range(0, len(lines), size):
            deals = lines[start : start + size]
            content = "".join(deals).encode()
            self._append(gzip.compress(content, 6, mtime=0) if is_gzip else content)
            self._deals += len(deals)

    def _append(self, content: bytes) -> None:
        if not self._bytes:
            self._path = write_whole(self._path, content, self._overwrite)
        else:
            try:
                with self._path.open("ab") as file:
                    file.write(content)
            except OSError as error:
                with suppress(OSError):
                    os.truncate(self._path, self._bytes)
                cause = f"{error.strerror}, so it holds only the first {self._deals:,} deals"
                raise OSError(error.errno, cause, str(self._path)) from None
        self._bytes += len(content)
