"""The teacher that `distil` learns from: its network and, if it searches, a folder of what its searches found.

Each file of that folder is written once, whole, under the hash of its content. So any number of runs on any number
of machines can fill one folder, and each learns from all of it.
"""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ...agents.checkpoints.file import load_checkpoint
from ...agents.checkpoints.stored import OWN
from ...agents.checkpoints.tensors import restored
from ...agents.loading import load_agent
from ...agents.naming import checkpoint_path, parse_name
from ...agents.policy import PolicyAgent
from ...agents.search.expert import Expert
from ...arena.record_files import numbered_lines
from ...env.moves import checked_move
from ...env.names import Slots
from ...env.observation import Encoding
from ...env.sights import actions_towards, bit_rows, has_choice, joined, pick, take
from ...env.views.reader import sight_of
from ...errors import InputError, NewerFormat, quoted
from ...files import write_whole

FORMAT, VERSION = "shuangsheng-targets", 1
FILES_READ = 4  # for each update


class Teacher:
    """The agent that the setting `teacher` names: a policy, and perhaps its search."""

    def __init__(self, name: str) -> None:
        if not name:
            raise InputError("distil needs a teacher; add --teacher with best, a run folder or best@expert:16")
        kind, source, style = parse_name(name)
        agent = load_agent(name) if kind in ("checkpoint", "onnx") else None
        if not isinstance(agent, Expert | PolicyAgent) or (style and not isinstance(agent, Expert)):
            cure = "give a policy, with no @ part or with @expert; to copy any other agent's moves, use --imitate"
            raise InputError(f"teacher is {quoted(name)}, which has no distributions to teach; {cure}")
        self.policy, self.expert = agent.policy, agent if isinstance(agent, Expert) else None
        self.checkpoint = self._movable = source if kind == "checkpoint" else None

    def state_dict(self) -> dict[str, Any]:
        """A saved run needs nothing of it."""
        return {}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        pass

    def move_to(self, device: torch.device) -> None:
        """A user's network comes with no code, so it stays on the CPU."""
        if device.type == "cpu" or not self._movable:
            return
        checkpoint, network, self._movable = load_checkpoint(checkpoint_path(self._movable)), self.policy.network, None
        if network.critic and checkpoint.critic and checkpoint.critic.model != OWN:
            network.critic = restored(checkpoint.critic).to(device).evaluator()
        if checkpoint.policy.model != OWN:
            moved = self.policy.network = restored(checkpoint.policy).to(device).evaluator()
            moved.heads, moved.critic = network.heads, network.critic

    def search(self, views: list[dict[str, Any]], folder: Path, rng: np.random.Generator) -> None:
        """Searches the positions in one batch, and writes the results to a new file of the folder."""
        if not (self.expert and views):
            return
        self.expert.seed(int(rng.integers(2**62)))
        sights, text = joined([sight_of(view) for view in views]), ""
        for view, sight, move in zip(views, sights, self.expert.moves(sights), strict=True):
            moves = [{"cards": Slots(sight["table"]).names(move), "merit": 0}]
            line = {"format": FORMAT, "version": VERSION, "teacher": self.policy.version, "view": view, "moves": moves}
            text += json.dumps(line, separators=(",", ":")) + "\n"
        folder.mkdir(parents=True, exist_ok=True)
        write_whole(folder / f"{hashlib.sha256(text.encode()).hexdigest()[:16]}.jsonl", text)


def searched_targets(folder: Path, encoding: Encoding, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """Some of the folder's positions, action by action, each with the chances that the search `wanted`."""
    files = sorted(folder.glob("*.jsonl"))
    chosen = [files[index] for index in rng.permutation(len(files))[:FILES_READ]]
    if not (steps := [step for path in chosen for found in read_searches(path) for step in _steps(*found, rng)]):
        return {}
    sights, wanted = zip(*steps, strict=True)
    observations, masks = encoding.observe(joined(sights))
    return {"observation": observations, "mask": masks, "wanted": np.array(wanted, np.float32)}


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
