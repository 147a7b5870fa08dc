"""`shuangsheng bot`."""

import argparse
import sys


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("agent", nargs="?", default="best", help="the agent that answers (default: best)")
    parser.add_argument("--seed", type=int, default=0, help="for an agent that uses random numbers (default: 0)")


def run(args: argparse.Namespace) -> None:
    from ..agents import load_agent
    from ..agents.protocol import serve
    from ..env.names import whole_number

    with load_agent(args.agent) as agent:
        agent.seed(whole_number(args.seed, "--seed", 0, 2**63))
        serve(agent, sys.stdin.buffer, sys.stdout)
