"""The checkpoint format: a safetensors file, which holds no code, with one JSON entry of metadata."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch
from torch import Tensor

from ... import __version__
from ...env.observation import layout_v0
from ...env.rules import Rules
from ...errors import InputError, quoted
from ...files import write_whole
from .suits import PolicyNetwork, Shape

FORMAT_VERSION = 1
METADATA_KEY = "shuangsheng"
POLICY = "policy."  # the prefix of the policy's tensors; a trainer may keep others beside them
MAX_BYTES = 1 << 30
MAX_DEPTH = 64


@dataclass
class Checkpoint:
    network: PolicyNetwork
    rules: tuple[Rules, ...]  # those that it was trained under
    info: dict[str, Any] = field(default_factory=dict)  # JSON values: steps, seconds and the like
    extras: dict[str, Tensor] = field(default_factory=dict)  # the trainer's own tensors

    @property
    def checksum(self) -> str:
        """Names the policy's weights, whatever else the file holds."""
        return _digest(self.network.state_dict())[:12]

    def save(self, path: Path) -> None:
        tensors = {POLICY + name: value for name, value in self.network.state_dict().items()} | self.extras
        tensors = {name: value.detach().cpu().contiguous() for name, value in tensors.items()}
        header = {
            "format": FORMAT_VERSION,
            "package": __version__,
            "observation": layout_v0.VERSION,
            "shape": asdict(self.network.shape),
            "rules": [rules.to_dict() for rules in self.rules],
            "sha256": _digest(tensors),
            "info": self.info,
        }
        write_whole(path, safetensors.torch.save(tensors, {METADATA_KEY: json.dumps(header)}))


def _digest(tensors: Mapping[str, Tensor]) -> str:
    digest = hashlib.sha256()
    for name in sorted(tensors):
        digest.update(name.encode() + tensors[name].detach().cpu().numpy().tobytes())
    return digest.hexdigest()


def load_checkpoint(path: Path) -> Checkpoint:
    foreign = f"{path} is not a shuangsheng checkpoint; give a .safetensors file or folder from `shuangsheng train`"
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than the limit of 1 GB for a checkpoint")
        raw = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the checkpoint {path}: {error.strerror}; check the path") from None
    try:
        tensors = safetensors.torch.load(raw)
    except (safetensors.SafetensorError, KeyError):
        if len(raw) < 9 or METADATA_KEY.encode() in raw[:64]:
            raise InputError(f"the checkpoint {path} is cut off; copy it again, or use an earlier one") from None
        raise InputError(foreign) from None
    try:
        # safetensors reads metadata only from a path, and the file may have been replaced since.
        metadata = json.loads(raw[8 : 8 + int.from_bytes(raw[:8], "little")])["__metadata__"]
        return _read(path, json.loads(metadata[METADATA_KEY]), tensors)
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, RuntimeError):
        raise InputError(foreign) from None


def _read(path: Path, header: dict[str, Any], tensors: dict[str, Tensor]) -> Checkpoint:
    for part, known in (("format", FORMAT_VERSION), ("observation", layout_v0.VERSION)):
        if header[part] > known:
            newer = f"{part} version {quoted(header[part])}, newer than the {known} that this release reads"
            raise InputError(f"the checkpoint {path} has {newer}; upgrade shuangsheng")
    weights = {name.removeprefix(POLICY): value for name, value in tensors.items() if name.startswith(POLICY)}
    if header["sha256"] != _digest(tensors) or not all(value.isfinite().all() for value in weights.values()):
        raise InputError(f"the checkpoint {path} is damaged; copy it again, or use an earlier one")
    shape = Shape(**header["shape"])
    sizes = (*weights["from_trunk.weight"].shape, weights["from_suit.weight"].shape[1])
    if (shape.card_width, shape.width, shape.suit_width) != sizes or shape.depth > MAX_DEPTH:
        raise ValueError("the header does not describe the weights")
    with torch.random.fork_rng(devices=[]):
        network = PolicyNetwork(shape)
    network.load_state_dict(weights)
    extras = {name: value for name, value in tensors.items() if not name.startswith(POLICY)}
    return Checkpoint(network.eval(), tuple(Rules(**each) for each in header["rules"]), dict(header["info"]), extras)
