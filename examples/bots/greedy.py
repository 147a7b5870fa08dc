"""A bot as a function: it bids when it can, leads high, and otherwise keeps its points and high cards.

shuangsheng evaluate py:examples/bots/greedy.py:choose random
"""

from itertools import islice

from shuangsheng.agents import legal_moves

RANKS = ["2", "3", "4", "6", "7", "8", "9", "J", "5", "Q", "10", "K", "A"]  # cheapest to part with first


def choose(view: dict) -> list[str]:
    def worth(card: str) -> int:
        if card in ("LJ", "BJ") or card[1:] == view["level"]:
            return 30
        return RANKS.index(card[1:]) + (13 if card[0] == view["trump"] else 0)

    moves = islice(legal_moves(view), 200)  # there can be millions
    leading = view["ask"] == "play" and len(view["plays"]) % 4 == 0
    pick = max if leading or view["ask"] == "bid" else min
    return pick(moves, key=lambda cards: sum(map(worth, cards)))
