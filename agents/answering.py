"""The answer to a `Question`: the position as it was understood, and hints that hold whoever the dealer is."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..env.views.reader import sight_of
from .asking import SEATS, Question
from .base import MoveAgent
from .hints import Hint, hints_of
from .policy import HINT_WORLDS, policy_of
from .reason_words import SUITS, card_words
from .rulebook import sort_cards
from .search.appraisal import SLIGHT, Candidate, appraised, in_order
from .search.worth import WORTH

HINTS = 3
ASKS = {
    "bid": ("Whether to bid", "要不要亮主"),
    "bury": ("What to bury", "扣哪些牌"),
    "play": ("What to play", "出什么牌"),
}
TRUMPS = SUITS | {"NT": ("none", "无主"), None: ("not settled", "未定")}
# A line is left out if its fact is empty.
LINES = {
    "ask": ("{ask}: rules {rules}, level {level}, trump {trump}", "{ask}：规则 {rules}，打 {level}，主牌：{trump}"),
    "attackers_level": ("Attackers' level: {attackers_level}", "闲家的级别：{attackers_level}"),
    "first_deal": ("A match's first deal, where the bids choose the dealer", "第一局，由亮主决定庄家"),
    "dealer": ("Dealer: {dealer}", "庄家：{dealer}"),
    "dealers": ("Dealer: not known, so this is the average over {dealers}", "庄家：未知，按{dealers}分别计算后取平均"),
    "bid": ("Standing bid: {bid}", "已亮的主：{bid}"),
    "hand": ("My hand ({held}): {hand}", "我的手牌（{held} 张）：{hand}"),
    "buried": ("I buried: {buried}", "我扣的牌：{buried}"),
    "gone": ("Cards gone: {gone}", "已出的牌：{gone}"),
    "voids": ("Voids: {voids}", "缺门：{voids}"),
    "points": ("Attackers' points: {points}", "闲家得分：{points}"),
    "trick": ("This trick: {trick}", "这一轮：{trick}"),
    "leads": ("This trick: I lead", "这一轮：我先出"),
}


def card_text(cards: list[str], language: int) -> str:
    """`language` is 0 for English and 1 for Chinese, as in every pair of words."""
    return " ".join(card_words(card)[language] for card in cards)


def described(question: Question, language: int) -> list[str]:
    """The position as it was understood, in a few lines."""
    seats, view = [words.split()[language] for words in SEATS], question.views[0]
    dealers = [seats[each["dealer"]] for each in question.views if each["dealer"] is not None]
    is_playing = question.ask == "play"

    def by_seat(said: dict[int, str]) -> str:
        return " / ".join(f"{seats[seat]} {text}" for seat, text in said.items() if text)

    facts = view | {
        "ask": ASKS[question.ask][language],
        "rules": question.rules,
        "trump": TRUMPS[question.trump][language],
        "dealer": None,
        "dealers" if dealers[1:] else "dealer": " / ".join(dealers),
        "first_deal": question.is_first_deal,
        "bid": by_seat({question.bidder: card_text(question.bid, language)}),
        "held": len(question.hand),
        "voids": by_seat(
            {seat: " ".join(SUITS[suit][language] for suit in suits) for seat, suits in question.voids.items()}
        ),
        "points": is_playing and str(question.points),
        "trick": by_seat({seat: card_text(cards, language) for seat, cards in question.plays.items()}),
        "leads": is_playing and not question.plays,
    }
    facts |= {name: card_text(sort_cards(view, view[name]), language) for name in ("hand", "buried", "gone")}
    return [words[language].format(**facts) for name, words in LINES.items() if facts.get(name)]


def hints_for(question: Question, advisor: MoveAgent) -> list[Hint]:
    """Up to three hints. If several seats may be the dealer, each move's figures are the mean over those seats."""
    policy = policy_of(advisor)
    if len(question.views) == 1 or policy is None:
        return advisor.hints(question.views[0], HINTS)
    advisor.expect_rules(question.rules)
    sights = [sight_of(view) for view in question.views]
    offered = [advisor.options(sight, HINTS) for sight in sights]
    moves = [option.move for options in offered for option in options]
    chances = [policy.chances_of(sight, moves) for sight in sights]
    if not policy.network.can_search:
        liked = [Candidate(move, float(np.mean([each[move] for each in chances]))) for move in chances[0]]
        return hints_of(sights[0], sorted(liked, key=lambda each: each.chance or 0)[::-1][:HINTS], advisor.guesses)
    appraisals = [
        appraised(policy.network, sight, each, advisor.guesses(sight, getattr(advisor, "worlds", HINT_WORLDS)))
        for sight, each in zip(sights, chances, strict=True)
    ]
    means = [_mean(alike) for alike in zip(*appraisals, strict=True)]
    # The first hint is a move that the advisor would make under some dealer.
    chosen = {options[0].move for options in offered}
    first = max((each for each in means if each.move in chosen), key=_worth)
    others = [
        each._replace(prospect=first.prospect, is_level=True) if abs(_worth(each) - _worth(first)) <= SLIGHT else each
        for each in means
        if each is not first
    ]
    return hints_of(sights[0], in_order([first, *others])[:HINTS], advisor.guesses)


def _mean(alike: Sequence[Candidate]) -> Candidate:
    """One move's figures, averaged over the dealers."""
    moves, *figures, _ = zip(*alike, strict=True)
    return Candidate(moves[0], *(np.mean(each, axis=0) for each in figures))


def _worth(candidate: Any) -> float:
    return candidate.prospect[WORTH]
