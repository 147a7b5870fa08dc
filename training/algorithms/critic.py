"""The critic of a model that has none: the reward still to come for the team to act. It is never exported."""

from functools import cache

import numpy as np
import torch
from torch import Tensor, nn

from ...agents.networks.suits import TABLE, Shape, Trunk, input_scales, linear
from ...env.observation.hidden import DEAL_PARTS, DEAL_SCALES, SUIT_PARTS, SUIT_SCALES

ABOUT_OTHERS = ("kitty_points", "masters", "master_pairs", "top", "cashable", "ruffs")
SUIT_INPUTS = 59  # the first of them, for which stored critics have weights


@cache
def blindfold() -> list[np.ndarray]:
    """Which inputs of the deal and of a suit a blind critic keeps: those about the acting seat, first in each part."""
    return [
        np.array([row % 4 == 0 and name not in ABOUT_OTHERS for name, rows, _ in parts for row in range(rows)])
        for parts in (DEAL_PARTS, SUIT_PARTS)
    ]


class Critic(nn.Module):
    table_scales: Tensor
    suit_scales: Tensor

    def __init__(self, shape: Shape, sees_all: bool = True) -> None:
        super().__init__()
        deal, suit = (
            torch.from_numpy(scales * (sees_all | kept))
            for scales, kept in zip((DEAL_SCALES, SUIT_SCALES), blindfold(), strict=True)
        )
        self.register_buffer("table_scales", torch.cat([input_scales("table"), deal]), False)
        self.register_buffer("suit_scales", suit[:SUIT_INPUTS], False)
        self.trunk = Trunk(len(self.table_scales), len(self.suit_scales), shape)
        self.value = linear(shape.width, 1, 0.1)

    def forward(self, observation: Tensor, deal: Tensor, suits: Tensor) -> Tensor:
        table = torch.cat([observation[:, TABLE], deal], dim=1).float() * self.table_scales
        return self.value(self.trunk(table, suits[:, :, :SUIT_INPUTS].float() * self.suit_scales)[0]).squeeze(1)
