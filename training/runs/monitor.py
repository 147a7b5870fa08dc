"""Shows a run as it goes: a progress bar, and TensorBoard's event file."""

import os
import sys
import time
from collections.abc import Mapping
from pathlib import Path

from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter
from tqdm import tqdm

from ...errors import printable
from ..trainer import Progress

ON_THE_BAR = {
    "loss/policy": "policy",
    "loss/imitation": "imitation",
    "loss/value": "value",
    "policy/entropy": "entropy",
}
LOG_FILE_INTERVAL = 30  # seconds between redraws where standard error is no terminal


class Monitor:
    def __init__(self, logs: Path, steps: int, fraction_done: float) -> None:
        logs.mkdir(exist_ok=True)
        # Not SummaryWriter: it writes from a thread, where a full disk would end in a traceback.
        path = logs / f"events.out.tfevents.{time.time_ns()}.{os.getpid()}"
        self._events = RecordWriter(path.open("wb", buffering=0))
        self._write(Event(file_version="brain.Event:2"))
        # Makes TensorBoard drop what a killed run logged after its last save.
        self._write(Event(step=steps + 1, session_log=SessionLog(status=SessionLog.START)))
        self._bar = tqdm(
            total=1.0,
            initial=fraction_done,
            bar_format="{percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}",
            mininterval=0.5 if sys.stderr.isatty() else LOG_FILE_INTERVAL,
            miniters=0,
            dynamic_ncols=True,
        )

    def _write(self, event: Event) -> None:
        event.wall_time = time.time()
        self._events.write(event.SerializeToString())

    def log(self, steps: int, metrics: Mapping[str, float]) -> None:
        values = [Summary.Value(tag=tag, simple_value=value) for tag, value in metrics.items()]
        self._write(Event(step=steps, summary=Summary(value=values)))

    def updated(self, progress: Progress, fraction_done: float, metrics: Mapping[str, float]) -> None:
        self.log(progress.steps, metrics)
        shown = [f"{label} {metrics[tag]:.3f}" for tag, label in ON_THE_BAR.items() if tag in metrics]
        self._bar.set_postfix_str(", ".join([f"{metrics['speed/steps_per_second']:,.0f} steps/s", *shown]), False)
        self._bar.update(fraction_done - self._bar.n)

    def say(self, line: str) -> None:
        self._bar.write(printable(line), file=sys.stderr)

    def close(self) -> None:
        self._bar.close()
        self._events.close()
