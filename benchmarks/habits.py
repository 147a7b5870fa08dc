"""How often an agent makes two moves that look foolish, as the last player to a one-card trick.

    python benchmarks/habits.py best heuristic --show 3

It *gives points* if it puts a scoring card on a lost trick though it could play an unpaired side card with no points
that is not a master. It *overspends* if it wins with a trump though a lower unpaired one with as many points would
win, and the two are not equal in effect. Either can be right, to empty a suit or to keep a card for later.
"""

import argparse

import numpy as np

from shuangsheng.agents import load_agent
from shuangsheng.env import BatchEnv, Step
from shuangsheng.env.shuangsheng_v0 import observation_parts
from shuangsheng.env.sights import actions_towards, bit_rows
from shuangsheng.env.views.writer import view_of


def habits(step: Step, actions: np.ndarray) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """For each habit, the tables where it was possible and those where it happened."""
    parts, allowed = observation_parts(step.observation), step.action_mask == 1

    def chosen(name: str) -> np.ndarray:
        return np.take_along_axis(parts[name], actions[:, None], axis=1)

    last = (parts["position"][:, 3] == 1) & (parts["lead_size"] == 1) & (parts["winner"][:, 2] == 0)
    wins, trump, points = parts["action_takes_lead"] == 1, parts["action_is_trump"] == 1, parts["action_points"]
    loose = allowed & (parts["action_paired"] == 0)
    harmless = loose & ~trump & (points == 0) & (parts["action_is_master"] == 0)
    lost = last & (chosen("action_takes_lead")[:, 0] == 0) & harmless.any(1) & (allowed & (points > 0)).any(1)
    trumped = last & (chosen("action_takes_lead") & chosen("action_is_trump") == 1)[:, 0] & ((wins & trump).sum(1) > 1)
    lower = parts["action_unseen_above"] > chosen("action_unseen_above")
    cheaper = loose & wins & trump & lower & (points == chosen("action_points"))
    return {
        "gives points": (lost, lost & (chosen("action_points")[:, 0] > 0)),
        "overspends": (trumped, trumped & cheaper.any(1)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("agents", nargs="*", default=["best", "heuristic"])
    parser.add_argument("--steps", type=int, default=500)
    parser.add_argument("--show", type=int, default=0, help="print this many cases of each habit")
    args = parser.parse_args()
    for name in args.agents:
        agent, batch, totals = load_agent(name), BatchEnv(512, ["app", "common"], seed=0), {}
        step = batch.reset()
        for _ in range(args.steps):
            sights = batch.deals.sights(np.arange(batch.num_deals))
            wanted = actions_towards(sights, agent.moves(sights))
            actions = bit_rows(wanted).argmax(axis=1)
            for habit, (possible, happened) in habits(step, actions).items():
                total = totals.setdefault(habit, np.zeros(2, int))
                for row in np.flatnonzero(happened)[: max(0, args.show - total[1])]:
                    view = view_of(sights[row])
                    trick = " ".join(play["cards"][0] for play in view["plays"][-3:])
                    where = f"level {view['level']}, trump {view['trump']}, trick {trick}"
                    print(f"  {habit}: {where}: plays {agent.choose(view)[0]} from {' '.join(view['hand'])}")
                total += possible.sum(), happened.sum()
            step = batch.step(actions)
        for habit, (possible, happened) in totals.items():
            print(f"{name} {habit} in {happened / possible:.1%} of {possible:,} chances")


if __name__ == "__main__":
    main()
