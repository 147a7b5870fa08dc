"""How often an agent makes moves that look foolish, in self-play under `app`. Prints a table.

    python benchmarks/habits.py best@easy best@normal best@hard best@expert --deals 300

A *high card* is a joker or a level card. An agent *wastes* one if it follows with it, does not take the lead, and
could play a low card. That may save points or a pair, so the next row counts only one-card tricks where a low card was
*spare*: unpaired, with no points.

The last four habits are those of the last player to a one-card trick. It *gives points* if it puts a scoring card on a
lost trick though it could play a spare side card that is not a master. It *overspends* if it wins with a trump though
a lower unpaired one with as many points would win, and the two are not equal in effect. If its partner
wins, it *keeps back* an unpaired side 10 or K if it plays a card with no points instead, and it *overtakes* if it wins
with a high card though it could leave the trick. Each can be right, to empty a suit, keep a card or get the lead.
"""

import argparse
from collections import defaultdict
from contextlib import ExitStack

import numpy as np

from shuangsheng.agents.loading import seated
from shuangsheng.env import Rules, observation_parts
from shuangsheng.env.deals import Deals
from shuangsheng.env.observation import encoding
from shuangsheng.env.setups import shuffled
from shuangsheng.env.sights import actions_towards, bit_rows, finished_moves
from shuangsheng.env.terms import BID, BURY, DONE, SLOTS

HIGH = (np.arange(DONE + 1) >= 48) & (np.arange(DONE + 1) < SLOTS)
BIG_JOKER = SLOTS - 1
Habits = dict[str, tuple[np.ndarray, np.ndarray]]  # where each was possible, and where it happened


def of_moves(sights: np.ndarray, moves: np.ndarray) -> Habits:
    parts, table = observation_parts(encoding(0).observe(sights)[0]), sights["table"]
    cards, pairs = bit_rows(moves[:, 0]), bit_rows(moves[:, 1])
    buries = table["phase"] == BURY
    outbids = (table["phase"] == BID) & (table["bid_strength"] == 3) & (parts["bidder"][:, 2] == 1)
    return {
        "buries a trump": (buries, (cards & (parts["action_is_trump"] == 1)).any(1)),
        "buries a high card": (buries, (cards & HIGH).any(1)),
        "buries half a pair": (buries, (cards & ~pairs & (parts["action_paired"] == 1)).any(1)),
        "bids `BJ BJ` over its partner's `LJ LJ`": (outbids, cards[:, BIG_JOKER]),
    }


def of_cards(sights: np.ndarray, actions: np.ndarray) -> Habits:
    parts, allowed = observation_parts(encoding(0).observe(sights)[0]), bit_rows(sights["allowed"])

    def chosen(name: str) -> np.ndarray:
        return np.take_along_axis(parts[name], actions[:, None], axis=1)

    closes = (parts["position"][:, 3] == 1) & (parts["lead_size"] == 1)
    last, ours = closes & (parts["winner"][:, 2] == 0), closes & (parts["winner"][:, 2] == 1)
    wins, trump, points = parts["action_takes_lead"] == 1, parts["action_is_trump"] == 1, parts["action_points"]
    loses = chosen("action_takes_lead")[:, 0] == 0
    could_waste = (parts["lead_size"] > 0) & (allowed & HIGH & ~wins).any(1) & (allowed & ~HIGH).any(1)
    loose = allowed & (parts["action_paired"] == 0)
    spare = loose & (points == 0)
    had_spare = could_waste & (parts["lead_size"] == 1) & (spare & ~HIGH).any(1)
    harmless = spare & ~trump & (parts["action_is_master"] == 0)
    lost = last & loses & harmless.any(1) & (allowed & (points > 0)).any(1)
    trumped = last & ~loses & (chosen("action_is_trump") == 1)[:, 0] & ((wins & trump).sum(1) > 1)
    lower = parts["action_unseen_above"] > chosen("action_unseen_above")
    cheaper = loose & wins & trump & lower & (points == chosen("action_points"))
    return {
        "wastes a high card": (could_waste, HIGH[actions] & loses),
        "wastes one on a single, with a spare low card": (had_spare, HIGH[actions] & loses),
        "gives points": (lost, chosen("action_points")[:, 0] > 0),
        "overspends": (trumped, cheaper.any(1)),
        "keeps back a 10 or K": (ours & (loose & ~trump & (points == 2)).any(1), chosen("action_points")[:, 0] == 0),
        "overtakes its partner": (ours & (allowed & ~wins).any(1), HIGH[actions] & ~loses),
    }


def counted(name: str, count: int) -> dict[str, str]:
    totals: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(2, int))

    def add(habits: Habits) -> None:
        for habit, (possible, happened) in habits.items():
            totals[habit] += (possible & happened).sum(), possible.sum()

    def low_card_first(sights: np.ndarray, rows: np.ndarray) -> np.ndarray:
        actions = bit_rows(actions_towards(sights, moves[rows])).argmax(axis=1)
        add(of_cards(sights, actions))
        return actions

    with ExitStack() as stack:
        agent, deals = seated(name, stack), Deals([Rules()] * count, shuffled(np.random.default_rng(0), count))
        for rows in deals.until_over():
            moves = agent.moves(sights := deals.sights(rows))
            add(of_moves(sights, moves))
            finished_moves(sights, low_card_first)
            deals.play(rows, moves)
    return {habit: f"{happened:,} of {possible:,}" for habit, (happened, possible) in totals.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("agents", nargs="*", default=["best@easy", "best@normal", "best@hard", "best@expert"])
    parser.add_argument("--deals", type=int, default=300)
    args = parser.parse_args()
    columns = [counted(name, args.deals) for name in args.agents]
    rows = [[habit, *(column[habit] for column in columns)] for habit in columns[0]]
    for row in (["", *(f"`{name}`" for name in args.agents)], ["---"] * (len(columns) + 1), *rows):
        print("|", " | ".join(row), "|")


if __name__ == "__main__":
    main()
