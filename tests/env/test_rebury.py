"""炒地皮: what each seat knows once the kitty has changed hands."""

import json
import random
from collections import Counter
from dataclasses import asdict, replace

import numpy as np
import pytest
from oracle import deal, lockstep
from oracle.rules import CARDS
from positions import same
from scipy.optimize import LinearConstraint, milp

from shuangsheng.agents import load_agent
from shuangsheng.arena import read_records, record_line
from shuangsheng.arena.report.transcript import transcript
from shuangsheng.env import Rules, Setup, World, encode, observation_parts, sample_hands
from shuangsheng.env.game import Game
from shuangsheng.env.observation.groups import GROUPS
from shuangsheng.errors import InputError

EVERYTHING = list(GROUPS)


def positions(seed):
    """A deal in which most bids wait until the kitty is buried, and buriers like to bury what they have shown."""
    rng, player = random.Random(seed), load_agent("random")
    player.seed(seed)
    setup = Setup(**asdict(lockstep.stacked(deal.Setup.shuffled(rng), rng)))
    game = Game(replace(Rules.load("chaodipi"), no_bid=("flip", "no_trump")[seed % 2]), setup)
    while not game.over:
        yield game
        view, cards = game.view(), game.slots.names(player.moves(game.sight())[0])
        if game.drawing and (len(cards) > 1 or rng.random() < 0.97):
            cards = []
        elif game.phase == "bid" and not game.drawing and rng.random() < 0.9:
            held = [game.slots.action_name(action) for action in game.allowed[:-1]]
            cards = 2 * [
                min(held, key=lambda card: (card in ("LJ", "BJ"), -CARDS.index(card) * (card[1] != "J")))
            ]  # a weak one
        elif game.phase == "bury" and rng.random() < 0.5:
            shown = [view["flipped"], *(bid["cards"][0] for bid in view["bids"])]
            cards = sorted(view["hand"], key=lambda card: card not in shown)[:8]
        game.play(cards)
    yield game


def counts(cards):
    return np.array([Counter(cards)[card] for card in CARDS])


def could_have_passed(view, world):
    """Whether there are kitties of eight, one before each burial, that lead to the world and fit all that was seen."""
    late = [bid for bid in view["bids"] if bid.get("rebury")]
    buriers = [view["dealer"], *(bid["seat"] for bid in late)]
    kitties = len(buriers) + 1
    at_start = [
        counts(world.hands[seat] + [c for p in view["plays"] if p["seat"] == seat for c in p["cards"]])
        for seat in range(4)
    ]

    def kitty(number):
        return np.kron(np.eye(kitties)[number], np.eye(54))

    def holds_before(burial, seat, cards):
        change = sum((kitty(n + 1) - kitty(n) for n in range(burial, len(buriers)) if buriers[n] == seat), 0 * kitty(0))
        return LinearConstraint(change, counts(cards) - at_start[seat])

    limits = [LinearConstraint(kitty(number).sum(axis=0), 8, 8) for number in range(kitties - 1)]
    limits += [LinearConstraint(kitty(-1), counts(world.kitty), counts(world.kitty))]
    limits += [LinearConstraint(kitty(0), counts([view["flipped"]]))]
    limits += [holds_before(0, bid["seat"], bid["cards"]) for bid in view["bids"] if bid not in late]
    limits += [
        holds_before(0, view["dealer"], []),
        *(holds_before(n, bid["seat"], bid["cards"]) for n, bid in enumerate(late, 1)),
    ]
    if view["buried"]:
        own = max(number for number, seat in enumerate(buriers) if seat == view["seat"])
        limits.append(LinearConstraint(kitty(own + 1), counts(view["buried"]), counts(view["buried"])))
    return milp(np.zeros(54 * kitties), constraints=limits, integrality=1, bounds=(0, 2)).success


@pytest.mark.parametrize("seed", range(12))
def test_every_world_could_have_come_of_the_burials_and_the_real_one_can(seed):
    for game in positions(seed):
        if not game.over and game.table["reburials"] and (game.table["plays"] < 4 or game.table["plays"] % 23 == 0):
            view = game.view()
            assert all(could_have_passed(view, world) for world in sample_hands(view, 3, seed)), view
            twin = Game.at(view, World([game.hand(seat) for seat in range(4)], game.kitty, []))
            assert twin.view() == view
            seen, guessed = game.observe(game.seat, EVERYTHING), Game.at(view, sample_hands(view, 1, seed)[0])
            assert same(guessed.observe(game.seat, EVERYTHING), seen), "other hidden cards change nothing"
            while not twin.over and twin.table["plays"] < len(view["plays"]) + 4:
                twin.play(load_agent("heuristic").choose(twin.view()))  # every seat's view is one that can be read


def test_the_check_of_burials_notices_a_handed_on_card_with_the_wrong_seat():
    game = next(
        game
        for game in positions(1)
        if game.phase == "play" and game.table["reburials"] and game.sight()["handed_on"].any()
    )
    view, hands = game.view(), [game.hand(seat) for seat in range(4)]
    assert could_have_passed(view, World(hands, game.kitty, []))
    forgetful = {**view, "bids": [], "buried": [], "burier": None, "lenient": True, "rules": {}}
    assert not any(could_have_passed(view, world) for world in sample_hands(forgetful, 3, 0))


@pytest.mark.parametrize("seed", range(8))
def test_a_view_gives_the_same_observation_and_holds_only_the_seats_own_burial(seed):
    buried, reburials = [[] for _ in range(4)], 0
    for game in positions(seed):
        if game.phase != "bury" and not game.drawing and not game.table["plays"]:
            buried[game.view()["burier"]], reburials = game.kitty, game.table["reburials"]
        if game.over or game.table["plays"] > 12:
            continue
        for seat in range(4):
            is_burying = game.phase == "bury" and seat == game.seat
            assert sorted(game.view(seat)["buried"]) == sorted([] if is_burying else buried[seat])
        seen = game.observe(game.seat, EVERYTHING)["observation"]
        for view in (game.view(), {**game.view(), "lenient": True}):
            assert (encode(view, observation=EVERYTHING)["observation"] == seen).all()
        parts = observation_parts(seen, EVERYTHING)
        assert parts["buried"].sum() + parts["handed_on"].sum() == len(game.view()["buried"])
    assert reburials


def test_a_record_holds_every_burial():
    *_, game = positions(1)
    line = record_line(game, "abcd")
    (record,) = read_records(line.encode())
    assert record.finished().view() == game.view() and record.dealer == game.dealer
    text = "\n".join(transcript(record))
    assert text.count("takes the kitty") == text.count(" buries ") - 1 == game.table["reburials"] > 0
    with pytest.raises(InputError, match='"earlier_burials" lacks the cards'):
        list(read_records(json.dumps({**json.loads(line), "earlier_burials": []}).encode()))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda view: {"rules": {"ranked_suits": True}}, "takes the kitty, but rebury is off"),
        (lambda view: {"burier": (view["burier"] + 1) % 4}, "but the bids make it"),
        (lambda view: {"buried": []}, "must see 8"),
        (lambda view: {"bids": [*view["bids"], view["bids"][-1]]}, "comes from another seat"),
    ],
)
def test_a_view_that_no_burials_could_give_is_refused(change, cause):
    view = next(game.view() for game in positions(1) if game.phase == "play")
    with pytest.raises(InputError, match=cause):
        encode(view | change(view))
