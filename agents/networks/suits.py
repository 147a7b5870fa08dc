"""The `suits` network: plain linear layers and ReLU, so that it ports anywhere.

One encoder reads each suit, a trunk reads the table and the pooled suits, and one scorer rates each allowed
action. Side suits share all weights, so what is learned in one holds in all.
"""

from __future__ import annotations

import torch
from torch import Tensor, nn

from ...env.observation import encoding
from ...env.terms import ACTIONS, SUITS, TRUMPS
from ..evaluators.base import MASKED
from .layers import Encoder, Layer, by_suit, checked_sizes
from .model import needs_fixed_shapes

layout = encoding(0)
TABLE, SUIT_BLOCK, ACTION_BLOCK = (layout.group_slice(group) for group in ("table", "suits", "actions"))
ACTION_SUIT = (layout.offset_of("action_suit") - ACTION_BLOCK.start) // ACTIONS


class SuitsNetwork(nn.Module):
    table_scales: Tensor
    suit_scales: Tensor
    action_scales: Tensor

    def __init__(self, width: int, depth: int, suit_width: int, card_width: int) -> None:
        super().__init__()
        self.settings = checked_sizes(width=width, depth=depth, suit_width=suit_width, card_width=card_width)
        for name, group in (("table_scales", "table"), ("suit_scales", "suits"), ("action_scales", "actions")):
            self.register_buffer(name, torch.tensor(layout.scales(group)), persistent=False)
        self.trunk = Encoder(len(self.table_scales), len(self.suit_scales), width, depth, suit_width, 0)
        self.from_trunk = Layer(width, card_width, 0.5)
        self.from_suit = Layer(suit_width, card_width, 0.5)
        self.from_action = Layer(len(self.action_scales), card_width, 1.4)
        self.scorer = Layer(card_width, card_width // 2, 1.4, relu=True)
        self.query = Layer(width, card_width // 2, 0.01)

    def _context(self, observation: Tensor) -> tuple[Tensor, Tensor]:
        """What the scorer adds for an action of each suit, and the vector that its result is multiplied by."""
        suits = by_suit(observation[:, SUIT_BLOCK])
        trunk, encoded = self.trunk(observation[:, TABLE].float() * self.table_scales, suits.float() * self.suit_scales)
        return self.from_trunk(trunk)[:, None] + self.from_suit(encoded).unflatten(0, (-1, SUITS)), self.query(trunk)

    def _score(self, actions: Tensor, context: Tensor, query: Tensor) -> Tensor:
        hidden = (self.from_action(actions.float() * self.action_scales) + context).relu_()
        return (self.scorer(hidden) * query).sum(dim=-1)

    def forward(self, observation: Tensor, action_mask: Tensor) -> Tensor:
        return (
            self._all_logits(observation)
            if needs_fixed_shapes(observation)
            else self._allowed_logits(observation, action_mask)
        )

    def _all_logits(self, observation: Tensor) -> Tensor:
        context, query = self._context(observation)
        actions = observation[:, ACTION_BLOCK].unflatten(1, (-1, ACTIONS)).transpose(1, 2).float()
        suit = actions[:, :, ACTION_SUIT].clamp(max=TRUMPS).long()
        return self._score(
            actions, context.gather(1, suit[:, :, None].expand(-1, -1, context.shape[2])), query[:, None]
        )

    def _allowed_logits(self, observation: Tensor, action_mask: Tensor) -> Tensor:
        """Several times faster, since it scores the allowed actions alone."""
        context, query = self._context(observation)
        rows, columns = action_mask.nonzero(as_tuple=True)
        actions = observation[:, ACTION_BLOCK].unflatten(1, (-1, ACTIONS))[rows, :, columns]
        context = context.flatten(0, 1).index_select(0, rows * SUITS + actions[:, ACTION_SUIT])
        scores = self._score(actions, context, query.index_select(0, rows)).float()
        return scores.new_full(action_mask.shape, MASKED).index_put((rows, columns), scores)
