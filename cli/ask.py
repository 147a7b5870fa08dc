"""`shuangsheng ask`."""

import argparse
import json
import locale
import re
from dataclasses import asdict

from ..errors import InputError, Refusal, say

FIELDS = {
    "hand": "required: your cards, as in '♥A4 ♦T6 ♠3 大王'. 33 of them ask what to bury",
    "level": "required: the rank of the level cards",
    "trump": "a suit, or NT. Without it, the question is whether to bid",
    "role": "dealer, defender or attacker",
    "dealer": "me, partner, next or previous (default: what the position tells, or else the average over the seats)",
    "points": "the attackers' points so far (default: 0)",
    "trick": "the plays before yours, in order, as in 'CJ / CA / C4' (default: you lead)",
    "gone": "cards that you remember from earlier tricks",
    "voids": "suits that a seat lacks, as in 'partner: ♣ ♦ / next: T', where T is trumps",
    "buried": "the cards that you buried",
    "bid": "the standing bid, as in 'previous: ♥9'",
    "attackers_level": "in a match, the other level",
}
WORDS = (
    ("pass", "wins {win_chance:.0%}, score {score:+.1f}", "about equal", "liked {chance:.0%}"),
    ("不亮", "胜率 {win_chance:.0%}，得分 {score:+.1f}", "差不多", "倾向 {chance:.0%}"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    for name, meaning in FIELDS.items():
        add(_flag(name), default="", metavar="TEXT", help=meaning)
    add("--rules", default="app", help="app, common, chaodipi or a TOML file (default: app)")
    add(
        "--advisor",
        default="best",
        metavar="AGENT",
        help="the policy that is asked; it searches if it can (default: best)",
    )
    add(
        "--language",
        choices=("en", "zh"),
        help="of the answer or refusal (default: Chinese if the question or the system is)",
    )
    add("--json", action="store_true", help="print one JSON object")


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def run(args: argparse.Namespace) -> None:
    from ..agents import load_agent
    from ..agents.answering import card_text, described, hints_for
    from ..agents.asking import Question
    from ..arena.reviewing.judge import advisor_of
    from ..env.rules import Rules

    typed = {name: getattr(args, name) for name in FIELDS}
    is_chinese = re.search("[一-鿿]", "".join(typed.values())) or re.match("zh|Chinese", locale.getlocale()[0] or "")
    language = int(args.language == "zh" if args.language else bool(is_chinese))
    try:
        question = Question(typed, Rules.load(args.rules))
    except Refusal as refusal:
        raise InputError(f"{_flag(refusal.field)}: {refusal.zh if language else refusal.en}") from None
    position = described(question, language)
    with load_agent(args.advisor) as agent:
        hints = hints_for(question, advisor_of(agent))
    if args.json:
        answer = {"version": 1, "hints": [asdict(hint) for hint in hints], "position": position}
        print(json.dumps(answer | {"view": question.views[0], "views": question.views}))
        return
    for line in (*position, ""):
        say(line)
    passing, figures, equal, liked = WORDS[language]
    for number, hint in enumerate(hints, 1):
        verdict = liked if hint.win_chance is None else equal if hint.about_equal else figures
        say(f"{number}. {card_text(hint.cards[::-1], language) or passing}  {verdict.format(**vars(hint))}")
        for reason in hint.reasons:
            say(f"   {reason.zh if language else reason.en}")
