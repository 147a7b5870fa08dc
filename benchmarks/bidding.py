"""What two habits in bidding gain, in points of the share of deals won.

    python benchmarks/bidding.py [AGENT] [--deals N]

In self-play, a deal is copied where a team first shows the habit. In the copy that team does without it. Both are
played to their end, and the gain is the mean over all deals and both teams, with a 95% interval.
"""

import argparse

import numpy as np

from shuangsheng.agents import load_agent
from shuangsheng.arena.duplicate import decks, spans
from shuangsheng.env import Rules
from shuangsheng.env.deals import Deals
from shuangsheng.env.sights import is_drawing
from shuangsheng.env.terms import ACTIONS, BID, DONE, DRAWN, NONE

IS_PASS = np.arange(ACTIONS) == DONE


def outbidding_its_partner(sights: np.ndarray) -> np.ndarray:
    table = sights["table"]
    return (is_drawing(table) & (table["bidder"] == (sights["seat"] + 2) % 4))[:, None] & ~IS_PASS


def passing_to_the_end(sights: np.ndarray) -> np.ndarray:
    table = sights["table"]
    return (is_drawing(table) & (table["bidder"] == NONE) & (table["dealt"] == DRAWN))[:, None] & IS_PASS


def gains(agent, habit, deals: Deals) -> np.ndarray:
    """`[deal, team]`: the wins with the habit less those without it, or NaN where the team did not show it."""
    found, copies, places = np.full((len(deals), 2), np.nan), [], []
    while len(rows := np.flatnonzero(deals.table["phase"] == BID)):
        sights = deals.sights(rows)
        actions, teams = agent.actions(sights), sights["seat"] % 2
        is_first = habit(sights)[np.arange(len(rows)), actions] & np.isnan(found[rows, teams])
        found[rows[is_first], teams[is_first]] = 0
        copies.append(deals.copy(rows[is_first]))
        places.append((rows[is_first], teams[is_first]))
        deals.act(rows, actions)
    without, (shown, teams) = Deals.joined(copies), np.concatenate(places, axis=1)
    for rows in deals.until_over(np.unique(shown)):
        deals.act(rows, agent.actions(deals.sights(rows)))
    for rows in without.until_over():
        sights = without.sights(rows)
        barred = habit(sights) & (sights["seat"] % 2 == teams[rows])[:, None]
        without.act(rows, (agent.scores(sights) - 1e6 * barred).argmax(axis=1))
    each = np.arange(len(shown))
    found[shown, teams] = 1.0 * (deals.scores(shown)[each, teams] > 0) - (without.scores(each)[each, teams] > 0)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("agent", nargs="?", default="best")
    parser.add_argument("--deals", type=int, default=40_000)
    args = parser.parse_args()
    agent = load_agent(args.agent)
    for habit, preset, count in (
        (outbidding_its_partner, "app", args.deals),
        (passing_to_the_end, "chaodipi", args.deals // 10),
    ):
        parts = []
        for span in spans(count, 4000):
            setups = decks(0, span)
            if preset == "chaodipi":
                setups["level"], setups["dealer"] = 0, NONE
            parts.append(gains(agent, habit, Deals([Rules.load(preset)], setups)))
        found = np.concatenate(parts)
        points, where = 100 * np.nan_to_num(found).mean(axis=1), "first deals" if preset == "chaodipi" else "deals"
        print(
            f"{habit.__name__.replace('_', ' ')}: in {np.isfinite(found).any(axis=1).mean():.0%} of {count:,} {where}",
            f"under {preset}, gains {points.mean():+.2f} ± {1.96 * points.std() / count**0.5:.2f} points",
        )


if __name__ == "__main__":
    main()
