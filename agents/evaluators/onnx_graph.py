"""Runs ONNX graphs, which is how every policy plays. A graph is not trusted to end, or to give what it should."""

import os
import threading
import time
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnxruntime

from ...env.observation import NUMBERED, Encoding, encoding
from ...env.terms import ACTIONS
from ...errors import InputError
from .base import SHAPES, Evaluator

WHOLE = "all"  # among a model's graphs, the one that gives every head
CHUNK = 256  # positions at a time, so that their layers stay in the processor's cache
RUN_SECONDS, SECONDS_A_ROW, TICK_SECONDS = 5.0, 0.05, 0.25
TYPES = {f"tensor({name})": name for name in ("uint8", "int8", "int32", "int64", "bool", "float16", "double")}
TYPES["tensor(float)"] = "float32"
SIZES = " or ".join(f"observation[n, {encoding(groups).size}]" for groups in NUMBERED)
CONTRACT = f"it must take {SIZES} and action_mask[n, {ACTIONS}], and give logits[n, {ACTIONS}]"


class Session(NamedTuple):
    runtime: onnxruntime.InferenceSession
    inputs: dict[str, str | None]  # each one's NumPy type
    outputs: dict[str, str]  # each head's name in the graph
    chunk: int


class OnnxEvaluator(Evaluator):
    """An `Evaluator` on one core.

    Args:
        graphs: An ONNX file, its bytes, or a model's graphs by name: the `WHOLE` one, and one for each head, since
            ONNX Runtime runs all of a graph whatever is asked of it.
        label: The network's name in messages.
        reads: The observation that the graphs take.
        weights: The bytes of the tensors that the graphs name and do not hold. Default: none.
    """

    def __init__(
        self,
        graphs: Path | bytes | Mapping[str, bytes],
        label: str,
        reads: Encoding,
        weights: Mapping[str, bytes] | None = None,
    ) -> None:
        self.label, self.encoding, self._weights = label, reads, weights or {}
        self._graphs: Mapping[str, Path | bytes] = graphs if isinstance(graphs, Mapping) else {WHOLE: graphs}
        self._sessions: dict[str, Session] = {}
        self._written = self._time_written()
        self.heads = [head for head in SHAPES if head in self._graphs]
        self.heads = self.heads or [head for head in SHAPES if head in self.session().outputs]

    def _time_written(self) -> int:
        return path.stat().st_mtime_ns if isinstance(path := self._graphs[WHOLE], Path) else 0

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_sessions": {}}

    def session(self, name: str = WHOLE) -> Session:
        """The session of one of the graphs, which is built at its first use."""
        if name in self._sessions:
            return self._sessions[name]
        if self._written != self._time_written():  # a copy of this object reads the file again
            raise InputError(f"{self.label} changed while it was in use; use a copy of it")
        options, weights = onnxruntime.SessionOptions(), list(self._weights.values())
        options.intra_op_num_threads = options.inter_op_num_threads = 1  # the arena has a process for each core
        options.log_severity_level, options.enable_mem_pattern = 4, False  # no two batches have the same shapes
        if weights:
            options.add_external_initializers_from_files_in_memory([*self._weights], weights, [*map(len, weights)])
        try:
            runtime = onnxruntime.InferenceSession(self._graphs[name], options, providers=["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no other base
            reason = _first_line(error)
            raise InputError(f"{self.label} is cut off or not an ONNX model ({reason}); export it again") from None
        inputs, names = runtime.get_inputs(), [each.name for each in runtime.get_outputs()]
        outputs = {head: head for head in names} if names[1:] or name != WHOLE else {"logits": names[0]}
        chunk = 1 if any(each.shape[:1] == [1] for each in inputs) else CHUNK
        session = Session(runtime, {each.name: TYPES.get(each.type) for each in inputs}, outputs, chunk)
        return self._sessions.setdefault(name, session)

    def run(self, heads: Sequence[str], *inputs: np.ndarray) -> list[np.ndarray]:
        session = self.session(heads[0] if len(heads) == 1 and heads[0] in self._graphs else WHOLE)
        if not (count := len(inputs[0])):
            return [np.zeros((0, *SHAPES[head]), np.float32) for head in heads]
        if count <= session.chunk:
            return self._run(session, heads, *inputs)
        chunks = [slice(start, start + session.chunk) for start in range(0, count, session.chunk)]
        results = [self._run(session, heads, *(each[rows] for each in inputs)) for rows in chunks]
        return [np.concatenate(parts) for parts in zip(*results, strict=True)]

    def _run(self, session: Session, heads: Sequence[str], seen: np.ndarray, masks: Any = None) -> list[np.ndarray]:
        feed = {
            name: np.asarray(masks if name == "action_mask" else seen, kind) for name, kind in session.inputs.items()
        }
        options, limits = onnxruntime.RunOptions(), _watched_runs(os.getpid())
        seconds = limits[options] = RUN_SECONDS + SECONDS_A_ROW * len(seen)
        try:
            found = session.runtime.run([session.outputs[head] for head in heads], feed, options)
            outputs = [np.asarray(each, np.float32) for each in found]
        except Exception as error:
            if options.terminate:
                cure = "check it for an endless loop"
                raise InputError(f"{self.label} gave no answer within {seconds:.0f} s; {cure}") from None
            raise InputError(f"{self.label} failed to run ({_first_line(error)}); {CONTRACT}") from None
        finally:
            del limits[options]
        for head, output in zip(heads, outputs, strict=True):
            if output.shape != (len(seen), *SHAPES[head]):
                cure = CONTRACT if head == "logits" else f"its {head} must be {['n', *SHAPES[head]]}"
                raise InputError(f"{self.label} gave an output of shape {list(output.shape)}; {cure}")
            if head == "logits" and np.isnan(output.max()) and np.isnan(output[masks != 0]).any():
                raise InputError(f"{self.label} gave NaN for an allowed action; check its weights")
        return outputs


@cache
def _watched_runs(_process: int) -> dict[onnxruntime.RunOptions, float]:
    """The runs under way, each with its limit in seconds. One thread in each process stops those that pass it."""
    limits: dict[onnxruntime.RunOptions, float] = {}

    def watch() -> None:
        # It counts its own ticks, since the clock also runs while a process is suspended.
        ages: dict[onnxruntime.RunOptions, float] = {}
        while True:
            time.sleep(TICK_SECONDS)
            running = limits.copy()
            ages = {run: ages.get(run, 0) + TICK_SECONDS for run in running}
            for run, limit in running.items():
                run.terminate = ages[run] > limit

    threading.Thread(target=watch, name="shuangsheng-graphs", daemon=True).start()
    return limits


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rpartition(" : ")[2][:200]
