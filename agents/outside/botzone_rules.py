"""Which moves botzone.org.cn would accept, so that a bot is not blamed for playing by its own rules."""

from collections import Counter

import numpy as np

from ...env.moves import IllegalMove, are_legal, checked_move
from ...env.names import Slots
from ...env.rules import Rules
from ...env.views.reader import sight_of
from .botzone_requests import Json, View

RULES = Rules(
    throws=True,
    self_counter=True,
    first_dealer="last",
    level_tractors=False,
    force_short_tractor=False,
    kitty_multiplier="flat",
    throw_penalty="cards",
)
JOKERS = Counter(["LJ", "LJ", "BJ", "BJ"])


def botzone_allows(view: View, banking: Json, cards: list[str]) -> bool:
    """`banking` is all that the bot was told of the bids."""
    if Counter(cards) - Counter(view["hand"]):
        return False
    if view["ask"] == "bid":
        opens = len(cards) == 1 and banking["called"] < 0 and cards[0][1:] == view["level"] and cards[0] not in JOKERS
        counters = cards == cards[:1] * 2 and banking["called"] >= 0 > banking["snatched"]
        return not cards or opens or (counters and (cards[0][1:] == view["level"] or cards[0] in JOKERS))
    return _may_play(view, cards)


def _may_play(view: View, cards: list[str]) -> bool:
    """Beyond `RULES`, no pair is owed to a throw without a tractor. The jokers are none in a throw, and never owed."""
    sight = sight_of({**view, "rules": RULES.to_dict(), "lenient": True})
    table, hand = sight[0]["table"], Counter[str](view["hand"])
    try:
        checked_move(sight, cards)
    except IllegalMove as refusal:
        if refusal.rule not in ("follow_pairs", "follow_tractor"):
            return False
        lead = Counter(view["plays"][len(view["plays"]) // 4 * 4]["cards"])
        is_throw = table["lead_size"] > table["lead_longest"]
        if is_throw and (table["lead_longest"] <= 2 or (lead >= JOKERS and table["lead_pairs"] < 4)):
            return True
        if refusal.rule == "follow_pairs" or not hand >= JOKERS or not (kept := JOKERS - Counter(cards)):
            return False
        sight["hand"] = Slots(table).pack(list((hand - Counter([min(kept)])).elements()))
        return bool(are_legal(sight, np.array([Slots(table).pack(cards)]))[0])
    return True
