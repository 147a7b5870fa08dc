"""`sample_hands` and `BatchEnv.from_view`, held against the slow rules."""

import random
from collections import Counter
from dataclasses import asdict
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from oracle import rules as slow
from positions import holding, random_deal, walk
from scipy.stats import chisquare
from test_rebury import could_have_passed

from shuangsheng.agents.base import random_actions
from shuangsheng.env import BatchEnv, Setup, World, encode, sample_hands
from shuangsheng.env.game import Game
from shuangsheng.env.worlds import sampling
from shuangsheng.errors import InputError


def is_possible(view, world):
    """Goes back through the deal with the slow rules."""
    hands, plays = [list(hand) for hand in world.hands], view["plays"]
    cards = [*sum(hands, []), *world.kitty, *world.undrawn, *(card for play in plays for card in play["cards"])]
    assert Counter(cards) == Counter(2 * slow.CARDS) and sorted(hands[view["seat"]]) == sorted(view["hand"])
    options = slow.Rules(**{**view["rules"], "must_play": tuple(view["rules"]["must_play"])})
    for index, play in reversed(list(enumerate(plays))):
        order, seat = slow.order_for(options, view["level"], view["trump"]), play["seat"]
        hands[seat] += play["cards"]
        tried = play.get("shown", play["cards"])
        if index % 4 and not order.may_follow(hands[seat], plays[index - index % 4]["cards"], tried):
            return False
        led = index % 4 or slow.holds(hands[seat], tried) and order.led(tried, hands[:seat] + hands[seat + 1 :])
        if not led or (index % 4 == 0 and sorted(led) != sorted(play["cards"])):
            return False
    if any(bid.get("rebury") for bid in view["bids"]):
        return could_have_passed(view, world)
    if view["ask"] == "play" or view.get("burier") is not None:
        hands[view["dealer"]] += world.kitty
        assert [len(hand) for hand in hands] == [25 + 8 * (seat == view["dealer"]) for seat in range(4)]
    shown = [*view["bids"], *([{"seat": view["dealer"], "cards": [view["flipped"]]}] if view["flipped"] else [])]
    return all(slow.holds(hands[each["seat"]], each["cards"]) for each in shown)


def key(world):
    return tuple(tuple(sorted(cards)) for cards in (*world.hands, world.kitty))


def real_world(game):
    undrawn = list(game.setup.deck[game.dealt : 100])
    return World([game.hand(seat) for seat in range(4)], game.kitty, undrawn)


def fresh_games(seed):
    return (env.game for env in walk(seed) if not env.game.picked)


@pytest.mark.parametrize("seed", range(16))
def test_every_world_is_possible_and_the_real_one_is_never_ruled_out(seed):
    for index, game in enumerate(fresh_games(seed)):
        if index % 4 == seed % 4 or game.phase == "bury":
            view = game.view()
            assert all(is_possible(view, world) for world in sample_hands(view, 4, seed))
            assert BatchEnv.from_view(view, [real_world(game)]).state().tobytes() == game.state().tobytes()


def every_deal(view, game):
    """Each way to deal the unseen cards, with a card's two copies told apart."""
    others = [seat for seat in range(4) if seat != game.seat]
    unseen = [card for seat in others for card in game.hand(seat)] + ([] if view["buried"] else game.kitty)

    def dealt(left, seats):
        if not seats:
            yield {}, [unseen[index] for index in left]
        for chosen in combinations(left, len(game.hand(seats[0]))) if seats else ():
            for hands, kitty in dealt([index for index in left if index not in chosen], seats[1:]):
                yield {seats[0]: [unseen[index] for index in chosen], **hands}, kitty

    for hands, kitty in dealt(range(len(unseen)), others):
        yield World([hands.get(seat, view["hand"]) for seat in range(4)], kitty or view["buried"], [])


@cache
def endgames():
    """Positions in which the history rules out some deals and leaves several, with the ways to deal each of those."""
    found = []
    for seed, sizes in [(seed, (8, 9)) for seed in range(14)] + [(seed, (3,)) for seed in range(4)]:
        for game in fresh_games(seed):
            hidden = sum(len(game.hand(seat)) for seat in range(4) if seat != game.seat)
            if game.phase == "play" and hidden in sizes and (game.seat == game.dealer) == (hidden > 3):
                view = game.view()
                ways = Counter(map(key, every_deal(view, game)))
                possible = {each: n for each, n in ways.items() if is_possible(view, World(each[:4], each[4], []))}
                found += [(view, game.slots, possible)] * (3 < len(possible) < len(ways))
                break
    assert len(found) >= 6 and any("shown" in play for view, _, _ in found for play in view["plays"])
    return found


def assert_drawn_as(expected, worlds):
    drawn = Counter(map(key, worlds))
    assert drawn.keys() <= expected.keys()
    shares = np.array(list(expected.values())) / sum(expected.values())
    assert chisquare([drawn[each] for each in expected], shares * len(worlds)).pvalue > 1e-4


@pytest.mark.parametrize("rare", [sampling.RARE, -1])
def test_the_draw_is_uniform_over_the_possible_deals(rare, monkeypatch):
    monkeypatch.setattr(sampling, "RARE", rare)  # with -1, the causes of failed throws are always put in on purpose
    for view, _, possible in endgames():
        assert_drawn_as(possible, sample_hands(view, 5000, 0))


def test_weights_multiply_a_worlds_chance_for_each_card():
    weights = np.random.default_rng(0).uniform(0.5, 1, (4, 54))
    for view, slots, possible in endgames()[::3]:
        places = [*((view["seat"] + turn) % 4 for turn in (1, 2, 3)), 4]
        expected = {
            world: ways
            * np.prod(
                [
                    row[slots.action_for(card)]
                    for row, place in zip(weights, places, strict=True)
                    for card in world[place]
                ]
            )
            for world, ways in possible.items()
        }
        assert_drawn_as(expected, sample_hands(view, 10000, 0, weights))


def test_a_rare_cause_of_a_failed_throw_is_found():
    thrown = "S3 S3 S4 S4 S5 S5 S6 S6 SA SA"
    game = holding(thrown, "SK", "SK", "S8 S8 S9 S9 S10 S10 SJ SJ", throws=True).put(thrown)
    assert len(game.view()["plays"][0]["cards"]) == 8
    worlds = sample_hands(game.view(), 300, 0)
    assert all(is_possible(game.view(), world) for world in worlds[:50])
    assert {seat for world in worlds for seat in (2, 3) if sum(card[0] == "S" for card in world.hands[seat]) >= 8} == {
        2,
        3,
    }


def test_the_dealer_may_have_buried_a_card_that_it_showed():
    game = next(
        game
        for seed in range(9)
        for game in fresh_games(seed)
        if game.view()["plays"] and game.view()["bids"][-1]["seat"] == game.dealer
    )
    view = game.view()
    card = view["bids"][-1]["cards"][0]
    assert {card in world.hands[game.dealer] for world in sample_hands(view, 500, 0)} == {True, False}


def test_a_view_that_no_hands_fit_is_refused():
    view = holding("SA SA SK SK", "SQ", "S3", "S4", throws=True).put("SA").view()
    view["plays"] = [{"seat": 0, "cards": ["SA", "SA"], "shown": ["SA", "SA", "SK"]}]  # nothing beats that pair
    with pytest.raises(InputError, match="no hidden hands fit|tries fit"):
        sample_hands(view, 5)
    with pytest.raises(InputError, match="fewer weights of 0"):
        sample_hands(holding("SA").view(), 1, weights=np.eye(4)[:, [0] * 54])


def partial_view(held, **fields):
    hand = [suit + rank for suit in "SD" for rank in slow.RANKS][:held]
    position = {"ask": "play", "seat": 0, "dealer": 0, "level": "9", "trump": "H", "hand": hand}
    return {"partial": True, **position, **fields}


@pytest.mark.parametrize(("held", "gone"), [(25, []), (24, []), (24, ["C2", "C3", "C4", "C5"])])
def test_no_world_deals_a_seat_a_suit_that_a_partial_view_says_it_lacks(held, gone):
    worlds = sample_hands(partial_view(held, gone=gone, voids={"2": ["C"]}), 50, 0)
    assert {card for world in worlds for card in world.hands[2] if card[0] == "C"} == {"C9"}  # a level card is a trump


def test_gone_cards_are_not_taken_for_a_history():
    """Nobody knows who played them, so the bidder may have played its card."""
    view = partial_view(24, gone=["H9", "H2", "H3", "H4"], bids=[{"seat": 2, "cards": ["H9"]}])
    worlds = sample_hands(view, 50, 0)
    assert not all("H9" in world.hands[2] for world in worlds)
    with pytest.raises(InputError, match="cannot go on from a partial view"):
        BatchEnv.from_view(view, worlds)


def test_the_seed_decides_the_worlds():
    view = next(fresh_games(0)).view()
    assert sample_hands(view, 3, seed=1) == sample_hands(view, 3, seed=1) != sample_hands(view, 3, seed=2)
    assert sample_hands(view, 0) == []


@pytest.mark.parametrize("seed", range(6))
def test_a_batch_from_a_view_goes_on_as_the_real_deal_does(seed):
    rules, setup = random_deal(seed)
    for start in (0, 7, 14, 21, 40):
        game, rng = Game(rules, Setup(**asdict(setup))), random.Random(seed)

        def act(game=game, rng=rng):
            action = rng.choice(
                [54] * 3 * (game.phase == "bid" and not game.picked)
                + np.flatnonzero(game.observe(game.seat)["action_mask"]).tolist()
            )
            game.step(action)
            return action

        while game.picked or (start := start - 1) >= 0:
            act()
        view = game.view()
        if view["dealt"] == 100 and view["ask"] == "bid" and view["seat"] == (view["first"] + 3) % 4:
            continue  # the view cannot tell this seat's first chance from its second
        batch = BatchEnv.from_view(view, [real_world(game)])
        step = batch.reset()
        while not game.over:
            assert np.array_equal(step.observation[0], game.observe(game.seat)["observation"])
            step = batch.step([act()])
            while not game.over and game.observe(game.seat)["action_mask"].sum() == 1:
                game.step(game.observe(game.seat)["action_mask"].argmax())
        assert step.done[0] and step.rewards[0].tolist() == game.scores
        assert np.array_equal(step.observation[0], encode(view)["observation"])


def test_each_table_keeps_its_world_from_episode_to_episode():
    view = [game.view() for game in fresh_games(0)][-12]
    batch, rng = BatchEnv.from_view(view, sample_hands(view, 6, 0), observation=1), np.random.default_rng(0)
    step, start, ended = batch.reset(), batch.state(), 0
    assert len(np.unique(start, axis=0)) > 1
    for _ in range(60):
        step = batch.step(random_actions(step.action_mask, rng))
        assert np.array_equal(batch.state()[step.done], start[step.done])
        ended += step.done.sum()
    assert ended >= 12


def test_worlds_and_weights_that_do_not_belong_are_refused():
    game = holding("SA", "H3", "S3", "S4").put("SA", "H3")
    view, (hands, kitty, _) = game.view(), real_world(game)
    swapped = [hands[0], hands[3][:-1], hands[2], hands[1] + hands[3][-1:]]
    for call, cause in [
        (lambda: BatchEnv.from_view(view, []), "a list of 1 to"),
        (lambda: BatchEnv.from_view(view, [hands]), "four hands"),
        (lambda: BatchEnv.from_view(view, [World(hands[::-1], kitty, [])]), "cards and sizes"),
        (lambda: BatchEnv.from_view(view, [World(swapped, kitty, [])]), "could not have gone"),
        (lambda: BatchEnv.from_view(view, [real_world(game)]).reset(setups=[]), "leave out setups"),
        (lambda: sample_hands(view, 10**7), "from 0 to 1000000"),
        (lambda: sample_hands(view, weights=np.ones(54)), "4 rows of 54"),
        (lambda: sample_hands(view, weights=np.full((4, 54), np.nan)), "4 rows of 54"),
    ]:
        with pytest.raises(InputError, match=cause):
            call()
