"""What a `train` command asks for, checked before any work starts."""

from __future__ import annotations

import os
from collections.abc import Collection
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from ...agents.checkpoints.file import is_whole
from ...agents.checkpoints.tensors import Checkpoint, load_checkpoint
from ...agents.naming import checkpoint_path, parse_name
from ...agents.networks.named import TRAINABLE
from ...env.rules import PRESETS, Rules
from ...errors import InputError, quoted, shell_word
from ..config import CODE_FIELDS, SETTINGS, SHAPE_FIELDS, Config, layered, located, read_settings
from ..teachers import names_records
from .folder import RunFolder, written_by_a_run
from .method import short_name

STATE_VERSION = 2
FIXED_FOR_A_RUN = (*SHAPE_FIELDS, *CODE_FIELDS, "optimizer", "critic_sees_all")
MAY_BE_OBJECTS = (*CODE_FIELDS, "opponent", "imitate", "eval_opponent")
NAMING = ("imitate", "imitate_player", "opponent", "strangers")
OBJECT = "object:"  # in a config, stands for what a Python caller gave


@dataclass
class Plan:
    config: Config
    file_settings: dict[str, Any]  # what the config file said, so that a resumed run can tell what was edited
    resumed: Checkpoint | None = None
    init: Checkpoint | None = None
    objects: dict[str, Any] = field(default_factory=dict)  # by setting
    # The settings that were asked for, and so must do something.
    in_file: Collection[str] = ()
    flags: Collection[str] = ()
    saved: Config | None = None  # the config of a resumed run, as it was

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
        return _resuming(folder, file_settings, flags)
    if folder.config.exists():  # killed before its first save
        return replace(_starting(folder.settings(), (), flags), file_settings=file_settings)
    if not config_file:
        raise InputError(f"{folder.path} holds no run to resume; check --out, or name a config to start one")
    asked: Collection[str] = file_settings
    if written_by_a_run(config_file, idle_marked=False):  # it lists every setting, whether asked for or not
        asked = [name for name in NAMING if file_settings.get(name) not in (None, SETTINGS[name].default)]
    return _starting(file_settings, asked, flags)


def _starting(file_settings: dict[str, Any], asked: Collection[str], flags: dict[str, Any]) -> Plan:
    plan = Plan(_with_rules_read(layered(file_settings, flags)), file_settings, in_file=asked, flags=set(flags))
    if init := plan.config.init:
        if parse_name(init).kind != "checkpoint" or names_records(init):
            raise InputError(f"init is {quoted(init)}, which is no checkpoint; to learn from it, use --imitate")
        plan.init = load_checkpoint(checkpoint_path(init))
        network = plan.init.network
        if plan.config.algorithm == "belief" and network.frozen().heads is None:
            raise InputError(f"{init} has no trained belief to sharpen; train it with ppo first")
        if network.name in TRAINABLE:
            taken = {"network": network.name, **network.settings()}
            given = [*flags, *(() if "init" in flags else asked)]
            _refuse_changes(plan.config, {name: value for name, value in taken.items() if name in given}, init)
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
    fixed = {"network": "suits", "algorithm": "ppo", **state.info["fixed"]}  # state version 1 knew no others
    saved, before = layered(fixed, folder.settings()), state.info["file_settings"]
    changes = {**_edits(before, file_settings), **flags}
    if saved.minutes and saved.steps:  # a paused run keeps its schedule
        changes = {"minutes": saved.minutes, "steps": saved.steps, **changes}
    if changes.get("init") == saved.init:
        del changes["init"]  # it has done its work
    config = _with_rules_read(layered(asdict(saved), changes))
    _refuse_changes(config, {**fixed, "init": saved.init}, f"the run in {folder.path}")
    for name, spent in (("steps", state.info["steps"]), ("minutes", state.info["seconds"] / 60)):
        if (budget := getattr(config, name)) != getattr(saved, name) and 0 < budget <= spent:
            raise InputError(f"{name} is {budget:g}, and the run has used {spent:g}; give a larger total")
    new = {name for name in changes if getattr(config, name) != getattr(saved, name)}
    return Plan(
        config, file_settings or before, state, in_file=new & {*file_settings}, flags=new & {*flags}, saved=saved
    )


def _edits(before: dict[str, Any], now: dict[str, Any]) -> dict[str, Any]:
    """What changed in the config file since the run last read it. A removed field goes back to its default."""
    removed = (before.keys() - now.keys() - {"minutes", "steps"}) if now else set()
    edited = {name: value for name, value in now.items() if before.get(name) != value}
    return {name: SETTINGS[name].default for name in removed} | edited


def _refuse_changes(config: Config, fixed: dict[str, Any], owner: str) -> None:
    for name, value in fixed.items():
        if short_name(name, getattr(config, name)) != short_name(name, value):
            given = f"{name} is {quoted(getattr(config, name))}"
            raise InputError(f"{given}, but {owner} has {quoted(value)}; keep it, or start a new run")


def _with_rules_read(config: Config) -> Config:
    """Rules files are copied into the config, so that the run folder stands without them."""
    rules = [Rules.load(each) for each in config.rules]
    return replace(config, rules=tuple(str(each) if each in PRESETS.values() else each.to_dict() for each in rules))
