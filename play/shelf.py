"""The records that the page can open. A request names one by an id from here, and never by a path."""

from __future__ import annotations

import hashlib
import itertools
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from ..arena.records import numbered_lines
from ..errors import InputError
from ..files import write_whole

GIVEN, SAVED = "given", "saved-"
MAX_UPLOADS = 3  # held in memory


class BadRecord(InputError):
    """A record or one of its deals cannot be opened. The page has words for the code in each language."""

    def __init__(self, code: str, message: str, **facts: object) -> None:
        super().__init__(message)
        self.code, self.facts = code, facts


class Shelf:
    """The person's matches in `folder`, one file from the command line, and the latest files sent by the page."""

    def __init__(self, folder: Path, given: Path | None = None) -> None:
        self.folder = folder
        self._given = {GIVEN: (given.name, given)} if given else {}
        self._uploads: dict[str, tuple[str, bytes]] = {}

    def records(self) -> dict[str, tuple[str, Path | bytes]]:
        """Each record's name and source, by id."""
        saved = {SAVED + path.name: (path.name, path) for path in sorted(self.folder.glob("*.jsonl"), reverse=True)}
        return {**self._given, **self._uploads, **saved}

    def find(self, record: str) -> tuple[str, Path | bytes]:
        if found := self.records().get(record):
            return found
        raise BadRecord("gone", "the table no longer has it; open the file again")

    def lines(self, record: str) -> list[str]:
        """Those of a match that was saved here."""
        if not isinstance(path := self.find(record)[1], Path) or not record.startswith(SAVED):
            raise InputError("that record is not a saved match")
        return [f"{line}\n" for _, line in numbered_lines(path)]

    def add(self, name: str, content: bytes) -> str:
        record = f"upload-{hashlib.sha256(content).hexdigest()[:16]}"
        others = [item for item in self._uploads.items() if item[0] != record]
        self._uploads = dict([(record, (name, content)), *others][:MAX_UPLOADS])
        return record

    def save(self, record: str | None, lines: Sequence[str]) -> str:
        """Write all of a match's deals, under the id that its last save gave, or in a new file."""
        self.folder.mkdir(parents=True, exist_ok=True)
        path = self.folder / record.removeprefix(SAVED) if record else self._claim_file()
        try:
            write_whole(path, "".join(lines))
        except OSError:
            if not record:
                path.unlink()
            raise
        return SAVED + path.name

    def _claim_file(self) -> Path:
        stem, numbers = f"{datetime.now():match-%Y-%m-%d-%H%M%S}", itertools.count(2)
        path = self.folder / f"{stem}.jsonl"
        while True:
            try:
                path.touch(exist_ok=False)
                return path
            except FileExistsError:
                path = self.folder / f"{stem}_{next(numbers)}.jsonl"
