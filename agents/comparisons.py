"""Why one move and not another: what it keeps, and how the playouts went. `Comparisons.java` ports what it keeps."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..env.terms import BID, NONE, PLAY
from ..env.views.facts import Facts
from .reason_words import Reason, reason
from .search.appraisal import Candidate
from .search.playouts import LAST_TRICK, NET_POINTS, THIS_TRICK
from .search.worth import SCORE, WIN

MOST_KEPT, MOST_ESTIMATES = 2, 1
CLEAR_TRICK_CHANCE, CLEAR_POINTS, CLEAR_WIN_CHANCE = 0.08, 1.5, 0.005  # smaller differences are not mentioned
# The code of a reason for the better move, and of the same reason against the worse one.
OPPOSITES = {
    "leaves_lead": "overtakes_partner",
    "keeps_tractor": "breaks_tractor",
    "keeps_pair": "breaks_pair",
    "keeps_last_trump": "spends_last_trump",
    "saves_entry": "spends_entry",
    "keeps_master": "spends_master",
    "keeps_more_trumps": "spends_more_trumps",
    "keeps_higher": "spends_higher",
}


def in_favour(sight: np.ndarray, first: Candidate, others: Sequence[Candidate]) -> list[Reason]:
    """What speaks for the first move against the others, the nearest of them first."""
    kept: dict[str, Reason] = {}
    for other in others:
        for code, values in _kept(sight, first, other):
            kept.setdefault(code, reason(code, **values))
    clear = [other for other in others if not other.is_level]
    estimates = [each for other in clear for each in _playouts(first, other, first)]
    gives_up = [reason(code) for other in clear for code in _gives_up(sight, first, other)]
    return [*list(kept.values())[:MOST_KEPT], *estimates[:MOST_ESTIMATES], *gives_up[:1]]


def against(sight: np.ndarray, option: Candidate, first: Candidate) -> list[Reason]:
    """What speaks against a later hint, compared with the first."""
    spent = [reason(OPPOSITES[code], **values) for code, values in _kept(sight, first, option)]
    return [*spent[:MOST_KEPT], *([] if option.is_level else _playouts(first, option, option)[:MOST_ESTIMATES])]


def _kept(sight: np.ndarray, better: Candidate, worse: Candidate) -> Iterator[tuple[str, dict[str, Any]]]:
    """The code and values of each thing that the better move keeps and the worse one spends."""
    table = sight[0]["table"]
    if table["phase"] == BID:
        return
    own, other = Facts(sight, better.move), Facts(sight, worse.move)
    if table["plays"] % 4 and (table["winner"] - own.seat) % 4 == 2 and other.takes_lead and not own.takes_lead:
        yield "leaves_lead", {}
    is_lead = table["phase"] == PLAY and not table["plays"] % 4
    if broken := [card for card in other.split_tractor_cards if card not in own.cards]:
        yield "keeps_tractor", {"suit": own.suits_of(broken)[0]}
    elif broken := [card for card in other.cards if other.left.count(card) == 1 and own.left.count(card) == 2]:
        yield "keeps_pair", {"card": broken[-1]}
    if is_lead:  # a good card that is led is used, not lost
        return
    spared = [card for card in other.cards if own.left.count(card) > other.left.count(card)]
    trumps, other_trumps = (each.suits_of(each.left).count("T") for each in (own, other))
    if trumps and not other_trumps:
        yield "keeps_last_trump", {}
    elif masters := [card for card in own.masters if card in spared]:
        yield "keeps_master" if other.masters else "saves_entry", {"card": masters[-1]}
    elif trumps > other_trumps:
        yield "keeps_more_trumps", {}
    elif higher := [card for card in spared if own.outranks_played(card, other)]:
        yield "keeps_higher", {"card": higher[-1]}


def _playouts(better: Candidate, worse: Candidate, speaker: Candidate) -> list[Reason]:
    """How the better move did better in the playouts. `speaker` is the move whose hint gets the reasons."""
    if better.course is None or worse.course is None or not len(better.course):
        return []
    own, other = (better.course, worse.course) if speaker is better else (worse.course, better.course)
    gains, said = better.course - worse.course, []
    for code, column in (("last_trick_share", LAST_TRICK), ("this_trick_share", THIS_TRICK)):
        if gains[column] >= CLEAR_TRICK_CHANCE:
            said.append(reason(code, chance=float(own[column]), other_chance=float(other[column])))
    if gains[NET_POINTS] >= CLEAR_POINTS:
        said.append(reason("nets_more" if speaker is better else "nets_less", points=int(gains[NET_POINTS] + 0.5)))
    return said


def _gives_up(sight: np.ndarray, first: Candidate, other: Candidate) -> Iterator[str]:
    """Why the first move is preferred, if the other has the better chance of winning the deal."""
    if (
        first.prospect is not None
        and other.prospect is not None
        and other.prospect[WIN] > first.prospect[WIN] + CLEAR_WIN_CHANCE
    ):
        is_for_levels = sight["table"]["attackers_level"][0] == NONE and first.prospect[SCORE] > other.prospect[SCORE]
        yield "for_levels" if is_for_levels else "for_match"
