"""The PettingZoo environment against PettingZoo's own texas_holdem_v4, on one core. Needs the `benchmarks` extra."""

import argparse

import pettingzoo
from random_play import aec_play, race

from shuangsheng.env import shuangsheng_v1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=5, help="CPU time for each environment")
    args = parser.parse_args()
    holdem = "classic/texas_holdem-v4"
    players = {
        "shuangsheng env()": aec_play(shuangsheng_v1.env()),
        "texas_holdem_v4 raw_env": aec_play(pettingzoo.make("aec", holdem).unwrapped),
        "texas_holdem_v4 env()": aec_play(pettingzoo.make("aec", holdem)),
    }
    ours, their_raw, their_wrapped = race(players, args.seconds).values()
    print(f"{ours / their_raw:.1f}x their raw_env, and {ours / their_wrapped:.1f}x their env()")


if __name__ == "__main__":
    main()
