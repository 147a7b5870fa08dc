"""How often a policy's throws fail, in self-play under `common`.

python benchmarks/throws.py [AGENT] [--deals N]

A throw is *hopeless* if it fails in every one of 500 possible worlds.
"""

import argparse

import numpy as np

from shuangsheng.agents import load_agent
from shuangsheng.agents.search.playouts import after_moves, guess_worlds
from shuangsheng.arena.duplicate import decks
from shuangsheng.env import Rules
from shuangsheng.env.deals import Deals


def act(agent, deals: Deals, rows: np.ndarray) -> list[bool]:
    """Take the agent's actions. For each throw that fails, whether it was hopeless."""
    sights, before, hopeless = deals.sights(rows), failed_throws(deals)[rows], []
    deals.act(rows, agent.actions(sights))
    for index in np.flatnonzero(failed_throws(deals)[rows] > before):
        sight = sights[index : index + 1]
        thrown = deals.table["failed_throws"][rows[index], sight["table"]["plays"][0] // 4]
        tried = after_moves(sight, [thrown], guess_worlds(sight, 500))
        hopeless.append(bool((failed_throws(tried) > before[index]).all()))
    return hopeless


def failed_throws(deals: Deals) -> np.ndarray:
    return (deals.table["failed_throws"][:, :, 0] != 0).sum(axis=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("agent", nargs="?", default="best")
    parser.add_argument("--deals", type=int, default=4000)
    args = parser.parse_args()
    agent, deals = load_agent(args.agent), Deals([Rules.load("common")], decks(0, range(args.deals)))
    failed = [hopeless for rows in deals.until_over() for hopeless in act(agent, deals, rows)]
    print(f"{len(failed) / args.deals:.2f} failed throws a deal; {sum(failed)} of {len(failed)} were hopeless")


if __name__ == "__main__":
    main()
