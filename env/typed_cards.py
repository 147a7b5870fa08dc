"""Cards, suits and ranks as people write them, in English or Chinese."""

import re
import unicodedata

from ..errors import Refusal, quoted
from ..toml_file import plain_word
from .engine.options import RANK_NAMES

MAX_CHARACTERS = 2000
# Each piece of a word becomes one letter, so that a regular expression can say how the pieces combine.
SPELLINGS = {
    "S": "S ♠ ♤ SPADES SPADE 黑桃 黑",
    "H": "H ♥ ♡ ❤ HEARTS HEART 红桃 红心 紅桃 紅心 红 紅",
    "C": "C ♣ ♧ CLUBS CLUB 梅花 草花 梅 草",
    "D": "D ♦ ♢ DIAMONDS DIAMOND 方块 方片 方砖 方塊 方",
    "2": "2 TWO 二",
    "3": "3 THREE 三",
    "4": "4 FOUR 四",
    "5": "5 FIVE 五",
    "6": "6 SIX 六",
    "7": "7 SEVEN 七",
    "8": "8 EIGHT 八",
    "9": "9 NINE 九",
    "T": "10 T TEN 十",
    "J": "J JACK 勾 钩",
    "Q": "Q QUEEN 圈",
    "K": "K KING 凯",
    "A": "A ACE 尖",
    "B": "BJ BIGJOKER REDJOKER 大王 大鬼 大猫",
    "L": "LJ LITTLEJOKER SMALLJOKER BLACKJOKER 小王 小鬼 小猫",
    "W": "大小王 大小鬼 大小猫",  # one of each joker
    "P": "一对 一對 对 對 两张 兩張 两个 兩個",  # a pair
}
LETTERS = {spelling: letter for letter, spellings in SPELLINGS.items() for spelling in spellings.split()}
PIECE = re.compile("|".join(sorted(LETTERS, key=len, reverse=True)))
SUITS = ("S", "H", "C", "D")
NO_TRUMP = ("NT", "NOTRUMP", "NONE", "无主", "無主", "无", "無", "无将")
TRUMPS = ("T", "TRUMP", "TRUMPS", "主", "主牌")


def plain(text: str) -> str:
    """The text in upper case, without full-width signs or the selectors that make a suit's sign an emoji."""
    if len(text) > MAX_CHARACTERS:
        raise Refusal(
            f"{quoted(text)} is longer than the limit of {MAX_CHARACTERS:,} characters",
            f"太长了，最多 {MAX_CHARACTERS} 个字符",
        )
    return re.sub("[\ufe0e\ufe0f]", "", plain_word(text)).upper()


def typed_cards(text: str) -> list[str]:
    return [card for word in typed_words(text) for card in word]


def typed_words(text: str) -> list[list[str]]:
    """The cards of each word.

    A word is suits with their ranks after them (♠AK♥5), or ranks with their suits after them (AK♠). Ranks that stand
    alone go on with the suit before them (♠ A K).
    """
    # Unicode's own cards are named as in "PLAYING CARD ACE OF HEARTS".
    text = re.sub("[🂡-🃟]", lambda card: unicodedata.name(card[0], card[0]).replace("PLAYING CARD", ""), plain(text))
    text = re.sub(r"\s+OF\s+|[\s-]+(?=JOKER)", "", text)
    words, suit, is_bare = [], "", False
    typed = re.findall(r"[^\s,.;:|/+\-_'\"()\[\]·]+", text)
    while typed:
        word = typed.pop(0)
        letters = _letters(word)
        if letters in SUITS and typed and not re.search("[SHCDBL]", _letters(typed[0])):
            letters += _letters(typed.pop(0))
        if is_bare and re.match("[2-9TJQKA]+[SHCD]", letters):
            letters = ""  # the ranks before this word could be of either suit
        if is_bare := bool(re.fullmatch("[2-9TJQKA]+", letters)):
            letters = suit + letters
        if re.fullmatch("([SHCD][2-9TJQKA]+|[BL])+", letters):
            suit = "".join(re.findall("([SHCD])[2-9TJQKA]+$", letters))
        elif re.fullmatch("([2-9TJQKA]+[SHCD]|[BL])+", letters):
            letters, suit = re.sub("([2-9TJQKA]+)(.)", r"\2\1", letters), ""
        else:
            raise Refusal(
                f"cannot tell which cards {quoted(word)} means; give each run of ranks one suit, as in ♠AK5, S10"
                " or 3S, and write the jokers as BJ and LJ",
                f"看不出 {quoted(word)} 是哪些牌；请写明花色和点数，如 ♠AK5、黑桃十、一对红桃9、大王",
            )
        runs = re.findall("([SHCDBL])([2-9TJQKA]*)", letters)
        words.append([start + rank.replace("T", "10") for start, ranks in runs for rank in ranks or "J"])  # BJ and LJ
    return words


def _letters(word: str) -> str:
    """A word in the letters of `SPELLINGS`, with its pairs written out. It is "?" if some piece is unknown."""
    pieces = PIECE.findall(word)
    letters = "".join(LETTERS[piece] for piece in pieces) if "".join(pieces) == word else "?"
    # "A pair" stands before its card or at the word's end. Between two cards it could belong to either.
    return re.sub("(?<![2-9TJQKABL])P([SHCD]?.)|(.)P$", r"\1\1\2\2", letters).replace("W", "BL")


def typed_rank(text: str) -> str:
    if (name := _letters(plain(text).removeprefix("打")).replace("T", "10")) not in RANK_NAMES:
        raise Refusal(
            f"{quoted(text)} is no rank; write 2 to 10, J, Q, K or A",
            f"{quoted(text)} 不是点数；请写 2 到 10、J、Q、K 或 A",
        )
    return name


def typed_suit(text: str, fifth: str = "NT") -> str:
    """A suit's letter, or `fifth`. That is NT for the deal's trump, or T for a suit to follow."""
    word = re.sub(r"[\s_-]", "", plain(text))
    others = NO_TRUMP if fifth == "NT" else TRUMPS
    if word in others:
        return fifth
    if LETTERS.get(word) not in SUITS:
        raise Refusal(
            f"{quoted(text)} is no suit; write as in ♠, S or spades, or {fifth}",
            f"{quoted(text)} 不是花色；请写黑桃、红桃、梅花、方块或{others[3]}",
        )
    return LETTERS[word]
