"""Java's `Match` against Python's engine under random options, and both languages' bots with hosts of other rules.

python tests/java_referee.py [--deals N] [--matches N] [--host-deals N] [--python-host-deals N]
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from java_parity import PROBES, probe

from shuangsheng.agents import check_move, load_agent
from shuangsheng.agents.outside.android import WEIGHTS, compile_java, jdk_tool
from shuangsheng.env import Setup
from shuangsheng.env.deals import Deals
from shuangsheng.env.match import Match
from shuangsheng.env.names import Slots
from shuangsheng.env.rules import drawn_rules
from shuangsheng.env.setups import pack
from shuangsheng.env.views.writer import plays_of
from shuangsheng.export import export_policy


def played(count: int, whole: bool, seed: int) -> tuple[list[dict], list[list]]:
    """Matches or single deals, with a third of the moves random: questions for Referee.java, and their answers."""
    rng, players = np.random.default_rng(seed), [load_agent("heuristic"), load_agent("random")]
    rules, setups = drawn_rules(count, seed), [Setup.shuffled(rng) for _ in range(count)]
    matches = [
        Match(each) if whole else Match.starting_with(each, setup) for each, setup in zip(rules, setups, strict=True)
    ]
    questions = [
        {"probe": "match", "rules": each.rules.to_dict(), "levels": [*each.levels], "deals": []} for each in matches
    ]
    answers, going = [[] for _ in matches], list(range(count))
    while going:
        setups = [matches[number].next_setup(rng) for number in going]
        deals = Deals([rules[number] for number in going], pack(setups), skip_forced=False)
        seats, moves = [[] for _ in going], [[] for _ in going]
        for rows in deals.until_over():
            sights = deals.sights(rows)
            made = np.where(rng.random((len(rows), 1)) < 2 / 3, *(player.moves(sights) for player in players))
            for row, sight, move in zip(rows.tolist(), sights, made.tolist(), strict=True):
                seats[row].append(int(sight["seat"]))
                moves[row].append(Slots(sight["table"]).names(move))
            deals.play(rows, made)
        for row, (number, setup, table) in enumerate(zip(going, setups, deals.table, strict=True)):
            match, dealer, points = matches[number], int(table["dealer"]), int(table["points"])
            match.record_table(table)
            questions[number]["deals"].append(
                {"deck": setup.deck, "first": setup.first, "dealer": setup.dealer, "moves": moves[row]}
            )
            plays, score = [play["cards"] for play in plays_of(table)], int(deals.scores(np.array([row]))[0, 0])
            winner = -1 if match.winner is None else match.winner
            answers[number].append([seats[row], plays, dealer, points, score, match.dealer, winner, [*match.levels]])
        going = [number for number in going if whole and matches[number].winner is None]
    return questions, answers


def agreeing(probe: Callable[[list[dict]], list], count: int, whole: bool, seed: int = 0) -> int:
    questions, answers = played(count, whole, seed)
    return sum(java == python for java, python in zip(probe(questions), answers, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=10_000)
    parser.add_argument("--matches", type=int, default=200)
    parser.add_argument("--host-deals", type=int, default=10_000)
    parser.add_argument("--python-host-deals", type=int, default=300, help="of those, the ones that Python answers too")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder, weights = Path(temporary), Path(temporary) / "android" / WEIGHTS
        export_policy("best", folder)
        compile_java([*folder.rglob("*.java"), *PROBES], folder)
        for name, count in (("deals", args.deals), ("matches", args.matches)):
            same = agreeing(lambda questions: probe(folder, weights, questions), count, name == "matches")
            print(f"the referees agree on {same:,} of {count:,} {name}", flush=True)
        command = [jdk_tool("java"), "-XX:+UseSerialGC", "-cp", temporary, "shuangsheng.Hosts", str(weights)]
        command += [str(args.host_deals), str(args.python_host_deals)]
        views = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    print(f"Java: no exception and no refused move in {args.host_deals:,} deals")
    agent = load_agent("best")
    for view in map(json.loads, views):
        check_move(view, agent.choose(view))
    print(f"Python: the same in {len(views):,} of their views")


if __name__ == "__main__":
    main()
