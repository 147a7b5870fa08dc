"""`cmd:` and `py:` bots, well behaved and not."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from shuangsheng.agents import load_agent
from shuangsheng.agents.outside import process
from shuangsheng.agents.outside.process import LineProcess
from shuangsheng.arena import duel, read_records
from shuangsheng.env import encode

UNRULY = Path(__file__).with_name("unruly_bot.py")
NEVER = -1


class Pen:
    """Where unruly bots leave their traces."""

    def __init__(self, folder):
        self.folder = folder

    def bot(self, how, after):
        return f'cmd:"{sys.executable}" -S "{UNRULY}" {how} {after} "{self.folder}"'

    def views(self):
        """For each process of a bot, the views that it was given."""
        texts = [path.read_text() for path in self.folder.iterdir()]
        return [[json.loads(line) for line in text.splitlines()] for text in texts if text]

    def alive(self):
        pids = {int(path.name) for path in self.folder.iterdir()}
        running = psutil.process_iter(["status"])
        return [each for each in running if each.pid in pids and each.info["status"] != psutil.STATUS_ZOMBIE]


@pytest.fixture
def pen(tmp_path):
    (tmp_path / "pen").mkdir()
    yield (pen := Pen(tmp_path / "pen"))
    if sys.platform != "win32":  # which cannot trace the children of a process that has died
        wait_for(lambda: not pen.alive())


def is_worker(child):
    with suppress(psutil.Error):  # a bot may have just ended
        return "spawn_main" in str(child.cmdline())


def wait_for(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.1)
    pytest.fail("it did not happen")


def test_a_program_and_a_function_with_one_strategy_are_exactly_even(pen):
    result = duel(pen.bot("well", NEVER), f"py:{UNRULY}:talk", deals=4)
    assert (result.win_rate, result.score, result.score_ci) == (0.5, 0, 0)


def test_a_bot_is_given_its_own_seats_views_and_nothing_else(pen, shuangsheng, tmp_path):
    assert (
        shuangsheng("evaluate", pen.bot("well", NEVER), "heuristic", "--deals", 2, "--record", tmp_path / "r")[0] == 0
    )
    assert sorted(list({view["seat"] for view in views}) for views in pen.views()) == [[0], [1], [2], [3]]
    views = sum(pen.views(), [])
    true_views = [
        game.view()
        for record in read_records(tmp_path / "r")
        for game, move in record.replay()
        if record.players[move.seat] != "heuristic"
    ]
    for view in views:
        assert view.pop("legal")
        view.pop("more_legal", None)
    assert len(views) > 40 and all(view in true_views for view in views if view["ask"] != "bid")
    assert all(encode(view)["action_mask"].any() for view in views)


@pytest.mark.parametrize(
    ("words", "processes"),
    [
        (["random", "--deals", 4], 4),
        (["random", "--deals", 4, "--isolate"], 8),
        (["random", "heuristic", "--deals", 4], 8),
    ],
    ids=["a duel", "isolated", "a round robin"],
)
def test_no_process_sees_a_deck_twice_or_from_two_seats(pen, shuangsheng, words, processes):
    assert shuangsheng("evaluate", pen.bot("well", NEVER), *words, "--workers", 1)[0] == 0
    assert len(pen.views()) == processes
    for views in pen.views():
        plays = [view for view in views if view["ask"] == "play" and len(view["plays"]) < 4]
        assert len({view["seat"] for view in views}) == 1
        assert len({(view["level"], view["first"]) for view in plays}) == len(plays)


def test_a_bot_that_meets_itself_has_other_processes_in_each_team(pen, shuangsheng):
    assert shuangsheng("evaluate", *[pen.bot("well", NEVER)] * 2, "--deals", 2)[0] == 0
    assert len(pen.views()) == 8


@pytest.mark.parametrize(
    ("how", "reason"),
    [
        ("crash", "exited with status 1 without answering, after saying 'out of ideas'"),
        ("hang", "no answer within 2 s"),
        ("mutter", "no answer within 2 s"),
        ("flood", "flooded its output"),
        ("chatter", "flooded its output"),
        ("rubbish", "answered 'hello', which is not JSON"),
        ("illegal", "made an illegal move: player_"),
        ("null", "a list of at most 108 card names"),
        ("error", "answered with the error 'no idea'"),
    ],
)
def test_a_fault_stops_with_the_name_the_reason_the_view_and_the_results_so_far(
    pen, shuangsheng, tmp_path, how, reason
):
    bot, record = pen.bot(how, 70), tmp_path / "r"
    flags = "--move-timeout", 2, "--workers", 1  # on a busy machine, more workers would start, each with its own bots
    status, out, err = shuangsheng("evaluate", "random", bot, *flags, "--json", "--record", record)
    line = err.splitlines()[-1]
    assert status == 2 and line.startswith(f"error: {bot} ") and reason in line and len(err) < 9000
    assert json.loads(line.partition("given the view ")[2]) == max(pen.views(), key=len)[-1]
    result = json.loads(out)
    assert 0 < result["deals"] == len(list(read_records(record))) < 12 and reason in result["stopped"]


@pytest.mark.filterwarnings("always")
@pytest.mark.parametrize("how", ["crash", "illegal"])
def test_on_error_random_plays_on_and_shows_the_count(pen, shuangsheng, tmp_path, how):
    flags = "--deals", 4, "--on-error", "random", "--record", tmp_path / "r"
    status, out, err = shuangsheng("evaluate", pen.bot(how, 9), "random", *flags)
    faults = sum(len(views) > 9 for views in pen.views())
    marked = [(r, game.view()) for r in read_records(tmp_path / "r") for game, move in r.turns() if move.replaced]
    refused = [views[9] for views in pen.views() if len(views) > 9]
    assert sorted(str(view["hand"]) for _, view in marked) == sorted(str(view["hand"]) for view in refused)
    header, bots_row, randoms_row = out.split("Result\n")[1].splitlines()[:3]
    assert status == 0 and out.startswith("4 duplicate deals") and "warning: moves were replaced" in err
    assert header.endswith("moves replaced") and bots_row.endswith(f" {faults}") and randoms_row.endswith(" 0")
    assert faults == 4 if how == "illegal" else faults > 4  # only a crash starts it again


@pytest.mark.parametrize(
    ("name", "reason"), [("fail", "ZeroDivisionError: division by zero at unruly_bot.py, line"), ("hang", "no answer")]
)
def test_a_function_that_raises_or_hangs_is_named(shuangsheng, name, reason):
    status, out, err = shuangsheng(
        "evaluate", f"py:{UNRULY}:{name}", "random", "--move-timeout", 1 if name == "hang" else 60
    )
    assert (status, out) == (2, "") and reason in err and "Traceback" not in err


def test_a_bots_printing_is_shown_only_when_asked_for(capfd):
    with load_agent(f"py:{UNRULY}:talk") as bot:
        for bot.show_stderr in (False, True):
            duel(bot, "random", deals=2)
            assert ("thinking aloud" in capfd.readouterr().err) == bot.show_stderr


def test_compiling_the_package_does_not_count_as_thinking():
    assert process.COMPILE_NOTICE in (Path(process.__file__).parents[2] / "env/engine/jit.py").read_bytes()
    script = (
        f"import os, time; os.write(2, {process.COMPILE_NOTICE}); print(1); input(); time.sleep(2); print(2); input()"
    )
    bot = LineProcess([sys.executable, "-uSc", script])
    assert (bot.ask(b"", 60), bot.ask(b"\n", 0.5)) == (b"1", b"2")
    bot.close()


def test_a_commands_version_changes_with_its_file(tmp_path):
    versions = set()
    for text in ("one", "one", "two"):
        (tmp_path / "bot.py").write_text(text)
        versions.add(load_agent(f'cmd:"{sys.executable}" "{tmp_path / "bot.py"}"').version)
    assert len(versions) == 2


def test_a_fault_in_a_worker_stops_the_same_way(pen, shuangsheng):
    status, out, err = shuangsheng("evaluate", pen.bot("crash", 80), "random", "--workers", 2, "--json")
    assert status == 2 and "out of ideas" in err and json.loads(out)["deals"] > 2


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize(("workers", "stop"), [(2, signal.SIGINT), (1, signal.SIGTERM)])
def test_an_interrupt_prints_the_results_so_far_and_ends_hung_bots(pen, tmp_path, workers, stop):
    words = pen.bot("hang", 80), "random", "--workers", workers, "--move-timeout", 600, "--record", tmp_path / "r"
    command = [sys.executable, "-m", "shuangsheng", "evaluate", "--json", *map(str, words)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as run:
        try:
            wait_for(lambda: any(path.read_bytes().count(b"\n") > 80 for path in pen.folder.iterdir()))
        finally:
            os.killpg(run.pid, stop)  # as a terminal does
        out, err = run.communicate()
    result = json.loads(out)
    assert run.returncode == 130 and b"Traceback" not in err and result["stopped"] == "interrupted"
    assert result["deals"] == len(list(read_records(tmp_path / "r"))) > 0


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("command", ["evaluate", "review"])
def test_after_kill_9_no_worker_or_hung_bot_stays(pen, shuangsheng, tmp_path, command):
    shuangsheng("evaluate", "random", "heuristic", "--deals", 40, "--record", tmp_path / "r")
    words = [pen.bot("hang", 40), "random", "--move-timeout", 600]
    words = words if command == "evaluate" else [tmp_path / "r", "--advisor", "best@expert:1"]
    with psutil.Popen([sys.executable, "-m", "shuangsheng", command, "--workers", "2", *map(str, words)]) as run:
        try:
            wait_for(lambda: len([each for each in run.children() if is_worker(each)]) == 2)
            wait_for(lambda: command == "review" or any(len(views) > 40 for views in pen.views()))
            started = run.children(recursive=True)
        finally:
            run.kill()
    wait_for(lambda: not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in started))


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_a_bot_is_guarded_from_the_moment_that_it_starts():
    script = """
import os, subprocess, sys
from shuangsheng.agents.outside import process

class Fatal(subprocess.Popen):
    def __init__(self, command, *args, **more):
        super().__init__(command, *args, **more)
        if command == ["sleep", "600"]:
            print(self.pid, flush=True)
            os.kill(os.getpid(), 9)

subprocess.Popen = Fatal
process.LineProcess(["sleep", "600"])
"""
    pid = int(subprocess.run([sys.executable, "-c", script], capture_output=True).stdout)
    with suppress(psutil.NoSuchProcess):
        wait_for(lambda: psutil.Process(pid).status() == psutil.STATUS_ZOMBIE)
