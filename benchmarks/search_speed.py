"""The parts of a search on one core: drawing worlds, and the network against torch."""

import argparse

import numpy as np
import torch
from random_play import race, self_play

from shuangsheng.agents.checkpoints.file import load_checkpoint
from shuangsheng.agents.checkpoints.tensors import restored
from shuangsheng.agents.evaluators.torch_model import TorchEvaluator
from shuangsheng.agents.naming import SHIPPED
from shuangsheng.env import sample_hands
from shuangsheng.env.sights import joined
from shuangsheng.env.views.reader import sight_of


def worlds(views: list[dict], count: int):
    while True:
        for view in views:
            yield len(sample_hands(view, count))


def passes(network, observations: np.ndarray, masks: np.ndarray):
    while True:
        yield len(network("logits", observations, masks))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=10, help="of each preset")
    parser.add_argument("--seconds", type=float, default=1, help="CPU time for each rate")
    args = parser.parse_args()
    torch.set_num_threads(1)
    views, model = list(self_play("best", 2 * args.deals)), restored(load_checkpoint(SHIPPED).policy)
    middle = [view for view in views if view["ask"] == "play" and 10 <= len(view["hand"]) <= 16]
    race({f"worlds, {count} a call": worlds(middle, count) for count in (64, 1000)}, args.seconds, 10)
    for size in (16, 64, 256):
        inputs = model.encoding.observe(joined([sight_of(view) for view in middle[:size]]))
        players = {
            f"ONNX Runtime, {size} positions": passes(model.evaluator(), *inputs),
            "torch": passes(TorchEvaluator(model), *inputs),
        }
        graph, peer = race(players, args.seconds, 20).values()
        print(f"ONNX Runtime takes {peer / graph:.2f} of torch's time")


if __name__ == "__main__":
    main()
