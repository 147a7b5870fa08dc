"""`shuangsheng bot`, and the helpers that list and check a view's moves."""

import io
import itertools
import json
import math
import subprocess
import sys

import numpy as np
import pytest

from shuangsheng.agents import check_move, legal_moves, load_agent
from shuangsheng.agents.protocol import serve
from shuangsheng.env import IllegalMove, Setup
from shuangsheng.env.game import Game


def views_of_a_deal(rules, seed, player="random"):
    game, agent, views = Game(rules, Setup.shuffled(np.random.default_rng(seed))), load_agent(player), []
    while not game.over:
        views.append(game.view())
        game.play(agent.choose(views[-1]))
    return views


@pytest.fixture(scope="module")
def views():
    return views_of_a_deal("common", 0)


def answers(lines):
    written = io.StringIO()
    serve(load_agent("heuristic"), io.BytesIO(b"\n".join(lines)), written)
    return [json.loads(line) for line in written.getvalue().splitlines()]


def test_the_command_plays_a_deal_line_by_line_and_exits_when_its_input_ends():
    game = Game("app", Setup.shuffled(np.random.default_rng(1)))
    command = [sys.executable, "-m", "shuangsheng", "bot"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as bot:
        print("rubbish", file=bot.stdin, flush=True)
        assert "not UTF-8 JSON" in json.loads(bot.stdout.readline())["error"]
        while not game.over:
            print(json.dumps(game.view()), file=bot.stdin, flush=True)
            game.play(json.loads(bot.stdout.readline())["cards"])
    assert bot.returncode == 0


def test_a_bot_needs_no_memory(views):
    lines = [json.dumps(view).encode() for view in views]
    assert answers(lines[::-1]) == answers(lines)[::-1]


def test_unknown_fields_a_bom_crlf_and_blank_lines_change_nothing(views):
    view = views[20]
    odd = view | {"hand": view["hand"][::-1], "mood": 1, "rules": view["rules"] | {"future": True}}
    clean, same = answers([json.dumps(view).encode(), b" \r", json.dumps(odd).encode("utf-8-sig") + b"\r"])
    assert "cards" in clean and same == clean


@pytest.mark.parametrize(
    ("line", "reason"),
    [(b"{", "JSON"), (b"\xff\xfe", "JSON"), (b"[" * 99_999, "JSON"), (b"3", "object"), (b"x" * 3_000_000, "1 MB")],
    ids=["cut off", "binary", "deep", "a number", "long"],
)
def test_a_malformed_line_gets_one_error_and_the_bot_reads_on(views, line, reason):
    refused, answered = answers([line, json.dumps(views[0]).encode()])
    assert reason in refused["error"] and "cards" in answered


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda view: {"version": 2}, "version 2"),
        (lambda view: {"ask": "dance"}, "unknown ask"),
        (lambda view: {"seat": (view["seat"] + 1) % 4}, "out of turn"),
        (lambda view: {"hand": view["hand"][1:]}, "must hold"),
        (lambda view: {"hand": ["X1", *view["hand"][1:]]}, "unknown card"),
        (lambda view: {"hand": view["hand"][:1] * 3 + view["hand"][3:]}, "three copies"),
        (lambda view: {"trump": "S" if view["trump"] != "S" else "H"}, "trump is"),
        (lambda view: {"plays": view["plays"][1:]}, "out of turn"),
        (lambda view: {"rules": {"throws": "perhaps"}}, "throws"),
    ],
)
def test_an_impossible_view_gets_its_reason(views, change, reason):
    (answer,) = answers([json.dumps(views[30] | change(views[30])).encode()])
    assert reason in answer["error"]


def test_no_value_in_any_field_stops_the_bot_or_gets_an_illegal_move(views):
    values = (None, True, -1, 10**30, 1.5, "x", [], [None], [[]], [{}], {}, [{"seat": 0, "cards": 1, "dealt": 1}])
    bury = next(view for view in views if view["ask"] == "bury")
    odd = [view | {field: value} for view in (views[0], bury, views[-9]) for field in view for value in values]
    for view, answer in zip(odd, answers([json.dumps(view).encode() for view in odd]), strict=True):
        if "error" not in answer:
            check_move(view, answer["cards"])


def is_legal(view, cards):
    try:
        check_move(view, cards)
    except IllegalMove:
        return False
    return True


@pytest.mark.parametrize(("rules", "player"), [("app", "heuristic"), ("common", "random")])
def test_the_listed_moves_are_just_those_that_pass_the_check(rules, player):
    small = [view for view in views_of_a_deal(rules, 2, player) if len(view["hand"]) <= 6]
    assert len(small) > 8
    for view in small:
        hand = sorted(view["hand"])
        subsets = {cards for size in range(len(hand) + 1) for cards in itertools.combinations(hand, size)}
        listed = sorted(tuple(sorted(move)) for move in legal_moves(view))
        assert listed == sorted(cards for cards in subsets if is_legal(view, cards))


def test_millions_of_ways_to_bury_are_listed_only_as_far_as_asked(views):
    view = next(view for view in views if view["ask"] == "bury")
    assert math.comb(len(set(view["hand"])), 8) > 1_000_000
    moves = list(itertools.islice(legal_moves(view), 50))
    assert len(set(map(tuple, moves))) == 50 and all(is_legal(view, move) for move in moves)
