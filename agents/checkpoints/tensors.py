"""A checkpoint as a torch model, to train, save and export. `checkpoint_file.py` has the format."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch
from torch import Tensor

from ... import __version__
from ...env.rules import Rules
from ...errors import InputError, quoted
from ...files import write_whole
from ..networks.model import Model
from ..networks.named import MODELS
from ..policy import PolicyAgent
from .file import (
    FORMAT_VERSION,
    MAX_BYTES,
    METADATA_KEY,
    POLICY,
    CheckpointFile,
    Tensors,
    checksum_of,
    digest,
    read_checkpoint,
    refusing_others,
)


@dataclass
class Checkpoint:
    network: Model
    rules: tuple[Rules, ...]  # those that it was trained under
    info: dict[str, Any] = field(default_factory=dict)  # JSON values: steps, seconds and the like
    extras: dict[str, Tensor] = field(default_factory=dict)  # the trainer's own tensors

    @property
    def checksum(self) -> str:
        return checksum_of(_serialized(self.network.state_dict()))

    def agent(self, name: str) -> PolicyAgent:
        return PolicyAgent(name, self.checksum, self.network.frozen(), self.rules)

    def save(self, path: Path) -> None:
        tensors = {POLICY + name: value for name, value in self.network.state_dict().items()} | self.extras
        tensors = _apart(tensors)
        header = {
            "format": FORMAT_VERSION,
            "package": __version__,
            "model": self.network.name,
            "observation": self.network.encoding.version,
            "settings": self.network.settings(),
            "rules": [rules.to_dict() for rules in self.rules],
            "info": self.info,
        }
        header["sha256"] = digest(_serialized(tensors), header)
        content = safetensors.torch.save(tensors, {METADATA_KEY: json.dumps(header)})
        if len(content) > MAX_BYTES:
            raise InputError(f"{path} would pass the limit of 1 GB for a checkpoint; use a smaller network or pool")
        write_whole(path, content)


def _apart(tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Copies, since safetensors refuses tied weights."""
    return {name: value.detach().cpu().contiguous().clone() for name, value in tensors.items()}


def _serialized(tensors: Mapping[str, Tensor]) -> Tensors:
    return dict(safetensors.deserialize(safetensors.torch.save(_apart(tensors))))


def load_checkpoint(path: Path) -> Checkpoint:
    with refusing_others(path):
        return restored(read_checkpoint(path))


def restored(file: CheckpointFile) -> Checkpoint:
    header, tensors = file.header, safetensors.torch.load(file.content)
    if header["model"] not in MODELS:
        raise InputError(f"the checkpoint {file.path} holds the model {quoted(header['model'])}; upgrade shuangsheng")
    weights = {name: tensors.pop(POLICY + name) for name in file.weights}
    with torch.random.fork_rng(devices=[]):
        network = MODELS[header["model"]].restored(header["settings"], weights)
    if network.encoding.version != header["observation"] or not all(w.isfinite().all() for w in network.parameters()):
        raise file.damaged()
    return Checkpoint(network.eval(), file.rules, dict(header["info"]), tensors)
