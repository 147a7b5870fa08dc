"""The named parts of observation version 1: all of version 0, in the same places, and then these.

A *trick* here counts from 1, and *recent* is 8 for this trick, one less for each before it down to 1, and 0 for never.
"""

from ..engine.cards import SLOTS, SUITS
from ..engine.state import ACTIONS, DRAWN, HAND, MAX_BIDS
from . import layout_v0
from .layout import Layout, Part

RECENT = 8
THROW_BYTES = 14

CARD_PARTS = (
    Part("passed_cheaper", 3, 1, "seats 1 to 3 gave up a dearer card of the suit to a trick that they did not take"),
    Part("passed_points", 3, 1, "they gave their partner's trick a card of the suit with no points, not this one"),
    Part("passed_winners", 3, 1, "they left a one-card trick to the other team, and this card would have taken it"),
)

TABLE_PARTS = (
    Part("throw_penalty", 3, 1, "one of: none, flat, cards"),
    Part("self_counter", 1, 1, "the option"),
    Part("points_below_zero", 1, 8, "how far the attackers' points are below 0"),
    Part("trick_reaches", 1, 1, "by how many steps the score changes if the attackers take this trick's points"),
    Part("points_step", 4, 1, "the attackers have more than 0 points, and at least 40, 80 and 120"),
    Part("ending", 1, 4, "8 less the cards in the own hand, while playing, and at least 0"),
    Part("bid_dealt", 1, 50, "cards drawn when the standing bid was made"),
    Part("bid_count", 1, 2, "bids so far"),
    Part("kitty_flipped", 1, 1, "nobody bid"),
)

SUIT_PARTS = (
    Part("suit_share", 4, 128, "chance that a card that nobody has shown is with seats 1 to 3, or with no seat"),
    Part("suit_buried", 1, 3, "buried cards, for the dealer"),
    Part("suit_played", 4, 5, "each seat's played cards"),
    Part("suit_bid", 4, 1, "the cards in each seat's latest bid of the suit"),
    Part("suit_last_led", 4, RECENT, "how recently each seat led the suit"),
    Part("suit_last_discarded", 4, RECENT, "how recently each played it to a trick of another"),
    Part("suit_last_step", 4, 10, "1 + the step of the highest card in each seat's latest play of the suit"),
    Part("suit_passed_cheaper", 3, 4, "unseen cards among `passed_cheaper`"),
    Part("suit_passed_points", 3, 2, "unseen cards among `passed_points`"),
    Part("suit_passed_winners", 3, 4, "unseen cards among `passed_winners`"),
)

ACTION_PARTS = (
    Part("action_is_rash", 1, 1, "leading: it heads for a throw whose risk is over 40%, or in a suit where one failed"),
)

BID_PARTS = (
    Part("bid_seat", 1, 4, "1 + the seat of each bid, in order"),
    Part("bid_card", 1, SLOTS, "1 + the slot of its card"),
    Part("bid_size", 1, 2, "its cards"),
    Part("bid_after", 1, DRAWN, "cards drawn when it was made"),
)

START_PARTS = (
    Part("first", 4, 1, "the seat that drew first"),
    Part("flipped", 1, SLOTS, "1 + the slot of the kitty's card that was shown"),
)

PLAY_PARTS = (
    Part("play_card", 1, SLOTS, "1 + the slot of each card played, in order"),
    Part("play_seat", 1, 4, "1 + the seat that played it"),
    Part("play_trick", 1, HAND, "its trick"),
)

THROW_PARTS = (
    Part("failed_throws", HAND, 255, "by trick, a failed throw's slots as bits, low first: 7 bytes, and 7 for pairs"),
)

LAYOUT = Layout(
    **layout_v0.LAYOUT.groups,
    more_cards=(CARD_PARTS, SLOTS),
    more_table=(TABLE_PARTS, 1),
    more_suits=(SUIT_PARTS, SUITS),
    more_actions=(ACTION_PARTS, ACTIONS),
    start=(START_PARTS, 1),
    bids=(BID_PARTS, MAX_BIDS),
    plays=(PLAY_PARTS, DRAWN),
    throws=(THROW_PARTS, THROW_BYTES),
)
