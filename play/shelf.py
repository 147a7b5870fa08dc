"""The records that the page can open. A request names one by an id from here, and never by a path."""

import hashlib
import itertools
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from ..arena.record_files import numbered_lines
from ..errors import InputError
from ..files import unused, write_whole

GIVEN, SAVED = "given", "saved-"
MAX_UPLOADS = 3  # held in memory
Source = Path | bytes


def stamp_of(source: Source) -> tuple[int, ...]:
    """When a file last changed, and its size."""
    try:
        return (source.stat().st_mtime_ns, source.stat().st_size) if isinstance(source, Path) else ()
    except OSError:
        return ()


class BadRecord(InputError):
    """A record or one of its deals cannot be opened. The page has words for the code in each language."""

    def __init__(self, code: str, message: str, **facts: object) -> None:
        super().__init__(message)
        self.code, self.facts = code, facts


@dataclass(eq=False)
class MatchRecord:
    lines: list[str] = field(default_factory=list)  # one for each finished deal
    name: str | None = None  # its id on the shelf, once it has a file


class Shelf:
    """The person's matches in `folder`, one file from the command line, and the latest files sent by the page."""

    def __init__(self, folder: Path, given: Path | None = None) -> None:
        self.folder = folder
        self._given = {GIVEN: (given.name, given)} if given else {}
        self._uploads: dict[str, tuple[str, bytes]] = {}
        self.unwritten: list[MatchRecord] = []  # the records whose files lack some of their deals
        self.problem: str | None = None  # why they could not be written

    def records(self) -> dict[str, tuple[str, Source]]:
        """Each record's name and source, by id."""
        paths = sorted([*self.folder.glob("*.jsonl"), *self.folder.glob("*.jsonl.gz")], reverse=True)
        saved = {SAVED + path.name: (path.name, path) for path in paths}
        return {**self._given, **self._uploads, **saved}

    def find(self, record: str) -> tuple[str, Source]:
        if found := self.records().get(record):
            return found
        raise BadRecord("gone", "the table no longer has it; open the file again")

    def has_match(self, record: object) -> bool:
        return isinstance(record, str) and record.startswith(SAVED) and record in self.records()

    def lines(self, record: str) -> list[str]:
        return [f"{line}\n" for _, line in numbered_lines(self.find(record)[1])]

    def add(self, name: str, content: bytes) -> str:
        record = f"upload-{hashlib.sha256(content).hexdigest()[:16]}"
        others = [item for item in self._uploads.items() if item[0] != record]
        self._uploads = dict([(record, (name, content)), *others][:MAX_UPLOADS])
        return record

    def save(self, record: MatchRecord | None = None) -> None:
        """Write a match's deals, and all that could not be written before. What fails waits for the next call."""
        if record is not None and record not in self.unwritten:
            self.unwritten.append(record)
        try:
            while self.unwritten:
                self._write(self.unwritten[0])
                del self.unwritten[0]
            self.problem = None
        except OSError as error:
            self.problem = f"{self.folder}: {error.strerror}"

    def _write(self, record: MatchRecord) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        stem = f"{datetime.now():match-%Y-%m-%d-%H%M%S}"
        new = (self.folder / f"{stem}{f'_{number}' * (number > 1)}.jsonl" for number in itertools.count(1))
        path = self.folder / record.name.removeprefix(SAVED) if record.name else unused(new)
        record.name = SAVED + write_whole(path, "".join(record.lines), overwrite=bool(record.name)).name
