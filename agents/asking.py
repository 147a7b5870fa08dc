"""From what a player at a real table remembers, in their own words, to a view. The player is seat 0."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from ..env.rules import Rules
from ..env.terms import HAND, KITTY
from ..env.typed_cards import plain, typed_cards, typed_rank, typed_suit
from ..errors import InputError, quoted

Value = TypeVar("Value")
DEALERS = {
    "dealer 庄家 庄 莊家": 0,
    "defender 庄家对家 对家 庄对": 2,
    "attacker 闲家 闲 閒家 抓分": 3,
}  # by the player's role
SEATS = {"me 我": 0, "next right 下家": 1, "partner 对家 對家": 2, "previous left 上家": 3}


class Position(NamedTuple):
    """Each as it was typed. All but the first two may be empty."""

    hand: str
    level: str
    trump: str = ""  # none while bidding
    role: str = ""
    points: str = ""
    trick: str = ""  # the plays before this one, between slashes
    gone: str = ""
    voids: str = ""  # as in "partner: ♣ ♦ / next: T"
    buried: str = ""
    bid: str = ""  # the standing one, as in "partner: ♥7"
    attackers_level: str = ""

    def view(self, rules: Rules, label: Callable[[str], str] = str) -> dict[str, Any]:
        """`label` names a field in a message."""

        def read(name: str, reader: Callable[[str], Value]) -> Value:
            try:
                return reader(getattr(self, name))
            except InputError as error:
                raise InputError(f"{label(name)}: {error}") from None

        if not (hand := read("hand", typed_cards)):
            raise InputError(f"{label('hand')} is empty; give your cards, as in ♠AK5 ♥33 大王")
        ask = "bury" if len(hand) == HAND + KITTY else "play" if self.trump.strip() else "bid"
        for name in ("points", "trick", "gone", "voids", "buried"):
            if ask == "play" or getattr(self, name).strip() in ("", "0"):
                continue
            why = f"give {label('trump')} too" if ask == "bid" else "33 cards ask what to bury, so leave it out"
            raise InputError(f"{label(name)} belongs to the play; {why}")
        view = {"ask": ask, "seat": 0, "rules": rules.to_dict(), "level": read("level", typed_rank), "hand": hand}
        view |= {"lenient": True, "partial": ask == "play", "dealer": 0 if ask == "bury" else None}
        if self.role.strip() or ask == "play":
            view["dealer"] = read("role", lambda text: _one_of(text, DEALERS))
        if self.attackers_level.strip():
            view["attackers_level"] = read("attackers_level", typed_rank)
        view["bids"] = [
            {"seat": seat, "cards": cards} for seat, cards in read("bid", lambda text: _by_seat(text, typed_cards))
        ]
        if ask != "bid":
            view["trump"] = read("trump", lambda text: typed_suit(text, "NT"))
        if ask == "bury" and view["dealer"]:
            if not rules.rebury:
                raise InputError(f"only the dealer buries under these rules; check {label('role')}, or choose chaodipi")
            view["burier"] = view["dealer"]
        if ask == "play":
            view |= {name: read(name, typed_cards) for name in ("gone", "buried")}
            view |= {"plays": read("trick", _plays), "points": read("points", _points)}
            view["voids"] = {str(seat): suits for seat, suits in read("voids", lambda text: _by_seat(text, _suits))}
            if view["buried"] and view["dealer"]:
                view["burier"] = 0
        return view


def _one_of(text: str, meanings: Mapping[str, int]) -> int:
    for words, meaning in meanings.items():
        if plain(text).lower() in words.split():
            return meaning
    allowed = ", ".join(
        f"{words.split()[0]} ({next(each for each in words.split() if not each.isascii())})" for words in meanings
    )
    raise InputError(f"{quoted(text)} is not one of {allowed}")


def _parts(text: str) -> list[str]:
    return [part for part in re.split("[/|;]", plain(text)) if part.strip()]


def _plays(text: str) -> list[dict[str, Any]]:
    if len(parts := _parts(text)) > 3:
        raise InputError(f"{len(parts)} plays are more than the three that can come before yours")
    return [{"seat": seat, "cards": typed_cards(part)} for seat, part in enumerate(parts, 4 - len(parts))]


def _points(text: str) -> int:
    if not re.fullmatch(r"(-?\d{0,3}[05])?", number := plain(text).removesuffix("分").strip()):
        raise InputError(f"{quoted(text)} is not a number of points; write a multiple of 5")
    return int(number or 0)


def _by_seat(text: str, reader: Callable[[str], Value]) -> list[tuple[int, Value]]:
    pairs = [re.fullmatch(r"\s*([A-Z]+|我|.家)[\s:=]*(.*)", part, re.DOTALL) for part in _parts(text)]
    if not all(pairs):
        raise InputError(f"{quoted(text)} does not say whose it is; start with next, partner or previous, and a colon")
    return [(_one_of(pair[1], SEATS), reader(pair[2])) for pair in pairs if pair]


def _suits(text: str) -> list[str]:
    return [typed_suit(word, "T") for word in re.findall(r"[♠-♧]|[^\s,、♠-♧]+", text)]
