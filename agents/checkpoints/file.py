"""The checkpoint format, read without torch: safetensors, which holds no code, with one JSON entry of metadata."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors

from ... import __version__
from ...env.observation import EVERY_GROUP, NUMBERED
from ...env.rules import Rules
from ...errors import InputError, NewerFormat
from .blobs import Blob, Blobs, prefixed, under, without
from .earlier import migrated

FORMAT_VERSION = 3
METADATA_KEY = "shuangsheng"
POLICY, CRITIC = "policy.", "critic."  # prefixes of tensors: the critic's lie within the policy's
ONNX, TORCHSCRIPT = "graph.onnx", "graph.torchscript"
OWN = "own"  # the model of a user's class
MAX_BYTES = 1 << 30
TYPE_NAMES = {
    **{
        f"{code}{bits}": f"{name}{bits}"
        for code, name in (("F", "float"), ("I", "int"), ("U", "uint"))
        for bits in (8, 16, 32, 64)
    },
    **{"BOOL": "bool", "BF16": "bfloat16", "C64": "complex64", "F8_E4M3": "float8_e4m3fn", "F8_E5M2": "float8_e5m2"},
}


class Stored(NamedTuple):
    """A policy's network or its critic. A user's comes with graphs, and none of its code."""

    model: str
    observation: int | list[str]
    heads: list[str]
    settings: dict[str, Any]  # ours: its arguments. A user's: its `class`, and the `checks` of its graphs
    weights: Blobs

    def graph(self, name: str) -> bytes:
        return self.weights[name].data if name in self.weights else b""


@dataclass
class Checkpoint:
    policy: Stored
    critic: Stored | None
    trained: list[str]  # of "belief", "outcome" and "critic", those that have kept up with the policy
    rules: tuple[Rules, ...]  # those that it was trained under
    info: dict[str, Any] = field(default_factory=dict)  # JSON values: steps, seconds and the like
    extras: Blobs = field(default_factory=dict)  # the trainer's own tensors
    checksum: str = ""  # names the policy as its file has it, whatever else the file holds

    def __post_init__(self) -> None:
        self.checksum = self.checksum or _checksum(self.weights)

    @property
    def weights(self) -> Blobs:
        return self.policy.weights | prefixed(CRITIC, self.critic.weights if self.critic else {})

    def contents(self) -> tuple[Blobs, dict[str, str]]:
        """The tensors and the metadata of its file."""

        def about(stored: Stored) -> dict[str, Any]:
            return without("weights", stored._asdict())

        header = {
            "format": FORMAT_VERSION,
            "package": __version__,
            **about(self.policy),
            "critic": self.critic and about(self.critic),
            "trained": self.trained,
            "rules": [rules.stored() for rules in self.rules],
            "info": self.info,
        }
        tensors = prefixed(POLICY, self.weights) | self.extras
        return tensors, {METADATA_KEY: json.dumps(header | {"sha256": _digest(tensors, header)})}


def _digest(tensors: Blobs, header: Mapping[str, Any] | None = None) -> str:
    found = hashlib.sha256()
    for name in sorted(tensors):
        found.update(name.encode())
        found.update(tensors[name].data)
    if header is not None:
        forms = {name: [f"torch.{each.dtype}", *each.shape] for name, each in tensors.items()}
        found.update(json.dumps([header, forms], sort_keys=True).encode())
    return found.hexdigest()


def _checksum(weights: Blobs) -> str:
    return _digest(without(TORCHSCRIPT, weights))[:12]  # TorchScript numbers its classes anew at each trace


def is_known(observation: Any) -> bool:
    """False for an observation of a later release."""
    return set(observation) <= set(EVERY_GROUP) if isinstance(observation, list) else observation < len(NUMBERED)


def damaged(path: object) -> InputError:
    return InputError(f"the checkpoint {path} is damaged; copy it again, or use an earlier one")


@contextmanager
def refusing_others(path: Path) -> Iterator[None]:
    """Turns what goes wrong with a file of another kind into one message."""
    try:
        yield
    except InputError:
        raise
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError, IndexError, AttributeError, RuntimeError):
        cure = "give a .safetensors file or folder from `shuangsheng train`"
        raise InputError(f"{path} is not a shuangsheng checkpoint; {cure}") from None


def load_checkpoint(path: Path) -> Checkpoint:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than the limit of 1 GB for a checkpoint")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the checkpoint {path}: {error.strerror}; check the path") from None
    with refusing_others(path):
        try:
            found = safetensors.deserialize(content)
        except safetensors.SafetensorError:
            if len(content) < 9 or METADATA_KEY.encode() in content[:64]:
                raise InputError(f"the checkpoint {path} is cut off; copy it again, or use an earlier one") from None
            raise
        # safetensors reads metadata only from a path, and the file may have been replaced since.
        metadata = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])["__metadata__"]
        header = json.loads(metadata[METADATA_KEY])
        if header["format"] > FORMAT_VERSION:
            raise NewerFormat(f"the checkpoint {path}")
        tensors = {
            name: Blob(TYPE_NAMES[each["dtype"]], (*each["shape"],), bytes(each["data"])) for name, each in found
        }
        if header.pop("sha256") != _digest(tensors, header if header["format"] > 1 else None):
            raise damaged(path)
        checksum = _checksum(under(POLICY, tensors))
        header, tensors = migrated(header, tensors)

        def stored(about: Mapping[str, Any], weights: Blobs) -> Stored:
            if not is_known(about["observation"]):
                raise NewerFormat(f"the checkpoint {path}")
            if about["model"] != OWN and not all(np.isfinite(each.array).all() for each in weights.values()):
                raise damaged(path)
            return Stored(about["model"], about["observation"], about["heads"], about["settings"], weights)

        policy = stored(header, without(CRITIC, under(POLICY, tensors)))
        critic = header["critic"] and stored(header["critic"], under(POLICY + CRITIC, tensors))
        rules, info = tuple(Rules(**each) for each in header["rules"]), dict(header["info"])
        return Checkpoint(policy, critic, header["trained"], rules, info, without(POLICY, tensors), checksum)


def is_whole(path: Path) -> bool:
    try:
        load_checkpoint(path)
    except InputError:
        return False
    return True
