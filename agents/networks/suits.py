"""The `suits` model: plain linear layers and ReLU, so that it ports anywhere.

One encoder reads each suit, a trunk reads the table and the pooled suits, and one scorer rates each allowed
action. Side suits share all weights, so what is learned in one holds in all.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

import torch
from torch import Tensor, nn

from ...env.observation import encoding
from ...env.terms import ACTIONS, SUITS, TRUMPS
from ..evaluators.base import MASKED
from .model import Model

ENCODING = encoding(0)
MAX_DEPTH = 64

layout = ENCODING.layout
TABLE, SUIT_BLOCK, ACTION_BLOCK = (layout.group_slice(group) for group in ("table", "suits", "actions"))
POOLED_ROWS = 3  # suit_is_side, suit_is_trumps and suit_is_led come first, and say how suits are pooled
ACTION_SUIT = (layout.offset_of("action_suit") - ACTION_BLOCK.start) // ACTIONS


@dataclass(frozen=True)
class Shape:
    width: int = 128  # of the trunk
    depth: int = 1  # residual layers in the trunk
    suit_width: int = 48
    card_width: int = 64  # of the scorer's first layer; its second has half


def input_scales(group: str) -> Tensor:
    """What each row of an observation group is multiplied by."""
    return torch.tensor(layout.scales(group))


def linear(inputs: int, outputs: int, gain: float = 1.0) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.normal_(layer.weight, std=gain * inputs**-0.5)
    nn.init.zeros_(layer.bias)
    return layer


class Trunk(nn.Module):
    """Reads values of the table and of each suit into one vector."""

    def __init__(self, table_inputs: int, suit_inputs: int, shape: Shape) -> None:
        super().__init__()
        self.suit = linear(suit_inputs, shape.suit_width, 1.4)
        self.entry = linear(table_inputs + 3 * shape.suit_width, shape.width)
        self.layers = nn.ModuleList(linear(shape.width, shape.width, 0.7) for _ in range(shape.depth))

    def forward(self, table: Tensor, suits: Tensor) -> tuple[Tensor, Tensor]:
        """`[n, inputs]` and `[n, 5, inputs]` to the trunk's `[n, width]` and the suits' `[n, 5, suit_width]`."""
        encoded = self.suit(suits.flatten(0, 1)).relu_().unflatten(0, (-1, SUITS))
        pooled = suits[:, :, :POOLED_ROWS].transpose(1, 2) @ encoded
        trunk = torch.relu(self.entry(torch.cat([table, pooled.flatten(1)], dim=1)))
        for layer in self.layers:
            trunk = trunk + torch.relu(layer(trunk))
        return trunk, encoded


class SuitsNetwork(Model):
    name = "suits"
    encoding = ENCODING
    table_scales: Tensor
    suit_scales: Tensor
    action_scales: Tensor

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        for name, group in (("table_scales", "table"), ("suit_scales", "suits"), ("action_scales", "actions")):
            self.register_buffer(name, input_scales(group), persistent=False)
        self.trunk = Trunk(len(self.table_scales), len(self.suit_scales), shape)
        self.from_trunk = linear(shape.width, shape.card_width, 0.5)
        self.from_suit = linear(shape.suit_width, shape.card_width, 0.5)
        self.from_action = linear(len(self.action_scales), shape.card_width, 1.4)
        self.scorer = linear(shape.card_width, shape.card_width // 2, 1.4)
        self.query = linear(shape.width, shape.card_width // 2, 0.01)

    @classmethod
    def restored(cls, settings: Mapping[str, Any], weights: Mapping[str, Tensor]) -> Self:
        shape = Shape(**settings)
        sizes = (*weights["from_trunk.weight"].shape, weights["from_suit.weight"].shape[1])
        if (shape.card_width, shape.width, shape.suit_width) != sizes or shape.depth > MAX_DEPTH:
            raise ValueError("the sizes do not describe the weights")
        network = cls(shape)
        network.load_state_dict(weights)
        return network

    def settings(self) -> dict[str, Any]:
        return asdict(self.shape)

    def _context(self, observation: Tensor) -> tuple[Tensor, Tensor]:
        """What the scorer adds for an action of each suit, and the vector that its result is multiplied by."""
        suits = observation[:, SUIT_BLOCK].unflatten(1, (-1, SUITS)).transpose(1, 2).contiguous()
        trunk, encoded = self.trunk(observation[:, TABLE].float() * self.table_scales, suits.float() * self.suit_scales)
        return self.from_trunk(trunk)[:, None] + self.from_suit(encoded), self.query(trunk)

    def _score(self, actions: Tensor, context: Tensor, query: Tensor) -> Tensor:
        hidden = self.from_action(actions.float() * self.action_scales).add_(context).relu_()
        return (self.scorer(hidden).relu_() * query).sum(dim=-1)

    def forward(self, observation: Tensor, action_mask: Tensor) -> Tensor:
        context, query = self._context(observation)
        actions = observation[:, ACTION_BLOCK].unflatten(1, (-1, ACTIONS)).transpose(1, 2).float()
        suit = actions[:, :, ACTION_SUIT].clamp(max=TRUMPS).long()
        logits = self._score(
            actions, context.gather(1, suit[:, :, None].expand(-1, -1, context.shape[2])), query[:, None]
        )
        return logits.masked_fill(action_mask.float() < 0.5, MASKED)

    def allowed_logits(self, observation: Tensor, action_mask: Tensor) -> Tensor:
        """Several times faster, since it scores the allowed actions alone."""
        context, query = self._context(observation)
        rows, columns = action_mask.nonzero(as_tuple=True)
        actions = observation[:, ACTION_BLOCK].unflatten(1, (-1, ACTIONS))[rows, :, columns]
        context = context.flatten(0, 1).index_select(0, rows * SUITS + actions[:, ACTION_SUIT])
        scores = self._score(actions, context, query.index_select(0, rows)).float()
        return scores.new_full(action_mask.shape, MASKED).index_put((rows, columns), scores)
