"""`botzone:COMMAND`, and the `legal` moves that other outside bots are sent."""

import json
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from positions import holding, views_of_a_deal

from shuangsheng.agents import BotError, legal_moves, load_agent
from shuangsheng.agents.outside.botzone_requests import CARDS
from shuangsheng.env import Rules, Setup
from shuangsheng.env.game import Game
from shuangsheng.env.offer import nearest_legal

ROOT = Path(__file__).parents[1]


def bot(way):
    return f'botzone:"{sys.executable}" -I -S "{ROOT / "tests" / "botzone_bot.py"}" {way}'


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


def test_a_move_that_our_rules_refuse_is_replaced_and_counted(shuangsheng):
    rules = ROOT / "examples" / "botzone.toml"
    status, output, errors = shuangsheng(
        "evaluate", bot("careless"), "heuristic", "--deals", 2, "--rules", rules, "--json"
    )
    assert (status, errors) == (0, "") and json.loads(output)["first_replaced_moves"] > 10
    assert Rules.load(rules).self_counter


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
