"""What a seat is shown, and what it is not."""

import hashlib
import json
import random
from dataclasses import replace

import numpy as np
import pytest
from oracle.rules import CARDS
from paths import SAMPLES
from positions import holding, position, random_action, random_deal, same, swept, walk

from shuangsheng.env import BatchEnv, IllegalMove, Rules, Setup, encode, shuangsheng_v0, shuangsheng_v1
from shuangsheng.env.game import Game
from shuangsheng.env.shuangsheng_v0 import observation_layout, observation_parts


def parts(game, seat=None):
    return observation_parts(game.observe(game.seat if seat is None else seat)["observation"])


def cards_in(row, game):
    return " ".join(game.slots.action_name(slot) for slot, copies in enumerate(row) for _ in range(copies))


def redealt(game, seat, rng):
    """Another deal with the same public history and the same cards for the seat, replayed from a new deck.

    Two hidden cards change places at a time; a swap that would change the history is undone.
    """
    view = game.view(seat)
    buried, twin = game.kitty if game.phase == "play" else [], None
    deck = list(game.setup.deck)

    def owner(index):
        return (view["first"] + index) % 4 if index < 100 else view["dealer"] if game.phase != "bid" else None

    hidden = [index for index in range(108) if owner(index) != seat or view["dealt"] <= index < 100]
    unplayed = {other: game.hand(other) + (buried if other == view["dealer"] else []) for other in range(4)}
    hidden = [index for index in hidden if game.phase != "play" or deck[index] in unplayed[owner(index)]]
    for _ in range(12 if len(hidden) > 1 else 0):
        swap = rng.sample(hidden, 2)
        new_deck, new_buried = list(deck), list(buried)
        for here, there in (swap, swap[::-1]):
            new_deck[here] = deck[there]
            if owner(here) == view["dealer"] != owner(there) and deck[here] in new_buried:
                new_buried[new_buried.index(deck[here])] = deck[there]
        if new_deck != deck and (replay := replayed(game, view, new_deck, new_buried)):
            deck, buried, twin = new_deck, new_buried, replay
    return twin


def replayed(game, view, deck, buried):
    """The game's public history played on another deck, if that deck allows it."""
    twin, bids = Game(game.rules, replace(game.setup, deck=deck)), list(view["bids"])
    try:
        while twin.phase == "bid":
            now = (twin.seat, int(twin.sight()["table"]["dealt"][0]))
            if not bids and game.drawing and now == (game.seat, view["dealt"]):
                break
            twin.play(bids.pop(0)["cards"] if bids and now == (bids[0]["seat"], bids[0]["dealt"]) else [])
        if game.phase != "bury" and not game.drawing:
            twin.play(buried)
        while twin.phase == "bid" and not twin.drawing and (game.phase, game.seat) != ("bid", twin.seat):
            twin.play([])
        for play in view["plays"]:
            twin.play(play.get("shown", play["cards"]))
    except IllegalMove:
        return None
    return twin if (twin.phase, twin.view(view["seat"])) == (game.phase, view) else None


@pytest.mark.parametrize("seed", range(12))
def test_redealing_the_cards_that_a_seat_cannot_see_changes_nothing_for_it(seed):
    rng, phases = random.Random(seed), set()
    for index, env in enumerate(walk(seed)):
        game = env.game
        if rng.random() > (0.06 if game.phase == "play" else 0.25) and index:
            continue
        seat = game.seat if rng.random() < 0.6 else rng.randrange(4)
        if not game.table["reburials"] and (twin := redealt(game, seat, rng)):
            for card in game.picked if seat == game.seat else []:  # others' half-built moves must not show
                twin.step(twin.slots.action_for(card))
            assert same(twin.observe(seat), env.observe(f"player_{seat}"))
            assert same(twin.observe(seat, 1), game.observe(seat, 1))
            if not np.array_equal(twin.state(), game.state()):
                phases.add(game.phase)
    assert "bid" in phases and ("play" in phases or game.table["reburials"])


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("version", [0, 1])
def test_the_aec_environment_the_batch_and_encode_show_the_same(seed, version):
    rules, setup = random_deal(seed)
    env, rng = (shuangsheng_v0, shuangsheng_v1)[version].env(rules), random.Random(seed)
    batch = BatchEnv(1, rules, seed=0, observation=version)
    env.reset(options=vars(setup))
    step, half_built = batch.reset(setups=[setup]), 0
    while not env.game.over:
        seen, game = env.last()[0], env.game
        assert same(encode(json.loads(json.dumps(game.view())), picked=game.picked[::-1], observation=version), seen)
        half_built += bool(game.picked)
        action = random_action(seen["action_mask"], rng)
        if seen["action_mask"].sum() > 1:  # the batch plays the others itself
            assert same({"observation": step.observation[0], "action_mask": step.action_mask[0]}, seen)
            assert step.seat[0] == game.seat and np.array_equal(batch.state()[0], env.state())
            step = batch.step([action])
        env.step(action)
    assert half_built >= 7
    assert (step.done[0], step.rewards[0].tolist(), step.points[0]) == (True, env.game.scores, env.game.points)


def test_only_the_seat_to_act_has_a_mask():
    for env in walk(0):
        assert [agent for agent in env.agents if env.observe(agent)["action_mask"].any()] == [env.agent_selection]


def test_the_parts_tile_the_observation():
    seen = holding("SA").observe(0)["observation"]
    named, layout = observation_parts(seen), observation_layout()
    assert list(named) == [part["name"] for part in layout]
    assert np.array_equal(np.concatenate([value.ravel() for value in named.values()]), seen)
    for part in layout:
        assert list(named[part["name"]].shape) == part["shape"]
        assert named[part["name"]].ravel()[0] == seen[part["offset"]]
    assert observation_parts(np.stack([seen, seen]))["played"].shape == (2, 4, 54)
    with pytest.raises(ValueError, match="an observation is an array of"):
        observation_parts(seen[1:])


def test_seats_are_counted_from_the_observer():
    game = holding("SK SK", "S5 H3", "S3 S3 S9 SA SA").put("SK SK", "S5 H3")
    game.step(game.slots.action_for("SA"))
    seen = parts(game)
    assert [cards_in(row, game) for row in seen["trick"]] == ["", "", "SK SK", "S5 H3"]
    assert cards_in(seen["picked"], game) == "SA" and cards_in(seen["hand"], game) == " ".join(game.hand(2))
    assert seen["dealer"].tolist() == seen["winner"].tolist() == seen["position"].tolist() == [0, 0, 1, 0]
    assert seen["suit_void"][:, 0].tolist() == seen["suit_no_pairs"][:, 0].tolist() == [0, 0, 0, 1]
    assert (seen["attacking"], seen["trick_points"], seen["lead_pairs"]) == (0, 5, 1)
    assert not parts(game, 3)["picked"].any()


def test_only_the_dealer_sees_the_buried_cards():
    game = holding("SA")
    assert [int(parts(game, seat)["buried"].sum()) for seat in range(4)] == [8, 0, 0, 0]
    assert [int(parts(game, seat)["unseen"].sum()) for seat in range(4)] == [75, 83, 83, 83]


def test_cards_shown_by_a_flip_or_a_failed_throw_are_known():
    game = holding("S9 S9 SA", "SJ SJ", throws=True).put("S9 S9 SA")
    assert cards_in(parts(game)["known"][3], game) == f"SA {game.view()['flipped']}"


def test_actions_say_what_they_do_in_the_trick():
    game = position(lead="S10", hand="S3 SK SA")
    columns = [game.slots.action_for(card) for card in ("S3", "SK", "SA")]
    seen = parts(game)
    assert seen["action_takes_lead"][columns].tolist() == [0, 1, 1]
    assert seen["action_points"][columns].tolist() == [0, 2, 0]
    assert seen["action_is_master"][columns].tolist() == [0, 0, 1]
    assert sorted(columns, key=lambda column: seen["action_win_chance"][column]) == columns


def test_points_past_255_fives_saturate():
    game = swept("HQ HQ HK HK HA HA", "SK SK CK CK DK DK S10 S10", kitty_multiplier="power")
    assert (game.points, parts(game)["points"], game.scores[1]) == (120 + 80 * 64, 255, 130)


def test_the_state_is_the_acting_seats_observation_and_every_hand():
    for env in walk(2):
        game, state, seen = env.game, env.state(), env.last()[0]["observation"]
        assert env.state_space.contains(state) and np.array_equal(state[: len(seen)], seen)
        rows = [cards_in(row, game).split() for row in state[len(seen) : -4].reshape(5, 54)]
        assert rows[:4] == [game.hand((game.seat + turn) % 4) for turn in range(4)]
        assert sorted(rows[4]) == sorted(game.kitty) and state[-4:].argmax() == game.seat


def playthrough_digests(version):
    """A digest of all four seats' observations and masks, for each of some deals that no library's shuffle decides."""
    digests = []
    for seed, preset in enumerate(["app", "common"] * 10):
        rng, digest = random.Random(seed), hashlib.sha256()
        # In half the deals each seat holds a stretch of a roughly sorted pack, which is rich in tractors.
        pack = [card for _, card in sorted((rng.random() + seed % 4 // 2 * CARDS.index(c) / 20, c) for c in CARDS * 2)]
        deck = [pack[25 * (index % 4) + index // 4] for index in range(100)] + pack[100:]
        setup = Setup(deck, CARDS[seed % 13][1:], seed % 4, seed % 4 if seed % 3 else None)
        game = Game(replace(Rules.load(preset), level_tractors=seed % 5 > 0, force_short_tractor=seed % 7 > 0), setup)
        while not game.over:
            for seat in range(4):
                digest.update(b"".join(array.tobytes() for array in game.observe(seat, version).values()))
            game.step(random_action(game.observe(game.seat)["action_mask"], rng))
        digests.append(digest.hexdigest()[:16])
    return digests


@pytest.mark.parametrize("version", [0, 1])
def test_a_version_of_the_observation_never_changes(version):
    """Trained policies and ports depend on every byte. A richer observation is a new version beside this one."""
    assert playthrough_digests(version) == json.loads((SAMPLES / f"observations_v{version}.json").read_text())
