"""A checkpoint as an agent. It plays from its graphs, and so needs neither torch nor its author's code."""

from collections.abc import Callable

from ...env.observation import Encoding, encoding, state_encoding
from ..evaluators.onnx_graph import OnnxEvaluator
from ..policy import PolicyAgent
from .earlier import graphs_of
from .file import Checkpoint
from .stored import Stored, digest


def checkpoint_agent(name: str, checkpoint: Checkpoint) -> PolicyAgent:
    """The agent relies only on the heads and the critic that were trained with the policy."""
    network = evaluator_of(checkpoint.policy, f"the policy {name}")
    network.heads = [head for head in network.heads if head in ("logits", *checkpoint.trained)]
    if checkpoint.critic and "critic" in checkpoint.trained:
        network.critic = evaluator_of(checkpoint.critic, f"the critic of {name}", state_encoding)
    if checkpoint.playout:
        network.playout = evaluator_of(checkpoint.playout, f"the playout policy of {name}")
        network.playout.checksum = digest(checkpoint.playout.weights)
    return PolicyAgent(name, checkpoint.checksum, network, checkpoint.rules)


def evaluator_of(stored: Stored, label: str, encoding_of: Callable[[object], Encoding] = encoding) -> OnnxEvaluator:
    weights = {name: each.data for name, each in stored.weights.items()}
    return OnnxEvaluator(graphs_of(stored), label, encoding_of(stored.observation), weights)
