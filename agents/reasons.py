"""What can be said about a move. Each reason is true of the view, or is marked as an estimate."""

from collections.abc import Callable, Iterator

import numpy as np

from ..env.names import Move, points_of
from ..env.rules import read_options
from ..env.terms import BID, BURY, DRAWN, NONE, TARGET
from ..env.views.facts import Facts
from .reason_words import Reason, reason
from .search.playouts import after_moves

THROW_WORLDS = 256
VOID_CODES = {1: "next_seat_void", 2: "partner_void", 3: "last_seat_void"}


def reasons_for(sight: np.ndarray, move: Move, guess: Callable[[np.ndarray, int], np.ndarray]) -> list[Reason]:
    """The reasons for a legal move, the weightiest first. `guess` gives some worlds for a sight."""
    facts, table = Facts(sight, move), sight[0]["table"]
    if table["phase"] == BID:
        return list(_bidding(facts))
    emptied = [reason("empties_suit", suit=suit) for suit in facts.emptied_suits if facts.left]
    if table["phase"] == BURY:
        points = points_of(facts.cards)
        code = "buries_to_win" if facts.attacking else "buries_points"
        buried = reason(code, points=points) if points else reason("buries_no_points")
        keeps = "T" not in facts.suits_of(facts.cards) and "T" in facts.suits_of(facts.hand)
        return [*emptied, buried, *([reason("keeps_trumps")] if keeps else [])]
    forced = [reason("only_move")] if facts.is_only_move else []
    if table["plays"] % 4:
        return [*forced, *_following(facts), *emptied]
    return [*forced, *_leading(facts, lambda: _fail_chance(sight, move, guess(sight, THROW_WORLDS))), *emptied]


def _fail_chance(sight: np.ndarray, move: Move, worlds: np.ndarray) -> float:
    failed = after_moves(sight, [move], worlds).table["failed_throws"][:, sight["table"]["plays"][0] // 4, 0]
    return float((failed != 0).mean())


def _bidding(facts: Facts) -> Iterator[Reason]:
    table, total = facts.table, len(facts.hand)
    if facts.cards:
        yield reason("bid_trumps", count=facts.trumps_under(facts.cards[0]), total=total)
        if table["is_buried"]:
            yield reason("bid_takes_kitty")
        elif table["dealer"] == NONE:
            yield reason("bid_deals_so_far" if read_options(table)["first_dealer"] == "last" else "bid_deals")
        return
    if table["bids"] or table["is_buried"]:
        yield reason("pass_trumps", count=facts.suits_of(facts.hand).count("T"), total=total)
    if total < DRAWN // 4:
        yield reason("pass_waits", count=DRAWN // 4 - total)
    elif not table["bids"] and not table["is_buried"]:
        yield reason("pass_no_trump" if table["no_bid"] else "pass_flips")


def _leading(facts: Facts, fail_chance: Callable[[], float]) -> Iterator[Reason]:
    suit, shape, points = facts.suits_of(facts.cards)[0], facts.shape, points_of(facts.cards)
    may_be_topped, may_be_trumped = facts.threats()
    if not may_be_topped and not may_be_trumped:
        yield reason("unbeatable", shape=shape)
    elif not may_be_topped:
        yield reason("throw_stands") if shape == "throw" else reason("top_of_suit", shape=shape)
    elif shape == "throw":
        yield reason("throw_may_fail", chance=fail_chance())
    yield from (reason(VOID_CODES[turn], suit=suit) for turn in facts.void_turns(suit))
    if suit == "T" and len(facts.void_turns(suit)) < 3:
        yield reason("draws_trumps")
    if shape in ("pair", "tractor"):
        yield reason("draws_pairs", suit=suit)
    if may_be_topped:
        yield reason("risks_points", points=points) if points else reason("risks_no_points")
    elif points:
        yield reason("cashes_points", points=points)


def _following(facts: Facts) -> Iterator[Reason]:
    table, points, behind = facts.table, points_of(facts.cards), 3 - int(facts.table["plays"]) % 4
    if facts.takes_lead:
        won = int(table["trick_points"]) + points
        if not behind and facts.attacking and table["points"] < TARGET <= table["points"] + won:
            yield reason("reaches_80", points=TARGET)
        yield reason("takes_lead") if behind else reason("takes_trick", points=won)
        if facts.suits_of(facts.cards)[0] != facts.led_suit:
            yield reason("ruffs", suit=facts.led_suit)
    elif (table["winner"] - facts.seat) % 2 == 0:
        yield reason("feeds_partner", points=points) if points else reason("partner_holds")
    else:
        if facts.cannot_win:
            yield reason("cannot_win")
        code = "gives_points" if behind == 2 else "loses_points"  # only then is the partner still to play
        yield reason(code, points=points) if points else reason("gives_no_points")
    yield from (
        reason(VOID_CODES[turn], suit=facts.led_suit) for turn in facts.void_turns(facts.led_suit) if turn <= behind
    )
