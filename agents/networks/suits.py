"""The `suits` network: plain linear layers and ReLU, so that it ports anywhere.

One encoder reads each suit, a trunk reads the table and the pooled suits, and one scorer rates each allowed
action. Side suits share all weights, so what is learned in one holds in all.
"""

import torch
from torch import Tensor, nn

from ...env.observation import encoding
from ...env.terms import SUITS
from .inputs import rows_of
from .layers import Encoder, Layer, Reader, action_logits, checked_sizes

GROUPS = {"table_scales": "table", "suit_scales": "suits", "action_scales": "actions"}  # by the buffer that scales each


class SuitsNetwork(nn.Module):
    settings_read = ("width", "depth", "suit_width", "card_width")
    table_scales: Tensor
    suit_scales: Tensor
    action_scales: Tensor

    def __init__(self, width: int, depth: int, suit_width: int, card_width: int) -> None:
        super().__init__()
        self.settings = checked_sizes(width=width, depth=depth, suit_width=suit_width, card_width=card_width)
        rows = [rows_of(encoding(0), group) for group in GROUPS.values()]
        self.read_table, self.read_suits, self.read_actions = map(Reader, rows)
        for name, each in zip(GROUPS, rows, strict=True):
            self.register_buffer(name, torch.tensor(each.scales), persistent=False)
        self.trunk = Encoder(len(self.table_scales), len(self.suit_scales), width, depth, suit_width, 0)
        self.from_trunk = Layer(width, card_width, 0.5)
        self.from_suit = Layer(suit_width, card_width, 0.5)
        self.from_action = Layer(len(self.action_scales), card_width, 1.4)
        self.scorer = Layer(card_width, card_width // 2, 1.4, relu=True)
        self.query = Layer(width, card_width // 2, 0.01)

    def forward(self, observation: Tensor, action_mask: Tensor) -> Tensor:
        table, suits = self.read_table(observation).float(), self.read_suits.by_suit(observation).float()
        trunk, encoded = self.trunk(table * self.table_scales, suits * self.suit_scales)
        context = (self.from_trunk(trunk)[:, None] + self.from_suit(encoded).unflatten(0, (-1, SUITS))).flatten(0, 1)
        allowed = action_mask.int() > 0
        return action_logits(observation, allowed, self.read_actions, context, self.query(trunk), self._describe)

    def _describe(self, actions: Tensor, context: Tensor) -> Tensor:
        return self.scorer((self.from_action(actions * self.action_scales.to(actions.dtype)) + context).relu_())
