"""How good a policy's belief and outcome are, and how it throws, in self-play on deals that it never trained on.

python benchmarks/heads.py [AGENT] [--deals N]

Beliefs and chances are taken at every decision. A throw is *hopeless* if it fails in every one of 500 possible worlds.
"""

import argparse

import numpy as np

from shuangsheng.agents import load_agent
from shuangsheng.agents.evaluators.base import SCORES
from shuangsheng.agents.search.playouts import after_moves, guess_worlds
from shuangsheng.arena.duplicate import decks
from shuangsheng.env import Rules
from shuangsheng.env.deals import Deals
from shuangsheng.env.observation import state_encoding
from shuangsheng.env.sights import take
from shuangsheng.env.terms import PLAY

TRUTH = state_encoding(["cards", "hands"])


def measured(agent, rules: Rules, count: int, seed: int) -> dict:
    deals, network = Deals([rules], decks(seed, range(count))), agent.network
    nats, places, chances, hopeless = np.zeros((PLAY + 1, 3)), [], [], []
    for rows in deals.until_over():
        records = take(deals.records, rows)
        seen, truth = network.encoding.observe(records["now"]), TRUTH.parts(TRUTH.states(records))
        hands = truth["hands"][:, 1:].astype(np.float32)
        copies = np.concatenate([hands, truth["unseen"][:, None] - hands.sum(axis=1, keepdims=True)], axis=1)
        sizes = copies.sum(axis=2, keepdims=True) / copies.sum(axis=(1, 2), keepdims=True).clip(1)
        losses = [-(copies * np.log(guess.clip(1e-9))).sum(axis=(1, 2)) for guess in (network("belief", *seen), sizes)]
        np.add.at(nats, deals.table["phase"][rows], np.column_stack([*losses, copies.sum(axis=(1, 2))]))
        chances.append(np.stack([network("outcome", *seen), network.predicted_outcome(records)], axis=1) @ (SCORES > 0))
        places.append((rows, records["now"]["seat"].copy()))
        hopeless += act(agent, deals, rows)
    won = deals.scores(np.arange(count))[tuple(np.concatenate(places, axis=1))] > 0
    outcome, critic = np.concatenate(chances).T
    return {
        "belief": nats.sum(axis=0)[:2] / nats.sum(axis=0)[2],
        "belief in play": nats[PLAY, :2] / nats[PLAY, 2],
        "outcome": errors_by_tenth(outcome, won),
        "critic": errors_by_tenth(critic, won),
        "failed": len(hopeless),
        "hopeless": sum(hopeless),
    }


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


def errors_by_tenth(chances: np.ndarray, won: np.ndarray) -> np.ndarray:
    """In each tenth of the predicted chance, the prediction less the share really won."""
    tenths = np.minimum(9, (10 * chances).astype(int))
    return np.bincount(tenths, chances - won, 10) / np.bincount(tenths, minlength=10).clip(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("agent", nargs="?", default="best")
    parser.add_argument("--deals", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    for preset in ("app", "common"):
        result = measured(load_agent(args.agent), Rules.load(preset), args.deals, args.seed)
        print(f"{preset}:")
        for name in ("belief", "belief in play"):
            print(f"  {name}: {result[name][0]:.3f} nats a card; by the sizes alone {result[name][1]:.3f}")
        for head in ("outcome", "critic"):
            print(f"  {head:7} off by", *(f"{100 * error:+.1f}" for error in result[head]), "points, by tenth")
        if failed := result["failed"]:
            print(f"  {failed / args.deals:.2f} failed throws a deal; {result['hopeless']} of {failed} were hopeless")


if __name__ == "__main__":
    main()
