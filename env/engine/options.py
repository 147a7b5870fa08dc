"""The house rules. Files, views, records, `TABLE`, the page's dialog and the docs follow from this table."""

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
    topic: str  # one of `TOPICS`
    label: Words
    meaning: str
    choices: dict[str, Words]


TOPICS = {
    "bidding": Words("Bidding", "亮主"),
    "play": Words("Play", "出牌"),
    "score": Words("Score", "计分"),
    "levels": Words("Levels", "升级"),
}


def _option(default: Any, topic: str, en: str, zh: str, meaning: str, **choices: tuple[str, str]) -> Any:
    about = topic, Words(en, zh), meaning, {value: Words(*words) for value, words in choices.items()}
    return field(default=default, metadata={"about": about})


@dataclass(frozen=True)
class Options:
    """The defaults are the `app` preset. A new option goes last, since callers may pass them by position.

    Its default comes first among its choices, since a stored deal that lacks it has a 0 there.
    """

    throws: bool = _option(False, "play", "Throws", "可以甩牌", "a lead may be a throw")
    open_bidding: bool = _option(
        False,
        "bidding",
        "Any bid may open or reinforce",
        "可直接亮对、可加固",
        "any bid may open, and the latest bidder may raise its single card to a pair of that card",
    )
    first_dealer: str = _option(
        "first",
        "bidding",
        "First dealer",
        "首局庄家",
        "whether the `first` or the `last` bidder deals a match's first deal",
        first=("First bidder", "最先亮主者"),
        last=("Last bidder", "最后亮主者"),
    )
    level_tractors: bool = _option(
        True, "play", "Level cards join tractors", "级牌可连拖拉机", "pairs of level cards may be part of a tractor"
    )
    force_short_tractor: bool = _option(
        True,
        "play",
        "A shorter tractor must follow",
        "较短的拖拉机也必须跟",
        "a follower with only a shorter tractor than was led must play it",
    )
    kitty_multiplier: str = _option(
        "shape",
        "score",
        "Kitty multiplier",
        "抠底倍数",
        "see the next table",
        shape=("2, 4 or 8, by shape", "按牌型 2、4、8 倍"),
        cards=("2 × cards", "2 × 张数"),
        power=("2 ^ cards", "2 的张数次方"),
        flat=("Always 2", "一律 2 倍"),
        lead=("2 × all cards led", "2 × 领出的总张数"),
    )
    must_play: tuple[str, ...] = _option(
        ("5", "10", "K", "A"),
        "levels",
        "Levels that must be played",
        "必打的级",
        "the levels that cannot be skipped: any list of ranks, or `[]`",
        **{rank: (rank, rank) for rank in RANK_NAMES},
    )
    throw_penalty: str = _option(
        "none",
        "score",
        "A failed throw costs",
        "甩牌失败罚分",
        "the points that a failed throw costs: `none`, 10 (`flat`), or 10 for each card that is taken back (`cards`)",
        none=("Nothing", "不罚分"),
        flat=("10 points", "罚 10 分"),
        cards=("10 points a card taken back", "每收回一张罚 10 分"),
    )
    self_counter: bool = _option(
        False,
        "bidding",
        "A bidder may counter itself",
        "可以自反",
        "the seat whose bid stands may make any stronger bid",
    )
    ranked_suits: bool = _option(
        False,
        "bidding",
        "Pairs outbid by suit: ♠ ♥ ♣ ♦",
        "对子按黑红梅方互反",
        "a pair of level cards outbids a pair of a later suit in the order S, H, C, D",
    )
    no_bid: str = _option(
        "flip",
        "bidding",
        "If nobody bids",
        "无人亮主时",
        "if nobody bids, the kitty's first card names the trump (`flip`), or there is none (`no_trump`)",
        flip=("Flip the kitty", "翻底牌定主"),
        no_trump=("No trump", "打无主"),
    )
    rebury: bool = _option(
        False,
        "bidding",
        "A stronger bid takes the buried kitty",
        "炒地皮",
        "after a burial, a stronger bid takes the kitty and buries again (炒地皮)",
    )
    score_step: int = _option(
        40,
        "score",
        "Points for each level",
        "每级分数",
        "the points between one score and the next: 40 or 20",
        **{step: (step, step) for step in ("40", "20")},
    )
    takeover_gain: bool = _option(
        False, "levels", "Taking over gains a level", "上台即升一级", "attackers who win gain one level more"
    )
    jack_hook: bool = _option(
        False,
        "levels",
        "A jack in the last trick sends the defenders to 2",
        "J 钩到底",
        "at J, attackers who win the last trick with a jack send the defenders back to 2 (J 钩到底)",
    )
    last_level: str = _option(
        "A",
        "levels",
        "The last level",
        "打到哪一级",
        "the team that goes past this rank wins the match",
        **{rank: (rank, rank) for rank in reversed(RANK_NAMES)},
    )


OPTIONS = {each.name: Option(each.name, each.default, *each.metadata["about"]) for each in fields(Options)}


def code_of(option: str, choice: str | int) -> int:
    """How `TABLE` stores a choice."""
    return list(OPTIONS[option].choices).index(str(choice))
