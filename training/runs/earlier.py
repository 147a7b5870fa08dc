"""Fills in what the run folders of earlier releases lack. `agents/checkpoints/earlier.py` opens their checkpoints."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from ...agents.checkpoints.file import Checkpoint, is_whole, load_checkpoint
from ..config import CODE_FIELDS, DEFAULTS, Config, layered
from .folder import RunFolder, written_by_a_run
from .method import Method


def run_settings(folder: RunFolder) -> dict[str, Any]:
    """The first release had one network, and did not name it."""
    return {"network": "suits"} | folder.settings()


def asked_settings(config_file: Path, settings: dict[str, Any]) -> Collection[str]:
    """Those that a config asks for. Early runs wrote every setting into theirs, even one that did nothing."""
    if not written_by_a_run(config_file, idle_marked=False):
        return settings
    naming = ("imitate", "imitate_player", "opponent", "strangers")
    return [name for name in naming if settings.get(name) not in (None, DEFAULTS[name])]


def objective(checkpoint: Checkpoint, path: Path) -> dict[str, Any]:
    """Before format 4, only the config of the checkpoint's run had it."""
    runs = [run for folder in path.resolve().parents[:2] if written_by_a_run((run := RunFolder(folder)).config)]
    return checkpoint.info.get("objective") or (runs[0].settings() if runs else {})


def processes(state: Checkpoint) -> int:
    """How many a run had. Its config once said 0, but it has always saved the half-played deals of each."""
    return state.extras["tables.deals.deck"].shape[0]


def method(stored: dict[str, Any], config: Config, folder: RunFolder, idle: Collection[str] = ()) -> Method:
    """Of a summary or a saved state. If it names none, a user's code in it is unknown, and so like no other's."""
    unknown = {name: f"of {folder.path}" for name in CODE_FIELDS if ":" in getattr(config, name)}
    idle = [*idle, *["card_width"] * ("network" in unknown)]
    found = Method(**stored["method"]) if "method" in stored else Method.of(config, idle, **unknown)
    found.settings["threads"] = found.settings["threads"] or 1
    if not found.settings.get("processes") and is_whole(folder.last):
        found.settings["processes"] = processes(load_checkpoint(folder.last))
    return found


def finished_method(summary: dict[str, Any], folder: RunFolder) -> Method | None:
    """None if the run went on after its summary, which an early run left in place."""
    config = layered(run_settings(folder))
    if "method" not in summary:
        ended = 0 < config.steps <= summary["steps"] or 0 < 60 * config.minutes <= summary["seconds"]
        if not ended or (is_whole(folder.last) and load_checkpoint(folder.last).info["steps"] != summary["steps"]):
            return None
    return method(summary, config, folder)
