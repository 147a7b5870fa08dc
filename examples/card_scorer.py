"""What the three trainer examples share: the environment, two small networks, flags, and saving the result."""

import argparse
import logging
import math
import warnings
from pathlib import Path

import gymnasium
import torch
from torch import Tensor, nn

from shuangsheng.arena import duel
from shuangsheng.env import observation_layout

ACTIONS, PHASES = 55, 4
POINTS = {"5": 5, "10": 10, "K": 10}
LAYOUT = observation_layout(1)
SIZE = sum(math.prod(part["shape"]) for part in LAYOUT)


class PointsReward(gymnasium.Wrapper):
    """Rewards the points of each trick too. The score alone comes too seldom to learn from in a minute."""

    def lead(self) -> int:
        """The points in the tricks that the learner's team has won, less the other team's."""
        game = self.unwrapped.table.game
        plays = game.view()["plays"]
        gathered = sum(POINTS.get(card[1:], 0) for play in plays[: len(plays) // 4 * 4] for card in play["cards"])
        attackers_lead = game.points - (gathered - game.points + game.kitty_points)
        return attackers_lead if game.dealer in (1, 3) else -attackers_lead  # the learner is seat 0

    def step(self, action: int) -> tuple:
        before = self.lead()
        observation, score, *rest = super().step(action)
        return observation, score / 4 + (self.lead() - before) / 40, *rest


def make_env(others: str) -> gymnasium.Env:
    return PointsReward(gymnasium.make("shuangsheng:Shuangsheng-v1", partner=others, opponents=others))


class Group(nn.Module):
    """Takes one group of parts out of the observation, scaled to about 0 to 1."""

    def __init__(self, name: str) -> None:
        super().__init__()
        parts = [part for part in LAYOUT if part["group"] == name]
        scales = [1 / part["scale"] for part in parts for _ in range(math.prod(part["shape"]))]
        self.start, self.size = parts[0]["offset"], len(scales)
        self.register_buffer("scales", torch.tensor(scales))

    def forward(self, observation: Tensor) -> Tensor:
        return observation[..., self.start : self.start + self.size].float() * self.scales


class CardScorer(nn.Module):
    """Gives each action a logit from that action's own column of the observation, and the state of the table.

    All 55 actions share the weights, so it learns from far fewer deals than a flat network does.
    """

    def __init__(self, width: int = 32) -> None:
        super().__init__()
        self.actions, self.table = Group("actions"), Group("table")
        self.from_action = nn.Linear(self.actions.size // ACTIONS, width)
        self.from_table = nn.Linear(self.table.size, width)
        self.score = nn.Linear(width, PHASES)  # a card that is good to play is bad to bury
        nn.init.zeros_(self.score.weight)

    def forward(self, observation: Tensor) -> Tensor:
        columns = self.actions(observation).unflatten(-1, (-1, ACTIONS)).transpose(-1, -2)
        table = self.table(observation).unsqueeze(-2)
        hidden = torch.relu(self.from_action(columns) + self.from_table(table))
        return (self.score(hidden) * table[..., :PHASES]).sum(dim=-1)  # the table's first part is the phase, one-hot


class Critic(nn.Module):
    """The expected reward, from the table and the suits."""

    def __init__(self, width: int = 64) -> None:
        super().__init__()
        self.table, self.suits = Group("table"), Group("suits")
        self.layers = nn.Sequential(nn.Linear(self.table.size + self.suits.size, width), nn.ReLU(), nn.Linear(width, 1))

    def forward(self, observation: Tensor) -> Tensor:
        return self.layers(torch.cat([self.table(observation), self.suits(observation)], dim=-1))


def arguments(about: str, out: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("--steps", type=int, default=20_000, help="the learner's actions; a deal takes about 30")
    parser.add_argument("--others", default="random", help="the agent in the other three seats")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path(out), help="the ONNX file to write")
    args = parser.parse_args()
    if args.out.exists() or not args.out.parent.is_dir() or args.out.suffix != ".onnx":
        parser.error(f"--out must be a new .onnx file in a folder that exists, and {args.out} is not")
    torch.manual_seed(args.seed)
    torch.set_num_threads(1)  # the networks are too small to gain from more
    return args


def save_and_measure(scorer: CardScorer, out: Path) -> None:
    """Write an ONNX file that every `shuangsheng` command can play, and play it against `random`."""

    class Masked(nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.scorer = scorer

        def forward(self, observation: Tensor, action_mask: Tensor) -> Tensor:
            return self.scorer(observation).masked_fill(action_mask.float() == 0, -1e9)

    logging.getLogger("torch.onnx").setLevel(logging.ERROR)  # the exporter's notes are about torch itself
    warnings.simplefilter("ignore", FutureWarning)
    torch.onnx.export(
        Masked().cpu().eval(),
        (torch.zeros(2, SIZE, dtype=torch.uint8), torch.ones(2, ACTIONS, dtype=torch.int8)),
        out,
        input_names=["observation", "action_mask"],
        output_names=["logits"],
        dynamic_shapes=({0: "n"}, {0: torch.export.Dim.DYNAMIC}),
        external_data=False,
        verbose=False,
    )
    result = duel(str(out), "random", "app", deals=1000, seed=0)
    print(f"{out} wins {result.win_rate:.1%} +/- {result.win_rate_ci:.1%} of {result.deals} deals against random")
