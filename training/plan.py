"""What a `train` command asks for, checked before any work starts."""

from __future__ import annotations

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ..agents.loading import RULE_BOTS, checkpoint_path
from ..agents.models.checkpoint import Checkpoint, load_checkpoint
from ..env.rules import PRESETS, Rules
from ..errors import InputError, quoted
from .config import SETTINGS, SHAPE_FIELDS, Config, layered, read_settings
from .folder import RunFolder
from .trainer import STATE_VERSION

FIXED_FOR_A_RUN = (*SHAPE_FIELDS, "optimizer", "critic_sees_all")
OUTSIDE_AGENTS = ("cmd:", "py:", "android:")


@dataclass
class Plan:
    config: Config
    file_settings: dict[str, Any]  # what the config file said, so that a resumed run can tell what was edited
    resumed: Checkpoint | None = None
    init: Checkpoint | None = None


def make_plan(folder: RunFolder, config_file: Path | None, flags: dict[str, Any], resume: bool) -> Plan:
    folder.check(resume)
    file_settings = read_settings(config_file) if config_file else {}
    if folder.last.exists():
        plan = _resuming(folder, file_settings, flags)
    elif folder.config.exists():  # killed before its first save
        plan = _starting(read_settings(folder.config), flags)
        plan.file_settings = file_settings
    elif config_file:
        plan = _starting(file_settings, flags)
    else:
        raise InputError(f"{folder.path} holds no run to resume; check --out, or name a config to start one")
    _refuse_idle_flags(plan.config, flags)
    return plan


def _starting(file_settings: dict[str, Any], flags: dict[str, Any]) -> Plan:
    plan = Plan(_with_rules_read(layered(file_settings, flags)), file_settings)
    if init := plan.config.init:
        if init.lower() in RULE_BOTS or init.lower().endswith(".onnx") or init.lower().startswith(OUTSIDE_AGENTS):
            raise InputError(f"init is {quoted(init)}, which is no checkpoint; to learn from it, use --imitate")
        plan.init = load_checkpoint(checkpoint_path(init))
        sizes = asdict(plan.init.network.shape)
        _refuse_changes(plan.config, {name: size for name, size in sizes.items() if name in flags}, init)
        plan.config = replace(plan.config, **sizes)
    return plan


def _resuming(folder: RunFolder, file_settings: dict[str, Any], flags: dict[str, Any]) -> Plan:
    state = load_checkpoint(folder.last)
    if "state" not in state.info:
        raise InputError(f"{folder.last} is a policy with no training state; start a new run from it with --init")
    if state.info["state"] != STATE_VERSION:
        raise InputError(f"{folder.last} holds training state of a newer format; upgrade shuangsheng")
    saved, before = layered(read_settings(folder.config)), state.info["file_settings"]
    changes = {**_edits(before, file_settings), **flags}
    if saved.minutes and saved.steps:  # a paused run keeps its schedule
        changes = {"minutes": saved.minutes, "steps": saved.steps, **changes}
    if changes.get("init") == saved.init:
        del changes["init"]  # it has done its work
    config = _with_rules_read(layered(asdict(saved), changes))
    _refuse_changes(config, {**state.info["fixed"], "init": saved.init}, f"the run in {folder.path}")
    for name, spent in (("steps", state.info["steps"]), ("minutes", state.info["seconds"] / 60)):
        if (budget := getattr(config, name)) != getattr(saved, name) and 0 < budget <= spent:
            raise InputError(f"{name} is {budget:g}, and the run has used {spent:g}; give a larger total")
    return Plan(config, file_settings or before, resumed=state)


def _edits(before: dict[str, Any], now: dict[str, Any]) -> dict[str, Any]:
    """What changed in the config file since the run last read it. A removed field goes back to its default."""
    removed = (before.keys() - now.keys() - {"minutes", "steps"}) if now else set()
    edited = {name: value for name, value in now.items() if before.get(name) != value}
    return {name: SETTINGS[name].default for name in removed} | edited


def _refuse_idle_flags(config: Config, flags: dict[str, Any]) -> None:
    if "opponent" in flags and not (config.opponent_share or config.partner_share):
        raise InputError("--opponent sits at no table; add --opponent-share or --partner-share, as in 0.25")
    if "imitate" in flags and not config.imitation_steps:
        raise InputError("--imitate has no steps to do it in; add --imitation-steps, as in 300000")


def _refuse_changes(config: Config, fixed: dict[str, Any], owner: str) -> None:
    for name, value in fixed.items():
        if getattr(config, name) != value:
            given = f"{name} is {quoted(getattr(config, name))}"
            raise InputError(f"{given}, but {owner} has {quoted(value)}; keep it, or start a new run")


def _with_rules_read(config: Config) -> Config:
    """Rules files are copied into the config, so that the run folder stands without them."""
    rules = [Rules.load(each) for each in config.rules]
    return replace(config, rules=tuple(str(each) if each in PRESETS.values() else each.to_dict() for each in rules))
