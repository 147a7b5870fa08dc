"""The checkpoint format, read without torch: safetensors, which holds no code, with one JSON entry of metadata."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors

from ...env.observation import LATEST
from ...env.rules import Rules
from ...errors import InputError, quoted
from ..evaluators.compiled import CompiledRecall
from ..policy import PolicyAgent

FORMAT_VERSION = 2
METADATA_KEY = "shuangsheng"
POLICY = "policy."  # the prefix of the policy's tensors; a trainer may keep others beside them
TORCHSCRIPT = "graph.torchscript"
MAX_BYTES = 1 << 30
TYPE_NAMES = {
    **{
        f"{code}{bits}": f"{name}{bits}"
        for code, name in (("F", "float"), ("I", "int"), ("U", "uint"))
        for bits in (8, 16, 32, 64)
    },
    **{"BOOL": "bool", "BF16": "bfloat16", "C64": "complex64", "F8_E4M3": "float8_e4m3fn", "F8_E5M2": "float8_e5m2"},
}
Tensors = Mapping[str, Mapping[str, Any]]  # each with its "dtype", "shape" and "data"


def digest(tensors: Tensors, header: Mapping[str, Any] | None = None) -> str:
    found = hashlib.sha256()
    for name in sorted(tensors):
        found.update(name.encode())
        found.update(tensors[name]["data"])
    if header is not None:
        forms = {name: [f"torch.{TYPE_NAMES[each['dtype']]}", *each["shape"]] for name, each in tensors.items()}
        found.update(json.dumps([header, forms], sort_keys=True).encode())
    return found.hexdigest()


def checksum_of(weights: Tensors) -> str:
    """Names a policy's weights, whatever else its file holds."""
    # TorchScript numbers its classes anew at each trace.
    return digest({name: each for name, each in weights.items() if name != TORCHSCRIPT})[:12]


@dataclass
class CheckpointFile:
    path: Path
    content: bytes
    header: dict[str, Any]
    weights: Tensors

    @property
    def rules(self) -> tuple[Rules, ...]:
        return tuple(Rules(**each) for each in self.header["rules"])

    def damaged(self) -> InputError:
        return InputError(f"the checkpoint {self.path} is damaged; copy it again, or use an earlier one")


@contextmanager
def refusing_others(path: Path) -> Iterator[None]:
    """Turns what goes wrong with a file of another kind into one message."""
    try:
        yield
    except InputError:
        raise
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError, RuntimeError):
        cure = "give a .safetensors file or folder from `shuangsheng train`"
        raise InputError(f"{path} is not a shuangsheng checkpoint; {cure}") from None


def read_checkpoint(path: Path) -> CheckpointFile:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than the limit of 1 GB for a checkpoint")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the checkpoint {path}: {error.strerror}; check the path") from None
    with refusing_others(path):
        try:
            tensors = dict(safetensors.deserialize(content))
        except safetensors.SafetensorError:
            if len(content) < 9 or METADATA_KEY.encode() in content[:64]:
                raise InputError(f"the checkpoint {path} is cut off; copy it again, or use an earlier one") from None
            raise
        # safetensors reads metadata only from a path, and the file may have been replaced since.
        metadata = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])["__metadata__"]
        header = json.loads(metadata[METADATA_KEY])
        for part, known in (("format", FORMAT_VERSION), ("observation", LATEST)):
            if header[part] > known:
                newer = f"{part} version {quoted(header[part])}, newer than the {known} that this release reads"
                raise InputError(f"the checkpoint {path} has {newer}; upgrade shuangsheng")
        weights = {name.removeprefix(POLICY): each for name, each in tensors.items() if name.startswith(POLICY)}
        file = CheckpointFile(path, content, header, weights)
        if header.pop("sha256") != digest(tensors, header if header["format"] > 1 else None):
            raise file.damaged()
        if header["format"] == 1:
            header |= {"model": "suits", "settings": header["shape"]}
        return file


def is_whole(path: Path) -> bool:
    try:
        read_checkpoint(path)
    except InputError:
        return False
    return True


def checkpoint_agent(name: str, path: Path) -> PolicyAgent:
    """Only a model that has no compiled form needs torch, which takes seconds to import."""
    file = read_checkpoint(path)
    with refusing_others(path):
        if file.header["model"] != CompiledRecall.name:
            from ..networks.model import safe_after_fork
            from .tensors import restored

            with safe_after_fork():
                return restored(file).agent(name)
        arrays = {
            key: np.frombuffer(each["data"], TYPE_NAMES[each["dtype"]]).reshape(each["shape"])
            for key, each in file.weights.items()
        }
        if file.header["observation"] != CompiledRecall.encoding.version or not all(
            np.isfinite(each).all() for each in arrays.values()
        ):
            raise file.damaged()
        return PolicyAgent(name, checksum_of(file.weights), CompiledRecall(arrays), file.rules)
