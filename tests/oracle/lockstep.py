"""Play the installed environment and this folder's rules side by side, and stop at the first difference.

    cd tests && python -m oracle.lockstep --rules app --deals 300

It compares whose turn it is, every mask and the final rewards. `--rules any` draws new options for each
deal. Every other deck is stacked with pairs and tractors, which shuffled decks seldom hold.
"""

from __future__ import annotations

import argparse
import random
from collections.abc import Callable
from dataclasses import asdict, replace
from itertools import combinations
from typing import Any

from .deal import KITTY, Deal, Setup
from .rules import (
    CARDS,
    PRESETS,
    RANKS,
    SUITS,
    TRUMPS,
    Card,
    Cards,
    Order,
    Rules,
    holds,
    legal_bids,
    order_for,
    pairs,
    without,
)

DONE = "DONE"
Allowed = Callable[[Cards], set[str]]  # the actions that may follow the cards picked so far


class Difference(AssertionError):
    """The environment and these rules disagree."""


def among(moves: list[Cards]) -> Allowed:
    def allowed(picked: Cards) -> set[str]:
        return {card for move in moves if holds(move, picked) for card in without(move, picked) or [DONE]}

    return allowed


def filling(hand: Cards, required: Cards, size: int) -> Allowed:
    def allowed(picked: Cards) -> set[str]:
        missing = without(required, picked)
        spare = size - len(picked) - len(missing)
        if spare < 0:
            return set()
        return set(without(hand, picked) if spare else missing or [DONE])

    return allowed


def leading(order: Order, hand: Cards) -> Allowed:
    def throwing(picked: Cards) -> set[str]:
        return {DONE, *order.in_suit(without(hand, picked), order.suit[picked[0]])} if picked else set(hand)

    if order.rules.throws:
        return throwing
    paired = [pairs(order.in_suit(hand, suit)) for suit in (*SUITS, TRUMPS)]
    runs = [run for held in paired for length in range(1, len(held) + 1) for run in order.runs(held, length)]
    return among([[card] for card in hand] + [run * 2 for run in runs])


def following(order: Order, hand: Cards, lead: Cards) -> Allowed:
    held = order.in_suit(hand, order.suit[lead[0]])
    if len(held) <= len(lead):
        return filling(hand, held, len(lead))
    rooms = [len(part) // 2 for part in order.parts(lead) if len(part) > 2]
    best = order.fit(pairs(held), rooms)
    cores = combinations(pairs(held), min(len(pairs(lead)), len(pairs(held))))
    ways = [filling(held, core * 2, len(lead)) for core in cores if order.fit(core, rooms) == best]
    return lambda picked: set().union(*(way(picked) for way in ways))


def allowed_in(view: dict) -> Allowed:
    rules, hand, plays = Rules.from_json(view["rules"]), view["hand"], view["plays"]
    if view["ask"] == "bid":
        return among([[], *legal_bids(rules, view["level"], view["seat"], hand, view["bids"], view.get("burier"))])
    if view["ask"] == "bury":
        return filling(hand, [], KITTY)
    order = order_for(rules, view["level"], view["trump"])
    if len(plays) % 4 == 0:
        return leading(order, hand)
    return following(order, hand, plays[len(plays) // 4 * 4]["cards"])


def start(rules: Rules, setup: Setup) -> Any:
    """The installed environment, reset to the setup."""
    from shuangsheng import env as game

    changed = {name: value for name, value in asdict(rules).items() if value != getattr(Rules(), name)}
    env = game.shuangsheng_v0.env(rules=game.Rules(**changed))
    env.reset(seed=0, options={**asdict(setup), "deck": list(setup.deck)})
    return env


def offered(env: Any) -> dict[str, int]:
    mask = env.observe(env.agent_selection)["action_mask"]
    return {env.unwrapped.action_name(action): action for action, allowed in enumerate(mask) if allowed}


def check_deal(rules: Rules, setup: Setup, rng: random.Random) -> int:
    """Play one deal at random, leaning to pairs and long leads. Returns the number of masks compared."""
    env, compared = start(rules, setup), 0

    def player(view: dict) -> list[Card]:
        nonlocal compared
        allowed, picked = allowed_in(view), []
        while (expected := allowed(picked)) != {DONE}:
            actions = offered(env)
            if env.agent_selection != f"player_{view['seat']}" or set(actions) != expected:
                got = f"{env.agent_selection} is offered {sorted(actions)}"
                raise Difference(f"{view}\nafter {picked}, seat {view['seat']} may {sorted(expected)}, but {got}")
            choices = sorted(expected)
            weights = [6 if name in picked else 3 if view["hand"].count(name) == 2 else 1 for name in choices]
            name = rng.choices(choices, weights)[0]
            if rules.rebury and view["ask"] == "bid" and view["burier"] is None and not picked and rng.random() < 0.9:
                name = DONE  # so that bids are left for after the burial
            env.step(actions[name])
            compared += 1
            if name == DONE:
                break
            picked.append(name)
        return picked

    scores = Deal(rules, setup, [player] * 4).run()
    rewards = [env.rewards[f"player_{seat}"] for seat in range(4)]
    if rewards != scores or not all(env.terminations.values()):
        raise Difference(f"{rules}\n{setup}\nthe deal is over with scores {scores}, but rewards are {rewards}")
    return compared


def stacked(setup: Setup, rng: random.Random) -> Setup:
    """The setup with a deck that gives each seat short stretches of the sorted pack."""
    pack = [card for card in CARDS for _ in range(2)]
    cuts = [0, *sorted(rng.sample(range(1, 108), 24)), 108]
    stretches = [pack[low:high] for low, high in zip(cuts, cuts[1:], strict=False)]
    cards = [card for stretch in rng.sample(stretches, len(stretches)) for card in stretch]
    hands = [rng.sample(cards[25 * seat : 25 * seat + 25], 25) for seat in range(4)]
    return replace(setup, deck=(*(card for drawn in zip(*hands, strict=True) for card in drawn), *cards[100:]))


def any_rules(rng: random.Random) -> Rules:
    return replace(
        classic_rules(rng),
        throw_penalty=rng.choice(("none", "flat", "cards")),
        kitty_multiplier=rng.choice(("shape", "cards", "power", "flat", "lead")),
        no_bid=rng.choice(("flip", "no_trump")),
        score_step=rng.choice((40, 20)),
        last_level=rng.choice(RANKS),
        **{
            flag: rng.random() < 0.5
            for flag in ("self_counter", "ranked_suits", "rebury", "takeover_gain", "jack_hook")
        },
    )


def classic_rules(rng: random.Random) -> Rules:
    """Pinned results depend on these draws, so a new option goes in `any_rules`."""
    flags = ("throws", "open_bidding", "level_tractors", "force_short_tractor")
    return Rules(
        first_dealer=rng.choice(("first", "last")),
        kitty_multiplier=rng.choice(("shape", "cards", "power", "flat")),
        **{flag: rng.random() < 0.6 for flag in flags},
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rules", choices=[*PRESETS, "any"], default="app")
    parser.add_argument("--deals", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng, compared = random.Random(args.seed), 0
    for index in range(args.deals):
        setup = Setup.shuffled(rng)
        if index % 3 == 0:  # in a match, level 2 also comes with a dealer
            setup = replace(setup, dealer=setup.first)
        rules = PRESETS.get(args.rules) or any_rules(rng)
        compared += check_deal(rules, stacked(setup, rng) if index % 2 else setup, rng)
    print(f"{args.deals} deals, {compared} masks, no difference")


if __name__ == "__main__":
    main()
