"""What the package adds to the time of a user's network, for one position: its agent against its bare graph."""

import tempfile
from pathlib import Path

from random_play import race

from shuangsheng.agents import load_agent
from shuangsheng.env import BatchEnv
from shuangsheng.training import train

NETWORK = f"py:{Path(__file__).parents[1] / 'examples' / 'transformer.py'}:Transformer"


def calls(function, *arguments):
    while True:
        function(*arguments)
        yield 1


def main() -> None:
    with tempfile.TemporaryDirectory() as out:
        run = train("quick", out, network=NETWORK, steps=1, tables=8, imitation_steps=0, eval_deals=4, export=False)
        network = load_agent(run).network
    step = BatchEnv(1, seed=0, observation=network.encoding.name).reset()
    feed = {"observation": step.observation, "action_mask": step.action_mask}
    players = {
        "the agent's network": calls(network, "logits", *feed.values()),
        "its graph in ONNX Runtime": calls(network.session("logits").runtime.run, None, feed),
    }
    ours, bare = (1e6 / rate for rate in race(players, 2, 20).values())
    print(f"{ours:.0f} µs for one position, of which {bare:.0f} are the graph")


if __name__ == "__main__":
    main()
