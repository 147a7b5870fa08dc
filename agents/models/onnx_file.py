"""An `.onnx` file as an agent: one of our exports, or anybody's network with the inputs of docs/agents.md."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from ...env.engine.state import ACTIONS
from ...env.observation import layout_v0
from ...env.rules import Rules
from ...errors import InputError, quoted
from ..policy import PolicyAgent

FORMAT_VERSION = 1
METADATA_KEY = "shuangsheng"
MAX_BYTES = 1 << 30
WIDTHS = {"observation": layout_v0.SIZE, "action_mask": ACTIONS}
TYPES = {f"tensor({name})": name for name in ("uint8", "int8", "int32", "int64", "bool", "float16", "double")}
TYPES["tensor(float)"] = "float32"
CONTRACT = f"it must take observation[n, {layout_v0.SIZE}] and action_mask[n, {ACTIONS}], and give logits[n, {ACTIONS}]"


def onnx_agent(name: str, path: Path) -> PolicyAgent:
    network = _Network(path)
    network(np.zeros((2, layout_v0.SIZE), np.uint8), np.ones((2, ACTIONS), np.int8), trial=True)
    digest = hashlib.sha256(path.read_bytes())
    if (weights := path.with_name(path.name + ".data")).is_file():  # where PyTorch puts them, unless told not to
        digest.update(weights.read_bytes())
    return PolicyAgent(name, digest.hexdigest()[:12], network, network.rules)


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rpartition(" : ")[2][:200]


class _Network:
    def __init__(self, path: Path) -> None:
        self.path = path
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than the limit of 1 GB for an ONNX file")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1  # the arena has a process for each core
        options.log_severity_level = 4
        try:
            self.session = onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no other base
            raise InputError(
                f"{path} is cut off or not an ONNX model ({_first_line(error)}); export it again"
            ) from None
        self.rules = self._trained_rules(self.session.get_modelmeta().custom_metadata_map.get(METADATA_KEY))
        inputs, outputs = self.session.get_inputs(), [each.name for each in self.session.get_outputs()]
        self.types = {each.name: self._input_type(each) for each in inputs}
        if "observation" not in self.types:
            raise InputError(f'{path} has no input named "observation"; {CONTRACT}')
        if "logits" not in outputs and len(outputs) != 1:
            raise InputError(f'{path} has no output named "logits"; {CONTRACT}')
        self.output = "logits" if "logits" in outputs else outputs[0]
        self.one_at_a_time = any(each.shape[:1] == [1] for each in inputs)

    def __reduce__(self) -> tuple[type[_Network], tuple[Path]]:
        return _Network, (self.path,)

    def _input_type(self, given: Any) -> str:
        if given.name not in WIDTHS or given.type not in TYPES:
            raise InputError(f"{self.path} has the input {quoted(given.name)} of {given.type}; {CONTRACT}")
        if given.shape and isinstance(given.shape[-1], int) and given.shape[-1] != WIDTHS[given.name]:
            raise InputError(f"{self.path} takes {given.name}{given.shape}; {CONTRACT}")
        return TYPES[given.type]

    def _trained_rules(self, metadata: str | None) -> list[Rules]:
        if metadata is None:
            return []
        try:
            header = json.loads(metadata)
            newer = header["format"] > FORMAT_VERSION or header["observation"] > layout_v0.VERSION
            rules = [] if newer else [Rules(**each) for each in header["rules"]]
        except (KeyError, TypeError, ValueError, RecursionError):
            raise InputError(f'{self.path} has damaged "{METADATA_KEY}" metadata; export it again') from None
        if newer:
            raise InputError(f"{self.path} is in a newer format than this release reads; upgrade shuangsheng")
        return rules

    def __call__(self, observations: np.ndarray, masks: np.ndarray, trial: bool = False) -> np.ndarray:
        if self.one_at_a_time and len(masks) > 1:
            return np.concatenate(
                [self(*row, trial) for row in zip(observations[:, None], masks[:, None], strict=True)]
            )
        given = {"observation": observations, "action_mask": masks}
        try:
            feed = {name: given[name].astype(kind, copy=False) for name, kind in self.types.items()}
            logits = np.asarray(self.session.run([self.output], feed)[0], np.float32)
        except Exception as error:
            raise InputError(f"{self.path} failed to run ({_first_line(error)}); {CONTRACT}") from None
        if logits.shape != masks.shape:
            raise InputError(f"{self.path} gave an output of shape {list(logits.shape)}; {CONTRACT}")
        if not trial and np.isnan(logits[masks != 0]).any():
            raise InputError(f"{self.path} gave NaN for an allowed action; check its weights")
        return logits
