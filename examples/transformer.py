"""A transformer over the order of play, with all three heads, so that it can search as `RUN@expert`.

shuangsheng train quick --network py:examples/transformer.py:Transformer --network-args width=32 depth=1
"""

import torch
from torch import Tensor, nn

from shuangsheng.env import observation_layout

GROUPS = ["cards", "table", "actions", "plays"]
LAYOUT = observation_layout(GROUPS)
SCALES = torch.cat([torch.full(part["shape"], 1 / part["scale"]).flatten() for part in LAYOUT])
START = {part["group"]: part["offset"] for part in reversed(LAYOUT)}
CARDS, TABLE, ACTIONS, PLAYS = (START[group] for group in GROUPS)


class Transformer(nn.Module):
    observation = GROUPS

    def __init__(self, width: int = 32, depth: int = 1) -> None:
        super().__init__()
        self.register_buffer("scales", SCALES.clone())
        self.table = nn.Linear(ACTIONS - TABLE, width)
        self.card, self.seat, self.trick = (nn.Embedding(count, width) for count in (55, 5, 26))
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(width, 2, 2 * width, dropout=0.0, batch_first=True) for _ in range(depth)
        )
        self.action, self.slot = nn.Linear((PLAYS - ACTIONS) // 55, width), nn.Linear(TABLE // 54, width)
        self.logits, self.belief, self.outcome = (nn.Linear(width, size) for size in (1, 4, 10))

    def forward(self, observation: Tensor, action_mask: Tensor) -> dict[str, Tensor]:
        values = observation.float() * self.scales
        card, seat, trick = observation[:, PLAYS:].long().unflatten(1, (3, 100)).unbind(1)
        plays = self.card(card) + self.seat(seat) + self.trick(trick)  # a token for each card, 0 if still to come
        tokens = torch.cat([self.table(values[:, TABLE:ACTIONS])[:, None], plays], dim=1)
        for layer in self.layers:
            tokens = layer(tokens)
        summary = tokens[:, :1]
        actions = self.action(values[:, ACTIONS:PLAYS].unflatten(1, (-1, 55)).transpose(1, 2))
        slots = self.slot(values[:, CARDS:TABLE].unflatten(1, (-1, 54)).transpose(1, 2))
        return {
            "logits": self.logits((actions + summary).relu())[:, :, 0],
            "belief": self.belief((slots + self.card.weight[1:] + summary).relu()).transpose(1, 2),
            "outcome": self.outcome(summary[:, 0]),
        }
