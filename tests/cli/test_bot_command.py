"""`shuangsheng bot`."""

import io
import json
import subprocess
import sys

import numpy as np
import pytest
from positions import views_of_a_deal

from shuangsheng.agents import check_move, load_agent
from shuangsheng.agents.protocol import serve
from shuangsheng.env import Setup
from shuangsheng.env.game import Game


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
    pairs = zip(odd, answers([json.dumps(view).encode() for view in odd]), strict=True)
    answered = [(view, answer) for view, answer in pairs if "error" not in answer]
    assert 10 < len(answered) < len(odd) / 2  # such as a null for what may be left out
    for view, answer in answered:
        check_move(view, answer["cards"])
