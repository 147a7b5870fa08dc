"""`shuangsheng calibration`."""

import argparse
import json

from ..errors import InputError, quoted

VERSION = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("agent", metavar="AGENT", help="best, a checkpoint, a run folder or an .onnx file")
    add("--rules", default="app", metavar="R", help="app, common, chaodipi, a TOML file or random (default: app)")
    add("--mixes", type=int, metavar="N", help="how many mixes of all options `random` stands for (default: 5)")
    add("--deals", type=int, default=4000, metavar="N", help="deals under each set of rules (default: 4000)")
    add("--seed", type=int, default=0, metavar="S", help="chooses the decks and the mixes (default: 0)")
    add("--json", action="store_true", help="print one JSON object, with every tenth")


def run(args: argparse.Namespace) -> None:
    from ..agents.loading import load_agent
    from ..agents.policy import PolicyAgent
    from ..arena.calibration import calibration
    from ..env.names import whole_number
    from ..env.rules import drawn_rules, rules_or_random

    rules, seed = rules_or_random(args.rules), whole_number(args.seed, "--seed", 0, 2**63 - 1)
    deals = whole_number(args.deals, "--deals", 2, 100_000)
    if rules and args.mixes is not None:
        raise InputError("--mixes would do nothing; add --rules random")
    mixes = whole_number(5 if args.mixes is None else args.mixes, "--mixes", 1, 1000)
    agent = load_agent(args.agent)
    if not isinstance(agent, PolicyAgent) or not (agent.network.can_search or "belief" in agent.network.heads):
        raise InputError(
            f"{quoted(args.agent)} has no belief, outcome or critic; give a policy such as best, with no @"
        )
    agent.seed(seed)
    results = []
    for each in [rules] if rules else drawn_rules(mixes, seed):
        results.append(figures := calibration(agent, each, deals, seed))
        if args.json:
            continue
        print(f"{deals:,} deals under {each}")
        if belief := figures.get("belief"):
            print(
                "  belief: {nats:.3f} nats for an unseen card; by the hands' sizes {nats_by_sizes:.3f}".format(**belief)
            )
        for name in filter(figures.get, ("outcome", "critic")):
            worst = max(figures[name], key=lambda tenth: abs(tenth["mean"]))
            print(f"  {name}:", "off by {mean:+.1%} ± {ci:.1%} in its worst tenth, from {from:.0%}".format(**worst))
    if args.json:
        print(json.dumps({"version": VERSION, "deals": deals, "seed": seed, "results": results}))
