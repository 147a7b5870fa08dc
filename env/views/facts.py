"""What is certain about a legal move, from the seat's own sight."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

import numpy as np

from ..engine.cards import STEPS, TRUMPS, trump_named_by
from ..engine.queries import judge_lead, longest_part, replay_play, tractor_of
from ..engine.state import DONE, NO_TRUMP
from ..names import Move, Slots, card_index
from ..observation import encoding
from ..sights import take
from ..worlds.sampling import limits_of


class Facts:
    """Facts about one move. A suit is a letter here, and T for trumps. A *turn* counts seats after this one."""

    def __init__(self, sight: np.ndarray, move: Move) -> None:
        self._sight, self._move = sight, move
        self.table, self.seat = sight[0]["table"], int(sight["seat"][0])
        self._slots = Slots(self.table)
        self.cards, self.hand = self._slots.names(move), self._slots.names(sight["hand"][0])
        self.left = list((Counter(self.hand) - Counter(self.cards)).elements())
        self.attacking = (self.seat - self.table["dealer"]) % 2 == 1

    def suits_of(self, cards: Iterable[str]) -> list[str]:
        return [self._slots.suit_of(card) for card in cards]

    def trumps_under(self, bid: str) -> int:
        """How many of the hand's cards are trumps if this card is bid."""
        table = self.table.copy()
        table["trump"] = trump_named_by(card_index(bid))
        return list(map(Slots(table).suit_of, self.hand)).count("T")

    @property
    def emptied_suits(self) -> list[str]:
        return [suit for suit in dict.fromkeys(self.suits_of(self.cards)) if suit not in self.suits_of(self.left)]

    @property
    def split_tractor_cards(self) -> list[str]:
        """The played cards that were in a tractor of the hand, if the move takes a part of it and leaves a part."""
        two = self._move[1]
        tractors = {card: tractor_of(self._sight, self._slots.action_for(card)) for card in self.cards}
        return [card for card, slots in tractors.items() if slots.bit_count() > 1 and slots & ~two]

    @property
    def masters(self) -> list[str]:
        """The cards left in the hand that no unseen card of their suit is above."""
        unseen = self._slots.names(self._unseen)
        tops = dict(zip(self.suits_of(unseen), map(self._step, unseen), strict=True))
        return [card for card in self.left if self._step(card) >= tops.get(self._slots.suit_of(card), 0)]

    def outranks_played(self, card: str, other: Facts) -> bool:
        """Whether a card that only the other move plays is higher than what this move plays instead, in its suit."""
        instead = [each for each in self.cards if self.left.count(each) < other.left.count(each)]
        steps = [self._step(each) for each in instead if self._slots.suit_of(each) == self._slots.suit_of(card)]
        return bool(steps) and self._step(card) > max(steps)

    def _step(self, card: str) -> int:
        return int(STEPS[int(self.table["trump"] == NO_TRUMP), self._slots.action_for(card)])

    @property
    def is_only_move(self) -> bool:
        """Whether the move is plainly forced. A few forced moves would take a search to find, and give False."""
        allowed = int(self._sight["allowed"][0]) & ~(1 << DONE)
        same_cards = len(self.cards) == 1 or self._move[1] == self._move[0] & self._sight["hand"][0, 1]
        return allowed == self._move[0] and same_cards if self.table["plays"] % 4 else len(self.hand) == 1

    def void_turns(self, suit: str) -> list[int]:
        """The turns of the seats that have shown that they hold none of a suit."""
        index = TRUMPS if suit == "T" else self._slots.side_suits.index(suit)
        return [turn for turn in (1, 2, 3) if self.table["void"][(self.seat + turn) % 4, index]]

    @property
    def shape(self) -> str:
        """A lead's shape: card, pair, tractor or throw."""
        is_one_part = longest_part(self._sight, *self._move) == self._move
        return {1: "card", 2: "pair"}.get(len(self.cards), "tractor") if is_one_part else "throw"

    def threats(self, cards: Move | None = None) -> tuple[bool, bool]:
        """Whether some cards hold something higher than a part of a lead in its suit, and whether they might trump it.

        By default these are the unseen cards.
        """
        return judge_lead(self._sight, *self._move, *(cards or self._unseen))

    @property
    def _unseen(self) -> Move:
        return limits_of(self._sight)["unseen"][0].tolist()

    @property
    def led_suit(self) -> str:
        return self._slots.suit_of(self._slots.names(self.table["trick"][self.table["leader"]])[0])

    @property
    def takes_lead(self) -> bool:
        """Whether a follower's move is the best play so far."""
        after = take(self._sight, np.zeros(1, np.int64))
        replay_play(after, *self._move, *self._move)
        return after["table"]["winner"][0] == self.seat

    @property
    def cannot_win(self) -> bool:
        """Whether no legal move beats the plays so far. Against a throw with pairs it is always False."""
        actions = encoding(["actions"])
        exact = not self.table["lead_pairs"] or self.table["lead_size"] == self.table["lead_longest"]
        return exact and not actions.parts(actions.observe(self._sight)[0])["action_takes_lead"].any()
