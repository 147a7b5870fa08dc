"""Each reason's words in English and Chinese. The Java library's are made from these."""

from dataclasses import dataclass
from typing import Any

SUITS = {
    "S": ("spades", "黑桃"),
    "H": ("hearts", "红桃"),
    "C": ("clubs", "梅花"),
    "D": ("diamonds", "方块"),
    "T": ("trumps", "主牌"),
}
SHAPES = {
    "card": ("card", "单张"),
    "pair": ("pair", "对子"),
    "tractor": ("tractor", "拖拉机"),
    "throw": ("throw", "甩牌"),
}
SIGNS = {"S": "♠", "H": "♥", "C": "♣", "D": "♦"}
JOKERS = {"LJ": ("little joker", "小王"), "BJ": ("big joker", "大王")}
ESTIMATES = (
    "throw_may_fail",
    "last_trick_share",
    "this_trick_share",
    "nets_more",
    "nets_less",
    "for_levels",
    "for_match",
    "nothing_better",
    "does_better",
    "does_worse",
)
DRAWBACKS = ("throw_may_fail", "risks_points", "gives_points", "loses_points", "cannot_win", "buries_points")

WORDS = {
    "only_move": ("It is the only legal move.", "只能这样出。"),
    "empties_suit": ("This empties your {suit}.", "这样就没有{suit}了。"),
    # Bidding
    "bid_trumps": ("You would have {trumps} among {cards}.", "这样你的 {total} 张牌里有 {count} 张主牌。"),
    "bid_deals": ("The first bid makes you the dealer.", "先亮主就由你坐庄。"),
    "bid_deals_so_far": ("You are the dealer unless somebody outbids you.", "没人反主就由你坐庄。"),
    "bid_takes_kitty": ("You take the buried cards, and bury eight.", "你拿起底牌，重新扣八张。"),
    "pass_trumps": (
        "You already have {trumps} among {cards}.",
        "按现在的主，你的 {total} 张牌里有 {count} 张主牌。",
    ),
    "pass_waits": ("You have {count} more to draw.", "你还要再摸 {count} 张牌。"),
    "pass_flips": ("If nobody bids, the kitty's first card names the trump.", "无人亮主就翻底牌定主。"),
    "pass_no_trump": ("If nobody bids, there is no trump suit.", "无人亮主就打无主。"),
    # Burying
    "buries_to_win": (
        "This buries {points} points, which are yours if you take the last trick.",
        "扣下了 {points} 分，抠底就归你方。",
    ),
    "buries_points": ("This buries {points} points, so win the last trick.", "扣下了 {points} 分，要保住最后一墩。"),
    "buries_no_points": ("No points are buried.", "底牌里没有分。"),
    "keeps_trumps": ("You keep all your trumps.", "主牌全部留在手里。"),
    # Leading
    "unbeatable": ("Nobody can beat this {shape}.", "这手{shape}没人能压。"),
    "top_of_suit": ("Only trumps could beat this {shape}.", "这手{shape}在本门没人能压，只怕被毙。"),
    "throw_stands": ("This throw cannot fail.", "这手甩牌一定能甩成。"),
    "throw_may_fail": ("This throw may fail: about {percent}% of the time.", "这手甩牌可能失败，估计约 {percent}%。"),
    "partner_void": ("Your partner has no {suit}.", "对家没有{suit}了。"),
    "next_seat_void": ("The next seat has no {suit}.", "下家没有{suit}了。"),
    "last_seat_void": ("The seat before you has no {suit}.", "上家没有{suit}了。"),
    "draws_trumps": ("This draws trumps.", "调主。"),
    "draws_pairs": ("Whoever holds a pair of {suit} must play one.", "有{suit}对子的人必须跟对子。"),
    "risks_no_points": ("It puts no points of yours at risk.", "这手牌不带分，不怕丢分。"),
    "risks_points": ("It puts {points} points at risk.", "这手牌带 {points} 分，有丢分的风险。"),
    "cashes_points": ("If nobody beats it, your {points} points are safe.", "只要不被压，这 {points} 分就归你方。"),
    # Following
    "reaches_80": ("This brings your team to {points} points or more.", "这一墩让你方得到 {points} 分以上。"),
    "takes_trick": ("This takes the trick, with {points} points.", "拿下这一墩，共 {points} 分。"),
    "takes_lead": ("This is the best play so far.", "这手牌目前最大。"),
    "ruffs": ("You have no {suit}, so you can trump.", "你没有{suit}了，可以用主牌毙。"),
    "feeds_partner": (
        "Your partner holds the trick, so feed it {points} points.",
        "对家目前最大，给对家加 {points} 分。",
    ),
    "partner_holds": ("Your partner already holds the trick.", "对家目前最大，不必去压。"),
    "cannot_win": ("You cannot beat the best play so far.", "你压不过目前最大的牌。"),
    "gives_no_points": ("This gives the other team no points.", "不给对方送分。"),
    "gives_points": (
        "The other team holds the trick, and may get these {points} points.",
        "对方目前最大，这 {points} 分可能被拿走。",
    ),
    "loses_points": ("The other team takes these {points} points.", "这 {points} 分会被对方拿走。"),
    # For the first hint, against the others
    "leaves_lead": ("It leaves the lead with your partner.", "把出牌权留给对家。"),
    "keeps_tractor": ("It keeps your tractor of {suit}.", "保留{suit}的拖拉机。"),
    "keeps_pair": ("It keeps your pair of {card}.", "保留一对{card}。"),
    "keeps_last_trump": ("It keeps your last trump.", "留住最后的主牌。"),
    "saves_entry": (
        "It saves {card}, your only top card, to get the lead with.",
        "留着{card}，这是你唯一能上手的大牌。",
    ),
    "keeps_master": ("It keeps {card}, which no other seat tops in its suit.", "留着{card}，别人在本门没有更大的。"),
    "keeps_more_trumps": ("It keeps more trumps.", "多留主牌。"),
    "keeps_higher": ("It keeps the higher {card}.", "留下较大的{card}。"),
    "nets_more": (
        "In the playouts, the next tricks go about {points} points better.",
        "模拟中，接下来几墩约多赚 {points} 分。",
    ),
    "for_levels": ("It gives up some chance of winning, for more levels.", "少一点胜率，换取多升级。"),
    "for_match": (
        "It gives up some chance in this deal, for a better chance of the match.",
        "这一局少一点胜率，但对整场比赛更有利。",
    ),
    "nothing_better": ("In the playouts, no other move here does better.", "模拟中，这里没有更好的出法。"),
    # For a later hint, against the first
    "does_better": ("In the playouts, it does better than the first hint.", "模拟中，它比第一条提示更好。"),
    "overtakes_partner": ("It takes the lead from your partner.", "会压过对家。"),
    "breaks_tractor": ("It breaks your tractor of {suit}.", "拆了{suit}的拖拉机。"),
    "breaks_pair": ("It breaks your pair of {card}.", "拆了一对{card}。"),
    "spends_last_trump": ("It spends your last trump.", "用掉了最后的主牌。"),
    "spends_entry": ("It spends {card}, your only top card.", "用掉了{card}，这是你唯一的大牌。"),
    "spends_master": (
        "It spends {card}, which no other seat tops in its suit.",
        "用掉了{card}，别人在本门没有更大的。",
    ),
    "spends_more_trumps": ("It spends more trumps.", "多用了主牌。"),
    "spends_higher": ("It spends the higher {card}.", "用掉了较大的{card}。"),
    "nets_less": (
        "In the playouts, the next tricks go about {points} points worse.",
        "模拟中，接下来几墩约少赚 {points} 分。",
    ),
    "does_worse": (
        "In the playouts it wins less often, with no single clear cause.",
        "模拟中胜率较低，但没有明显的单一原因。",
    ),
    # For either
    "last_trick_share": (
        "In the playouts, your team takes the last trick {percent}% of the time, against {other_percent}%.",
        "模拟中，你方拿下最后一墩的机会是 {percent}%，另一种出法是 {other_percent}%。",
    ),
    "this_trick_share": (
        "In the playouts, your team takes this trick {percent}% of the time, against {other_percent}%.",
        "模拟中，你方拿下这一墩的机会是 {percent}%，另一种出法是 {other_percent}%。",
    ),
}


@dataclass(frozen=True)
class Reason:
    """One thing to be said about a move. `str` gives its English words.

    Attributes:
        code: A name that stays the same in later releases. docs/reference/reasons.md lists them.
        en: The words in English.
        zh: The words in Chinese.
        estimate: Whether it comes from guessed worlds. Any other reason is true whatever the hidden hands are.
        values: What the words mention: `suit`, `shape`, `card`, `count`, `total`, `points`, `chance` or `other_chance`.
    """

    code: str
    en: str
    zh: str
    estimate: bool
    values: dict[str, Any]

    def __str__(self) -> str:
        return self.en


def card_words(card: str) -> tuple[str, str]:
    """The name of a card, or of a suit, in English and in Chinese."""
    return SUITS.get(card) or JOKERS.get(card) or (SIGNS[card[0]] + card[1:],) * 2


def reason(code: str, **values: Any) -> Reason:
    count, total = values.get("count"), values.get("total")
    percent, other_percent = (int(100 * values.get(name, 0) + 0.5) for name in ("chance", "other_chance"))
    numbers = values | {
        "trumps": f"{count} trump{'s' * (count != 1)}",
        "cards": f"{total} card{'s' * (total != 1)}",
        "percent": min(99, max(1, percent)) if code == "throw_may_fail" else percent,
        "other_percent": other_percent,
    }
    names = {key: SHAPES.get(name) or card_words(name) for key, name in values.items() if isinstance(name, str)}
    en, zh = (
        text.format_map(numbers | {key: words[language] for key, words in names.items()})
        for language, text in enumerate(WORDS[code])
    )
    return Reason(code, en, zh, code in ESTIMATES, values)
