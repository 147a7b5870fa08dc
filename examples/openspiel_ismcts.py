"""OpenSpiel's own ISMCTS, with our sampler of hidden hands, against `random`. It needs the `openspiel` extra.

python examples/openspiel_ismcts.py [DEALS]
"""

import sys

import numpy as np
import pyspiel
from open_spiel.python.algorithms import ismcts, mcts

import shuangsheng.env.openspiel  # noqa: F401
from shuangsheng.agents import Agent
from shuangsheng.arena import duel
from shuangsheng.env import sample_hands

GAME = pyspiel.load_game("python_shuangsheng")


class Ismcts(Agent):
    def choose(self, view: dict) -> list[str]:
        rng = np.random.RandomState(self.rng.integers(2**32))
        bot = ismcts.ISMCTSBot(GAME, mcts.RandomRolloutEvaluator(1, rng), 2.0, 30, random_state=rng)
        # Its default sampler would do, but follows no seed.
        bot.set_resampler(lambda state, seat: state.resample_from_infostate(seat, rng.random_sample))
        state, cards = GAME.state_at(view, sample_hands(view, 1, 0)[0]), []
        while True:  # a move is made card by card
            action = bot.step(state)
            cards.append(state.action_to_string(action))
            state.apply_action(action)
            if not state.deal.picked:
                return [card for card in cards if card != "DONE"]


if __name__ == "__main__":
    result = duel(Ismcts(), "random", deals=int(sys.argv[1]) if sys.argv[1:] else 100)
    print(f"wins {result.win_rate:.1%} ± {result.win_rate_ci:.1%}, score {result.score:+.2f} ± {result.score_ci:.2f}")
