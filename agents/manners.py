"""Moves that no person would make, however weak. `Manners.java` is a port."""

from functools import reduce

import numpy as np

from ..env.observation import Encoding, encoding
from ..env.sights import is_drawing
from ..env.terms import ACTIONS, BURY, DONE, KITTY, SLOTS

READS = encoding(["table", "actions"])
IS_HIGH = np.isin(np.arange(ACTIONS), range(SLOTS - 6, SLOTS))  # the level cards and the jokers
LITTLE_JOKERS_STRENGTH = 3  # the `bid_strength` of a pair of little jokers


def must_pass(sights: np.ndarray) -> np.ndarray:
    """Where the only bid left would show both big jokers, and leave the trump and the bidding team as they are."""
    table = sights["table"]
    is_ours = (table["bid_strength"] == LITTLE_JOKERS_STRENGTH) & ((table["bidder"] - sights["seat"]) % 2 == 0)
    return is_drawing(table) & is_ours & (sights["allowed"] >> DONE > 0)


def decent_actions(sights: np.ndarray) -> np.ndarray:
    """`bool[n, 55]`: the actions that bury no trump, split no pair in burying, and waste no high card in following.

    A high card is wasted if a low card was allowed, unless it takes the lead. The last player to a one-card trick
    knows who wins it. It gives no points to the other team while it has a spare side card. If its partner wins, it
    does not overtake with a high card, and gives points if it has an unpaired 10 or K of a side suit.
    """
    return decent_among(*READS.observe(sights), READS)


def decent_among(observations: np.ndarray, masks: np.ndarray, reads: Encoding, to_learn: bool = False) -> np.ndarray:
    """`decent_actions`, from observations that have the groups of `READS`.

    The manners `to_learn` differ in two ways. A high card may be given up to save points or a pair, since that often
    pays. And a seat that can bid does not let a match's first deal go by with no bid.
    """
    parts, allowed = reads.parts(observations), masks > 0
    ends_pair, is_last = parts["action_ends_pair"] > 0, parts["picked_size"][:, None] == KITTY - 1
    is_spare = allowed & (parts["action_is_trump"] == 0) & ~(is_last & (parts["action_paired"] > 0))
    buried = np.where(ends_pair.any(axis=1, keepdims=True), ends_pair, is_spare)
    wins, points, size = parts["action_takes_lead"] > 0, parts["action_points"], parts["lead_size"][:, None]
    closes = (parts["position"][:, 3:] > 0) & (size == 1)
    is_ours = closes & (parts["winner"][:, 2:3] > 0)
    loose = allowed & (parts["action_is_trump"] == 0) & (parts["action_paired"] == 0)
    has_ten = (loose & (points == 2)).any(axis=1, keepdims=True)
    has_spare = (loose & (points == 0) & (parts["action_is_master"] == 0)).any(axis=1, keepdims=True)
    has_low = (allowed & ~IS_HIGH & (points == 0) & (parts["action_paired"] == 0)).any(axis=1, keepdims=True)
    is_last_call = (parts["to_draw"][:, None] == 0) & ~parts["dealer"].any(axis=1, keepdims=True)
    wishes = (
        ~(to_learn & is_last_call & (np.arange(ACTIONS) == DONE)),
        (size == 0) | ~IS_HIGH | (wins & ~is_ours) | (to_learn & ~((size == 1) & has_low)),
        np.where(is_ours, ~(IS_HIGH & wins) & ((points > 0) | ~has_ten), wins | (points == 0) | ~(closes & has_spare)),
    )
    played = reduce(_narrowed, wishes, allowed)
    return np.where(parts["phase"][:, BURY, None], buried, played)


def obvious_cards(sights: np.ndarray) -> np.ndarray:
    """`bool[n, 55]`: the cards with which somebody who has no plan might begin a play."""
    parts = {name: part > 0 for name, part in READS.parts(READS.observe(sights)[0]).items()}
    wins, scores, is_lowest = parts["action_takes_lead"], parts["action_points"], ~parts["action_own_below"]
    follows, partner_wins = parts["lead_size"][:, None], parts["winner"][:, 2:3]
    wins_cheaply = wins & ~parts["action_cheaper_winners"]
    helps = np.where(partner_wins, ~wins & (scores | is_lowest), wins_cheaply | (~wins & is_lowest))
    opens = ~IS_HIGH & (is_lowest | parts["action_is_master"] | parts["action_paired"])
    keeps_points = ~follows | wins | partner_wins | ~scores
    return reduce(_narrowed, (keeps_points, np.where(follows, helps, opens)), decent_actions(sights))


def _narrowed(actions: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The actions that are wanted. A row that has none keeps all its actions."""
    return np.where((actions & wanted).any(axis=1, keepdims=True), actions & wanted, actions)
