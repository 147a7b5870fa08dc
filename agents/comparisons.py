"""Why one move and not another: what it keeps, and how the playouts went. `Comparisons.java` ports what it keeps."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..env.terms import BID, NONE, PLAY
from ..env.views.facts import Facts
from .reason_words import Reason, reason
from .search.appraisal import Candidate

MAX_KEPT = 2  # reasons about what a move keeps or spends
CLEAR_TRICK_CHANCE, CLEAR_POINTS = 0.08, 1.5  # smaller differences are not mentioned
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
        for each in _kept(sight, first, other):
            kept.setdefault(each.code, each)
    estimates = [each for other in others for each in _playouts(first, other, is_better=True)]
    gives_up = [each for other in others for each in _trade(sight, first, other)]
    return [*kept.values()][:MAX_KEPT] + estimates[:1] + gives_up[:1]


def against(sight: np.ndarray, option: Candidate, first: Candidate) -> list[Reason]:
    """What speaks against a later hint, compared with the first, or for it if it does better."""
    if option.beats(first):
        return [reason("does_better"), *in_favour(sight, option, [first])]
    spent = [reason(OPPOSITES[each.code], **each.values) for each in _kept(sight, first, option)]
    said = _trade(sight, option, first) + spent[:MAX_KEPT] + _playouts(option, first, is_better=False)
    return [reason("does_worse")] if not said and option.win_chance < first.win_chance else said


def _trade(sight: np.ndarray, own: Candidate, other: Candidate) -> list[Reason]:
    """Why a move is worth more than another that is likelier to win the deal."""
    if not (own.worth > other.worth and own.win_chance < other.win_chance):
        return []
    return [reason("for_levels" if sight["table"]["attackers_level"][0] == NONE else "for_match")]


def _kept(sight: np.ndarray, better: Candidate, worse: Candidate) -> Iterator[Reason]:
    """Each thing that the better move keeps and the worse one spends."""
    table = sight[0]["table"]
    if table["phase"] == BID:
        return
    own, other = Facts(sight, better.move), Facts(sight, worse.move)
    if table["plays"] % 4 and (table["winner"] - own.seat) % 4 == 2 and other.takes_lead and not own.takes_lead:
        yield reason("leaves_lead")
    if broken := [card for card in other.split_tractor_cards if card not in own.cards]:
        yield reason("keeps_tractor", suit=own.suits_of(broken)[0])
    elif broken := [card for card in other.cards if other.left.count(card) == 1 and own.left.count(card) == 2]:
        yield reason("keeps_pair", card=broken[-1])
    if table["phase"] == PLAY and not table["plays"] % 4:  # a good card that is led is used, not lost
        return
    spared = [card for card in other.cards if own.left.count(card) > other.left.count(card)]
    trumps, other_trumps = (each.suits_of(each.left).count("T") for each in (own, other))
    masters = own.masters
    if trumps and not other_trumps:
        yield reason("keeps_last_trump")
    elif len(masters) > len(other.masters):  # a move that spends one top card in place of another keeps nothing
        code = "keeps_master" if other.masters or len(set(masters)) > 1 else "saves_entry"
        yield reason(code, card=[card for card in masters if card in spared][-1])
    elif trumps > other_trumps:
        yield reason("keeps_more_trumps")
    elif higher := [card for card in spared if own.outranks_played(card, other)]:
        yield reason("keeps_higher", card=higher[-1])


def _playouts(own: Candidate, other: Candidate, is_better: bool) -> list[Reason]:
    """The weightiest way, if any, in which a move's playouts went clearly better than another's, or clearly worse."""
    sign = 1 if is_better else -1
    for code in ("last_trick_share", "this_trick_share"):
        chance, other_chance = getattr(own, code), getattr(other, code)
        if sign * (chance - other_chance) >= CLEAR_TRICK_CHANCE:
            return [reason(code, chance=chance, other_chance=other_chance)]
    if (points := sign * (own.net_points - other.net_points)) >= CLEAR_POINTS:
        return [reason("nets_more" if is_better else "nets_less", points=int(points + 0.5))]
    return []
