"""From a network's guess at each card to its belief. `Belief.java` computes the same."""

from __future__ import annotations

from types import ModuleType
from typing import Any

from ...env.observation import Encoding
from ...env.terms import HAND, PLAY, SLOTS

SHOWN_TRUST = 0.99  # of a belief in a shown card, which a dealer may have buried
ROUNDS = 4
LEAST_CARDS = 0.02  # in a place, so that a history that does not add up rules nothing out


def belief_from(guess: Any, observation: Any, layout: Encoding, library: ModuleType) -> Any:
    """`[n, 4, 54]`: the chance of each place for one unseen copy of each card, from the `guess` for one not shown.

    Both are float arrays of the `library`, NumPy or torch. Cards are guessed one by one, so during the play their
    chances are scaled until each place holds as many as it really does (Sinkhorn's method). Each step is
    left out if the observation lacks what it reads.
    """
    if "cards" not in layout.groups:
        return guess
    known, played = (observation[:, layout.span(part)].reshape(-1, 4, SLOTS)[:, 1:] for part in ("known", "played"))
    shown, unseen = SHOWN_TRUST * known, observation[:, None, layout.span("unseen")]
    unshown = unseen - shown.sum(1)[:, None]
    in_hands = HAND - (played + shown).sum(2)
    room = library.concatenate([in_hands, unshown.sum(2) - in_hands.sum(1)[:, None]], 1).clip(LEAST_CARDS)
    for _ in range(ROUNDS if "table" in layout.groups else 0):
        playing = observation[:, layout.offset_of("phase") + PLAY, None] > 0
        guess = guess * library.where(playing, room / (guess * unshown).sum(2).clip(LEAST_CARDS), 1.0)[:, :, None]
        guess = guess / guess.sum(1)[:, None]
    return (library.concatenate([shown, 0 * unseen], 1) + unshown * guess) / unseen.clip(1)
