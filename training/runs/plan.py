"""What a `train` command asks for, checked before any work starts."""

import os
from collections.abc import Collection
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from ...agents.checkpoints.file import Checkpoint, is_whole, load_checkpoint
from ...agents.checkpoints.stored import OWN, Stored, without
from ...agents.naming import checkpoint_path, parse_name
from ...agents.networks.named import NETWORKS
from ...env.rules import PRESETS, RANDOM, rules_or_random
from ...errors import InputError, NewerFormat, quoted, shell_word
from ..config import CODE_FIELDS, DEFAULTS, SHIPPED_CONFIGS, SIZE_FIELDS, Config, layered, located, read_settings
from ..growing import GROWING
from ..learnable import fitted_to_rules, needed_groups
from ..settings import names_records
from ..warm_start import GENTLE_STEPS, inherited, inherited_rules
from . import earlier
from .folder import RunFolder
from .method import short_name

STATE_VERSION = 3
LEARNER = "learner."  # in a saved state, the prefix of the policy that trains; the stored policy is its average
FIXED_FOR_A_RUN = (*SIZE_FIELDS, *CODE_FIELDS, "network_args", "critic_args", "optimizer", "critic_sees_all")
MAY_BE_OBJECTS = (*CODE_FIELDS, "opponent", "imitate", "eval_opponent")
OBJECT = "object:"  # in a config, stands for what a Python caller gave


@dataclass
class Plan:
    config: Config
    file_settings: dict[str, Any]  # what the config file said, so that a resumed run can tell what was edited
    resumed: Checkpoint | None = None
    init: Checkpoint | None = None
    start: Checkpoint | None = None  # `init` as it was when the run began
    objects: dict[str, Any] = field(default_factory=dict)  # by setting
    # The settings that were asked for, and so must do something.
    in_file: Collection[str] = ()
    flags: Collection[str] = ()
    folder: Path = Path()
    saved: Config | None = None  # the config of a resumed run, as it was

    def given(self, setting: str) -> Any:
        """One of `MAY_BE_OBJECTS`: the object, or else the name; for `opponent`, several."""
        names = getattr(self.config, setting)
        if names == "opponent" and setting in ("imitate", "eval_opponent"):
            if len(self.config.opponent) > 1:
                raise InputError(f"{setting} follows the opponent, but there are several; name one agent for it")
            return self.given("opponent")[0]
        if names == "teacher" and setting == "eval_opponent" and self.config.teacher:
            return parse_name(self.config.teacher).source  # without a search, which would take hours
        for name in names if isinstance(names, tuple) else [names]:
            if name.startswith(OBJECT) and setting not in self.objects:
                cure = f"give it again, as train(..., {setting}=...) or --{setting.replace('_', '-')} py:FILE:NAME"
                raise InputError(f"{setting} was the Python object {quoted(name.removeprefix(OBJECT))}; {cure}")
        given = self.objects.get(setting, names)
        return [given] if isinstance(names, tuple) and not isinstance(given, list | tuple) else given


def object_name(given: Any) -> str:
    if isinstance(given, str | os.PathLike):
        return os.fspath(given)
    return OBJECT + getattr(given, "__name__", str(getattr(given, "name", "") or type(given).__name__))


def make_plan(folder: RunFolder, config_file: Path | None, flags: dict[str, Any], resume: bool) -> Plan:
    folder.check(resume)
    flags = {name: located(v, Path()) if name in CODE_FIELDS else v for name, v in flags.items()}
    file_settings = read_settings(config_file) if config_file else {}
    if folder.last.exists():
        return _resuming(folder, file_settings, flags)
    if folder.config.exists():  # killed before its first save
        return replace(_starting(earlier.run_settings(folder), (), flags, False), file_settings=file_settings)
    if not config_file:
        raise InputError(f"{folder.path} holds no run to resume; check --out, or name a config to start one")
    asked = earlier.asked_settings(config_file, file_settings)
    return _starting(file_settings, asked, flags, config_file.parent == SHIPPED_CONFIGS)


def _starting(file_settings: dict[str, Any], asked: Collection[str], flags: dict[str, Any], shipped: bool) -> Plan:
    config, init = layered(file_settings, flags), None
    if config.network in NETWORKS:  # its arguments have settings of their own
        flags = flags | {name: size for name, size in config.network_args.items() if name in SIZE_FIELDS}
        flags |= {"network_args": without(SIZE_FIELDS, config.network_args)}
    layers = [file_settings, flags]
    if config.init:
        if parse_name(config.init).kind != "checkpoint" or names_records(config.init):
            raise InputError(f"init is {quoted(config.init)}, which is no checkpoint; to learn from it, use --imitate")
        init = load_checkpoint(path := checkpoint_path(config.init))
        # A shipped config with no `init` of its own has steps for a network that knows nothing.
        layers.insert(shipped and "init" not in file_settings, GENTLE_STEPS)
        layers.insert(0, inherited(init, earlier.objective(init, path), {*asked, *flags}))
    if config.network == "playout" and config.teacher and parse_name(config.teacher).kind == "checkpoint":
        teacher = load_checkpoint(checkpoint_path(parse_name(config.teacher).source))
        layers.insert(0, inherited_rules(teacher))
    given = {*flags, *(() if "init" in flags else asked)}  # under --init, the checkpoint's sizes replace the file's
    config = fitted_to_rules(_with_rules_read(layered(*layers)), flags, {*asked, *flags})
    if init:
        config = _with_sizes_of(init, config, given)
    return Plan(config, file_settings, init=init, start=init, in_file=asked, flags=flags.keys() - {"network_args"})


def _with_sizes_of(init: Checkpoint, config: Config, given: set[str]) -> Config:
    """The checkpoint's network and critic keep their sizes, unless larger ones are given or the rules need them."""
    policy, critic, wanted = init.policy, init.critic, given | ({"observation"} if needed_groups(config) else set())

    def sizes(stored: Stored) -> dict[str, int]:
        grown = wanted if stored.model in GROWING else ()
        found = {name: size for name, size in stored.settings.items() if name in SIZE_FIELDS}
        return {name: max(size, getattr(config, name) * (name in grown)) for name, size in found.items()}

    if config.algorithm == "belief" and "belief" not in init.trained:
        raise InputError(f"{config.init} has no trained belief to sharpen; train it with ppo first")
    if policy.model == OWN and config.network in NETWORKS:
        cure = f"add --network py:FILE:{policy.settings['class']}"
        raise InputError(f"{config.init} holds a user's network, but not its code; {cure}")
    taken: dict[str, Any] = sizes(policy) | ({} if policy.model == OWN else {"network": policy.model})
    _refuse_changes(config, {name: value for name, value in taken.items() if name in given}, config.init)
    if critic and critic.model == config.critic and "critic_args" not in given:
        usual = asdict(config) | taken
        taken["critic_args"] = {name: size for name, size in sizes(critic).items() if size != usual[name]}
    return replace(config, **taken)


def _resuming(folder: RunFolder, file_settings: dict[str, Any], flags: dict[str, Any]) -> Plan:
    try:
        state = load_checkpoint(folder.last)
    except InputError as error:
        if isinstance(error, NewerFormat) or not os.access(folder.last, os.R_OK):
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
        raise NewerFormat(f"the training state in {folder.last}")
    fixed = {name: DEFAULTS[name] for name in FIXED_FOR_A_RUN} | state.info["fixed"]
    saved, before = layered(fixed, earlier.run_settings(folder)), state.info["file_settings"]
    saved = replace(saved, processes=earlier.processes(state))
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
    start = load_checkpoint(folder.start) if folder.start.exists() else None
    return Plan(
        config,
        file_settings or before,
        state,
        start=start,
        in_file=new & {*file_settings},
        flags=new & {*flags},
        saved=saved,
    )


def _edits(before: dict[str, Any], now: dict[str, Any]) -> dict[str, Any]:
    """What changed in the config file since the run last read it. A removed field goes back to its default."""
    removed = (before.keys() - now.keys() - {"minutes", "steps"}) if now else set()
    edited = {name: value for name, value in now.items() if before.get(name) not in _as_stored(value)}
    return {name: DEFAULTS[name] for name in removed} | edited


def _as_stored(value: Any) -> list[Any]:
    """JSON has no tuples, and a lone name stands for a list of one."""
    return [list(value), *value[: len(value) == 1]] if isinstance(value, tuple) else [value]


def _refuse_changes(config: Config, fixed: dict[str, Any], owner: str) -> None:
    for name, value in fixed.items():
        if short_name(name, getattr(config, name)) != short_name(name, value):
            given = f"{name} is {quoted(getattr(config, name))}"
            raise InputError(f"{given}, but {owner} has {quoted(value)}; keep it, or start a new run")


def _with_rules_read(config: Config) -> Config:
    """Rules files are copied into the config, so that the run folder stands without them."""
    rules = [rules_or_random(each) for each in config.rules]
    named = (each.stored() if each and each not in PRESETS.values() else str(each or RANDOM) for each in rules)
    return replace(config, rules=tuple(named))
