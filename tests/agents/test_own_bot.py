"""An `Agent` subclass or a plain function, wherever Python takes an agent."""

import random
import re
import runpy
import subprocess
import sys
import threading
from pathlib import Path

import gymnasium
import pytest
import torch
from paths import ROOT
from training_support import UPDATE

from shuangsheng.agents import Agent, BotError, check_move, legal_moves, load_agent
from shuangsheng.arena import duel
from shuangsheng.env import BatchEnv, shuangsheng_v0
from shuangsheng.errors import InputError
from shuangsheng.training import train

EXAMPLE = ROOT / "examples" / "own_bot.py"


def lowest(view):
    return next(legal_moves(view))


class Diarist(Agent):
    """It skips `__init__`, uses names that the package's own agents have too, and holds what cannot be copied."""

    diaries = []  # of all copies

    def __init__(self):
        self.moves, self.rng, self.notes = [], random.Random(0), {"lock": threading.Lock(), "seats": set()}

    def choose(self, view):
        self.diaries += [self.notes["seats"]] * (not self.moves)
        self.notes["seats"].add(view["seat"])
        self.moves.append(self.rng.choice([lowest(view)]))
        return self.moves[-1]


@pytest.fixture
def seats_seen():
    """For each copy of a `Diarist` that has played, the seats whose hands it saw."""
    Diarist.diaries.clear()
    return lambda: sorted(map(sorted, Diarist.diaries))


def test_a_subclass_and_a_function_duel_and_no_copy_sees_two_hands(seats_seen):
    diarist = Diarist()
    assert duel(diarist, lowest, "common", 4).win_rate_ci == 0
    assert seats_seen() == [[0], [1], [2], [3]] and not diarist.moves
    duel(diarist.choose, diarist.choose, deals=2)
    assert seats_seen() == sorted([[0], [1], [2], [3]] * 3)


def test_a_bot_whose_copies_would_share_a_process_is_refused():
    diarist = Diarist()
    with (
        subprocess.Popen([sys.executable, "-Sc", ""]) as diarist.engine,
        pytest.raises(InputError, match="holds a Popen"),
    ):
        duel(diarist, "random", deals=2)


def test_the_example_follows_the_seed_and_plays_by_name(capsys):
    helper = runpy.run_path(str(EXAMPLE), run_name="__main__")["Helper"]()
    assert "win_rate" in capsys.readouterr().out
    assert duel(helper, "random", deals=10, seed=1) == duel(helper, "random", deals=10, seed=1)
    assert duel(f"py:{EXAMPLE}:Helper", "random", deals=2).deals == 2


@pytest.mark.parametrize(
    ("bot", "error", "words"),
    [
        (lambda view: ["BJ"] * 3, BotError, "illegal move.*given the view"),
        (lambda view: None, BotError, "illegal move"),
        (Agent(), InputError, "no choose"),
        (Diarist, InputError, r"Diarist\(\)"),
    ],
)
def test_a_faulty_bot_is_named(bot, error, words):
    with pytest.raises(error, match=words):
        duel(bot, "random", deals=2)


def test_they_sit_in_the_gymnasium_environment(seats_seen):
    diarist = Diarist()
    env, over = gymnasium.make("shuangsheng:Shuangsheng-v0", partner=diarist, opponents=diarist), False
    info = env.reset(seed=0)[1]
    while not over:
        _, reward, over, _, info = env.step(info["action_mask"].argmax())
    assert reward != 0 and len(diarist.moves) > 10 and seats_seen() == [[1], [2], [3]]


def test_they_teach_oppose_and_measure_in_training_and_must_be_given_again_to_resume(tiny, seats_seen):
    bots = {"imitate": Diarist(), "opponent": Diarist(), "eval_opponent": lowest}
    run = train(tiny, tiny.parent / "run", steps=4 * UPDATE, **bots)
    assert {*map(tuple, seats_seen())} == {(0,), (1,), (2,), (3,)}  # each copy of a bot holds one seat
    assert {"lowest", "Diarist"} < run.summary["results"].keys()
    with pytest.raises(InputError, match="opponent was the Python object 'Diarist'"):
        train(out=run.folder, resume=True, steps=5 * UPDATE)
    assert train(out=run.folder, resume=True, steps=5 * UPDATE, **bots).summary["steps"] == 5 * UPDATE


def test_the_environment_gives_its_position_as_a_view():
    env = shuangsheng_v0.env()
    env.reset(seed=0)
    while env.unwrapped.view()["ask"] != "bury":
        env.play([])
    view, other = env.unwrapped.view(), f"player_{(env.game.seat + 1) % 4}"
    env.step(env.last()[0]["action_mask"].argmax())
    assert env.unwrapped.view() == view
    check_move(view, lowest(view))
    assert env.unwrapped.view(other)["ask"] is None and len(env.unwrapped.view(other)["hand"]) == 25


@pytest.mark.parametrize("name", ["bot.py", "bot-1.2.py", "json.py"])
def test_the_very_file_named_is_loaded(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path(name).write_text("import json\ndef choose(view):\n    return json.loads('[]')\n")
    with load_agent(f"py:{name}:choose") as agent:
        assert agent.choose({"ask": "bid", "seat": 0, "level": "7", "first": 0, "dealt": 1, "hand": ["H7"]}) == []
    with pytest.raises(InputError, match="No such file"):
        load_agent(f"py:nowhere/{name}:choose")


def test_the_pages_examples_run(capsys):
    page = (EXAMPLE.parents[1] / "docs" / "bring-your-own.md").read_text("utf-8")
    network, bot = re.findall("```python\n(.*?)```", page, re.DOTALL)
    exec(network, names := {})
    seen = BatchEnv(2, observation=names["Tiny"].observation).reset()
    assert names["Tiny"]()(torch.from_numpy(seen.observation), None).shape == (2, 55)
    exec(bot, {})
    assert "win_rate" in capsys.readouterr().out
