"""A bot of one's own, in Python: it plays its dearest cards when its partner leads, and else its cheapest.

python examples/own_bot.py
shuangsheng evaluate py:examples/own_bot.py:Helper random
"""

from itertools import islice

from shuangsheng.agents import Agent, legal_moves
from shuangsheng.arena import duel

RANKS = ["2", "3", "4", "6", "7", "8", "9", "J", "Q", "5", "10", "K", "A"]  # cheapest to part with first


class Helper(Agent):
    def choose(self, view: dict) -> list[str]:
        def worth(card: str) -> int:
            if card in ("LJ", "BJ") or card[1:] == view["level"]:
                return 30
            return RANKS.index(card[1:]) + (13 if card[0] == view["trump"] else 0)

        moves = list(islice(legal_moves(view), 100))  # there can be millions
        self.rng.shuffle(moves)  # breaks ties, and follows the duel's seed
        spends = view["ask"] == "bid" or (view["ask"] == "play" and len(view["plays"]) % 2 == 0)
        return (max if spends else min)(moves, key=lambda cards: sum(map(worth, cards)))


def first_legal(view: dict) -> list[str]:
    """A plain function is a bot too."""
    return next(legal_moves(view))


if __name__ == "__main__":
    print(duel(Helper(), first_legal, deals=40))
