"""Arrays of sights (`engine/state.py`), and the half-built moves in them. No hidden card is within reach."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from .engine.queries import pick_cards
from .engine.state import ACTIONS, DONE
from .engine.table import is_drawing as is_drawing


def as_bytes(records: np.ndarray) -> np.ndarray:
    """A view of records that NumPy copies in one piece. It would copy the records themselves field by field."""
    return records.view(f"V{records.itemsize}")


def take(records: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """`records[rows]` for an array of sights or deals, only faster."""
    return as_bytes(records)[rows].view(records.dtype)


def joined(parts: Sequence[np.ndarray]) -> np.ndarray:
    """`np.concatenate` for arrays of sights or deals. It keeps the padding that compiled code expects."""
    return np.concatenate([as_bytes(part) for part in parts]).view(parts[0].dtype)


def fields_of(records: np.ndarray, prefix: str) -> Iterator[tuple[str, np.ndarray]]:
    """A view of each innermost field of an array of records, with its dotted name."""
    if records.dtype.names is None:
        yield prefix, records
    for name in records.dtype.names or ():
        yield from fields_of(records[name], f"{prefix}.{name}")


def bit_rows(bits: np.ndarray) -> np.ndarray:
    """Sets of actions or cards as rows of 55 booleans."""
    octets = np.ascontiguousarray(bits, "<i8")[..., None].view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=ACTIONS, bitorder="little").view(np.bool_)


def has_choice(sights: np.ndarray) -> np.ndarray:
    """For each sight, whether two actions or more are allowed."""
    return sights["allowed"] & (sights["allowed"] - 1) > 0


def pick(sights: np.ndarray, actions: np.ndarray | Sequence[int]) -> np.ndarray:
    """Take one allowed action in each sight, in place, and return for each whether its move is now whole."""
    whole = np.empty(len(sights), np.bool_)
    pick_cards(sights, np.ascontiguousarray(actions, np.int64), whole)
    return whole


def finished_moves(sights: np.ndarray, act: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> np.ndarray:
    """The whole moves, `int64[n, 2]`, that `act(sights, rows)` builds action by action. The sights stay as they are."""
    moves, rows = np.zeros((len(sights), 2), np.int64), np.arange(len(sights))
    sights = take(sights, rows)
    while len(rows):
        going_on = np.flatnonzero(~pick(sights, act(sights, rows)))
        moves[rows] = sights["picked"]
        rows, sights = rows[going_on], take(sights, going_on)
    return moves


def actions_towards(sights: np.ndarray, moves: np.ndarray) -> np.ndarray:
    """A bit for each allowed action that leads on to a whole move: its cards may come in any order."""
    (one, two), (picked, picked_twice) = moves.T, sights["picked"].T
    left = (one & ~picked) | (two & ~picked_twice)
    return np.where(left, left, 1 << DONE) & sights["allowed"]
