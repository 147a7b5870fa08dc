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
from .layers import by_suit, checked_sizes
from .model import is_exporting

layout = encoding(0)
TABLE, SUIT_BLOCK, ACTION_BLOCK = (layout.group_slice(group) for group in ("table", "suits", "actions"))
POOLED_ROWS = 3  # suit_is_side, suit_is_trumps and suit_is_led come first, and say how suits are pooled
ACTION_SUIT = (layout.offset_of("action_suit") - ACTION_BLOCK.start) // ACTIONS


def linear(inputs: int, outputs: int, gain: float = 1.0) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.normal_(layer.weight, std=gain * inputs**-0.5)
    nn.init.zeros_(layer.bias)
    return layer


class Trunk(nn.Module):
    """Reads values of the table and of each suit into one vector."""

    def __init__(self, table_inputs: int, suit_inputs: int, width: int, depth: int, suit_width: int) -> None:
        super().__init__()
        self.suit = linear(suit_inputs, suit_width, 1.4)
        self.entry = linear(table_inputs + 3 * suit_width, width)
        self.layers = nn.ModuleList(linear(width, width, 0.7) for _ in range(depth))

    def forward(self, table: Tensor, suits: Tensor) -> tuple[Tensor, Tensor]:
        """`[n, inputs]` and `[n, 5, inputs]` to the trunk's `[n, width]` and the suits' `[n, 5, suit_width]`."""
        encoded = self.suit(suits.flatten(0, 1)).relu_().unflatten(0, (-1, SUITS))
        pooled = suits[:, :, :POOLED_ROWS].transpose(1, 2) @ encoded
        trunk = torch.relu(self.entry(torch.cat([table, pooled.flatten(1)], dim=1)))
        for layer in self.layers:
            trunk = trunk + torch.relu(layer(trunk))
        return trunk, encoded


class SuitsNetwork(nn.Module):
    table_scales: Tensor
    suit_scales: Tensor
    action_scales: Tensor

    def __init__(self, width: int, depth: int, suit_width: int, card_width: int) -> None:
        super().__init__()
        self.settings = checked_sizes(width=width, depth=depth, suit_width=suit_width, card_width=card_width)
        for name, group in (("table_scales", "table"), ("suit_scales", "suits"), ("action_scales", "actions")):
            self.register_buffer(name, torch.tensor(layout.scales(group)), persistent=False)
        self.trunk = Trunk(len(self.table_scales), len(self.suit_scales), width, depth, suit_width)
        self.from_trunk = linear(width, card_width, 0.5)
        self.from_suit = linear(suit_width, card_width, 0.5)
        self.from_action = linear(len(self.action_scales), card_width, 1.4)
        self.scorer = linear(card_width, card_width // 2, 1.4)
        self.query = linear(width, card_width // 2, 0.01)

    def _context(self, observation: Tensor) -> tuple[Tensor, Tensor]:
        """What the scorer adds for an action of each suit, and the vector that its result is multiplied by."""
        suits = by_suit(observation[:, SUIT_BLOCK])
        trunk, encoded = self.trunk(observation[:, TABLE].float() * self.table_scales, suits.float() * self.suit_scales)
        return self.from_trunk(trunk)[:, None] + self.from_suit(encoded), self.query(trunk)

    def _score(self, actions: Tensor, context: Tensor, query: Tensor) -> Tensor:
        hidden = self.from_action(actions.float() * self.action_scales).add_(context).relu_()
        return (self.scorer(hidden).relu_() * query).sum(dim=-1)

    def forward(self, observation: Tensor, action_mask: Tensor) -> Tensor:
        return self._all_logits(observation) if is_exporting() else self._allowed_logits(observation, action_mask)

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
