"""From what a player at a real table remembers, in their own words, to views. The player is seat 0.

A lenient view believes any history, so a position that no deal could reach is refused here.
"""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np

from ..env.names import Slots, points_of
from ..env.rules import Rules
from ..env.terms import CARD_NAMES, HAND, KITTY
from ..env.typed_cards import plain, typed_cards, typed_rank, typed_suit, typed_words
from ..env.views.facts import Facts
from ..env.views.reader import sight_of
from ..env.worlds.sampling import Basis, NoWorld, draw_worlds
from ..errors import Refusal, quoted
from .reason_words import JOKERS, SUITS, card_words

Plays = list[list[str]]
SEATS = ("me 我 自己", "next 下家 right", "partner 对家 對家", "previous 上家 left")  # each in English, then Chinese
SEAT_OF = {word.upper(): seat for seat, words in enumerate(SEATS) for word in words.split()}
ROLES = {"dealer 庄家 庄 莊家": [0], "defender 庄家对家 对家 庄对": [2], "attacker 闲家 闲 閒家 抓分": [1, 3]}
ANY_SEAT = {0, 1, 2, 3}
OPTIONAL = ("trump", "attackers_level", "role", "dealer")  # the fields that are None when empty
MAX_PENALTIES = 200  # points by which failed throws are believed to have moved the attackers' total


class Question:
    """A position from a real table, read and checked.

    Args:
        typed: The text of each field, named as the flags of `shuangsheng ask` are. A missing field is empty.
        rules: The rules of the table.

    Attributes:
        views: One view for each seat that may be the dealer.

    Raises:
        Refusal: A field cannot be read, or the position is impossible.
    """

    def __init__(self, typed: Mapping[str, str], rules: Rules) -> None:
        read = partial(read_field, typed)
        self.rules, self.level, self.trump = rules, read("level"), read("trump")
        self.hand, self.gone, self.buried = read("hand"), read("gone"), read("buried")
        self.trick, self.points, self.voids = read("trick"), read("points"), read("voids")
        self.bidder, self.bid = read("bid")
        self.attackers_level = read("attackers_level")
        self.ask = "bury" if len(self.hand) > HAND else "play" if self.trump else "bid"
        self._check_cards()

        view: dict[str, Any] = {"lenient": True, "ask": "bid", "seat": 0, "rules": rules.to_dict(), "hand": []}
        view |= {"level": self.level, "attackers_level": self.attackers_level, "trump": self.trump}
        self._blank_sight = sight_of(view)  # it tells the suits and shapes under this level and trump
        self._slots = Slots(self._blank_sight[0]["table"])
        self.plays = dict(enumerate(plays := read("trick", self._plays), 4 - len(plays)))  # by seat
        self._check_bid()
        self._check_points()
        self._check_voids()

        view |= {"ask": self.ask, "partial": self.ask == "play", "hand": self.hand, "points": self.points}
        view |= {"gone": self.gone, "buried": self.buried, "voids": self.voids}
        view["plays"] = [{"seat": seat, "cards": cards} for seat, cards in self.plays.items()]
        dealers = self._dealers(read("role"), read("dealer"))
        self.views = [each for dealer in dealers if self._is_possible(each := view | self._under(dealer))]
        if not self.views:
            raise Refusal(
                "the cards that you cannot see do not fit the other hands; check the voids, the trick and the bid",
                "其余的牌凑不成另外三家的手牌；请检查缺门、这一轮的出牌和亮的主",
                "voids" if self.voids else "trick" if self.trick else "bid",
            )

    def _check_cards(self) -> None:
        held = len(self.hand)
        if not 0 < held <= HAND and held != HAND + KITTY:
            raise Refusal(
                f"you gave {held} cards; give up to 25, as in ♠AK5 ♥33 BJ, or 33 to ask what to bury",
                f"写了 {held} 张牌；手牌最多 25 张，如 ♠AK5 ♥33 大王，问扣底则是 33 张",
                "hand",
            )
        if self.ask == "bury" and not self.trump:
            raise Refusal("33 cards ask what to bury, so give the trump", "33 张牌是问扣底，请写明主牌", "trump")
        for field in ("points", "trick", "gone", "voids", "buried"):
            if self.ask != "play" and getattr(self, field):
                raise Refusal(
                    "this belongs to the play; leave it out, or give the trump and at most 25 cards",
                    "出牌时才有这一项；请去掉，或者写明主牌且手牌不超过 25 张",
                    field,
                )
        self._unseen = Counter(CARD_NAMES * 2)
        for field in ("hand", "buried", "trick", "gone"):
            self._unseen.subtract(getattr(self, field))
            for card in -self._unseen:
                raise _third_copy(card, field)
        if len(self.buried) > KITTY:
            raise Refusal(f"{len(self.buried)} cards are more than the kitty's 8", "底牌只有 8 张", "buried")
        self._earlier = 4 * (HAND - held) * (self.ask == "play")  # cards played before this trick
        if len(self.gone) > self._earlier:
            raise Refusal(
                f"you hold {held} cards, so only {self._earlier} were played before this trick",
                f"你还有 {held} 张牌，这一轮之前只出过 {self._earlier} 张",
                "gone",
            )

    def _plays(self, text: str) -> Plays:
        """Slashes divide the plays. Without any, the cards are divided between words, as the rules allow."""
        if not self.trick:
            return []
        text = plain(text)
        is_divided = re.search("[/|;]", text)
        plays = [cards for part in re.split("[/|;]" if is_divided else ",", text) if (cards := typed_cards(part))]
        if is_divided or 1 < len(plays) < len(self.trick):  # commas divide too, when some play has several cards
            readings = [plays]
        else:
            cards, word_ends = self.trick, set(accumulate(map(len, typed_words(text))))
            readings = [
                [cards[start : start + size] for start in range(0, len(cards), size)]
                for size in sorted(word_ends, reverse=True)
                if word_ends.issuperset(range(size, len(cards), size))
            ]
        legal = [plays for plays in readings if not self._fault(plays)]
        if not legal:
            en, zh = self._fault(readings[0])
            if not is_divided:
                en, zh = f"{en}; if these are several plays, put a slash between them", f"{zh}；各家之间请用斜杠分开"
            raise Refusal(en, zh)
        # Spaces are the usual way to write a pair or a tractor, so those are never in doubt.
        if legal[1:] and ("," in text or legal[0][1:] or self._facts(self.trick).shape == "throw"):
            fewer, more, *_ = map(len, legal)
            raise Refusal(
                f"this could be {fewer} or {more} plays; end each play with a slash",
                f"分不清是 {fewer} 家还是 {more} 家出的牌；请在每家的牌后面加斜杠 /",
            )
        return legal[0]

    def _facts(self, cards: list[str]) -> Facts:
        return Facts(self._blank_sight, self._slots.pack(cards))

    def _fault(self, plays: Plays) -> tuple[str, ...]:
        """Why the plays cannot be the start of a trick, in English and Chinese. It is empty if they can."""
        lead, *follows = plays
        facts = self._facts(lead)
        if len(plays) > 3:
            return "at most three plays come before yours", "你之前最多只有三家出牌"
        if any(len(cards) != len(lead) for cards in follows):
            return "each play has as many cards as the lead", "每家出的张数要和首家一样多"
        if len(set(facts.suits_of(lead))) > 1:
            return "a lead is all of one suit", "首家只能出同一门的牌"
        if facts.shape == "throw" and not self.rules.throws:
            return (
                "these rules allow only a card, a pair or a tractor as a lead",
                "这套规则不能甩牌，首家只能出单张、对子或拖拉机",
            )
        if len(lead) > len(self.hand):
            return f"{len(lead)} cards were led, more than you hold", f"首家出了 {len(lead)} 张，比你的手牌还多"
        if facts.shape == "throw" and any(facts.threats(self._slots.pack(each))[0] for each in (self.hand, *follows)):
            return (
                "this throw would have failed against a higher card; give the part that had to be led",
                "有人有更大的牌，这手牌甩不成；请写实际出的那部分",
            )
        return ()

    def _check_bid(self) -> None:
        if self.bidder is None:
            return
        if not re.fullmatch(rf"([SHCD]{self.level})\1?|([BL]J)\2", "".join(self.bid)):
            raise Refusal(
                f"at level {self.level}, a bid is one {self.level}, a pair of them or a pair of jokers",
                f"打 {self.level} 时，只能亮一张 {self.level}、一对 {self.level} 或一对王",
                "bid",
            )
        card, own = self.bid[0], self.hand + self.buried
        if self.trump not in (None, "NT" if card in JOKERS else card[0]):
            raise Refusal("this bid names another trump than the one you gave", "亮的牌和所写的主牌不符", "bid")
        places = {0: own} | self.plays
        if sum(cards.count(card) for seat, cards in places.items() if seat != self.bidder) + len(self.bid) > 2:
            raise _third_copy(card, "bid")
        if self.bidder == 0 and own.count(card) < len(self.bid) and not self._earlier:
            raise Refusal("you neither hold nor buried the cards of your own bid", "你亮的牌不在手牌或底牌里", "bid")

    def _check_points(self) -> None:
        """The attackers can have only the points of earlier tricks, and what failed throws have cost."""
        dearest = sorted(self._unseen.elements(), key=lambda card: -points_of([card]))
        may_have_failed = self.rules.throws and self.rules.throw_penalty != "none" and (self._earlier or self.trick)
        least = -MAX_PENALTIES if may_have_failed else 0
        most = points_of([*self.gone, *dearest][: self._earlier]) - least
        if not least <= self.points <= most:
            raise Refusal(
                f"the tricks before this one can have given the attackers only {least} to {most} points",
                f"这一轮之前，闲家只可能得到 {least} 到 {most} 分",
                "points",
            )

    def _check_voids(self) -> None:
        for seat, typed in self.voids.items():
            voids = self.voids[seat] = list(dict.fromkeys("T" if suit == self.trump else suit for suit in typed))
            shown = set(map(self._slots.suit_of, self.plays.get(seat, []) if seat else self.hand))
            # A follower that ran out of a suit in this trick has shown two suits.
            for en, zh in (SUITS[suit] for suit in voids if suit in shown and (seat == 0 or len(shown) == 1)):
                raise Refusal(
                    f"a seat that holds {en}, or followed with them in this trick, is not void in them",
                    f"手里有{zh}或这一轮刚出过{zh}，就不算缺门",
                    "voids",
                )

    def _dealers(self, by_role: list[int] | None, named: int | None) -> list[int] | list[None]:
        """The seats that may be the dealer. A match's first deal has none until somebody bids."""
        seats, rules = set(by_role or ANY_SEAT), self.rules

        def narrow(possible: set[int], field: str, en: str, zh: str) -> set[int]:
            if not seats & possible:
                raise Refusal(f"{en}; check your role and the dealer", f"{zh}；请检查你的身份和庄家是谁", field)
            return seats & possible

        if named is not None:
            seats = narrow({named}, "dealer", "this dealer does not fit your role", "这个庄家和你的身份不符")
        if self.ask == "play" and not self._earlier:
            leader = min(self.plays, default=0)
            en, zh, *_ = SEATS[leader].split()
            seats = narrow(
                {leader},
                "trick",
                f"the dealer leads the first trick, and the leader here is: {en}",
                f"第一轮由庄家先出，这里先出的却是{zh}",
            )
        if self.ask == "bury" or self.buried:
            may_have_taken = rules.rebury and (not self.bid or (self.bidder == 0 and len(self.bid) == 2))
            if not may_have_taken or (self.ask == "bury" and seats == ANY_SEAT):
                seats = narrow(
                    {0},
                    "buried" if self.buried else "hand",
                    "only the dealer buries, or under chaodipi the seat whose pair stands",
                    "只有庄家扣底，炒地皮时则是最后亮对子的一家",
                )
        if seats == ANY_SEAT and self.ask == "play":
            raise Refusal("give your role or the dealer", "请写明你的身份或庄家是谁", "role")
        self.is_first_deal = seats == ANY_SEAT and self.level == "2" and self.attackers_level in (None, "2")
        if self.is_first_deal:
            if self.bidder is None:
                return [None]
            if rules.first_dealer == "last" or len(self.bid) == 1:
                return [self.bidder]
            if self.bid[0] not in JOKERS and not rules.open_bidding and not rules.self_counter:
                seats = seats - {self.bidder}  # this pair countered the opening bid
        return sorted(seats)

    def _is_possible(self, view: Mapping[str, Any]) -> bool:
        """Whether some hidden hands fit the voids, and the bid and the plays too if no trick is forgotten."""
        try:
            for basis in [Basis.VOIDS] if self._earlier else [Basis.VOIDS, Basis.HISTORY]:
                draw_worlds(sight_of(view), 1, np.random.default_rng(0), basis=basis)
        except NoWorld:
            return False
        return True

    def _under(self, dealer: int | None) -> dict[str, Any]:
        """The fields of a view that depend on the dealer."""
        took_kitty = bool(dealer and (self.ask == "bury" or self.buried))
        bids = [{"seat": self.bidder, "cards": self.bid, "rebury": took_kitty}] if self.bid else []
        return {"dealer": dealer, "bids": bids, "burier": 0 if took_kitty else None}


def read_field(typed: Mapping[str, str], field: str, reader: Callable[[str], Any] | None = None) -> Any:
    """One field by itself, read by `reader` or else by its entry in `READERS`. A `Refusal` names the field."""
    text = typed.get(field, "")
    try:
        return None if field in OPTIONAL and not text.strip() else (reader or READERS[field])(text)
    except Refusal as refusal:
        refusal.field = field
        raise


def _third_copy(card: str, field: str) -> Refusal:
    en, zh = card_words(card)
    return Refusal(f"that makes a third {en}, and the game has two", f"{zh}一共只有两张，这是第三张", field)


def _seat(text: str) -> int:
    if plain(text) not in SEAT_OF:
        raise Refusal(
            f"{quoted(text)} is no seat; write me, partner, next or previous",
            f"{quoted(text)} 不是座位；请写我、对家、下家或上家",
        )
    return SEAT_OF[plain(text)]


def _role(text: str) -> list[int]:
    """The seats that may be the dealer."""
    for words, dealers in ROLES.items():
        if plain(text).lower() in words.split():
            return dealers
    raise Refusal(
        f"{quoted(text)} is no role; write dealer, defender or attacker",
        f"{quoted(text)} 不是身份；请写庄家、庄家对家或闲家",
    )


def _points(text: str) -> int:
    if not re.fullmatch(r"(-?\d{0,3}[05])?", number := plain(text).removesuffix("分").strip()):
        raise Refusal(
            f"{quoted(text)} is not a number of points; write a multiple of 5",
            f"{quoted(text)} 不是分数；请写 5 的倍数",
        )
    return int(number or 0)


def _by_seat(text: str) -> list[tuple[int, str]]:
    """Each seat that the text names, with the text that follows it."""
    before, *parts = re.split(f"({'|'.join(SEAT_OF)})[\\s:=]*", plain(text))
    if before:
        raise Refusal(
            f"{quoted(text)} does not say whose it is; start with me, partner, next or previous, and a colon",
            f"{quoted(text)} 没有说是哪一家；请以我、对家、下家或上家开头，再加冒号",
        )
    return [(SEAT_OF[seat], said) for seat, said in zip(parts[::2], parts[1::2], strict=True)]


def _bid(text: str) -> tuple[int | None, list[str]]:
    if len(bids := _by_seat(text)) > 1:
        raise Refusal("give only the standing bid, which is the last one", "只写最后亮的那一次")
    return (bids[0][0], typed_cards(bids[0][1])) if bids else (None, [])


def _voids(text: str) -> dict[int, list[str]]:
    voids: dict[int, list[str]] = {}
    for seat, said in _by_seat(text):
        voids.setdefault(seat, []).extend(typed_suit(word, "T") for word in re.findall(r"[♠-♧]|[^\s,;/|♠-♧]+", said))
    return voids


READERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("hand", "gone", "buried", "trick"), typed_cards),
    "level": typed_rank,
    "attackers_level": typed_rank,
    "trump": typed_suit,
    "points": _points,
    "voids": _voids,
    "bid": _bid,
    "role": _role,
    "dealer": _seat,
}
