"""Whether `shuangsheng review` can be trusted: it finds planted mistakes, and predicts what bots really lose.

python benchmarks/review_trust.py [--deals N] [--duel-deals N] [--good AGENT ...] [--bots AGENT ...]
"""

import argparse
import time

import numpy as np

from shuangsheng.agents import load_agent
from shuangsheng.arena import duel, record_line, review
from shuangsheng.env import Setup
from shuangsheng.env.game import Game

BOTS = ("best", "best@normal", "heuristic", "best@easy")


def played(name: str, deals: int, noise: float = 0.0) -> tuple[bytes, list[bool]]:
    """A record of a bot at seats 0 and 2 against `best`, and whether each of its moves was random."""
    agents, chance = [load_agent(each) for each in (name, "best", "random")], np.random.default_rng(1)
    decks, lines, random_moves = np.random.default_rng(0), [], []
    for _ in range(deals):
        game = Game("app", Setup.shuffled(decks))
        while not game.over:
            at_random = game.seat % 2 == 0 and game.phase == "play" and chance.random() < noise
            random_moves += [at_random] * (game.seat % 2 == 0)
            game.play(agents[2 if at_random else game.seat % 2].choose(game.view()))
        lines.append(record_line(game, ["judged", "other"] * 2))
    return "".join(lines).encode(), random_moves


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=100, help="that are reviewed, for each bot")
    parser.add_argument("--duel-deals", type=int, default=10_000)
    parser.add_argument("--good", nargs="*", default=["best", "best@expert:32"], help="bots to plant mistakes in")
    parser.add_argument("--bots", nargs="*", default=BOTS, help="to put in order; the first is the base")
    args = parser.parse_args()
    for name in args.good:
        record, random_moves = played(name, args.deals, 0.15)
        review(record, "judged", 1)
        started = time.process_time()
        costs = [move["cost"] for move in review(record, "judged")["moves"]]
        seconds, found = time.process_time() - started, np.array(random_moves)[np.argsort(costs)[-20:]].sum()
        print(f"{name}: {found} of its 20 worst moves were random", flush=True)
        print(f"CPU time for all four seats: {2 * seconds / args.deals:.1f} s a deal", flush=True)
    base = None
    for name in args.bots:
        figures = review(played(name, args.deals)[0], "judged")["players"]["judged"]
        cost, margin = 2 * figures["cost_per_deal"], 2 * figures["cost_per_deal_ci"]  # a team has two seats
        real = duel(name, "best", deals=args.duel_deals if base else 2)
        base = base or cost
        predicted = f"cost {cost:.1%} ± {margin:.1%}, {cost - base:.1%} more than best"
        print(f"{name:12} {predicted}; really loses {0.5 - real.win_rate:.1%} ± {real.win_rate_ci:.1%}", flush=True)


if __name__ == "__main__":
    main()
