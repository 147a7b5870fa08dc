"""The dial of skill against `heuristic`, and int8 weights against float ones, on duplicate deals.

python benchmarks/export_strength.py [AGENT] [--deals N] [--rules R] [--seed N] [--skills N ...]
"""

import argparse

from shuangsheng.agents import load_agent
from shuangsheng.agents.checkpoints.file import load_checkpoint
from shuangsheng.agents.checkpoints.playing import evaluator_of
from shuangsheng.agents.difficulty import LEVELS, SkillAgent
from shuangsheng.agents.naming import checkpoint_path
from shuangsheng.agents.policy import PolicyAgent
from shuangsheng.arena import duel
from shuangsheng.export.weights import rounded


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agent", nargs="?", default="best")
    parser.add_argument("--deals", type=int, default=20_000)
    parser.add_argument("--rules", default="app")
    parser.add_argument("--seed", type=int, default=0)
    skills = sorted({*range(0, 101, 20), *LEVELS.values()})
    parser.add_argument("--skills", type=int, nargs="*", default=skills, help="with none, only int8 is measured")
    args = parser.parse_args()
    policy, heuristic = load_agent(args.agent), load_agent("heuristic")
    int8 = evaluator_of(rounded(load_checkpoint(checkpoint_path(args.agent)).policy), "int8")
    pairings = {f"skill {skill} against heuristic": (SkillAgent(policy, skill), heuristic) for skill in args.skills}
    pairings["int8 against float"] = PolicyAgent("int8", policy.version, int8), policy
    for title, (first, second) in pairings.items():
        result = duel(first, second, args.rules, args.deals, args.seed)
        print(f"{title:27} wins {result.win_rate:.1%} ± {result.win_rate_ci:.1%} of {result.deals} deals", flush=True)


if __name__ == "__main__":
    main()
