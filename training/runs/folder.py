"""A run's folder: what it holds, and who may write to it."""

from __future__ import annotations

import itertools
import os
import re
from pathlib import Path
from typing import Any

import filelock

from ...agents.naming import BEST_FILE
from ...errors import InputError, shell_word
from ...files import renamed
from ..config import DEFAULT_CONFIG, read_settings

LOCK_FILE = ".lock"
FEWEST_SETTINGS = 30  # in any release's config.toml


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.config = path / "config.toml"
        self.last = path / "last.safetensors"
        self.best = path / BEST_FILE
        self.start = path / "start.safetensors"  # only of a warm start
        self.best_onnx = self.best.with_suffix(".onnx")
        self.summary = path / "summary.json"
        self.curve = path / "curve.png"
        self.logs = path / "tensorboard"
        self.export = path / "export"
        self.resume_command = f"shuangsheng train --out {shell_word(path)} --resume"
        self._lock = filelock.FileLock(path / LOCK_FILE, blocking=False)

    @staticmethod
    def chosen(out: str | os.PathLike[str] | None, config_file: Path | None, resume: bool) -> RunFolder:
        if out:
            return RunFolder(Path(os.path.expanduser(out)))
        if resume and config_file and (beside := RunFolder(config_file.parent)).last.exists():
            return beside  # the config of a run stands for that run
        return RunFolder(Path("runs") / (config_file.stem if config_file else DEFAULT_CONFIG))

    def snapshot(self, steps: int) -> Path:
        return self.path / "checkpoints" / f"step-{steps:012d}.safetensors"

    def check(self, resume: bool) -> None:
        """Refuse a folder whose contents a run would overwrite."""
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path} is a file; give --out a folder")
        if self.best.exists() and not (self.last.exists() and self.config.exists()):
            lacking = (
                f"{self.path} holds a policy, but not both of {self.last.name} and {self.config.name} to resume from"
            )
            raise InputError(f"{lacking}; go on in a new folder, with --init {shell_word(self.path)} and another --out")
        if self.config.exists() and not self.last.exists() and not written_by_a_run(self.config):
            raise InputError(f"{self.config} is not a run's, and a run there would overwrite it; choose another --out")
        if self.config.exists() and (self.last.exists() or self._holds_only(self.config, self.start)):
            if not resume:
                raise InputError(f"{self.path} already holds a run; add --resume to go on, or choose another --out")
        elif not self._holds_only():
            raise InputError(f"{self.path} is not empty and holds no run; give --out a new or empty folder")

    def settings(self) -> dict[str, Any]:
        return read_settings(self.config)

    def set_summary_aside(self) -> None:
        """Once training goes on, it no longer describes the run."""
        if self.summary.exists():
            names = (self.summary.with_stem(f"summary-{number}") for number in itertools.count(1))
            renamed(self.summary, next(itertools.filterfalse(os.path.lexists, names)))

    def _holds_only(self, *paths: Path) -> bool:
        return all(path in paths or path.name.startswith(".") for path in self.path.glob("*"))

    def claim(self, resume: bool) -> None:
        """Take the folder until `release`. The system frees the lock if the process dies."""
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire()
        except filelock.Timeout:
            raise InputError(f"another run is writing to {self.path}; stop it, or choose another --out") from None
        self.check(resume)
        for folder in (self.path, self.snapshot(0).parent):
            for half_written in folder.glob(".*.*.*.tmp"):
                half_written.unlink()

    def release(self) -> None:
        self._lock.release()


def written_by_a_run(config: Path, idle_marked: bool = True) -> bool:
    """As `Config.to_toml` writes it, with not a line more. Stored runs may list their idle settings like the others."""
    lines = config.read_bytes().splitlines() if config.is_file() else []
    form = rb"(# )?\w+ = .*  # " if idle_marked else rb"\w+ = .*  # "
    return len(lines) > FEWEST_SETTINGS and all(re.match(form, line) for line in lines[1:])
