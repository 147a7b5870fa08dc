"""From a network's guess at each card to its belief. `Belief.java` computes the same."""

import torch
from torch import Tensor

from ...env.observation import Encoding
from ...env.terms import HAND, PLAY, SLOTS
from ..evaluators.base import SHOWN_TRUST

ROUNDS = 4
LEAST_CARDS = 0.02  # in a place, so that a history that does not add up rules nothing out


def belief_from(logits: Tensor, observation: Tensor, layout: Encoding) -> Tensor:
    """`[n, 4, 54]`: the chance of each place for one unseen copy of each card, from the logits for one not shown.

    Cards are guessed one by one, so during the play their chances are scaled until each place holds as many as it
    really does (Sinkhorn's method). Each step is left out if the observation lacks what it reads.
    """
    guess = logits.softmax(dim=1)
    if "cards" not in layout.groups:
        return guess
    known, played, unseen = (
        observation[:, layout.span(part)].float().unflatten(1, (-1, SLOTS)) for part in ("known", "played", "unseen")
    )
    shown = SHOWN_TRUST * known[:, 1:]
    unshown = unseen - shown.sum(1)[:, None]
    in_hands = HAND - (played[:, 1:] + shown).sum(2)
    room = torch.cat([in_hands, unshown.sum(2) - in_hands.sum(1)[:, None]], 1).clip(LEAST_CARDS)
    for _ in range(ROUNDS if "table" in layout.groups else 0):
        playing = observation[:, layout.offset_of("phase") + PLAY, None].float() > 0
        guess = guess * torch.where(playing, room / (guess * unshown).sum(2).clip(LEAST_CARDS), 1.0)[:, :, None]
        guess = guess / guess.sum(1)[:, None]
    return (torch.cat([shown, 0 * unseen], 1) + unshown * guess) / unseen.clip(1)
