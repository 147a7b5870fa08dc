"""How a deal starts: the deck, the level and who draws first."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from ..errors import InputError
from .engine.cards import CARD_NAMES, RANK_NAMES
from .engine.scoring import defenders_score
from .engine.state import DEAL, HAND, KITTY, NO_TRUMP, NONE
from .engine.table import kitty_multiplier, throw_penalty
from .names import CARD_INDEX, card_indices, whole_number
from .rules import Rules, rank_name, write_rules

PACK = np.repeat(np.arange(len(CARD_NAMES), dtype=np.uint8), 2)
SETUP = np.dtype(
    [("deck", np.uint8, PACK.shape), *((name, np.int8) for name in ("level", "first", "dealer", "attackers_level"))]
)


@dataclass(frozen=True)
class Setup:
    """Everything that decides a deal but the players' moves.

    Args:
        deck: 108 card names in drawing order, the kitty last.
        level: The defenders' level, "2" to "A".
        first: The seat that draws first.
        dealer: The same seat, or None in a match's first deal, where the bidding decides.
        attackers_level: The other team's level in a match. The default, None, is for a single deal.

    Raises:
        ValueError: The deck is not two of each card, or a level or a seat is not one.
    """

    deck: tuple[str, ...]
    level: str
    first: int
    dealer: int | None
    attackers_level: str | None = None

    def __post_init__(self) -> None:
        cards = card_indices(self.deck, "the deck")
        if len(cards) != len(PACK):
            raise InputError(f"the deck has {len(cards)} cards; give 108, two of each")
        card, copies = Counter(cards).most_common(1)[0]
        if copies > 2:
            raise InputError(f"the deck has {copies} copies of {CARD_NAMES[card]}; give two of each card")
        fields = vars(self)  # the way to write to a frozen instance
        fields["deck"] = tuple([CARD_NAMES[card] for card in cards])
        fields["level"], fields["first"] = rank_name(self.level, "level"), whole_number(self.first, "first", 0, 3)
        if self.dealer is not None:
            fields["dealer"] = whole_number(self.dealer, "dealer", 0, 3)
            if self.dealer != self.first:
                raise InputError("the dealer draws first: make dealer equal to first, or None for a first deal")
        if self.attackers_level is not None:
            fields["attackers_level"] = rank_name(self.attackers_level, "attackers_level")

    @staticmethod
    def shuffled(rng: np.random.Generator, options: Mapping[str, Any] | None = None) -> "Setup":
        """Make a random deal at a random level. At level 2 it is a first deal.

        Args:
            rng: The source of random numbers.
            options: Values for any of the fields, which are then not random. The default is None.

        Returns:
            The new setup.
        """
        options = options or {}
        # All three are always drawn, so that fixing one leaves the others as the seed has them.
        deck, rank, seat = rng.permutation(PACK).tolist(), rng.integers(len(RANK_NAMES)), rng.integers(4)
        given = {name: value for name, value in options.items() if value is not None}
        level = rank_name(given.get("level", RANK_NAMES[rank]), "level")
        first = given.get("first", whole_number(given.get("dealer", seat), "dealer", 0, 3))
        dealer = options.get("dealer", None if level == "2" else first)
        cards = given.get("deck", [CARD_NAMES[card] for card in deck])
        return Setup(cards, level, first, dealer, given.get("attackers_level"))


def shuffled(rng: np.random.Generator, count: int) -> np.ndarray:
    """`count` random deals, as an array of `SETUP`."""
    setups = np.empty(count, SETUP)
    setups["deck"] = rng.permuted(PACK.astype(np.intp)[None].repeat(count, axis=0), axis=1)  # faster than bytes
    setups["level"] = rng.integers(len(RANK_NAMES), size=count)
    setups["first"] = rng.integers(4, size=count)
    setups["dealer"] = np.where(setups["level"] == 0, NONE, setups["first"])
    setups["attackers_level"] = NONE
    return setups


def pack(setups: Sequence[Setup]) -> np.ndarray:
    """Setups as an array of `SETUP`."""
    rows = [
        (
            [CARD_INDEX[name] for name in setup.deck],
            RANK_NAMES.index(setup.level),
            setup.first,
            NONE if setup.dealer is None else setup.dealer,
            NONE if setup.attackers_level is None else RANK_NAMES.index(setup.attackers_level),
        )
        for setup in setups
    ]
    return np.array(rows, SETUP)


def unpack(row: Any) -> Setup:
    """The `Setup` of one `SETUP` record, or of its fields in order."""
    deck, level, first, dealer, attackers = row
    return Setup(
        tuple(CARD_NAMES[card] for card in deck.tolist()),
        RANK_NAMES[level],
        first,
        None if dealer == NONE else dealer,
        None if attackers == NONE else RANK_NAMES[attackers],
    )


@lru_cache(maxsize=256)
def blank_deal(rules: Rules) -> np.ndarray:
    """One deal under the rules, before its setup is known. Callers copy it."""
    deals = np.zeros(1, DEAL)
    table = deals["now"]["table"]
    write_rules(table, rules)
    table["trump"] = NO_TRUMP
    table["flipped"] = table["bidder"] = NONE
    deals["chances_left"] = 4
    deals.flags.writeable = False
    return deals


def score_limit(rules: Rules) -> int:
    """A bound on every seat's score under the rules, above and below. It is 18 under `app`.

    The attackers take all 200 points, with eight tens in the kitty at the largest multiplier. In every trick a
    defender fails to throw its whole hand.
    """
    table = blank_deal(rules)["now"]["table"].copy().view(np.recarray)[0]
    table.lead_size, table.lead_longest = HAND, HAND - 1
    penalties = sum(throw_penalty(table, cards) for cards in range(1, HAND) if rules.throws)
    return -defenders_score(200 + 10 * KITTY * (int(kitty_multiplier(table)) - 1) + penalties, rules.score_step)


def setup_of(deal: np.void) -> Setup:
    """The setup that one of the engine's deals started from."""
    table = deal["now"]["table"]
    dealer = NONE if deal["first_deal"] else table["first"]
    return unpack((deal["deck"], table["level"], table["first"], dealer, table["attackers_level"]))
