"""A run's config: all components' settings in one flat object, read from TOML files and flags."""

import json
import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from ..env.rules import Rules, rules_or_random
from ..errors import InputError, quoted, shell_word, unknown
from ..toml_file import plain_word, read_toml
from . import settings as declared
from .own.arguments import arguments, as_toml
from .settings import TABLE_SHARES, UNLIMITED

FILE_VERSION = 1
SHIPPED_CONFIGS = Path(__file__).parent.parent / "configs"
DEFAULT_CONFIG = "quick"
CODE_FIELDS = ("network", "critic", "algorithm")
SIZE_FIELDS = ("width", "depth", "suit_width", "card_width", "observation")
MAX_ROLLOUT = 1 << 21
OPTIMIZERS = ("soap", "adam")


@dataclass(frozen=True)
class Config(
    declared.RunSettings,
    declared.ImitationSettings,
    declared.NetworkSettings,
    declared.SeatingSettings,
    declared.RewardSettings,
    declared.LearningSettings,
    declared.PPOSettings,
    declared.DMCSettings,
    declared.LookaheadSettings,
    declared.DistilSettings,
    declared.MeasuringSettings,
):
    """Every setting of `settings.py` as an attribute, checked and in its own type."""

    def __post_init__(self) -> None:
        for name in SETTINGS:
            object.__setattr__(self, name, _checked(name, getattr(self, name)))
        if not self.minutes and not self.steps:
            raise InputError("minutes and steps are both 0; set one of them")
        if sum(getattr(self, share) for share in TABLE_SHARES) > 1 + 1e-9:
            raise InputError("the four shares of tables add up to more than 1; lower one")
        if self.tables * self.rollout > MAX_ROLLOUT:
            raise InputError(f"tables times rollout is over the limit of {MAX_ROLLOUT:,} decisions; lower one")
        if self.optimizer not in OPTIMIZERS:
            raise unknown("optimizer", self.optimizer, OPTIMIZERS)

    def loaded_rules(self) -> tuple[Rules | None, ...]:
        """The rules that get a table, with None for "random"."""
        return tuple(map(rules_or_random, self.rules[: self.tables]))

    def to_toml(self, idle: Collection[str] = ()) -> str:
        """The `idle` settings become comments, so that the file can be a config again."""
        lines = [
            f"{'# ' * (name in idle)}{name} = {as_toml(getattr(self, name))}  # {about['help']}"
            for name, about in SETTINGS.items()
        ]
        return "\n".join([f"version = {FILE_VERSION}", *lines, ""])


COMPONENTS = Config.__bases__
SETTINGS = {each.name: each.metadata for component in COMPONENTS for each in fields(component)}
DEFAULTS = {name: about["default"] for name, about in SETTINGS.items()}


def _checked(name: str, value: Any) -> Any:
    """A value from a file or a flag, as the setting's own type."""
    kind: type = type(default := DEFAULTS[name])
    if kind is dict:
        return arguments(name, value)
    if kind is tuple:
        values = tuple(map(_plain, value if isinstance(value, list | tuple | np.ndarray) else (value,)))
        if name == "opponent_weights":
            return tuple(_in_range(name, each, float) for each in values)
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
        if (word := str(value).strip().lower()) not in ("true", "false"):
            raise InputError(f"{name} is {quoted(value)}; give true or false")
        return word == "true"
    return _in_range(name, value, kind)


def _in_range(name: str, value: Any, kind: type) -> Any:
    (low, high), number = SETTINGS[name]["range"], _number(value)
    if number is None or not low <= number <= high or (kind is int and number != int(number)):
        limits = f"from {low:g} to {high:g}" if high < UNLIMITED else f"from {low:g} up"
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


def config_path(name: str) -> Path:
    """A config's file, from its path or its name in `configs/`."""
    if os.path.isfile(name):
        return Path(name)
    presets = {path.stem: path for path in sorted(SHIPPED_CONFIGS.glob("*.toml"))}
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
        settings = {name: _checked(name, value) for name, value in settings.items()}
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
    if "opponent" in settings and not settings.keys() & TABLE_SHARES[:2]:
        settings["opponent_share"] = max(
            0, min(0.5, 1 - sum(_number(settings.get(each, 0)) or 0 for each in TABLE_SHARES))
        )
    return Config(**settings)
