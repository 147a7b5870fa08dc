"""The checkpoint format: a safetensors file, which holds no code, with one JSON entry of metadata."""

from __future__ import annotations

import hashlib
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
from ...env.observation import LATEST
from ...env.rules import Rules
from ...errors import InputError, quoted
from ...files import write_whole
from ..policy import PolicyAgent
from .base import Model
from .stored import TORCHSCRIPT
from .table import MODELS

FORMAT_VERSION = 2
METADATA_KEY = "shuangsheng"
POLICY = "policy."  # the prefix of the policy's tensors; a trainer may keep others beside them
MAX_BYTES = 1 << 30


@dataclass
class Checkpoint:
    network: Model
    rules: tuple[Rules, ...]  # those that it was trained under
    info: dict[str, Any] = field(default_factory=dict)  # JSON values: steps, seconds and the like
    extras: dict[str, Tensor] = field(default_factory=dict)  # the trainer's own tensors

    @property
    def checksum(self) -> str:
        """Names the policy's weights, whatever else the file holds."""
        # TorchScript numbers its classes anew at each trace.
        return _digest({name: each for name, each in self.network.state_dict().items() if name != TORCHSCRIPT})[:12]

    def agent(self, name: str) -> PolicyAgent:
        return PolicyAgent(name, self.checksum, self.network.frozen(), self.rules)

    def save(self, path: Path) -> None:
        tensors = {POLICY + name: value for name, value in self.network.state_dict().items()} | self.extras
        # Copies, since safetensors refuses tied weights.
        tensors = {name: value.detach().cpu().contiguous().clone() for name, value in tensors.items()}
        header = {
            "format": FORMAT_VERSION,
            "package": __version__,
            "model": self.network.name,
            "observation": self.network.encoding.version,
            "settings": self.network.settings(),
            "rules": [rules.to_dict() for rules in self.rules],
            "info": self.info,
        }
        header["sha256"] = _digest(tensors, header)
        content = safetensors.torch.save(tensors, {METADATA_KEY: json.dumps(header)})
        if len(content) > MAX_BYTES:
            raise InputError(f"{path} would pass the limit of 1 GB for a checkpoint; use a smaller network or pool")
        write_whole(path, content)


def _digest(tensors: Mapping[str, Tensor], header: Mapping[str, Any] | None = None) -> str:
    digest = hashlib.sha256()
    for name in sorted(tensors):
        digest.update(name.encode() + tensors[name].detach().cpu().flatten().view(torch.uint8).numpy().tobytes())
    if header is not None:
        forms = {name: [str(tensor.dtype), *tensor.shape] for name, tensor in tensors.items()}
        digest.update(json.dumps([header, forms], sort_keys=True).encode())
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
    for part, known in (("format", FORMAT_VERSION), ("observation", LATEST)):
        if header[part] > known:
            newer = f"{part} version {quoted(header[part])}, newer than the {known} that this release reads"
            raise InputError(f"the checkpoint {path} has {newer}; upgrade shuangsheng")
    damaged = InputError(f"the checkpoint {path} is damaged; copy it again, or use an earlier one")
    if header.pop("sha256") != _digest(tensors, header if header["format"] > 1 else None):
        raise damaged
    if header["format"] == 1:
        header |= {"model": "suits", "settings": header["shape"]}
    if header["model"] not in MODELS:
        raise InputError(f"the checkpoint {path} holds the model {quoted(header['model'])}; upgrade shuangsheng")
    weights = {name.removeprefix(POLICY): value for name, value in tensors.items() if name.startswith(POLICY)}
    with torch.random.fork_rng(devices=[]):
        network = MODELS[header["model"]].restored(header["settings"], weights)
    if network.encoding.version != header["observation"] or not all(w.isfinite().all() for w in network.parameters()):
        raise damaged
    extras = {name: value for name, value in tensors.items() if not name.startswith(POLICY)}
    return Checkpoint(network.eval(), tuple(Rules(**each) for each in header["rules"]), dict(header["info"]), extras)
