"""The checkpoint format, read without torch: safetensors, which holds no code, with one JSON entry of metadata."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import safetensors

from ... import __version__
from ...env.observation import EVERY_GROUP, NUMBERED
from ...env.rules import Rules
from ...errors import InputError, NewerFormat
from ..evaluators.onnx_graph import WHOLE
from .earlier import migrated
from .stored import OWN, Blob, Blobs, Stored, digest, prefixed, under, without

FORMAT_VERSION = 4
METADATA_KEY = "shuangsheng"
CRITIC = "critic."  # the prefix of the critic's weights among those of a `Policy`
MAX_BYTES = 1 << 30
TYPE_NAMES = {
    **{
        f"{code}{bits}": f"{name}{bits}"
        for code, name in (("F", "float"), ("I", "int"), ("U", "uint"))
        for bits in (8, 16, 32, 64)
    },
    **{"BOOL": "bool", "BF16": "bfloat16", "C64": "complex64", "F8_E4M3": "float8_e4m3fn", "F8_E5M2": "float8_e5m2"},
}


@dataclass
class Checkpoint:
    policy: Stored
    critic: Stored | None
    trained: list[str]  # of "belief", "outcome" and "critic", those that have kept up with the policy
    rules: tuple[Rules, ...]  # those that it was trained under; none after random mixes, which stand for all
    info: dict[str, Any] = field(default_factory=dict)  # JSON values: steps, seconds and the like
    extras: Blobs = field(default_factory=dict)  # the trainer's own tensors
    checksum: str = ""  # names the policy, and stays the same when the file is saved again
    playout: Stored | None = None  # a small copy of the policy, with which its search plays on

    def __post_init__(self) -> None:
        code = {WHOLE: Blob.of(self.policy.graphs[WHOLE])} if self.policy.model == OWN else {}
        self.checksum = self.checksum or digest(self.weights | code)[:12]

    @property
    def weights(self) -> Blobs:
        return self.policy.weights | prefixed(CRITIC, self.critic.weights if self.critic else {})

    def contents(self) -> tuple[Blobs, dict[str, str]]:
        """The tensors and the metadata of its file."""
        models = {name: model for name, model in vars(self).items() if isinstance(model, Stored)}
        header = {
            "format": FORMAT_VERSION,
            "package": __version__,
            "checksum": self.checksum,
            "models": {name: without(("weights", "graphs"), model._asdict()) for name, model in models.items()},
            "trained": self.trained,
            "rules": [rules.stored() for rules in self.rules],
            "info": self.info,
        }
        tensors = dict(self.extras)  # named as in a `state_dict`, so none has a slash
        for name, model in models.items():
            tensors |= prefixed(f"models/{name}/weights/", model.weights)
            tensors |= prefixed(f"models/{name}/graphs/", {head: Blob.of(each) for head, each in model.graphs.items()})
        return tensors, {METADATA_KEY: json.dumps(header | {"sha256": digest(tensors, header)})}


def is_known(observation: Any) -> bool:
    """False for an observation of a later release."""
    return set(observation) <= set(EVERY_GROUP) if isinstance(observation, list) else observation < len(NUMBERED)


def load_checkpoint(path: Path) -> Checkpoint:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than the limit of 1 GB for a checkpoint")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the checkpoint {path}: {error.strerror}; check the path") from None
    try:
        return _parsed(content, path)
    except InputError:
        raise
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError, IndexError, AttributeError, RuntimeError):
        cure = "give a .safetensors file or folder from `shuangsheng train`"
        raise InputError(f"{path} is not a shuangsheng checkpoint; {cure}") from None


def _parsed(content: bytes, path: Path) -> Checkpoint:
    cure = "copy it again, or use an earlier one"
    try:
        found = safetensors.deserialize(content)
    except safetensors.SafetensorError:
        if len(content) < 9 or METADATA_KEY.encode() in content[:64]:
            raise InputError(f"the checkpoint {path} is cut off; {cure}") from None
        raise
    # safetensors reads metadata only from a path, and the file may have been replaced since.
    header = json.loads(
        json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])["__metadata__"][METADATA_KEY]
    )
    if header["format"] > FORMAT_VERSION:
        raise NewerFormat(f"the checkpoint {path}")
    tensors = {name: Blob(TYPE_NAMES[each["dtype"]], (*each["shape"],), bytes(each["data"])) for name, each in found}
    if header.pop("sha256") != digest(tensors, header):
        raise InputError(f"the checkpoint {path} is damaged; {cure}")
    header, tensors = migrated(header, tensors)
    models = {
        name: Stored(
            **about,
            weights=under(f"models/{name}/weights/", tensors),
            graphs={head: each.data for head, each in under(f"models/{name}/graphs/", tensors).items()},
        )
        for name, about in header["models"].items()
    }
    if not all(is_known(model.observation) for model in models.values()):
        raise NewerFormat(f"the checkpoint {path}")
    rules, extras = tuple(Rules(**each) for each in header["rules"]), without("models/", tensors)
    return Checkpoint(
        models["policy"],
        models.get("critic"),
        header["trained"],
        rules,
        dict(header["info"]),
        extras,
        header["checksum"],
        models.get("playout"),
    )


def is_whole(path: Path) -> bool:
    try:
        load_checkpoint(path)
    except InputError:
        return False
    return True
