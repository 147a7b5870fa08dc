"""From the engine's records to the views of docs/reference/protocol.md."""

from typing import Any

import numpy as np

from ..engine.cards import CARD_NAMES, RANK_NAMES, TRUMP_NAMES
from ..engine.state import BURY, NONE
from ..names import Slots
from ..rules import read_options
from ..sights import is_drawing

PROTOCOL_VERSION = 1
ASKS = ("bid", "bury", "play")


def view_of(sight: np.void) -> dict[str, Any]:
    """One `SIGHT` record as a view. Its `ask` is None when it is not the seat's turn."""
    table = sight["table"]
    slots = Slots(table)
    view = {
        "version": PROTOCOL_VERSION,
        "ask": ASKS[table["phase"]] if sight["allowed"] else None,
        "seat": int(sight["seat"]),
        "rules": read_options(table),
        "level": RANK_NAMES[table["level"]],
        "first": int(table["first"]),
        "dealer": None if table["dealer"] == NONE else int(table["dealer"]),
        "trump": None if is_drawing(table) and not table["bids"] else TRUMP_NAMES[table["trump"]],
        "dealt": int(table["dealt"]),
        "hand": slots.names(sight["hand"]),
        "bids": bids_of(table),
        "flipped": None if table["flipped"] == NONE else CARD_NAMES[table["flipped"]],
        "buried": slots.names(sight["buried"] | sight["handed_on"]),
        "plays": plays_of(table),
    }
    if table["rebury"] or table["is_buried"]:
        view["burier"] = last_burier(table)
    if table["attackers_level"] != NONE:
        view["attackers_level"] = RANK_NAMES[table["attackers_level"]]
    return view


def last_burier(table: np.void) -> int | None:
    if not table["is_buried"]:
        return None
    if table["phase"] != BURY:
        return int(table["dealer"] + table["burier_turn"]) % 4
    return int(table["bid_seats"][table["bids"] - 2] if table["reburials"] > 1 else table["dealer"])


def bids_of(table: np.void) -> list[dict[str, Any]]:
    columns = (table[name][: table["bids"]].tolist() for name in ("bid_seats", "bid_cards", "bid_sizes", "bid_dealt"))
    bids = [
        {"seat": seat, "cards": [CARD_NAMES[card]] * size, "dealt": dealt}
        for seat, card, size, dealt in zip(*columns, strict=True)
    ]
    for bid in bids[len(bids) - table["reburials"] :]:
        bid["rebury"] = True
    return bids


def plays_of(table: np.void) -> list[dict[str, Any]]:
    count = table["plays"]
    names = [CARD_NAMES[card] for card in table["play_cards"].tolist()]
    ends = table["play_ends"][:count].tolist()
    plays = [
        {"seat": seat, "cards": names[start:end]}
        for seat, start, end in zip(table["play_seats"][:count].tolist(), [0, *ends], ends, strict=False)
    ]
    for trick in np.flatnonzero(table["failed_throws"][:, 0]):
        plays[4 * trick]["shown"] = Slots(table).names(table["failed_throws"][trick])
    return plays
