"""A second look at the `recall` network's belief, card by card. `Guesser.java` computes the same.

The first look shares its layers with the policy, and so must be cheap. This one runs once for a whole search.
"""

import numpy as np
import torch
from torch import Tensor, nn

from ...env.terms import SLOTS, SUITS, TRUMPS
from ..evaluators.base import PLACES
from . import inputs
from .inputs import RUN
from .layers import Layer


class Guesser(nn.Module):
    card_bytes: Tensor
    slot_points: Tensor
    runs: Tensor

    def __init__(self, width: int, depth: int, suit_width: int, card_width: int, observation: int) -> None:
        """The sizes are its network's."""
        super().__init__()
        reads, _ = inputs.policy_inputs(observation)
        trunk_width, width, card_width = width, width // 2, card_width // 2
        self.suit = Layer(reads.suit.scales, width, 1.4, relu=True, units=[suit_width])
        self.table = Layer(reads.table.scales, width, 0.5, units=[trunk_width])
        self.mixed = Layer(width, width, 1.4, relu=True)
        self.context = Layer(width, card_width, 1.0)
        self.slot = Layer(SLOTS, card_width, 2.0)  # reads a one-hot vector
        self.card = Layer(len(inputs.CARD_ROWS) + PLACES + 1, card_width, 1.4)
        self.deeper = Layer(card_width, card_width, 1.4, relu=True)
        self.places = Layer(card_width, PLACES, 0.01)
        card_bytes = (inputs.CARD_ROWS + np.arange(SLOTS)[:, None]).ravel()
        self.register_buffer("card_bytes", torch.tensor(card_bytes), persistent=False)
        self.register_buffer("slot_points", torch.tensor(inputs.SLOT_POINTS), persistent=False)
        self.register_buffer("runs", torch.arange(SLOTS) // RUN, persistent=False)

    def forward(self, observation: Tensor, table: Tensor, suits: Tensor, first: Tensor) -> Tensor:
        """What to add to the `first` logits, `[n, 4, 54]`. `table` and `suits` are bytes, then their reading."""
        mixed = self.suit(suits.flatten(0, 1)).unflatten(0, (-1, SUITS)) + self.table(table)[:, None]
        context = self.context(self.mixed(mixed.flatten(0, 1))).unflatten(0, (-1, SUITS))
        suit = torch.where(observation[:, inputs.IS_SIDE].float().index_select(1, self.runs) > 0, self.runs, TRUMPS)
        level = observation[:, inputs.LEVEL].long().clamp(max=len(inputs.SLOT_POINTS) - 1)  # any bytes get an answer
        cards = [
            observation.index_select(1, self.card_bytes).float().unflatten(1, (SLOTS, -1)),
            first.softmax(dim=1).transpose(1, 2),
            self.slot_points.index_select(0, level)[:, :, None],
        ]
        hidden = self.card(torch.cat(cards, dim=2).flatten(0, 1).to(table.dtype)).unflatten(0, (-1, SLOTS))
        hidden = hidden + context.gather(1, suit[:, :, None].expand(-1, -1, self.card.out_features))
        hidden = (hidden + (self.slot.weight.T + self.slot.bias).to(table.dtype)).relu_()
        return self.places(self.deeper(hidden.flatten(0, 1))).unflatten(0, (-1, SLOTS)).transpose(1, 2)
