"""An `.onnx` file as an agent: one of our exports, or anybody's network with the inputs of docs/reference/agents.md."""

from __future__ import annotations

import hashlib
import json
import threading
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from ...env.deals import Deals
from ...env.observation import ENCODINGS, LATEST, Encoding, encoding
from ...env.rules import Rules
from ...env.terms import ACTIONS, SLOTS
from ...errors import InputError, quoted
from ..policy import PolicyAgent
from .base import SCORES

FORMAT_VERSION = 1
METADATA_KEY = "shuangsheng"
MAX_BYTES = 1 << 30
RUN_SECONDS, SECONDS_A_ROW = 5.0, 0.05
TYPES = {f"tensor({name})": name for name in ("uint8", "int8", "int32", "int64", "bool", "float16", "double")}
TYPES["tensor(float)"] = "float32"
SIZES = " or ".join(f"observation[n, {each.layout.size}]" for each in ENCODINGS)
CONTRACT = f"it must take {SIZES} and action_mask[n, {ACTIONS}], and give logits[n, {ACTIONS}]"


def onnx_agent(name: str, path: Path) -> PolicyAgent:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of 1 GB for an ONNX file")
    network = OnnxNetwork(path, str(path))
    network.run(np.zeros((2, network.encoding.layout.size), np.uint8), np.ones((2, ACTIONS), np.int8))
    digest = hashlib.sha256(path.read_bytes())
    if (weights := path.with_name(path.name + ".data")).is_file():  # where PyTorch puts them, unless told not to
        digest.update(weights.read_bytes())
    return PolicyAgent(name, digest.hexdigest()[:12], network, network.rules)


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rpartition(" : ")[2][:200]


class OnnxNetwork:
    """A file, or its bytes. `label` names it in messages."""

    def __init__(self, source: Path | bytes, label: str, written: int = 0) -> None:
        self.source, self.label = source, label
        self._written = source.stat().st_mtime_ns if isinstance(source, Path) else 0
        if written not in (0, self._written):  # a copy reads the file again
            raise InputError(f"{label} changed while it was in use; use a copy of it")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1  # the arena has a process for each core
        options.log_severity_level = 4
        try:
            self.session = onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no other base
            reason = _first_line(error)
            raise InputError(f"{label} is cut off or not an ONNX model ({reason}); export it again") from None
        inputs, outputs = self.session.get_inputs(), [each.name for each in self.session.get_outputs()]
        self.encoding, self.rules = self._about(inputs)
        self.types = {each.name: self._input_type(each) for each in inputs}
        if "observation" not in self.types:
            raise InputError(f'{label} has no input named "observation"; {CONTRACT}')
        if "logits" not in outputs and len(outputs) != 1:
            raise InputError(f'{label} has no output named "logits"; {CONTRACT}')
        self.output = "logits" if "logits" in outputs else outputs[0]
        self.heads = self if {"belief", "outcome"} <= set(outputs) and self._heads_trained() else None
        self.one_at_a_time = any(each.shape[:1] == [1] for each in inputs)

    def __reduce__(self) -> tuple[type[OnnxNetwork], tuple[Path | bytes, str, int]]:
        return OnnxNetwork, (self.source, self.label, self._written)

    def _input_type(self, given: Any) -> str:
        widths = {"observation": self.encoding.layout.size, "action_mask": ACTIONS}
        if given.name not in widths or given.type not in TYPES:
            raise InputError(f"{self.label} has the input {quoted(given.name)} of {given.type}; {CONTRACT}")
        if given.shape and isinstance(given.shape[-1], int) and given.shape[-1] != widths[given.name]:
            raise InputError(f"{self.label} takes {given.name}{given.shape}; {CONTRACT}")
        return TYPES[given.type]

    def _about(self, inputs: list[Any]) -> tuple[Encoding, list[Rules]]:
        """The encoding and the trained rules. Without our metadata, the width of the input tells the encoding."""
        if (metadata := self.session.get_modelmeta().custom_metadata_map.get(METADATA_KEY)) is None:
            widths = [each.shape[-1:] for each in inputs]
            return next((each for each in ENCODINGS if [each.layout.size] in widths), encoding(0)), []
        try:
            header = json.loads(metadata)
            if header["format"] <= FORMAT_VERSION and header["observation"] <= LATEST:
                return encoding(header["observation"]), [Rules(**each) for each in header["rules"]]
        except (KeyError, TypeError, ValueError, RecursionError):
            raise InputError(f'{self.label} has damaged "{METADATA_KEY}" metadata; export it again') from None
        raise InputError(f"{self.label} is in a newer format than this release reads; upgrade shuangsheng")

    def _heads_trained(self) -> bool:
        metadata = self.session.get_modelmeta().custom_metadata_map.get(METADATA_KEY, "{}")
        return bool(json.loads(metadata).get("heads_trained", True))

    def beliefs(self, observations: np.ndarray) -> np.ndarray:
        return self.run(observations, np.ones((len(observations), ACTIONS), np.int8), "belief", (4, SLOTS))

    def prospects(self, deals: Deals) -> np.ndarray:
        """The graph has no critic, so each seat judges from its own sight."""
        return np.nan_to_num(self.run(*self.encoding.observe(deals.now), "outcome", SCORES.shape))

    def run(
        self, observations: np.ndarray, masks: np.ndarray, head: str = "", shape: tuple[int, ...] = (ACTIONS,)
    ) -> np.ndarray:
        if self.one_at_a_time and len(masks) > 1:
            rows = zip(observations[:, None], masks[:, None], strict=True)
            return np.concatenate([self.run(*row, head, shape) for row in rows])
        given = {"observation": observations, "action_mask": masks}
        options, seconds = onnxruntime.RunOptions(), RUN_SECONDS + SECONDS_A_ROW * len(masks)
        watchdog = threading.Timer(seconds, setattr, (options, "terminate", True))  # a graph can loop for ever
        watchdog.daemon = True
        watchdog.start()
        try:
            feed = {name: given[name].astype(kind, copy=False) for name, kind in self.types.items()}
            output = np.asarray(self.session.run([head or self.output], feed, options)[0], np.float32)
        except Exception as error:
            if options.terminate:
                raise InputError(
                    f"{self.label} gave no answer within {seconds:.0f} s; check it for an endless loop"
                ) from None
            raise InputError(f"{self.label} failed to run ({_first_line(error)}); {CONTRACT}") from None
        finally:
            watchdog.cancel()
        if output.shape != (len(masks), *shape):
            cure = f"its {head} must be {['n', *shape]}" if head else CONTRACT
            raise InputError(f"{self.label} gave an output of shape {list(output.shape)}; {cure}")
        return output

    def numpy_logits(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        logits = self.run(observations, masks)
        if np.isnan(logits[masks != 0]).any():
            raise InputError(f"{self.label} gave NaN for an allowed action; check its weights")
        return logits
