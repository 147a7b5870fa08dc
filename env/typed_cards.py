"""Cards, suits and ranks as people write them, in English or Chinese."""

from __future__ import annotations

import re
import unicodedata
from itertools import groupby

from ..errors import InputError, quoted
from .engine.options import RANK_NAMES
from .names import MAX_CARDS

MOST_CHARACTERS = 2000
SPELLINGS = {
    "S": "♠ ♤ SPADES SPADE 黑桃 黑",
    "H": "♥ ♡ ❤ HEARTS HEART 红桃 红心 紅桃 紅心 红 紅",
    "C": "♣ ♧ CLUBS CLUB 梅花 草花 梅 草",
    "D": "♦ ♢ DIAMONDS DIAMOND 方块 方片 方砖 方塊 方",
    "BJ": "BIGJOKER REDJOKER 大王 大鬼 大猫",
    "LJ": "LITTLEJOKER SMALLJOKER BLACKJOKER 小王 小鬼 小猫",
    **dict.fromkeys(RANK_NAMES, ""),
    **{"10": "T TEN", "J": "JACK 勾 钩", "Q": "QUEEN 圈", "K": "KING 凯", "A": "ACE 尖"},
}
NAMES = {spelling: name for name, others in SPELLINGS.items() for spelling in (name, *others.split())}
PIECE = re.compile("|".join(sorted(NAMES, key=len, reverse=True)))
SUITS, JOKERS = ("S", "H", "C", "D"), ("LJ", "BJ")
NO_TRUMP = ("NT", "NOTRUMP", "NONE", "无主", "無主", "无", "無", "无将")
TRUMPS = ("T", "TRUMP", "TRUMPS", "主", "主牌")


def plain(text: str) -> str:
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"{quoted(text)} is longer than the limit of {MOST_CHARACTERS:,} characters")
    # Only full-width signs are narrowed: a superscript is no rank. The selectors make a suit's sign an emoji.
    narrow = (unicodedata.normalize("NFKC", each) if "\uff01" <= each <= "\uff5e" else each for each in text)
    return re.sub("[\ufe0e\ufe0f\ufeff\u200b]", "", "".join(narrow)).upper().strip()


def typed_cards(text: str) -> list[str]:
    """Each word is suits with their ranks after them, or ranks with their suits after them. Bare ranks go on a run."""
    joined = re.sub(r"\s+OF\s+|[\s-]+(?=JOKER)", "", plain(text))
    cards: list[str] = []
    suit = waiting = bare = ""  # of the run that is open; a word whose suit has no rank yet; one with no suit
    for word in filter(None, re.split(r"[\s,.;:|/+\-_'\"()\[\]、。·]+", joined)):
        pieces = PIECE.findall(word)
        if "".join(pieces) != word:
            cure = (
                "write 大王 or BJ, or 小王 or LJ"
                if re.search("王|鬼|JOKER", word)
                else "write as in ♠AK5, 黑桃3, S10 or 3S"
            )
            raise InputError(f"cannot tell which cards {quoted(word)} means; {cure}")
        for is_joker, group in groupby((NAMES[each] for each in pieces), JOKERS.__contains__):
            names = list(group)
            has_suit = any(name in SUITS for name in names)
            if is_joker:
                cards, suit = cards + names, ""
            elif has_suit and names[0] not in SUITS:
                if names[-1] not in SUITS or bare:
                    raise InputError(f"{quoted(bare or word)} could be of either suit beside it; give each run its own")
                cards, suit = cards + _runs(names[::-1], "", word)[0][::-1], ""
            else:
                found, suit = _runs(names, suit, word)
                cards += found
                if has_suit and found and names[-1] in SUITS:
                    raise InputError(f"{quoted(word)} could be of either suit beside it; give each run its own")
            if waiting and (has_suit or is_joker):
                raise InputError(f"{quoted(waiting)} is a suit with no rank after it")
            waiting, bare = word * (names[-1] == suit), word * (not has_suit and not is_joker)
    if waiting or len(cards) > MAX_CARDS:
        raise InputError(
            f"{quoted(waiting)} is a suit with no rank after it" if waiting else "that is more than two decks"
        )
    return cards


def _runs(names: list[str], suit: str, word: str) -> tuple[list[str], str]:
    cards = []
    for index, name in enumerate(names):
        if name in SUITS and not (index and names[index - 1] in SUITS):
            suit = name
        elif name in SUITS or not suit:
            raise InputError(f"cannot tell the suit of {quoted(word)}; write as in ♠AK5, 黑桃3, S10 or 3S")
        else:
            cards.append(suit + name)
    return cards, suit


def typed_rank(text: str) -> str:
    if (name := NAMES.get(plain(text).removeprefix("打"))) not in RANK_NAMES:
        raise InputError(f"{quoted(text)} is no rank; write 2 to 10, J, Q, K or A")
    return str(name)


def typed_suit(text: str, fifth: str) -> str:
    """`fifth` is NT for the deal's trump, or T for a suit to follow."""
    word = re.sub(r"[\s_-]", "", plain(text))
    name = fifth if word in (NO_TRUMP if fifth == "NT" else TRUMPS) else NAMES.get(word)
    if name not in (*SUITS, fifth):
        raise InputError(
            f"{quoted(text)} is no suit; write as in ♠, S, spades or 黑桃,"
            f" or {'NT or 无主' if fifth == 'NT' else 'T or 主'}"
        )
    return str(name)
