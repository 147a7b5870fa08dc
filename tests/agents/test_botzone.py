"""`botzone:COMMAND`, and the `legal` moves that other outside bots are sent."""

import json
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from paths import ROOT
from positions import holding, views_of_a_deal

from shuangsheng.agents import BotError, check_move, legal_moves, load_agent
from shuangsheng.agents.outside.botzone_requests import CARDS
from shuangsheng.agents.outside.botzone_rules import RULES, botzone_allows
from shuangsheng.arena import read_records, review
from shuangsheng.env import IllegalMove, Rules, Setup
from shuangsheng.env.game import Game
from shuangsheng.env.views.offer import nearest_legal


def bot(way):
    return f'botzone:"{sys.executable}" -I -S "{Path(__file__).with_name("botzone_bot.py")}" {way}'


def test_the_cards_have_botzones_numbers():
    assert [CARDS[number] for number in (0, 5, 38, 51, 52, 53)] == ["SA", "H2", "C10", "DK", "LJ", "BJ"]


def test_a_bot_plays_alike_whichever_way_it_keeps_its_state(shuangsheng, tmp_path):
    plays = []
    for way in ("history", "data", "running"):
        record = tmp_path / f"{way}.jsonl"
        status, output, _ = shuangsheng(
            "evaluate", bot(way), bot("running"), "--deals", 2, "--json", "--record", record, "--workers", 1
        )
        assert status == 0 and json.loads(output)["first_replaced_moves"] == 0
        plays.append([json.loads(line)["plays"] for line in record.read_text().splitlines()])
    assert plays[0] == plays[1] == plays[2]


def test_a_move_that_only_our_rules_refuse_is_replaced_counted_and_left_out_of_a_review(shuangsheng, tmp_path):
    record = tmp_path / "deals.jsonl"
    status, output, errors = shuangsheng(
        "evaluate", bot("thrower"), "random", "--deals", 2, "--json", "--record", record
    )
    turns = [(n, game.turn, move) for n, each in enumerate(read_records(record), 1) for game, move in each.turns()]
    replaced = {(number, turn) for number, turn, move in turns if move.replaced}
    assert (status, errors) == (0, "") and json.loads(output)["first_replaced_moves"] == len(replaced) > 2
    judged = {(move["deal"], move["turn"]) for move in review(record, advisor="best@expert:1")["moves"]}
    assert judged == {(number, turn) for number, turn, _ in turns} - replaced
    assert shuangsheng("replay", record)[1].count("(replaced)") == len(replaced)


def test_a_move_that_both_games_refuse_is_the_bots_fault(shuangsheng):
    status, output, errors = shuangsheng("evaluate", bot("careless"), "heuristic", "--deals", 2)
    assert (status, output) == (2, "") and "made an illegal move" in errors


@pytest.mark.parametrize(
    ("lead", "hand", "cards", "allowed"),
    [
        ("SA SA", "S3 S3 S9 SK", "", False),
        ("SA SA", "S3 S3 S9 SK", "S9 SK", False),
        ("SA SA SK", "S3 S3 S9 SQ S8", "S8 S9 SQ", True),
        ("SA SA SK SK SQ SQ", "S3 S3 S4 S4 S7 S7 S9 S9", "S3 S3 S7 S7 S9 S9", True),
        ("SA SA SK SK", "S3 S3 S4 S4 S7 S7", "S3 S3 S7 S7", False),
        ("H9 H9 H10 H10", "LJ LJ BJ BJ H3 H3 H5 H5", "H3 H3 H5 H5", True),
        ("H9 H9 H10 H10", "LJ LJ BJ BJ H3 H3 H4 H4", "H3 H3 LJ LJ", False),
    ],
)
def test_the_follows_that_botzone_allows(lead, hand, cards, allowed):
    view = holding(lead, hand, throws=True).put(lead).view()
    with pytest.raises(IllegalMove):
        check_move(view, cards.split())
    assert botzone_allows(view, {}, cards.split()) == allowed


def test_the_example_has_botzones_options():
    assert Rules.load(ROOT / "examples" / "botzone.toml") == RULES and RULES.kitty_multiplier == "flat"


def test_globaldata_reaches_the_same_seats_next_deal_and_no_other_seat(shuangsheng, tmp_path):
    assert shuangsheng("evaluate", bot(f'running "{tmp_path / "log"}"'), "random", "--deals", 4, "--workers", 1)[0] == 0
    assert sorted((tmp_path / "log").read_text().splitlines()) == [f"{s} {x}" for s in range(4) for x in ("x", "xx")]


def test_one_agent_serves_several_seats_and_deals_from_views():
    with load_agent(bot("running")) as agent:
        games = [Game("app", Setup.shuffled(np.random.default_rng(seed))) for seed in range(2)]
        while going := [game for game in games if not game.over]:
            for game in going:
                game.play(agent.choose(game.view()))
        assert agent.replaced == 0


def test_rubbish_is_a_fault_that_names_the_request():
    with load_agent(bot("rubbish")) as agent, pytest.raises(BotError, match='not JSON like.*"stage":"deal"'):
        agent.choose(views_of_a_deal("app", 0)[0])


@pytest.mark.parametrize(
    ("wanted", "nearest"), [("S3 SK", "S3 SK"), ("SK H2", "S3 SK"), ("SK", "S3 SK"), ("S3 S9 SK", "S3 S9")]
)
def test_the_nearest_legal_move(wanted, nearest):
    game = holding("SA SA", "S3 S5 S9 SK").put("SA SA")
    assert game.slots.names(nearest_legal(game.sight(), game.slots.pack(wanted.split()))) == nearest.split()


def test_an_outside_bot_is_sent_the_legal_moves_and_told_when_there_are_more():
    agent, game = load_agent(f'cmd:"{sys.executable}"'), Game("app", Setup.shuffled(np.random.default_rng(0)))
    while not game.over:
        sent = agent._view(game.sight())
        assert sent.get("more_legal") or sent["legal"] == list(legal_moves(game.view()))
        assert sent.get("more_legal", False) == (game.phase == "bury") or game.phase == "play"
        game.play(sent["legal"][-1])


@pytest.mark.skipif(not shutil.which("node") and not os.environ.get("CI"), reason="needs Node.js")
def test_the_example_in_javascript_plays_by_those_moves_alone(shuangsheng):
    command = f'cmd:node "{ROOT / "examples" / "bots" / "simple.js"}"'
    status, output, _ = shuangsheng("evaluate", command, "random", "--deals", 4, "--rules", "common", "--json")
    assert status == 0 and json.loads(output)["deals"] == 4
