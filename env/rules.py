"""The options that tables differ on, and what a deal's points are worth."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from ..errors import InputError, quoted, unknown
from ..files import read_toml
from .engine.cards import RANK_NAMES

FILE_VERSION = 1
FIRST_DEALERS = ("first", "last")
KITTY_MULTIPLIERS = ("shape", "cards", "power", "flat")
FLAGS = ("throws", "open_bidding", "level_tractors", "force_short_tractor")


def rank_name(value: object, kind: str = "rank") -> str:
    """A rank as people write it (5, "k") in its usual spelling."""
    return _one_of(kind, value, RANK_NAMES)


def _one_of(kind: str, value: object, allowed: tuple[str, ...]) -> str:
    for name in allowed:
        if isinstance(value, str | int | np.integer) and str(value).strip().lower() == name.lower():
            return name
    raise unknown(kind, value, allowed)


def _flag(name: str, value: object) -> bool:
    return _one_of(f"{name} value", bool(value) if isinstance(value, np.bool_) else value, ("true", "false")) == "true"


def _ranks(value: Any) -> tuple[str, ...]:
    if value is None or (isinstance(value, str) and value.strip().lower() == "none"):
        return ()
    if not isinstance(value, list | tuple | set | frozenset):
        raise InputError(f'must_play is {quoted(value)}; give a list of ranks, such as [5, 10, "K", "A"] or []')
    names = {rank_name(rank, "must_play rank") for rank in value}
    return tuple(rank for rank in RANK_NAMES if rank in names)


@dataclass(frozen=True)
class Rules:
    """House rules. The defaults are the `app` preset; docs/rules.md explains each option."""

    throws: bool = False
    open_bidding: bool = False
    first_dealer: str = "first"
    level_tractors: bool = True
    force_short_tractor: bool = True
    kitty_multiplier: str = "shape"
    must_play: tuple[str, ...] = ("5", "10", "K", "A")

    def __new__(cls, *_: Any, **options: Any) -> Rules:
        names = [field.name for field in fields(cls)]
        for name in options:
            if name not in names:
                raise unknown("option", name, names)
        return super().__new__(cls)

    def __post_init__(self) -> None:
        clean = {
            **{name: _flag(name, getattr(self, name)) for name in FLAGS},
            "first_dealer": _one_of("first_dealer value", self.first_dealer, FIRST_DEALERS),
            "kitty_multiplier": _one_of("kitty_multiplier value", self.kitty_multiplier, KITTY_MULTIPLIERS),
            "must_play": _ranks(self.must_play),
        }
        for name, value in clean.items():
            object.__setattr__(self, name, value)

    @staticmethod
    def load(rules: RulesLike) -> Rules:
        """Rules from a preset's name, a TOML file, a mapping of options, or themselves."""
        if isinstance(rules, Rules):
            return rules
        if isinstance(rules, Mapping):
            return _from_options(rules)
        if isinstance(rules, str) and rules.strip().lower() in PRESETS:
            return PRESETS[rules.strip().lower()]
        if not isinstance(rules, str | os.PathLike) or not (os.path.exists(rules) or Path(rules).suffix):
            raise unknown("rules", rules, [*PRESETS, "the path of a TOML file"])
        options = read_toml(Path(os.path.expanduser(rules)))
        try:
            if str(version := options.pop("version", FILE_VERSION)).strip() != str(FILE_VERSION):
                raise InputError(f"rules file version {quoted(version)} is not {FILE_VERSION}; upgrade shuangsheng")
            return _from_options(options)
        except InputError as error:
            raise InputError(f"{rules}: {error}") from None

    @staticmethod
    def in_view(view: Mapping[str, Any]) -> Rules:
        """The rules of a view of docs/protocol.md, where unknown options are ignored."""
        options = view.get("rules", {})
        if not isinstance(options, Mapping):
            raise InputError(f'"rules" must be an object of options, not {quoted(options)}')
        return Rules(**{name: options[name] for name in OPTIONS if name in options})

    def to_dict(self) -> dict[str, Any]:
        """The options as JSON values."""
        return {**asdict(self), "must_play": list(self.must_play)}

    def __str__(self) -> str:
        """The preset's name, or the options that differ from `app`."""
        for name, preset in PRESETS.items():
            if self == preset:
                return name
        changed = [name for name in OPTIONS if getattr(self, name) != getattr(PRESETS["app"], name)]
        return "app with " + ", ".join(f"{name}={self.to_dict()[name]}" for name in changed)


RulesLike: TypeAlias = Rules | str | os.PathLike[str] | Mapping[str, Any]
OPTIONS = tuple(field.name for field in fields(Rules))
PRESETS = {
    "app": Rules(),
    "common": Rules(throws=True, open_bidding=True, first_dealer="last", kitty_multiplier="cards"),
}


def _from_options(options: Mapping[str, Any]) -> Rules:
    changes = dict(options)
    preset = PRESETS[_one_of("preset", changes.pop("preset", "app"), tuple(PRESETS))]
    for name in changes:
        if name not in OPTIONS:
            raise unknown("option", name, [*OPTIONS, "preset"])
    return Rules(**{**asdict(preset), **changes})


def write_rules(table: np.ndarray, rules: Rules) -> None:
    """Set the options of an array of the engine's tables."""
    for name in FLAGS:
        table[name] = getattr(rules, name)
    table["last_bidder_deals"] = FIRST_DEALERS.index(rules.first_dealer)
    table["kitty_multiplier"] = KITTY_MULTIPLIERS.index(rules.kitty_multiplier)
    table["must_play"] = sum(1 << RANK_NAMES.index(rank) for rank in rules.must_play)


def read_options(table: np.void) -> dict[str, Any]:
    """The options of one of the engine's tables, as JSON values."""
    must_play = int(table["must_play"])
    return {
        **{name: bool(table[name]) for name in FLAGS},
        "first_dealer": FIRST_DEALERS[table["last_bidder_deals"]],
        "kitty_multiplier": KITTY_MULTIPLIERS[table["kitty_multiplier"]],
        "must_play": [rank for index, rank in enumerate(RANK_NAMES) if must_play >> index & 1],
    }


def seat_scores(points: np.ndarray, dealer: np.ndarray) -> np.ndarray:
    """Each seat's score, `[..., 4]`, from the attackers' points and the dealer's seat."""
    defenders = np.where(points >= 80, -1 - (points - 80) // 40, np.where(points == 0, 3, 2 - points // 40))
    return defenders[..., None] * np.where((np.arange(4) - dealer[..., None]) % 2, -1, 1)
