"""A folder of searched positions, which any number of runs on any number of machines can fill and learn from.

Each file is written once, whole, under the hash of its content.
"""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...agents.evaluators.base import MASKED
from ...arena.record_files import numbered_lines
from ...env.moves import checked_move
from ...env.names import Slots
from ...env.observation import Encoding
from ...env.sights import actions_towards, bit_rows, joined
from ...env.views.reader import sight_of
from ...env.views.writer import view_of
from ...errors import InputError, NewerFormat
from ...files import write_whole
from ..rollout import Rollout

FORMAT, VERSION = "shuangsheng-targets", 1
FILES_READ, LINES_WRITTEN = 4, 256  # for each update


def write_searches(folder: str, teacher: str, rollout: Rollout, merits: np.ndarray, attention: np.ndarray) -> None:
    """A file holds whole moves, so it gets only plays to a one-card lead."""
    text, places = "", np.flatnonzero(attention.any(axis=2))
    table = rollout.deals.table
    for place in places[(table["plays"][places] % 4 > 0) & (table["lead_size"][places] == 1)][:LINES_WRITTEN]:
        at, names = divmod(place, merits.shape[1]), Slots(table[place]).names
        moves = [
            {"cards": names((1 << slot, 0)), "merit": round(merits[at][slot].item(), 3)}
            for slot in np.flatnonzero(attention[at]).tolist()
        ]
        view = view_of(rollout.deals.now[place])
        text += (
            json.dumps({"format": FORMAT, "version": VERSION, "teacher": teacher, "view": view, "moves": moves}) + "\n"
        )
    if text:
        (path := Path(folder).expanduser()).mkdir(parents=True, exist_ok=True)
        write_whole(path / f"{hashlib.sha256(text.encode()).hexdigest()[:16]}.jsonl", text)


def stored_searches(folder: str, encoding: Encoding, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """The positions of a few files, as arrays of `[1, position, ...]` for `merit_loss`."""
    files = sorted(Path(folder).expanduser().glob("*.jsonl"))
    if not (
        found := [each for index in rng.permutation(len(files))[:FILES_READ] for each in read_searches(files[index])]
    ):
        return {}
    sights, merits = zip(*found, strict=True)
    observations, masks = encoding.observe(joined(sights))
    # The attention must not depend on the merits, which may be those of a single deal.
    tried = np.array(merits) > MASKED
    arrays = {"merits": merits * tried, "attention": tried / tried.sum(axis=1, keepdims=True)}
    return {name: each[None] for name, each in (arrays | {"observation": observations, "mask": masks}).items()}


def read_searches(path: Path) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each line's sight, and for each action the merit of the best move that it begins, or `MASKED`."""
    for number, line in numbered_lines(path):
        try:
            fields = json.loads(line)
            if fields["format"] != FORMAT:
                raise ValueError
            if fields["version"] > VERSION:
                raise NewerFormat(f"the file {path}")
            sight, moves = sight_of(fields["view"]), fields["moves"]
            begins = bit_rows(actions_towards(sight, np.array([checked_move(sight, each["cards"]) for each in moves])))
            merits = np.asarray_chkfinite([[each["merit"]] for each in moves], float)
        except NewerFormat:
            raise
        except (ValueError, KeyError, TypeError, RecursionError):
            cure = "move the file out of that folder"
            raise InputError(f"{path}, line {number} is not a search's result; {cure}") from None
        yield sight, np.where(begins, merits, MASKED).max(axis=0)
