"""A critic of one's own: a perceptron on the full state, with all four hands and the kitty.

shuangsheng train quick --critic py:examples/own_critic.py:Perceptron --critic-args width=64
"""

import torch
from torch import Tensor, nn

from shuangsheng.env import observation_layout


class Perceptron(nn.Module):
    observation = ["cards", "table", "hands", "seat"]  # the last two are hidden from the policy

    def __init__(self, width: int = 128) -> None:
        super().__init__()
        parts = observation_layout(self.observation)
        scales = torch.cat([torch.full(part["shape"], 1 / part["scale"]).flatten() for part in parts])
        self.register_buffer("scales", scales)
        self.layers = nn.Sequential(nn.Linear(len(scales), width), nn.ReLU(), nn.Linear(width, width), nn.ReLU())
        self.outcome = nn.Linear(width, 10)

    def forward(self, state: Tensor) -> Tensor:
        """From `uint8[n, size]` to logits over the ten scores. One value, `[n]`, would do too."""
        return self.outcome(self.layers(state.float() * self.scales))
