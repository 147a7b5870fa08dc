"""Whether hints agree with their own figures and differ in their reasons, and what a partial view costs.

python benchmarks/coaching.py [--deals N] [--advisor AGENT]
"""

import argparse
from typing import Any

import numpy as np

from shuangsheng.agents import load_agent
from shuangsheng.env import Setup
from shuangsheng.env.game import Game


def remembered(view: dict[str, Any], points: int, with_gone: bool) -> dict[str, Any]:
    done = len(view["plays"]) // 4 * 4
    kept = {name: view[name] for name in ("ask", "seat", "rules", "level", "dealer", "trump", "hand", "buried")}
    gone = [card for play in view["plays"][:done] for card in play["cards"]] * with_gone
    return kept | {"partial": True, "plays": view["plays"][done:], "points": points, "gone": gone}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=200)
    parser.add_argument("--positions", type=float, default=3, help="asked about in a deal, on average")
    parser.add_argument("--advisor", default="best@expert")
    args = parser.parse_args()
    player, advisor, rng = load_agent("best"), load_agent(args.advisor), np.random.default_rng(27)
    beaten, differ, same_move, forecasts = [], [], [], []
    for _ in range(args.deals):
        game, said = Game("app", Setup.shuffled(rng)), []
        while not game.over:
            move = player.choose(view := game.view())
            if game.phase == "play" and rng.random() < args.positions / 75:
                first, *later = advisor.hints(view)
                said.append((game.seat, first.win_chance))
                beaten.append(any(each.is_better for each in later))
                if later and abs(first.win_chance - later[0].win_chance) >= 0.02:
                    differ.append({*map(str, first.reasons)} != {*map(str, later[0].reasons)})
                if first.chance < 1 or later:
                    same_move.append([player.choose(remembered(view, game.points, gone)) == move for gone in (0, 1)])
            game.play(move)
        forecasts += [(chance, game.scores[seat] > 0) for seat, chance in said]
    print(f"a later hint is marked as better than the first: {sum(beaten)} of {len(beaten)}")
    print(f"two hints two points apart have other reasons: {sum(differ)} of {len(differ)}")
    for part in np.array_split(np.array(sorted(forecasts, key=lambda each: each[0])), 3):
        print(f"a third of the first hints says {part[:, 0].mean():.0%}, and wins {part[:, 1].mean():.0%}")
    for name, same in zip(("without", "with"), np.array(same_move).T, strict=True):
        margin = 1.96 * same.std() / np.sqrt(len(same))
        print(f"the full view's move, {name} the cards that are gone: {same.mean():.0%} ± {margin:.0%}")


if __name__ == "__main__":
    main()
