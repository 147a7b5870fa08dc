"""The teacher that `distil` learns from."""

from typing import Any

import torch

from ...agents.checkpoints.file import load_checkpoint
from ...agents.checkpoints.stored import OWN
from ...agents.checkpoints.tensors import restored
from ...agents.loading import load_agent
from ...agents.naming import checkpoint_path, parse_name
from ...agents.policy import PolicyAgent
from ...agents.search.expert import Expert
from ...errors import InputError, quoted


class Teacher:
    """The agent that the setting `teacher` names: a policy, and whether it `searches`."""

    def __init__(self, name: str) -> None:
        if not name:
            raise InputError("distil needs a teacher; add --teacher with best, a run folder or best@expert:16")
        kind, source, style = parse_name(name)
        agent = load_agent(name) if kind in ("checkpoint", "onnx") else None
        if not isinstance(agent, Expert | PolicyAgent) or (style and not isinstance(agent, Expert)):
            cure = "give a policy, with no @ part or with @expert; to copy any other agent's moves, use --imitate"
            raise InputError(f"teacher is {quoted(name)}, which has no distributions to teach; {cure}")
        self.policy, self.searches = agent.policy, isinstance(agent, Expert)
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
