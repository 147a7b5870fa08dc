"""The answer to a `Question`: the position as it was understood, and hints that hold whoever the dealer is."""

from ..env.sights import joined
from ..env.views.reader import sight_of
from .asking import SEATS, Question
from .base import MoveAgent
from .hints import Hint
from .reason_words import SUITS, card_words
from .rulebook import sort_cards

HINTS = 3
ASKS = {
    "bid": ("Whether to bid", "要不要亮主"),
    "bury": ("What to bury", "扣哪些牌"),
    "play": ("What to play", "出什么牌"),
}
TRUMPS = SUITS | {"NT": ("none", "无主"), None: ("not settled", "未定")}


def card_text(cards: list[str], language: int) -> str:
    """The names of cards or suits. `language` is 0 for English and 1 for Chinese, as in every pair of words."""
    return " ".join(card_words(card)[language] for card in cards)


def described(question: Question, language: int) -> list[str]:
    """The position as it was understood, in a few lines."""
    seats = [words.split()[language] for words in SEATS]
    dealers = [seats[view["dealer"]] for view in question.views if view["dealer"] is not None]
    lines = []

    def line(en: str, zh: str, *facts: object) -> None:
        """Add a line, unless its first fact is empty."""
        if facts[0]:
            lines.append((en, zh)[language].format(*facts))

    def by_seat(cards: dict[int, list[str]]) -> str:
        return " / ".join(f"{seats[seat]} {card_text(each, language)}" for seat, each in cards.items() if each)

    def in_order(cards: list[str]) -> str:
        return card_text(sort_cards(question.views[0], cards), language)

    ask, trump = ASKS[question.ask][language], TRUMPS[question.trump][language]
    line("{}: rules {}, level {}, trump {}", "{}：规则 {}，打 {}，主牌：{}", ask, question.rules, question.level, trump)
    line("Attackers' level: {}", "闲家的级别：{}", question.attackers_level)
    line("A match's first deal, where the bids choose the dealer", "第一局，由亮主决定庄家", question.is_first_deal)
    if dealers[1:]:
        line(
            "Dealer: not known, so this is the average over {}", "庄家：未知，按{}分别计算后取平均", " / ".join(dealers)
        )
    elif dealers:
        line("Dealer: {}", "庄家：{}", *dealers)
    line("Standing bid: {}", "已亮的主：{}", by_seat({question.bidder: question.bid}))
    line("My hand ({}): {}", "我的手牌（{} 张）：{}", len(question.hand), in_order(question.hand))
    line("I buried: {}", "我扣的牌：{}", in_order(question.buried))
    line("Cards gone: {}", "已出的牌：{}", in_order(question.gone))
    line("Voids: {}", "缺门：{}", by_seat(question.voids))
    if question.ask == "play":
        line("Attackers' points: {}", "闲家得分：{}", str(question.points))
        line("This trick: {}", "这一轮：{}", by_seat(question.plays) or ("I lead", "我先出")[language])
    return lines


def hints_for(question: Question, advisor: MoveAgent) -> list[Hint]:
    """Up to three hints. If several seats may be the dealer, each move's figures are the mean over those seats."""
    advisor.expect_rules(question.rules)
    return advisor.hints_at(joined([sight_of(view) for view in question.views]), HINTS)
