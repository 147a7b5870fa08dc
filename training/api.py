"""Training as a Python function."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import InputError, shell_word, unknown
from ..export import export_policy
from .config import DEFAULT_CONFIG, SETTINGS, config_path
from .runs.folder import RunFolder
from .runs.loop import Stopped, finished_run
from .runs.plan import MAY_BE_OBJECTS, object_name

__all__ = ["Run", "train"]


@dataclass(frozen=True)
class Run(os.PathLike[str]):
    """A finished run. It stands for its folder, and so for its best policy, wherever a path is taken.

    Attributes:
        folder: The run's folder.
        summary: The content of `summary.json`. Under `torchrun`, it is empty in all processes but the first.
    """

    folder: Path
    summary: dict[str, Any]

    def __fspath__(self) -> str:
        return str(self.folder)

    def __hash__(self) -> int:
        return hash(self.folder)


def train(
    config: str | os.PathLike[str] | None = None,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    **settings: Any,
) -> Run:
    """Trains, measures and exports a policy, as `shuangsheng train` does.

    Args:
        config: A TOML file, or the name of a shipped config (default: "quick", or the run's own with `resume`).
        out: The run's folder (default: `runs/` and the config's name).
        resume: Go on with the run in that folder (default: False).
        **settings: Any setting of `shuangsheng train --help`, which overrides the config. `network`, `critic` and
            `algorithm` may be classes, and `opponent`, `imitate` and `eval_opponent` may be agents or functions.

    Returns:
        The finished run.

    Raises:
        InputError: If a setting cannot be used.
        KeyboardInterrupt: At Ctrl-C, after the run is saved.
    """
    objects = {}
    for name, value in settings.items():
        if name not in SETTINGS:
            raise unknown("setting", name, SETTINGS, see="shuangsheng train --help")
        if isinstance(value, os.PathLike):
            settings[name] = os.fspath(value)
        elif name in MAY_BE_OBJECTS and not isinstance(value, str):
            objects[name] = value = [*value] if isinstance(value, list | tuple) else value
            settings[name] = [*map(object_name, value)] if isinstance(value, list) else object_name(value)
    named = config or (None if resume else DEFAULT_CONFIG)
    config_file = config_path(os.fspath(named)) if named else None
    folder = RunFolder.chosen(out, config_file, resume)
    try:
        with finished_run(folder, config_file, settings, resume, objects) as (plan, summary):
            if summary and plan.config.export:
                export_run(folder)
    except Stopped:
        raise KeyboardInterrupt(f"saved; go on with train(out={str(folder.path)!r}, resume=True)") from None
    return Run(folder.path, summary or {})


def export_run(folder: RunFolder) -> dict[str, Any]:
    try:
        return export_policy(folder.path.absolute(), folder.export)  # a folder named "best" is not the shipped policy
    except InputError as error:
        command = f"shuangsheng export {shell_word(folder.path)} --out {shell_word(folder.export)}"
        raise InputError(f"trained, but `{command}` failed: {error}") from None
