"""What a `train` command asks for, checked before any work starts."""

from __future__ import annotations

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ..agents.checkpoint import Checkpoint, load_checkpoint
from ..agents.loading import checkpoint_path
from ..env.rules import PRESETS, Rules
from ..errors import InputError
from .config import SHAPE_FIELDS, Config, layered, read_settings
from .folder import RunFolder
from .trainer import STATE_VERSION

FIXED_FOR_A_RUN = (*SHAPE_FIELDS, "optimizer", "critic_sees_all")


@dataclass
class Plan:
    config: Config
    file_settings: dict[str, Any]  # what the config file said, so that a resumed run can tell what was edited
    resumed: Checkpoint | None = None
    init: Checkpoint | None = None


def make_plan(folder: RunFolder, config_file: Path | None, flags: dict[str, Any], resume: bool) -> Plan:
    folder.check(resume)
    file_settings = read_settings(config_file) if config_file else {}
    if resume and folder.last.exists():
        return _resuming(folder, file_settings, flags)
    if resume and not config_file:
        if not folder.config.exists():
            raise InputError(f"{folder.path} holds no run to resume; check --out, or name a config to start one")
        file_settings = read_settings(folder.config)
    plan = Plan(_with_rules_read(layered(file_settings, flags)), file_settings)
    if plan.config.init:
        plan.init = load_checkpoint(checkpoint_path(plan.config.init))
        sizes = asdict(plan.init.network.shape)
        _refuse_changes(plan.config, {name: size for name, size in sizes.items() if name in flags}, plan.config.init)
        plan.config = replace(plan.config, **sizes)
    return plan


def _resuming(folder: RunFolder, file_settings: dict[str, Any], flags: dict[str, Any]) -> Plan:
    state = load_checkpoint(folder.last)
    if state.info.get("state") != STATE_VERSION:
        raise InputError(f"{folder.last} holds no training state that this release reads; upgrade shuangsheng")
    before = state.info["file_settings"]
    edited = {name: value for name, value in file_settings.items() if before.get(name) != value}
    config = _with_rules_read(layered(read_settings(folder.config), edited, flags))
    _refuse_changes(config, state.info["fixed"], f"the run in {folder.path}")
    return Plan(config, file_settings or before, resumed=state)


def _refuse_changes(config: Config, fixed: dict[str, Any], owner: str) -> None:
    for name, value in fixed.items():
        if getattr(config, name) != value:
            raise InputError(f"{name} is {getattr(config, name)}, but {owner} has {value}; keep it, or start a new run")


def _with_rules_read(config: Config) -> Config:
    """Rules files are copied into the config, so that the run folder stands without them."""
    rules = [Rules.load(each) for each in config.rules]
    return replace(config, rules=tuple(str(each) if each in PRESETS.values() else each.to_dict() for each in rules))
