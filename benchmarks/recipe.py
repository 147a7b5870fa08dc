"""What each part of the training recipe is worth: short runs of equal CPU time, one change each.

python benchmarks/recipe.py                           # the parts in docs/reference/recipe.md
python benchmarks/recipe.py --seconds 300 "width=256" "width=256 depth=2"
"""

import argparse
import time
from contextlib import ExitStack

import torch

from shuangsheng.agents import load_agent
from shuangsheng.training.config import config_path, layered, read_settings
from shuangsheng.training.ranks import Ranks
from shuangsheng.training.runs.plan import Plan
from shuangsheng.training.runs.strength import in_words, measure
from shuangsheng.training.trainer import Trainer

CHANGES = [
    "seed=0",
    "seed=1",
    "imitation_steps=1e9",
    "imitation_steps=0",
    "optimizer=adam",
    "critic_sees_all=false",
    "point_shaping=0",
    "gae_lambda=1",
    "averaging=0",
    "opponent_share=0.25",
    "past_share=0.25 pool_every=200000",
]


def trained(config: str, change: str, seconds: float) -> Trainer:
    flags = dict(word.split("=") for word in change.split())
    settings = layered(read_settings(config_path(config)), {"minutes": seconds / 60}, flags)
    Trainer(Plan(settings, {}), Ranks(), ExitStack()).update()  # loads the compiled code before the clock starts
    trainer, started = Trainer(Plan(settings, {}), Ranks(), ExitStack()), time.process_time()
    while trainer.fraction_done < 1:
        trainer.update()
        trainer.progress.seconds = time.process_time() - started
    return trainer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("changes", nargs="*", default=CHANGES)
    parser.add_argument("--config", default="quick")
    parser.add_argument("--seconds", type=float, default=60, help="of one core, for each run")
    parser.add_argument("--deals", type=int, default=12_000)
    args = parser.parse_args()
    torch.set_num_threads(1)
    for change in args.changes:
        trainer = trained(args.config, change, args.seconds)
        figures = measure(trainer.agent(), load_agent("heuristic"), trainer.rules, args.deals, seed=500)
        print(f"{change}: {trainer.progress.steps / 1e6:.1f}M steps, {in_words(figures, 'heuristic')}", flush=True)


if __name__ == "__main__":
    main()
