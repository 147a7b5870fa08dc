"""Runs an ONNX graph, which is trusted with nothing."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from ...env.observation import NUMBERED, Encoding, encoding
from ...env.terms import ACTIONS
from ...errors import InputError
from .base import SHAPES, Evaluator, in_chunks

RUN_SECONDS, SECONDS_A_ROW = 5.0, 0.05
TYPES = {f"tensor({name})": name for name in ("uint8", "int8", "int32", "int64", "bool", "float16", "double")}
TYPES["tensor(float)"] = "float32"
SIZES = " or ".join(f"observation[n, {encoding(groups).size}]" for groups in NUMBERED)
CONTRACT = f"it must take {SIZES} and action_mask[n, {ACTIONS}], and give logits[n, {ACTIONS}]"


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rpartition(" : ")[2][:200]


class OnnxEvaluator(Evaluator):
    """Of a file, or its bytes. `label` names it in messages."""

    def __init__(self, source: Path | bytes, label: str, reads: Encoding) -> None:
        self.source, self.label, self.encoding = source, label, reads
        self._written = self._time_written()
        outputs = [each.name for each in self.session.get_outputs()]
        self._outputs = {name: name for name in SHAPES if name in outputs} if outputs[1:] else {"logits": outputs[0]}
        self.heads = tuple(self._outputs)

    def _time_written(self) -> int:
        return self.source.stat().st_mtime_ns if isinstance(self.source, Path) else 0

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "session"}

    @cached_property
    def session(self) -> onnxruntime.InferenceSession:
        if self._written != self._time_written():  # a copy reads the file again
            raise InputError(f"{self.label} changed while it was in use; use a copy of it")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1  # the arena has a process for each core
        options.log_severity_level = 4
        try:
            return onnxruntime.InferenceSession(self.source, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no other base
            reason = _first_line(error)
            raise InputError(f"{self.label} is cut off or not an ONNX model ({reason}); export it again") from None

    def run(self, heads: Sequence[str], *inputs: np.ndarray) -> list[np.ndarray]:
        one_at_a_time = any(each.shape[:1] == [1] for each in self.session.get_inputs())
        return in_chunks(1 if one_at_a_time else 1 << 16, partial(self._run, heads), *inputs)

    def _run(self, heads: Sequence[str], seen: np.ndarray, masks: np.ndarray | None = None) -> list[np.ndarray]:
        given: dict[str, Any] = {"observation": seen, "state": seen, "action_mask": masks}
        feed = {each.name: given[each.name].astype(TYPES[each.type], copy=False) for each in self.session.get_inputs()}
        options, seconds = onnxruntime.RunOptions(), RUN_SECONDS + SECONDS_A_ROW * len(seen)
        watchdog = threading.Timer(seconds, setattr, (options, "terminate", True))  # a graph can loop for ever
        watchdog.daemon = True
        watchdog.start()
        try:
            names = [self._outputs[head] for head in heads]
            outputs = [np.asarray(each, np.float32) for each in self.session.run(names, feed, options)]
        except Exception as error:
            if options.terminate:
                cure = "check it for an endless loop"
                raise InputError(f"{self.label} gave no answer within {seconds:.0f} s; {cure}") from None
            raise InputError(f"{self.label} failed to run ({_first_line(error)}); {CONTRACT}") from None
        finally:
            watchdog.cancel()
        for head, output in zip(heads, outputs, strict=True):
            if output.shape != (len(seen), *SHAPES[head]):
                cure = CONTRACT if head == "logits" else f"its {head} must be {['n', *SHAPES[head]]}"
                raise InputError(f"{self.label} gave an output of shape {list(output.shape)}; {cure}")
            if head == "logits" and np.isnan(output[masks != 0]).any():
                raise InputError(f"{self.label} gave NaN for an allowed action; check its weights")
        return outputs
