"""House rules: the options that players differ on, and their presets and files."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self, TypeAlias

import numpy as np

from ..errors import InputError, quoted, unknown
from ..toml_file import plain_word, read_toml
from .engine.options import OPTIONS, RANK_NAMES, Option, Options, code_of
from .engine.options import TOPICS as TOPICS

FILE_VERSION = 1
RANDOM = "random"  # among a run's rules, a mix of all options that is drawn anew for each deal or match
ALWAYS_STORED = tuple(OPTIONS)[:9]


def rank_name(value: object, kind: str = "rank") -> str:
    """A rank as people write it (5, "k") in its usual spelling."""
    return _one_of(kind, value, RANK_NAMES)


def _plain(word: object) -> str:
    return plain_word(quoted(word) if isinstance(word, int) else str(word))


def _one_of(kind: str, value: object, allowed: tuple[str, ...]) -> str:
    word = isinstance(value, str | int | np.generic) and _plain(value)
    for name in allowed:
        if word == name.lower():
            return name
    raise unknown(kind, value, allowed)


def _cleaned(option: Option, value: Any) -> Any:
    """A value as people write it, in its usual spelling."""
    name, choices = option.name, tuple(option.choices)
    if type(value) is type(option.default) and value == option.default:  # most are, in each view and record
        return value
    if isinstance(option.default, bool):
        return _one_of(f"{name} value", value, ("true", "false")) == "true"
    if isinstance(option.default, str | int):
        return type(option.default)(_one_of(f"{name} value", value, choices))
    if value is None or (isinstance(value, str) and value.strip().lower() == "none"):
        return ()
    if not isinstance(value, list | tuple | set | frozenset):
        raise InputError(f'{name} is {quoted(value)}; give a list of ranks, such as [5, 10, "K", "A"] or []')
    chosen = {_one_of(f"{name} rank", each, choices) for each in value}
    return tuple(each for each in choices if each in chosen)


@dataclass(frozen=True)
class Rules(Options):
    """House rules, such as `Rules(throws=True, must_play=[])`.

    Args:
        **options: Any of the options that docs/reference/rules.md lists. The defaults are the `app` preset.

    Raises:
        ValueError: An option or its value is unknown.
    """

    def __new__(cls, *_: Any, **options: Any) -> Self:
        for name in options:
            if name not in OPTIONS:
                raise unknown("option", name, OPTIONS)
        return super().__new__(cls)

    def __post_init__(self) -> None:
        for name, option in OPTIONS.items():
            vars(self)[name] = _cleaned(option, getattr(self, name))  # the way to write to a frozen instance

    @staticmethod
    def load(rules: "RulesLike") -> "Rules":
        """Get rules from any of the forms that a `rules` argument takes.

        Args:
            rules: A preset's name, the path of a TOML file, a mapping of options, or a `Rules`. A file or a mapping
                changes the options of its `preset`, which is "app" by default.

        Returns:
            The rules.

        Raises:
            ValueError: The name, an option or a value is unknown, or the file cannot be read.
        """
        if isinstance(rules, Rules):
            return rules
        if isinstance(rules, Mapping):
            return _from_options(rules)
        if isinstance(rules, str) and _plain(rules) in PRESETS:
            return PRESETS[_plain(rules)]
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
    def in_view(view: Mapping[str, Any]) -> "Rules":
        """Returns the rules in `view`, a view of docs/reference/protocol.md. Unknown options are ignored."""
        options = view.get("rules", {})
        if not isinstance(options, Mapping):
            raise InputError(f'"rules" must be an object of options, not {quoted(options)}')
        return Rules(**{name: options[name] for name in OPTIONS if name in options})

    def to_dict(self) -> dict[str, Any]:
        """Returns every option by its name, as a JSON value."""
        return {**asdict(self), "must_play": list(self.must_play)}

    def stored(self) -> dict[str, Any]:
        """Returns the options as files have them. One after `self_counter` is left out while it has its default."""
        options = self.to_dict().items()
        return {name: value for name, value in options if name in ALWAYS_STORED or value != OPTIONS[name].default}

    def __str__(self) -> str:
        """The preset's name, or the options that differ from `app`."""
        for name, preset in PRESETS.items():
            if self == preset:
                return name
        app = Rules().to_dict()
        return "app with " + ", ".join(
            f"{name}={value}" for name, value in self.to_dict().items() if value != app[name]
        )


RulesLike: TypeAlias = Rules | str | os.PathLike[str] | Mapping[str, Any]
PRESETS = {
    "app": Rules(),
    "common": Rules(throws=True, open_bidding=True, first_dealer="last", kitty_multiplier="cards"),
}
PRESETS["chaodipi"] = replace(PRESETS["common"], ranked_suits=True, rebury=True)


def in_short(several: Iterable[object]) -> str:
    """Some rules, or their names, in a few words."""
    names = list(dict.fromkeys(map(str, several)))
    return " and ".join(names if len(names) <= 4 else [*names[:3], f"{len(names) - 3} other sets of rules"])


def _from_options(options: Mapping[str, Any]) -> Rules:
    changes = dict(options)
    preset = PRESETS[_one_of("preset", changes.pop("preset", "app"), tuple(PRESETS))]
    for name in changes:
        if name not in OPTIONS:
            raise unknown("option", name, [*OPTIONS, "preset"])
    return Rules(**{**asdict(preset), **changes})


def rules_or_random(rules: RulesLike) -> Rules | None:
    """As `Rules.load`, where the word "random" is allowed too. That gives None."""
    return None if isinstance(rules, str) and _plain(rules) == RANDOM else Rules.load(rules)


def drawn_rules(count: int, seed: int | np.random.Generator = 0) -> list[Rules]:
    """Rules with every option drawn at random."""
    rng = np.random.default_rng(seed)

    def drawn(option: Option) -> Any:
        if isinstance(option.default, tuple):
            chance = rng.choice([0, 0.3, 0.6])
            return [each for each in option.choices if rng.random() < chance]
        choices = list(option.choices) or ["false", "true"]
        return choices[rng.integers(len(choices))]

    return [Rules(**{name: drawn(option) for name, option in OPTIONS.items()}) for _ in range(count)]


def write_rules(table: np.ndarray, rules: Rules) -> None:
    """Set the options of an array of `TABLE` records."""
    for name in OPTIONS:
        value = getattr(rules, name)
        if isinstance(value, tuple):
            table[name] = sum(1 << code_of(name, each) for each in value)
        else:
            table[name] = code_of(name, value) if OPTIONS[name].choices else value


def read_options(table: np.void | Mapping[str, int]) -> dict[str, Any]:
    """The options of one `TABLE` record, as JSON values."""
    options: dict[str, Any] = {}
    for name, option in OPTIONS.items():
        code, choices = int(table[name]), list(option.choices)
        if isinstance(option.default, tuple):
            options[name] = [each for index, each in enumerate(choices) if code >> index & 1]
        else:
            options[name] = type(option.default)(choices[code]) if choices else bool(code)
    return options
