"""BatchEnv against OpenSpiel's and RLCard's Dou Dizhu, on one core.

Needs the `benchmarks` extra.
"""

import argparse

from random_play import batch_play, open_spiel_play, race, rlcard_play


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=1024, help="deals in the batch")
    parser.add_argument("--seconds", type=float, default=5, help="CPU time for each environment")
    args = parser.parse_args()
    ours = {
        "raw groups": batch_play(args.deals, observation=["cards", "settings", "start", "bids", "plays"]),
        "observation 0": batch_play(args.deals),
        "observation 1": batch_play(args.deals, observation=1),
        "observation 2": batch_play(args.deals, observation=2),
        "observation 2, common": batch_play(args.deals, "common", 2),
    }
    rates = race(ours | {"OpenSpiel": open_spiel_play(), "RLCard": rlcard_play()}, args.seconds)
    for name in ours:
        print(f"{name}: {rates[name] / rates['OpenSpiel']:.2f}x OpenSpiel, {rates[name] / rates['RLCard']:.0f}x RLCard")


if __name__ == "__main__":
    main()
