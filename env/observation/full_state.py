"""The full state of a deal, for centralised critics: never give it to a policy."""

import numpy as np

from ..engine.cards import SLOT_OF, SLOTS
from ..engine.state import BID, DRAWN
from . import Encoding

# After the acting seat's observation: four hands, counted from that seat; the kitty; that seat, one-hot.
HIDDEN_SIZE = 5 * SLOTS + 4


def full_states(deals: np.ndarray, encoding: Encoding) -> np.ndarray:
    """`uint8[n, size + HIDDEN_SIZE]` for an array of the engine's deals."""
    now, rows = deals["now"], np.arange(len(deals))[:, None]
    table = now["table"]
    hands = deals["hands"][rows, (now["seat"][:, None] + np.arange(4)) % 4]
    fields = np.concatenate([hands, deals["buried"][:, None]], axis=1).astype("<i8")
    bits = np.unpackbits(fields[..., None].view(np.uint8), axis=-1, count=SLOTS, bitorder="little")
    counts = bits.sum(axis=2, dtype=np.uint8)
    untouched = SLOT_OF[table["level"][:, None], table["trump"][:, None], deals["deck"][:, DRAWN:]]
    np.add.at(counts[:, 4], (rows, untouched), (table["phase"] == BID)[:, None])
    seat = np.eye(4, dtype=np.uint8)[now["seat"]]
    return np.concatenate([encoding.observe(now)[0], counts.reshape(len(deals), -1), seat], axis=1)
