"""A network of one's own: a small perceptron that scores each action from its own features and the table's.

shuangsheng train quick --network py:examples/own_network.py:Scorer
"""

import torch
from torch import Tensor, nn

from shuangsheng.env import observation_layout

LAYOUT = observation_layout(1)


class Group(nn.Module):
    """Cuts one group out of the observation, and scales it to about 0 to 1."""

    def __init__(self, name: str) -> None:
        super().__init__()
        parts = [part for part in LAYOUT if part["group"] == name]
        scales = torch.cat([torch.full(part["shape"], 1 / part["scale"]).flatten() for part in parts])
        self.start, self.size = parts[0]["offset"], len(scales)
        self.register_buffer("scales", scales)

    def forward(self, observation: Tensor) -> Tensor:
        return observation[:, self.start : self.start + self.size].float() * self.scales


class Scorer(nn.Module):
    observation = 1  # a list of groups would do too

    def __init__(self, width: int = 32) -> None:
        super().__init__()
        self.table, self.actions = Group("table"), Group("actions")
        self.from_table = nn.Linear(self.table.size, width)
        self.from_action = nn.Linear(self.actions.size // 55, width)
        self.score = nn.Sequential(nn.ReLU(), nn.Linear(width, 1))

    def forward(self, observation: Tensor, action_mask: Tensor) -> Tensor:
        """From `uint8[n, size]` to logits `[n, 55]`. The trainer applies the mask."""
        actions = self.actions(observation).unflatten(1, (-1, 55)).transpose(1, 2)
        return self.score(self.from_action(actions) + self.from_table(self.table(observation))[:, None])[:, :, 0]
