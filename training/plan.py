"""What a `train` command asks for, checked before any work starts."""

from __future__ import annotations

import os
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from ..agents.models.checkpoint import Checkpoint, load_checkpoint
from ..agents.models.checkpoint_file import is_whole
from ..agents.models.table import TRAINABLE
from ..agents.naming import checkpoint_path, parse_name
from ..env.rules import PRESETS, Rules
from ..errors import InputError, quoted, shell_word
from .config import CODE_FIELDS, SETTINGS, SHAPE_FIELDS, Config, layered, located, read_settings
from .folder import RunFolder
from .teachers import names_records

STATE_VERSION = 2
FIXED_FOR_A_RUN = (*SHAPE_FIELDS, *CODE_FIELDS, "optimizer", "critic_sees_all")
MAY_BE_OBJECTS = (*CODE_FIELDS, "opponent", "imitate", "eval_opponent")
OBJECT = "object:"  # in a config, stands for what a Python caller gave


@dataclass
class Plan:
    config: Config
    file_settings: dict[str, Any]  # what the config file said, so that a resumed run can tell what was edited
    resumed: Checkpoint | None = None
    init: Checkpoint | None = None
    objects: dict[str, Any] = field(default_factory=dict)  # by setting

    def given(self, setting: str) -> Any:
        """One of `MAY_BE_OBJECTS`: the object, or else the name."""
        name = getattr(self.config, setting)
        if name.startswith(OBJECT) and setting not in self.objects:
            cure = f"give it again, as train(..., {setting}=...) or --{setting.replace('_', '-')} py:FILE:NAME"
            raise InputError(f"{setting} was the Python object {quoted(name.removeprefix(OBJECT))}; {cure}")
        return self.objects.get(setting, name)


def object_name(given: object) -> str:
    return OBJECT + getattr(given, "__name__", str(getattr(given, "name", "") or type(given).__name__))


def make_plan(folder: RunFolder, config_file: Path | None, flags: dict[str, Any], resume: bool) -> Plan:
    folder.check(resume)
    flags = {name: located(v, Path()) if name in CODE_FIELDS else v for name, v in flags.items()}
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
        if parse_name(init).kind != "checkpoint" or names_records(init):
            raise InputError(f"init is {quoted(init)}, which is no checkpoint; to learn from it, use --imitate")
        plan.init = load_checkpoint(checkpoint_path(init))
        network = plan.init.network
        if network.name in TRAINABLE:
            taken = {"network": network.name, **network.settings()}
            _refuse_changes(plan.config, {name: value for name, value in taken.items() if name in flags}, init)
            plan.config = replace(plan.config, **taken)
        elif plan.config.network in TRAINABLE:
            own = network.settings()["class"]
            raise InputError(f"{init} holds a user's network, but not its code; add --network py:FILE:{own}")
    return plan


def _resuming(folder: RunFolder, file_settings: dict[str, Any], flags: dict[str, Any]) -> Plan:
    try:
        state = load_checkpoint(folder.last)
    except InputError as error:
        if "upgrade" in str(error) or not os.access(folder.last, os.R_OK):
            raise
        whole = (
            path for path in (folder.best, *sorted(folder.snapshot(0).parent.glob("step-*"))[::-1]) if is_whole(path)
        )
        cure = next(
            (f"go on from its policy, with --init {shell_word(path)} and another --out" for path in whole), "start anew"
        )
        raise InputError(f"{folder.last} is cut off or damaged, so the run cannot resume; {cure}") from None
    if "state" not in state.info:
        raise InputError(f"{folder.last} is a policy with no training state; start a new run from it with --init")
    if state.info["state"] > STATE_VERSION:
        raise InputError(f"{folder.last} holds training state of a newer format; upgrade shuangsheng")
    saved, before = layered(read_settings(folder.config)), state.info["file_settings"]
    changes = {**_edits(before, file_settings), **flags}
    if saved.minutes and saved.steps:  # a paused run keeps its schedule
        changes = {"minutes": saved.minutes, "steps": saved.steps, **changes}
    if changes.get("init") == saved.init:
        del changes["init"]  # it has done its work
    config = _with_rules_read(layered(asdict(saved), changes))
    first_kinds = {"network": "suits", "algorithm": "ppo"}  # state version 1 knew no others
    _refuse_changes(config, {**first_kinds, **state.info["fixed"], "init": saved.init}, f"the run in {folder.path}")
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
    if "strangers" in flags and not config.stranger_share:
        raise InputError("--strangers sit at no table; add --stranger-share, as in 0.25")
    if "imitate_player" in flags and not names_records(config.imitate):
        raise InputError("--imitate-player picks among recorded players; add --imitate deals.jsonl")
    if "imitate" in flags and not config.imitation_steps:
        raise InputError("--imitate has no steps to do it in; add --imitation-steps, as in 300000")


def _refuse_changes(config: Config, fixed: dict[str, Any], owner: str) -> None:
    for name, value in fixed.items():
        # A user's code may move, so only its class's name must stay.
        if _class_in(name, getattr(config, name)) != _class_in(name, value):
            given = f"{name} is {quoted(getattr(config, name))}"
            raise InputError(f"{given}, but {owner} has {quoted(value)}; keep it, or start a new run")


def _class_in(setting: str, value: Any) -> Any:
    return value.rpartition(":")[2] if setting in CODE_FIELDS else value


def _with_rules_read(config: Config) -> Config:
    """Rules files are copied into the config, so that the run folder stands without them."""
    rules = [Rules.load(each) for each in config.rules]
    return replace(config, rules=tuple(str(each) if each in PRESETS.values() else each.to_dict() for each in rules))
