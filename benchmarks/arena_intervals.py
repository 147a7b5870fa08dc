"""Do the arena's intervals keep their promise? Simulated matches are drawn from real decks, whose mean is the truth."""

import argparse

import numpy as np

from shuangsheng.agents import load_agent
from shuangsheng.arena import intervals
from shuangsheng.arena.duplicate import BLOCK, play_span, spans
from shuangsheng.arena.referee import Conditions
from shuangsheng.arena.tally import Tally
from shuangsheng.env import Rules


def real_decks(first: str, second: str, count: int) -> np.ndarray:
    teams = [tuple(map(load_agent, name.split(" + "))) for name in (first, second)]
    return Tally.joined([play_span(teams, Conditions(rules=Rules()), span)[0] for span in spans(count, BLOCK)]).units


def coverage(decks: np.ndarray, deals: int, matches: int, rng: np.random.Generator) -> np.ndarray:
    truths = [estimate.mean for estimate in Tally(decks).estimates()]
    results = np.array([Tally(rng.choice(decks, deals // 2)).estimates() for _ in range(matches)])
    return (abs(results[:, :, 0] - truths) <= results[:, :, 1]).mean(axis=0)


def names_a_winner(wins: np.ndarray, interval) -> bool:
    looks = range(BLOCK, len(wins) + 1, BLOCK)
    return any(intervals.leader(interval(wins[:count], intervals.WIN_RATE)) is not None for count in looks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=1000, help="simulated, for each figure")
    parser.add_argument("--decks", type=int, default=10_000, help="real ones to draw from")
    parser.add_argument("--most-deals", type=int, default=50_000, help="of a match that is played until decided")
    args, rng = parser.parse_args(), np.random.default_rng(0)
    for first in ("random + random", "heuristic + random", "heuristic + heuristic"):
        decks = real_decks(first, "random + random", args.decks)
        for deals in (200, 2000):
            win_rate, score = coverage(decks, deals, args.matches, rng)
            truth = Tally(decks).wins.mean()
            print(f"true win rate {truth:.1%}, {deals} deals: covered {win_rate:.1%}, and the score {score:.1%}")
    wins = Tally(real_decks("heuristic + random", "random + heuristic", args.decks)).wins
    even = np.concatenate([wins, 1 - wins])
    for interval in (intervals.anytime, intervals.fixed):
        false = np.mean([names_a_winner(rng.choice(even, args.most_deals // 2), interval) for _ in range(args.matches)])
        print(
            f"equal agents, a look every {2 * BLOCK} deals, the {interval.__name__} interval: {false:.1%} false winners"
        )


if __name__ == "__main__":
    main()
