"""The teacher that `distil` learns from: its network and, if it searches, a folder of what its searches found.

Each file of that folder is written once, whole, under the hash of its content. So any number of runs on any number
of machines can fill one folder, and each learns from all of it.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch

from ..agents.checkpoints.file import OWN, load_checkpoint
from ..agents.checkpoints.tensors import restored
from ..agents.evaluators.base import Evaluator
from ..agents.loading import load_agent
from ..agents.naming import checkpoint_path, parse_name
from ..agents.policy import PolicyAgent
from ..agents.search.expert import Expert
from ..arena.records import numbered_lines
from ..env.deals import Deals
from ..env.moves import checked_move
from ..env.names import Slots
from ..env.observation import Encoding
from ..env.sights import actions_towards, bit_rows, has_choice, joined, pick, take
from ..env.terms import BID
from ..env.views.reader import sight_of
from ..env.views.writer import view_of
from ..errors import InputError, NewerFormat, quoted
from ..files import write_whole
from .config import Config

FORMAT, VERSION = "shuangsheng-targets", 1
FILES_READ = 4  # for each update


class Tutor:
    def __init__(self, config: Config, run: Path, device: torch.device) -> None:
        kind, source, style = parse_name(config.teacher)
        agent = load_agent(config.teacher) if kind in ("checkpoint", "onnx") else None
        if not isinstance(agent, Expert | PolicyAgent) or (style and not isinstance(agent, Expert)):
            cure = "give a policy, with no @ part or with @expert; to copy any other agent's moves, use --imitate"
            raise InputError(f"teacher is {quoted(config.teacher)}, which has no distributions to teach; {cure}")
        self.expert = agent if isinstance(agent, Expert) else None
        self.version, self.network = agent.version, agent.policy.network
        if device.type != "cpu" and kind == "checkpoint":
            self.network = agent.policy.network = _on(device, source, self.network)
        self._searches, self._folder = config.searches, Path(config.search_folder or run / "searches").expanduser()

    def search(self, deals: Deals, rng: np.random.Generator) -> None:
        """Search some of the positions at which the student's tables stand, and write a file of the results."""
        now = deals.now
        fresh = np.flatnonzero((now["picked"][:, 0] == 0) & (now["table"]["phase"] != BID) & has_choice(now))
        if not self.expert or not len(sights := deals.sights(rng.permutation(fresh)[: self._searches])):
            return
        self.expert.seed(int(rng.integers(2**62)))
        lines = []
        for sight, merits in zip(sights, self.expert.merits(sights), strict=True):
            moves = [
                {"cards": Slots(sight["table"]).names(move), "merit": round(merit, 3)} for move, merit in merits.items()
            ]
            lines.append(
                {"format": FORMAT, "version": VERSION, "teacher": self.version, "view": view_of(sight), "moves": moves}
            )
        text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
        self._folder.mkdir(parents=True, exist_ok=True)
        write_whole(self._folder / f"{hashlib.sha256(text.encode()).hexdigest()[:16]}.jsonl", text)

    def searched(self, encoding: Encoding, rng: np.random.Generator) -> dict[str, np.ndarray]:
        """Some of the folder's positions, action by action, each with the chances that the search `wanted`."""
        files = sorted(self._folder.glob("*.jsonl")) if self.expert else []
        chosen = [files[index] for index in rng.permutation(len(files))[:FILES_READ]]
        if not (steps := [step for path in chosen for found in read_searches(path) for step in _steps(*found, rng)]):
            return {}
        sights, wanted = zip(*steps, strict=True)
        observations, masks = encoding.observe(joined(sights))
        return {"observation": observations, "mask": masks, "wanted": np.array(wanted, np.float32)}


def _on(device: torch.device, source: str, network: Evaluator) -> Evaluator:
    """A user's network is stored as a graph, which stays on the CPU."""
    checkpoint = load_checkpoint(checkpoint_path(source))
    if checkpoint.policy.model == OWN:
        return network
    moved = restored(checkpoint.policy).to(device).evaluator()
    moved.heads, moved.critic = network.heads, network.critic
    if network.critic and checkpoint.critic and checkpoint.critic.model != OWN:
        moved.critic = restored(checkpoint.critic).to(device).evaluator()
    return moved


def read_searches(path: Path) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Each line's sight, moves, and their chances: the softmax of their merits."""
    for number, line in numbered_lines(path):
        try:
            fields = json.loads(line)
            if fields["format"] != FORMAT:
                raise ValueError
            if fields["version"] > VERSION:
                raise NewerFormat(f"the file {path}")
            sight, merits = sight_of(fields["view"]), np.array([each["merit"] for each in fields["moves"]], float)
            moves = np.array([checked_move(sight, each["cards"]) for each in fields["moves"]])
            chances = np.exp(np.asarray_chkfinite(merits) - merits.max())
        except NewerFormat:
            raise
        except (ValueError, KeyError, TypeError, RecursionError):
            raise InputError(
                f"{path}, line {number} is not a search's result; move the file out of that folder"
            ) from None
        yield sight, moves, chances / chances.sum()


def _steps(
    sight: np.ndarray, moves: np.ndarray, chances: np.ndarray, rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Along one drawn way to a whole move. A move's chance is shared evenly among the cards that can come next."""
    while True:
        alive = chances * ~(sight["picked"] & ~moves).any(axis=1)
        onward = bit_rows(actions_towards(sight, moves))
        wanted = alive / onward.sum(axis=1).clip(1) @ onward / alive.sum()
        if has_choice(sight)[0]:
            yield take(sight, np.zeros(1, np.int64)), wanted
        if pick(sight, [rng.choice(len(wanted), p=wanted)])[0]:
            return
