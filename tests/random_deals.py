"""Random deals under random options: no dead end, and 108 cards and 200 points accounted for in each.

Half the decks are stacked with pairs and tractors, which shuffled decks seldom hold.
"""

import argparse

import numpy as np

from shuangsheng.agents.base import random_actions
from shuangsheng.env.deals import Deals
from shuangsheng.env.engine.cards import CARD_AT, CARD_NAMES
from shuangsheng.env.rules import drawn_rules
from shuangsheng.env.setups import PACK, shuffled
from shuangsheng.env.sights import bit_rows

EVERY_RULES = drawn_rules(1000)
POINTS = np.array([{"5": 5, "10": 10, "K": 10}.get(name[1:], 0) for name in CARD_NAMES])
MOST_ACTIONS = 1000  # above any deal, even one with a failed throw in every trick
BATCH = 4096


def stack(decks: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Decks that give each seat a stretch of a roughly sorted pack."""
    places = (np.arange(108) + rng.integers(108, size=(len(decks), 1))) % 108
    cards = PACK[np.argsort(places + rng.normal(size=decks.shape) * rng.uniform(0, 20, (len(decks), 1)))]
    return np.hstack([cards[:, :100].reshape(-1, 4, 25).transpose(0, 2, 1).reshape(-1, 100), cards[:, 100:]])


def require(holds: np.ndarray, what: str) -> None:
    if not holds.all():
        raise SystemExit(f"in {np.count_nonzero(~holds)} deals it is not true that {what}")


def played_out(count: int, rng: np.random.Generator) -> Deals:
    setups = shuffled(rng, count)
    stacked = rng.random(count) < 0.5
    setups["deck"][stacked] = stack(setups["deck"][stacked], rng)
    deals = Deals(EVERY_RULES, setups, skip_forced=False)
    for _ in range(MOST_ACTIONS):
        if not len(rows := np.flatnonzero(~deals.over)):
            break
        allowed = deals.now["allowed"][rows]
        require(allowed != 0, "the seat to act has an allowed action")
        deals.act(rows, random_actions(bit_rows(allowed), rng))
    require(deals.over, "the deal ends")
    return deals


def audit(deals: Deals) -> None:
    """Count the cards and the points again, from the list of plays."""
    table, rows = deals.table, np.arange(len(deals))[:, None]
    copies = bit_rows(deals.records["buried"].ravel()).reshape(-1, 2, 55).sum(axis=1)[:, :54]
    kitty = np.repeat(CARD_AT[table["level"], table["trump"]].ravel(), copies.ravel())
    require(copies.sum(axis=1) == 8, "8 cards are buried")
    kitty = kitty.reshape(-1, 8)
    require((np.sort(np.hstack([table["play_cards"], kitty])) == PACK).all(axis=1), "each card is seen twice")
    require(~deals.records["hands"].any(axis=(1, 2)), "the hands are empty")

    is_trick = np.arange(25) < table["plays"][:, None] // 4
    so_far = POINTS[table["play_cards"]].cumsum(axis=1)[rows, table["play_ends"][:, 3::4].astype(int) - 1]
    points = np.diff(so_far, prepend=0) * is_trick
    winners = np.roll(table["play_seats"][:, ::4], -1, axis=1).astype(int)  # each leads the next trick
    winners[rows[:, 0], table["plays"] // 4 - 1] = table["winner"]
    attackers = (points * ((winners - table["dealer"][:, None]) % 2)).sum(axis=1)
    led = np.diff(table["play_ends"].astype(int), prepend=0)[:, ::4]
    taken_back = np.maximum(0, bit_rows(table["failed_throws"]).sum(axis=(2, 3)) - led) * is_trick
    fines = 10 * np.choose(table["throw_penalty"][:, None], [0, taken_back > 0, taken_back])
    attackers += (fines * np.where((table["play_seats"][:, ::4] - table["dealer"][:, None]) % 2, -1, 1)).sum(axis=1)
    require(attackers + table["kitty_points"] == table["points"], "the attackers have the points of their tricks")
    require(points.sum(axis=1) + POINTS[kitty].sum(axis=1) == 200, "the tricks and the kitty hold 200 points")
    takes_kitty = ((table["winner"] - table["dealer"]) % 2 == 1) & POINTS[kitty].any(axis=1)
    require((table["kitty_points"] > 0) == takes_kitty, "the kitty goes with the last trick")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=200_000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng = np.random.default_rng(args.seed)
    for done in range(0, args.deals, BATCH):
        audit(played_out(min(BATCH, args.deals - done), rng))
    print(f"{args.deals} deals under {len(EVERY_RULES)} rule sets: no dead end, all cards and points accounted for")


if __name__ == "__main__":
    main()
