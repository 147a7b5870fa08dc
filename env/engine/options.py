"""The house rules. Files, views, records, `TABLE`, the page's dialog and the docs follow from this table."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

RANK_NAMES = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")


class Words(NamedTuple):
    en: str
    zh: str


class Option(NamedTuple):
    """A flag, one of some `choices`, or any of them. In `TABLE` it is 0 or 1, an index, or a bit for each."""

    name: str
    default: Any
    label: Words
    meaning: str
    choices: dict[str, Words]


def _option(default: Any, en: str, zh: str, meaning: str, **choices: tuple[str, str]) -> Any:
    about = Words(en, zh), meaning, {value: Words(*words) for value, words in choices.items()}
    return field(default=default, metadata={"about": about})


@dataclass(frozen=True)
class Options:
    """The defaults are the `app` preset. A new option goes last, since callers may pass them by position."""

    throws: bool = _option(False, "Throws", "可以甩牌", "a lead may be a throw")
    open_bidding: bool = _option(
        False,
        "Any bid may open or reinforce",
        "可直接亮对、可加固",
        "any bid may open, and a seat whose single card stands may reinforce it to that pair",
    )
    first_dealer: str = _option(
        "first",
        "First dealer",
        "首局庄家",
        "whether the `first` or the `last` bidder deals a match's first deal",
        first=("First bidder", "最先亮主者"),
        last=("Last bidder", "最后亮主者"),
    )
    level_tractors: bool = _option(
        True, "Level cards join tractors", "级牌可连拖拉机", "pairs of level cards may be part of a tractor"
    )
    force_short_tractor: bool = _option(
        True,
        "A shorter tractor must follow",
        "较短的拖拉机也必须跟",
        "a shorter tractor is owed to a led one; if false, only one of the same length is",
    )
    kitty_multiplier: str = _option(
        "shape",
        "Kitty multiplier",
        "抠底倍数",
        "see the next table",
        shape=("2, 4 or 8, by shape", "按牌型 2、4、8 倍"),
        cards=("2 × cards", "2 × 张数"),
        power=("2 ^ cards", "2 的张数次方"),
        flat=("Always 2", "一律 2 倍"),
    )
    must_play: tuple[str, ...] = _option(
        ("5", "10", "K", "A"),
        "Levels that must be played",
        "必打的级",
        "the levels that cannot be skipped: any list of ranks, or `[]`",
        **{rank: (rank, rank) for rank in RANK_NAMES},
    )
    throw_penalty: str = _option(
        "none",
        "A failed throw costs",
        "甩牌失败罚分",
        "what a failed throw costs the thrower's team: `none`, 10 points (`flat`), or 10 a card taken back (`cards`)",
        none=("Nothing", "不罚分"),
        flat=("10 points", "罚 10 分"),
        cards=("10 points a card taken back", "每收回一张罚 10 分"),
    )
    self_counter: bool = _option(
        False, "A bidder may counter itself", "可以自反", "the seat whose bid stands may make any stronger bid"
    )


OPTIONS = {each.name: Option(each.name, each.default, *each.metadata["about"]) for each in fields(Options)}


def code_of(option: str, choice: str) -> int:
    """How `TABLE` stores a choice."""
    return list(OPTIONS[option].choices).index(choice)
