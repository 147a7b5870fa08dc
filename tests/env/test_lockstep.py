"""The engine against the plain Python rules in oracle/."""

import hashlib
import json
import random
import runpy
import sys
from dataclasses import asdict, replace
from itertools import product

import numpy as np
import pytest
import random_deals
from oracle import cases, lockstep, rules
from oracle.deal import Deal, Setup
from paths import ROOT
from positions import random_deal

from shuangsheng.agents import load_agent
from shuangsheng.arena import duel
from shuangsheng.env import Setup as OurSetup
from shuangsheng.env.game import Game
from shuangsheng.env.match import Match
from shuangsheng.env.rules import drawn_rules
from shuangsheng.env.sights import take

BENCHMARKS = ROOT / "benchmarks"


def deals(preset, count, drawn=lockstep.any_rules):
    rng = random.Random(preset)
    for index in range(count):
        setup = Setup.shuffled(rng)
        if index % 3 == 0:
            setup = replace(setup, dealer=setup.first)
        yield rules.PRESETS.get(preset) or drawn(rng), lockstep.stacked(setup, rng) if index % 2 else setup


@pytest.mark.parametrize(("preset", "count"), [("app", 60), ("common", 30), ("chaodipi", 20), ("any", 80)])
def test_every_turn_mask_and_reward_is_the_oracles(preset, count):
    compared = sum(lockstep.check_deal(*deal, random.Random(0)) for deal in deals(preset, count))
    assert compared >= 108 * count


def test_the_lockstep_check_notices_a_changed_rule(monkeypatch):
    start = lockstep.start
    monkeypatch.setattr(lockstep, "start", lambda played, setup: start(replace(played, level_tractors=False), setup))
    with pytest.raises(lockstep.Difference):
        for deal in deals("app", 200):
            lockstep.check_deal(*deal, random.Random(0))


@pytest.mark.parametrize("case", cases.CASES, ids=lambda case: case.about)
def test_tricks_that_other_implementations_got_wrong(case):
    for seat, cards in case.refused.items():
        assert not cases.put(cases.reach(case, seat), cards.split())
    assert cases.reach(case, 4).agent_selection == f"player_{case.winner}"


def moved_on(theirs, levels, dealer, points, hooked):
    """The oracle's levels by team, next dealer and winner."""
    score = rules.score(points, theirs.score_step)
    by_side = rules.levels_after(theirs, levels[dealer % 2], levels[1 - dealer % 2], score, hooked)
    after = by_side[:: -1 if dealer % 2 else 1]
    winner = after.index(None) if None in after else None
    return [new or old for new, old in zip(after, levels, strict=True)], (dealer + 1 + (score > 0)) % 4, winner


def test_every_result_moves_the_levels_and_the_deal_as_the_oracle_does():
    rng = random.Random(0)
    for ours in drawn_rules(150):
        theirs, ranks = rules.Rules.from_json(ours.to_dict()), rules.RANKS[: rules.RANKS.index(ours.last_level) + 1]
        for level, points in product(ranks, [-10, *range(0, 245, 5), *range(280, 640, 40), 5240]):
            levels, dealer = rng.sample([level, rng.choice(ranks)], 2), rng.randrange(4)
            hooked = ours.jack_hook and levels[dealer % 2] == "J" and rng.random() < 0.5
            match = Match(ours, list(levels), dealer)
            match.record(dealer, points, hooked)
            assert (match.levels, match.dealer, match.winner) == moved_on(theirs, levels, dealer, points, hooked)


def test_a_deal_at_the_jack_hooks_when_the_oracles_does():
    hooks, player = [], load_agent("random")
    for seed, ours in enumerate(drawn_rules(40, 1)):
        ours, setup = replace(ours, jack_hook=seed % 8 > 0), replace(Setup.shuffled(random.Random(seed)), level="J")
        game = Game(ours, OurSetup(**asdict(setup)))

        def keeps_jacks(view, game=game):
            moves = [game.slots.names(move) for move in player.moves(take(game.sight(), np.zeros(8, int)))]
            game.play(cards := min(moves, key=lambda move: sum(card[1:] == "J" for card in move)))
            return cards

        (referee := Deal(rules.Rules.from_json(ours.to_dict()), setup, [keeps_jacks] * 4)).run()
        assert game.table["hooked"] == referee.hooked
        hooks.append(referee.hooked)
    assert 5 < sum(hooks) < 30


@pytest.mark.parametrize("seed", range(40))
def test_the_heuristic_plays_legally_and_sees_the_oracles_views_under_any_options(seed):
    """The oracle referees, and raises at an illegal move."""
    options, setup = random_deal(seed)
    game, heuristic = Game(options, setup), load_agent("heuristic")

    def player(view):
        assert unordered(game.view()) == unordered(view)
        cards = game.slots.names(heuristic.moves(game.sight())[0])
        game.play(cards)
        return cards

    referee = Deal(rules.Rules.from_json(options.to_dict()), setup, [player] * 4)
    assert (referee.run(), referee.points) == (game.scores, game.points)


def unordered(value, key=""):
    if isinstance(value, dict):
        return {name: unordered(each, name) for name, each in value.items()}
    if key in ("hand", "buried", "cards", "shown"):
        return sorted(value)
    return [unordered(each) for each in value] if isinstance(value, list) else value


def test_random_deals_under_all_options_have_no_dead_end_and_lose_no_card_or_point():
    finished = random_deals.played_out(3000, np.random.default_rng(0))
    random_deals.audit(finished)
    finished.table["points"][7] += 5
    with pytest.raises(SystemExit, match="in 1 deals .* the points of their tricks"):
        random_deals.audit(finished)


def test_the_yardstick_still_plays_the_moves_that_published_figures_were_measured_against():
    choose, digest = runpy.run_path(str(BENCHMARKS / "yardstick" / "bot.py"))["choose"], hashlib.sha256()
    for played, setup in deals("any", 6, lockstep.classic_rules):
        referee = Deal(played, setup, [choose] * 4)
        referee.run()
        digest.update(json.dumps([referee.bids, referee.buried, referee.plays]).encode())
    assert digest.hexdigest()[:16] == "f9309dfe54688492"


def test_the_yardstick_speaks_the_protocol():
    assert duel(f'cmd:"{sys.executable}" "{BENCHMARKS / "yardstick" / "bot.py"}"', "random", deals=4).score > 0
