"""The full state of a deal, for centralised critics: never give it to a policy."""

import numpy as np

from ..engine.cards import SLOT_OF, SLOTS
from ..engine.state import BID, DRAWN
from .layout_v0 import SIZE
from .observe_v0 import observe

# The acting seat's observation; four hands, counted from that seat; the kitty; that seat, one-hot.
STATE_SIZE = SIZE + 5 * SLOTS + 4


def full_states(deals: np.ndarray) -> np.ndarray:
    """`uint8[n, STATE_SIZE]` for an array of the engine's deals."""
    now, rows = deals["now"], np.arange(len(deals))[:, None]
    table = now["table"]
    hands = deals["hands"][rows, (now["seat"][:, None] + np.arange(4)) % 4]
    fields = np.concatenate([hands, deals["buried"][:, None]], axis=1).astype("<i8")
    bits = np.unpackbits(fields[..., None].view(np.uint8), axis=-1, count=SLOTS, bitorder="little")
    counts = bits.sum(axis=2, dtype=np.uint8)
    untouched = SLOT_OF[table["level"][:, None], table["trump"][:, None], deals["deck"][:, DRAWN:]]
    np.add.at(counts[:, 4], (rows, untouched), (table["phase"] == BID)[:, None])
    seat = np.eye(4, dtype=np.uint8)[now["seat"]]
    return np.concatenate([observe(now)[0], counts.reshape(len(deals), -1), seat], axis=1)
