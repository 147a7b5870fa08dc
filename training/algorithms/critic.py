"""The critic: the reward still to come for the team to act. It sees all hands and is never exported."""

import torch
from torch import Tensor, nn

from ...agents.models.suits import TABLE, Shape, Trunk, input_scales, linear
from .critic_inputs import DEAL_PARTS, SUIT_PARTS


def _scales(parts: tuple[tuple[str, int, int], ...], sees_all: bool) -> Tensor:
    """A blind critic keeps the rows about the acting seat, which come first in each part."""
    return torch.tensor(
        [
            (sees_all or (row % 4 == 0 and name not in ("kitty_points", "masters", "master_pairs", "top"))) / scale
            for name, rows, scale in parts
            for row in range(rows)
        ]
    )


class Critic(nn.Module):
    table_scales: Tensor
    suit_scales: Tensor

    def __init__(self, shape: Shape, sees_all: bool = True) -> None:
        super().__init__()
        self.register_buffer("table_scales", torch.cat([input_scales("table"), _scales(DEAL_PARTS, sees_all)]), False)
        self.register_buffer("suit_scales", _scales(SUIT_PARTS, sees_all), False)
        self.trunk = Trunk(len(self.table_scales), len(self.suit_scales), shape)
        self.value = linear(shape.width, 1, 0.1)

    def forward(self, observation: Tensor, deal: Tensor, suits: Tensor) -> Tensor:
        table = torch.cat([observation[:, TABLE], deal], dim=1).float() * self.table_scales
        return self.value(self.trunk(table, suits.float() * self.suit_scales)[0]).squeeze(1)
