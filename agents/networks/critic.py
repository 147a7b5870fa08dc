"""Our critic: the chance of each score, from the table and all four hands, suit by suit."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from ..evaluators.base import SCORES
from ..evaluators.compiled import CompiledCritic
from ..evaluators.recall_inputs import critic_inputs
from .layers import Encoder, Layer, by_suit, checked_sizes, joined_groups
from .model import arrays_of


class OutcomeCritic(nn.Module):
    table_rows: Tensor

    def __init__(self, width: int, depth: int, suit_width: int, sees_all: bool = True, observation: int = 1) -> None:
        super().__init__()
        self.settings = checked_sizes(width=width, depth=depth, suit_width=suit_width) | {"sees_all": bool(sees_all)}
        self.reads, self.settings["observation"] = critic_inputs(observation, bool(sees_all)), observation
        self.observation = self.reads.encoding.name
        self.encoder = Encoder(self.reads.table.scales, self.reads.suit.scales, width, depth, suit_width, depth // 2)
        self.outcome = Layer(width, len(SCORES), 0.1)
        self.value = Layer(width, 1, 0.0)  # it stays 0 unless an algorithm changes the reward
        self.register_buffer("table_rows", torch.tensor(self.reads.table.starts), persistent=False)

    def forward(self, state: Tensor) -> dict[str, Tensor]:
        suits = by_suit(joined_groups(state, self.reads.encoding, self.reads.suit.groups))
        trunk = self.encoder(state.index_select(1, self.table_rows), suits)[0].float()
        return {"outcome": self.outcome(trunk), "value": self.value(trunk)}

    def evaluator(self) -> CompiledCritic:
        return CompiledCritic(arrays_of(self), **self.settings)
