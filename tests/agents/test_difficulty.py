"""`@skill:N`, the named levels, and the manners that all of them keep."""

import numpy as np
import pytest
from export_support import fresh_sights, policy
from positions import fixed_policy, races_of

from shuangsheng.agents import is_trump, load_agent
from shuangsheng.agents.difficulty import LEVELS, SkillAgent, forgetting
from shuangsheng.agents.manners import READS, decent_actions, decent_among, obvious_cards
from shuangsheng.arena import duel
from shuangsheng.env.moves import are_legal
from shuangsheng.env.names import Slots
from shuangsheng.env.observation import encoding
from shuangsheng.env.terms import PLAY
from shuangsheng.env.views.reader import sight_of
from shuangsheng.errors import InputError

HAND = "S3 S3 S9 SK H2 H4 H5 H9 HJ HA C2 C4 C6 C8 C10 CQ D3 D4 D8 D9 DJ DK D7 LJ BJ"
VIEW = {"ask": "play", "level": "7", "first": 0, "dealer": 0, "dealt": 100, "trump": "H", "hand": HAND.split()}
VIEW["bids"] = [{"seat": 0, "cards": ["H7"], "dealt": 17}]


@pytest.mark.parametrize("skill", [0, *LEVELS.values()])
def test_every_skill_moves_legally_repeats_with_its_seed_and_bids_and_buries_at_full_strength(skill):
    agent, positions = SkillAgent(policy(), skill), fresh_sights(1000)
    moves, best = [], policy().moves(positions)
    for seed in (1, 1, 2):
        agent.seed(seed)
        moves.append(agent.moves(positions))
    assert are_legal(positions, moves[0]).all()
    assert (moves[0] == moves[1]).all()
    assert (moves[0] == moves[2]).all() == (moves[0] == best).all() == (skill == 100)
    assert (moves[0] == best)[positions["table"]["phase"] != PLAY].all()


def test_strength_rises_evenly():
    rates = [duel(f"best@skill:{skill}", "heuristic", "app", 1000, 0).win_rate for skill in (0, 33, 67, 100)]
    assert rates[0] < 0.3 and all(0.1 < step < 0.2 for step in np.diff(rates))


def test_what_is_forgotten():
    positions = fresh_sights(300)
    before = positions.tobytes()
    vague, whole = (encoding(2).parts(encoding(2).observe(each)[0]) for each in (forgetting(positions), positions))
    assert positions.tobytes() == before and (vague["played"] == whole["trick"]).all()
    for part in ("known", "suit_void", "suit_no_pairs", "suit_leads", "passed_cheaper", "play_card", "led_by"):
        assert whole[part].any() and not vague[part].any()


@pytest.mark.parametrize(
    ("trick", "obvious", "indecent"),
    [
        ("H6", "H9 H2", ""),
        ("LJ", "H2 BJ", "D7 LJ"),
        ("SA", "S3", ""),
        ("BJ H3", "H2 H5", "D7 LJ BJ"),
        ("SA S4", "S3 SK", ""),
    ],
)
def test_the_cards_that_come_to_mind_and_those_that_never_do(trick, obvious, indecent):
    plays = [{"seat": seat, "cards": [card]} for seat, card in enumerate(trick.split())]
    sight = sight_of(VIEW | {"seat": len(plays), "plays": plays})

    def cards(actions):
        return {*Slots(sight[0]["table"]).names((sum(1 << int(slot) for slot in np.flatnonzero(actions)), 0))}

    assert cards(obvious_cards(sight)[0]) == {*obvious.split()}
    assert cards(encoding(0).observe(sight)[1][0] & ~decent_actions(sight)[0]) == {*indecent.split()}


@pytest.mark.parametrize(
    ("trick", "indecent"),
    [
        ("SA S4 S6", "SK"),  # points for the other team, with S9 to spare
        ("S4 SA S6", "S3 S9"),  # the king is kept from the partner
        ("S4 S8 SQ", ""),  # the king takes the trick
        ("H3 H10 H6", "D7 LJ BJ"),  # a high card overtakes the partner
        ("H3 H6 H10", ""),
    ],
)
def test_the_last_player_to_a_trick_minds_who_wins_it(trick, indecent):
    plays = [{"seat": seat, "cards": [card]} for seat, card in enumerate(trick.split())]
    sight = sight_of(VIEW | {"seat": 3, "plays": plays})
    slots = np.flatnonzero(encoding(0).observe(sight)[1][0] & ~decent_actions(sight)[0])
    assert {*Slots(sight[0]["table"]).names((sum(1 << int(slot) for slot in slots), 0))} == {*indecent.split()}


def costly_in_training(view):
    sight = sight_of(view)
    observations, masks = READS.observe(sight)
    actions = np.flatnonzero(masks[0] & ~decent_among(observations, masks, READS, to_learn=True)[0])
    return {"DONE" if each == 54 else Slots(sight[0]["table"]).names((1 << int(each), 0))[0] for each in actions}


@pytest.mark.parametrize(("lead", "costly"), [(["BJ"], {"D7", "LJ", "BJ"}), (["H7", "H7"], set())])
def test_training_charges_for_a_wasted_high_card_only_on_a_single(lead, costly):
    assert costly_in_training(VIEW | {"seat": 1, "plays": [{"seat": 0, "cards": lead}]}) == costly


@pytest.mark.parametrize(("dealer", "dealt", "costly"), [(None, 100, {"DONE"}), (None, 97, set()), (0, 100, set())])
def test_training_charges_for_the_last_pass_of_a_first_deal(dealer, dealt, costly):
    view = VIEW | {"ask": "bid", "seat": 0, "dealer": dealer, "dealt": dealt, "trump": None, "bids": []}
    assert costly_in_training(view) == costly


def test_the_search_tries_no_foolish_burial_that_the_policy_would_not_make():
    view = VIEW | {"ask": "bury", "seat": 0, "hand": [*HAND.split(), *["H7", "S4", "S5", "S6", "C3", "C3", "D2", "DA"]]}
    sight, expert = sight_of(view), load_agent("best@expert:2")
    tried = {*races_of(expert, sight)[0].ranking} - {tuple(expert.policy.moves(sight)[0].tolist())}
    burials = [Slots(sight[0]["table"]).names(move) for move in tried]
    assert len(burials) == 3 and not any(is_trump(view, card) for cards in burials for card in cards)
    assert all(cards.count(card) == view["hand"].count(card) for cards in burials for card in cards)


@pytest.mark.parametrize(("bidder", "bid"), [(0, []), (1, ["BJ", "BJ"])])
def test_big_jokers_are_bid_only_over_the_other_teams_little_ones(bidder, bid):
    bids = [{"seat": 3, "cards": ["H7"], "dealt": 4}, {"seat": bidder, "cards": ["LJ", "LJ"], "dealt": 9 + bidder}]
    view = VIEW | {"ask": "bid", "seat": 2, "dealt": 11, "trump": "NT", "hand": ["BJ", "BJ", "S3"], "bids": bids}
    eager = fixed_policy(-np.arange(55, dtype=np.float32))
    assert eager.choose(view) == SkillAgent(eager, 0).choose(view) == eager.hints(view)[0].cards == bid


@pytest.mark.parametrize("style", ["skill", "skill:", "skill:101", "skill:-1", "skill:3.5", "skill:" + "9" * 5000])
def test_a_wrong_skill_is_refused(style):
    with pytest.raises(InputError, match="from 0 to 100"):
        load_agent(f"best@{style}")
