"""`shuangsheng ask`."""

import argparse
import json
import locale
from dataclasses import asdict
from typing import Any

from ..errors import say

FIELDS = {
    "hand": "your cards, as in '♥A4 ♦T6 ♠3 大王'. 33 of them ask what to bury",
    "level": "the rank of the level cards",
    "trump": "a suit, or NT. Without it, the question is whether to bid",
    "role": "dealer, defender or attacker",
    "points": "the attackers' points so far (default: 0)",
    "trick": "the plays before yours, in order, as in 'CJ / CA / C4' (default: you lead)",
    "gone": "cards that you remember from earlier tricks",
    "voids": "suits that a seat lacks, as in 'partner: ♣ ♦ / next: T', where T is trumps",
    "buried": "the cards that you buried",
    "bid": "the standing bid, as in 'previous: ♥9'",
    "attackers_level": "in a match, the other level",
}
WORDS = {
    "en": ("pass", "wins {win:.0%}, score {score:+.1f}", "about equal", "liked {chance:.0%}"),
    "zh": ("不亮", "胜率 {win:.0%}，得分 {score:+.1f}", "差不多", "倾向 {chance:.0%}"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    for name, meaning in FIELDS.items():
        add(_flag(name), default="", required=name in ("hand", "level"), metavar="TEXT", help=meaning)
    add("--rules", default="app", help="app, common, chaodipi or a TOML file (default: app)")
    add(
        "--advisor",
        default="best",
        metavar="AGENT",
        help="the policy that is asked; it searches if it can (default: best)",
    )
    add("--language", choices=WORDS, help="of the answer (default: Chinese if the question or the system is)")
    add("--json", action="store_true", help="print one JSON object")


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def run(args: argparse.Namespace) -> None:
    from ..agents import load_agent
    from ..agents.asking import Position
    from ..arena.reviewing.judge import advisor_of
    from ..env.rules import Rules

    position = Position(**{name: getattr(args, name) for name in FIELDS})
    view = position.view(Rules.load(args.rules), _flag)
    with load_agent(args.advisor) as agent:
        hints = advisor_of(agent).hints(view)
    if args.json:
        print(json.dumps({"version": 1, "hints": [asdict(hint) for hint in hints], "view": view}))
        return
    is_chinese = any("一" <= each <= "鿿" for each in "".join(position)) or (
        locale.getlocale()[0] or ""
    ).lower().startswith(("zh", "chinese"))
    language = args.language or ("zh" if is_chinese else "en")
    for number, hint in enumerate(hints, 1):
        say(f"{number}. {_headline(hint, language)}")
        for reason in hint.reasons:
            say(f"   {getattr(reason, language)}")


def _headline(hint: Any, language: str) -> str:
    from ..agents.reason_words import card_words

    passing, figures, equal, liked = WORDS[language]
    cards = " ".join(card_words(card)[language == "zh"] for card in hint.cards[::-1]) or passing
    if hint.win_chance is None:
        return f"{cards}  {liked.format(chance=hint.chance)}"
    return f"{cards}  {equal if hint.about_equal else figures.format(win=hint.win_chance, score=hint.score)}"
