"""A checkpoint as an agent. Only a model with no compiled form and no graph needs torch."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from ...env.observation import Encoding, encoding, state_encoding
from ..evaluators.base import Evaluator
from ..evaluators.compiled import CompiledCritic, CompiledRecall
from ..policy import PolicyAgent
from .blobs import under
from .file import ONNX, Checkpoint, Stored, load_checkpoint, refusing_others

COMPILED: dict[str, Callable[..., Evaluator]] = {"recall": CompiledRecall, "outcome": CompiledCritic}


def checkpoint_agent(name: str, path: Path) -> PolicyAgent:
    return agent_from(load_checkpoint(path), name, path)


def agent_from(checkpoint: Checkpoint, name: str, path: Path) -> PolicyAgent:
    with refusing_others(path):
        network = _evaluator(checkpoint.policy, encoding)
        network.heads = [head for head in network.heads if head in ("logits", *checkpoint.trained)]
        if checkpoint.critic and "critic" in checkpoint.trained:
            network.critic = _evaluator(checkpoint.critic, state_encoding)
    return PolicyAgent(name, checkpoint.checksum, network, checkpoint.rules)


def _evaluator(stored: Stored, encoding_of: Callable[[object], Encoding]) -> Evaluator:
    if stored.model in COMPILED:
        weights = {name: each.array for name, each in under("network.", stored.weights).items()}
        return COMPILED[stored.model](weights, **stored.settings)
    if graph := stored.graph(ONNX):  # TorchScript is a program, so that graph is only ever copied out
        from ..evaluators.onnx_graph import OnnxEvaluator

        return OnnxEvaluator(graph, f"the stored {stored.settings['class']}", encoding_of(stored.observation))
    from ..evaluators.torch_model import safe_after_fork
    from .tensors import restored

    with safe_after_fork():
        return restored(stored).evaluator()
