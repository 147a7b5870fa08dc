"""BatchEnv against OpenSpiel's and RLCard's Dou Dizhu, and the `common` rules against `app`, on one core.

Needs the `benchmarks` extra.
"""

import argparse

from random_play import batch_play, open_spiel_play, race, rlcard_play


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=1024, help="deals in the batch")
    parser.add_argument("--seconds", type=float, default=5, help="CPU time for each environment")
    args = parser.parse_args()
    players = {
        "BatchEnv, app": batch_play(args.deals),
        "BatchEnv, common": batch_play(args.deals, "common"),
        "BatchEnv, observation 1": batch_play(args.deals, observation=1),
        "OpenSpiel dou_dizhu": open_spiel_play(),
        "RLCard doudizhu": rlcard_play(),
    }
    app, common, second, open_spiel, rlcard = race(players, args.seconds).values()
    print(f"app against OpenSpiel: {app / open_spiel:.1f}x")
    print(f"app against RLCard: {app / rlcard:.0f}x")
    print(f"common against app: {common / app:.0%}")
    print(f"observation 1 against 0: {second / app:.0%}")


if __name__ == "__main__":
    main()
