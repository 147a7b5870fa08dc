"""A run's settings. Each field is also a line of a TOML file and a flag of `shuangsheng train`."""

from __future__ import annotations

import json
import os
from collections.abc import Collection, Mapping
from copy import copy
from dataclasses import Field, dataclass, field, fields
from pathlib import Path
from typing import Any

import numpy as np

from ..env.rules import Rules
from ..errors import InputError, quoted, shell_word, unknown
from ..toml_file import plain_word, read_toml
from .own.arguments import arguments

FILE_VERSION = 1
PRESETS = Path(__file__).parent.parent / "configs"
DEFAULT_CONFIG = "quick"
CODE_FIELDS = ("network", "critic", "algorithm")
SHAPE_FIELDS = ("width", "depth", "suit_width", "card_width", "observation")
SHARES = ("opponent_share", "partner_share", "past_share", "stranger_share")


def _setting(default: Any, meaning: str, low: float = 0, high: float = 0) -> Any:
    return field(
        default_factory=lambda: copy(default), metadata={"default": default, "help": meaning, "range": (low, high)}
    )


@dataclass(frozen=True)
class Config:
    rules: tuple[Any, ...] = _setting(("app", "common"), "presets or rules files, shared evenly among the deals")
    seed: int = _setting(0, "decides the first weights, the deals and every choice", 0, 2**62)
    minutes: float = _setting(60.0, "how long to train; 0 for no limit", 0, 1e6)
    steps: int = _setting(0, "decisions to play; if set, the schedules follow it and the run is repeatable", 0, 2**62)

    init: str = _setting(
        "", "start from this checkpoint, run folder or `best`, with its sizes or, if they are given, larger ones"
    )
    imitate: str = _setting(
        "heuristic", "the agent, `opponent`, or the .jsonl file of recorded deals, to imitate at first"
    )
    imitate_player: str = _setting("", "of recorded deals, learn only from the seats with this name")
    imitation_steps: int = _setting(
        500_000, "decisions of imitation; `init` makes it 0 unless it is given too", 0, 2**62
    )
    teacher: str = _setting("", "the policy that `distil` learns from, perhaps with a search, as in best@expert:16")
    searches: int = _setting(256, "positions that such a teacher searches for each update; 0 only reads", 0, 65536)
    search_folder: str = _setting("", "where its results are kept, perhaps by many runs; searches/ in the run's folder")

    network: str = _setting("recall", "recall, suits, or py:FILE:CLASS for your own")
    network_args: dict[str, Any] = _setting({}, "keyword arguments for that class, as in width=96")
    width: int = _setting(128, "units in the trunk", 4, 2048)
    depth: int = _setting(1, "residual layers in the trunk", 0, 16)
    suit_width: int = _setting(48, "units that describe one suit", 4, 1024)
    card_width: int = _setting(64, "units in the scorer of one action", 4, 1024)
    observation: int = _setting(
        1, "what `recall` and our critic read: 2 adds each card, the order of play and the standing", 1, 2
    )

    critic: str = _setting("outcome", "outcome, or py:FILE:CLASS for your own")
    critic_args: dict[str, Any] = _setting({}, "its keyword arguments; ours has the sizes above unless they are given")
    critic_sees_all: bool = _setting(True, "give our critic every hand")

    opponent: tuple[str, ...] = _setting(("heuristic",), "fixed agents, of which one is drawn for each deal")
    opponent_weights: tuple[float, ...] = _setting((), "how often each is drawn; evenly unless given", 0, 1e9)
    opponent_share: float = _setting(0.0, "share of tables where it is the other team; 0.5 if only it is given", 0, 1)
    partner_share: float = _setting(0.0, "share of tables where it is one seat of each team", 0, 1)
    past_share: float = _setting(0.0, "share of tables where an earlier policy is the other team", 0, 1)
    stranger_share: float = _setting(0.0, "share of tables where each team has an earlier policy or a stranger", 0, 1)
    strangers: tuple[str, ...] = _setting((), "agents that take turns with the earlier policies at those tables")
    pool_size: int = _setting(8, "earlier policies kept", 1, 100)
    pool_every: int = _setting(2_000_000, "decisions between additions to that pool", 1, 2**62)

    algorithm: str = _setting("ppo", "ppo, dmc, belief, distil, or py:FILE:CLASS for your own")
    algorithm_args: dict[str, Any] = _setting({}, "keyword arguments for that class, after the policy and the config")
    tables: int = _setting(512, "deals played side by side, in each process", 2, 65536)
    rollout: int = _setting(32, "decisions at each table between updates", 2, 1024)
    minibatch: int = _setting(2048, "decisions in one gradient step, in each process", 2, 2**20)
    epochs: int = _setting(1, "passes over each rollout", 1, 100)
    drawn_share: float = _setting(1.0, "share of decisions learned from; PPO draws them by what they teach", 0.01, 1)
    critic_draws: int = _setting(2, "decisions that the critic learns from, for each drawn one", 1, 16)
    critic_lambda: float = _setting(0.9, "as `gae_lambda`, for the critic's own targets", 0, 1)
    belief_weight: float = _setting(1.0, "weight of the belief head's loss", 0, 100)
    outcome_weight: float = _setting(0.25, "weight of the outcome head's loss", 0, 100)
    manners_weight: float = _setting(0.0, "cost of wasting a high card, or burying a trump or half a pair", 0, 100)
    revive_every: int = _setting(
        0, "decisions between new starts for the `recall` network's dead units; 0 for none", 0, 2**62
    )
    optimizer: str = _setting("soap", "soap or adam")
    learning_rate: float = _setting(2e-3, "at the start; it falls in a line to `final_learning_rate`", 1e-8, 1)
    final_learning_rate: float = _setting(1e-4, "at the end, or `learning_rate` if that is lower", 0, 1)
    entropy: float = _setting(0.05, "weight of the entropy bonus at the start; it falls in a line", 0, 10)
    final_entropy: float = _setting(0.01, "at the end", 0, 10)
    clip: float = _setting(0.2, "PPO's clipping range", 1e-3, 10)
    gae_lambda: float = _setting(0.8, "how far advantages trust later moves over the critic, for each move", 0, 1)
    exploration: float = _setting(0.03, "the share of DMC's actions that are random", 0, 1)
    win_bonus: float = _setting(0.5, "added to the winners' score and taken from the losers', in training", 0, 100)
    point_bonus: float = _setting(
        0.0, "reward for each 40 points, which still counts once the score is settled", 0, 100
    )
    match_share: float = _setting(
        0.0, "share of tables that play matches, rewarded for the chance of winning those", 0, 1
    )
    point_shaping: float = _setting(1.0, "reward at once for 40 points, taken back at the end; not in PPO", 0, 100)
    averaging: float = _setting(0.9, "the saved policy keeps this share of itself at each update", 0, 0.9999)

    eval_opponent: str = _setting(
        "heuristic", "the agent that progress is measured against, or `opponent`, `teacher` or `start`"
    )
    eval_every: int = _setting(2_000_000, "decisions between measurements", 1, 2**62)
    eval_deals: int = _setting(2000, "deals in one measurement; the closing ones have twice as many", 4, 10**7)
    checkpoint_seconds: float = _setting(60.0, "time between saves of the state that `--resume` reads", 0, 1e6)
    export: bool = _setting(True, "export the best policy at the end")
    processes: int = _setting(
        0, "each plays its own tables; 0 for one a core, unless threads or a GPU is given", 0, 1024
    )
    threads: int = _setting(0, "CPU threads in each process; 0 for one, or for all cores beside a GPU", 0, 1024)
    device: str = _setting("cpu", "cpu, cuda, cuda:N or mps")

    def __post_init__(self) -> None:
        for setting in fields(self):
            object.__setattr__(self, setting.name, _checked(setting, getattr(self, setting.name)))
        if not self.minutes and not self.steps:
            raise InputError("minutes and steps are both 0; set one of them")
        if sum(getattr(self, share) for share in SHARES) > 1 + 1e-9:
            raise InputError("the four shares of tables add up to more than 1; lower one")
        if self.tables * self.rollout > MAX_ROLLOUT:
            raise InputError(f"tables times rollout is over the limit of {MAX_ROLLOUT:,} decisions; lower one")
        if self.optimizer not in OPTIMIZERS:
            raise unknown("optimizer", self.optimizer, OPTIMIZERS)

    def to_toml(self, idle: Collection[str] = ()) -> str:
        """The `idle` settings become comments, so that the file can be a config again."""
        lines = [
            f"{'# ' * (s.name in idle)}{s.name} = {_toml(getattr(self, s.name))}  # {s.metadata['help']}"
            for s in fields(self)
        ]
        return "\n".join([f"version = {FILE_VERSION}", *lines, ""])


MAX_ROLLOUT = 1 << 21
OPTIMIZERS = ("soap", "adam")
SETTINGS = {setting.name: setting for setting in fields(Config)}
DEFAULTS = {name: setting.metadata["default"] for name, setting in SETTINGS.items()}


def _checked(setting: Field[Any], value: Any) -> Any:
    """A value from a file or a flag, as the setting's own type."""
    name, default = setting.name, setting.metadata["default"]
    kind: type = type(default)
    if kind is dict:
        return arguments(name, value)
    if kind is tuple:
        values = tuple(map(_plain, value if isinstance(value, list | tuple | np.ndarray) else (value,)))
        if any(setting.metadata["range"]):
            return tuple(_in_range(setting, each, float) for each in values)
        if (default and not values) or not all(
            isinstance(each, str | dict if name == "rules" else str) for each in values
        ):
            example = json.dumps(default or ["heuristic", "runs/other"])
            raise InputError(f"{name} is {quoted(value)}; give one or more names, as in {example}")
        return values
    if kind is str:
        if not isinstance(value, str):
            raise InputError(f"{name} is {quoted(value)}; give text in quotes")
        is_word = name in ("optimizer", "device") or (name in CODE_FIELDS and ":" not in value)
        return plain_word(value) if is_word else value.strip()
    if kind is bool:
        if str(value).strip().lower() not in ("true", "false"):
            raise InputError(f"{name} is {quoted(value)}; give true or false")
        return str(value).strip().lower() == "true"
    return _in_range(setting, value, kind)


def _in_range(setting: Field[Any], value: Any, kind: type) -> Any:
    name, (low, high), number = setting.name, setting.metadata["range"], _number(value)
    if number is None or not low <= number <= high or (kind is int and number != int(number)):
        limits = f"from {low:g} to {high:g}" if high < 2**62 else f"from {low:g} up"
        raise InputError(f"{name} is {quoted(value)}; give a {'whole ' if kind is int else ''}number {limits}")
    return kind(number)


def _plain(rules: Any) -> Any:
    """Rules as Python callers give them, in the form that a file has."""
    if isinstance(rules, Rules):
        return rules.to_dict()
    return os.fspath(rules) if isinstance(rules, os.PathLike) else rules


def _number(value: Any) -> float | None:
    value = value.item() if isinstance(value, np.generic) else value  # as from a sweep
    if isinstance(value, str):
        for kind in (int, float):
            try:
                return kind(value)
            except ValueError:
                continue
    return value if type(value) in (int, float) else None


def _toml(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {_toml(each)}' for key, each in value.items())} }}"
    return json.dumps(value, ensure_ascii=False)


def config_path(name: str) -> Path:
    """A config's file, from its path or its name in `configs/`."""
    if os.path.isfile(name):
        return Path(name)
    presets = {path.stem: path for path in sorted(PRESETS.glob("*.toml"))}
    key = name.lower().replace("\\", "/").removeprefix("configs/").removesuffix(".toml")
    if key in presets:
        return presets[key]
    if os.path.isdir(name):
        raise InputError(
            f"{name} is a folder, not a config; to go on with the run in it, write --out {shell_word(name)} --resume"
        )
    raise unknown("config", name, [*presets, "the path of a TOML file"])


def read_settings(path: Path) -> dict[str, Any]:
    """The settings that a file names, each one checked. A rules file or a user's code may lie beside it."""
    settings = read_toml(path)
    try:
        if (version := settings.pop("version", FILE_VERSION)) != FILE_VERSION:
            raise InputError(f"config version {quoted(version)} is not {FILE_VERSION}; upgrade shuangsheng")
        for name in settings:
            if name not in SETTINGS:
                raise unknown("field", name, SETTINGS, see="shuangsheng train --help")
        settings = {name: _checked(SETTINGS[name], value) for name, value in settings.items()}
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if "rules" in settings:
        settings["rules"] = [_beside(path, each) for each in settings["rules"]]
    for name in settings.keys() & CODE_FIELDS:
        settings[name] = located(settings[name], path.parent)
    return settings


def located(name: str, folder: Path) -> str:
    """A `py:FILE:CLASS` with its whole path, if the file lies in the folder."""
    prefix, _, target = name.partition(":")
    file, _, attribute = target.rpartition(":")
    path = folder / os.path.expanduser(file.strip())
    return f"py:{path.resolve()}:{attribute.strip()}" if prefix.lower() == "py" and os.path.isfile(path) else name


def _beside(config: Path, rules: Any) -> Any:
    is_file = isinstance(rules, str) and Path(rules).suffix and os.path.isfile(config.parent / rules)
    return str((config.parent / rules).resolve()) if is_file else rules


def layered(*layers: Mapping[str, Any]) -> Config:
    """The config in which each layer of settings overrides those before it."""
    settings: dict[str, Any] = {}
    for layer in layers:
        # A budget replaces the earlier one of either kind, and imitation would undo a warm start.
        if "minutes" in layer or "steps" in layer:
            settings |= {"minutes": 0, "steps": 0}
        if layer.get("init"):
            settings["imitation_steps"] = 0
        settings |= layer
    if "opponent" in settings and not settings.keys() & SHARES[:2]:
        settings["opponent_share"] = max(0, min(0.5, 1 - sum(_number(settings.get(each, 0)) or 0 for each in SHARES)))
    return Config(**settings)
