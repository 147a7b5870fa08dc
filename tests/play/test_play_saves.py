"""A match that lasts, taking a move back, and trying a position again."""

import errno
import json
import os
import shlex
import shutil
from contextlib import closing, nullcontext
from itertools import islice
from pathlib import Path

import pytest
from paths import SAMPLES
from play_support import Sitting

from shuangsheng.arena import read_records
from shuangsheng.env import Rules
from shuangsheng.env.rules import OPTIONS
from shuangsheng.play import saves, shelf
from shuangsheng.play.lineup import Lineup
from shuangsheng.play.saves import Command, Save

SAMPLE = SAMPLES / "table-v1.json"
OWN_BOT = "def choose(view): return view['legal'][0]"


def sit(folder, seed=0, name="random"):
    """As the command does."""
    lineup, save = Lineup(seed), Save(folder, Command([name, name], Rules.load("common")))
    sitting = Sitting(folder, "common", lineup.bots([name, name]).partner, seed, lineup, save)
    save.take_latest(is_bare=True)
    if not save.restore(sitting.table, lineup) and not save.problem:
        save.write(sitting.table)
    return sitting


def restarted(sitting):
    sitting.save.close()
    return sit(sitting.table.shelf.folder, seed=9)


def test_the_match_goes_on_from_any_moment_and_its_record_stays_whole(tmp_path):
    sitting = sit(tmp_path)
    for steps in (3, 9, 9, 9, 21, 200):
        *_, state = islice(sitting.states(), steps)
        assert (sitting := restarted(sitting)).state == state
    assert state["scene"]["result"]
    sitting.post("next-deal")
    state = (sitting := restarted(sitting)).finish()
    (record,) = tmp_path.glob("*.jsonl")
    assert state["deals"] == 2 == len({each.setup.deck for each in read_records(record)})
    (listed,) = sitting.get("records")["records"]
    assert (listed["saved"], listed["deals"], listed["levels"]) == (True, 2, state["next_levels"])


def test_two_tables_in_one_folder_keep_their_own_matches(tmp_path):
    first, second = sit(tmp_path, 1), sit(tmp_path, 2)
    states = [each.post("step") for each in (first, second)]
    assert [restarted(each).state for each in (first, second)] == states and states[0] != states[1]


def test_a_save_holds_no_command(tmp_path):
    (tmp_path / "bot.py").write_text("def choose(view): return view['legal'][0]")
    sitting = sit(tmp_path, name=f"py:{tmp_path / 'bot.py'}:choose")
    with sitting.lineup:
        sitting.post("step")
    assert "bot.py" not in sitting.save.path.read_text() and json.loads(sitting.save.path.read_text())["bots"] == [0, 0]


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:-9],
        lambda text: "",
        lambda text: "[]",
        lambda text: text.replace("S3", "S4", 1),
        lambda text: text.replace('"version": 2', '"version": 3'),
    ],
)
def test_a_save_that_cannot_be_read_is_set_aside(tmp_path, damage):
    (sitting := sit(tmp_path)).post("step")
    sitting.save.path.write_text(text := damage(sitting.save.path.read_text()))
    with pytest.warns(UserWarning, match="was moved to"):
        problem = restarted(sitting).state["problem"]
    assert Path(problem["where"]).read_text() == text


@pytest.mark.parametrize("version", [1, 2])
def test_the_stored_save_opens(tmp_path, version):
    sitting = sit(tmp_path)
    shutil.copy(SAMPLES / f"table-v{version}.json", sitting.save.path)
    state = restarted(sitting).state
    assert (state["scene"]["phase"], state["can_take_back"], state["rules"]["throws"]) == ("play", True, True)


def test_a_move_can_be_taken_back_and_the_record_says_so(tmp_path):
    sitting, phases = sit(tmp_path, seed=3), set()
    assert sitting.post("take-back")["refusal"]["rule"] == "not_now"
    for before in sitting.states():
        if before["ask"] and before["scene"]["phase"] not in phases:
            phases.add(before["scene"]["phase"])
            if not sitting.post("move", cards=sitting.post("hints")["hints"][-1]["cards"])["waits"]:
                sitting.post("step")
            assert {**sitting.post("take-back"), "version": 0} == {**before, "version": 0}
    assert {"bid", "play"} <= phases and sitting.post("take-back")["refusal"]
    sitting.post("next-deal")
    sitting.finish()
    assert [record.taken_back for record in read_records(next(tmp_path.glob("*.jsonl")))] == [True, False]


def test_autoplayed_moves_are_marked_through_restarts_and_taking_back_and_never_graded(tmp_path):
    sitting, own = sit(tmp_path, seed=3), []
    while not (state := sitting.state)["scene"]["result"]:
        if not state["ask"]:
            sitting.post("step")
            continue
        turn, advised = sitting.table.turn().turn, sitting.post("hints")["hints"][0]["cards"]
        if not sitting.post("autoplay")["scene"]["result"] and len(sitting.table.undo) % 3 == 0:
            (sitting := restarted(sitting)).post("take-back")
            sitting.post("move", cards=advised)
            own += [turn] * bool(advised)
    record = next(read_records(next(tmp_path.glob("*.jsonl"))))
    moves = {game.turn: move for game, move in record.replay()}
    assert own and [turn for turn, move in moves.items() if move.seat == 0 and not move.replaced] == own
    assert {move.seat for move in moves.values() if move.replaced} == {0}
    *frames, _ = sitting.get("replay", record=state["record"], deal=1)["frames"]
    assert [frame["move"]["replaced"] for frame in frames] == [move.replaced for move in moves.values()]
    graded = sitting.get("replay/grades", record=state["record"], deal=1, seat=0)["frames"]
    assert [frame["move"]["turn"] for frame in graded] == own


def test_any_position_can_be_tried_again_while_the_match_waits(tmp_path):
    sitting = sit(tmp_path)
    state = sitting.finish()
    record = next(read_records(next(tmp_path.glob("*.jsonl"))))
    for turn, (view, _) in islice(enumerate(record.decisions()), 0, None, 4):
        tried = sitting.post(f"try-again?record={state['record']}&deal=1&turn={turn}")
        assert tried["practice"] and tried["ask"] and tried["scene"]["phase"] == view["ask"]
        assert sorted(card["name"] for card in tried["scene"]["hands"][0]) == sorted(view["hand"])
    assert sitting.post("back-to-match") == state


@pytest.mark.parametrize("full_for_good", [(), (shelf,)], ids=["freed", "freed only for the save"])
@pytest.mark.parametrize("then", ["next-deal", "new-match"])
def test_a_deal_that_ends_on_a_full_disk_reaches_its_record(tmp_path, monkeypatch, full_for_good, then):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    sitting = sit(tmp_path)
    with monkeypatch.context() as lasting:
        for module in full_for_good:
            lasting.setattr(module, "write_whole", full)
        with monkeypatch.context() as patch:
            for module in (shelf, saves):
                patch.setattr(module, "write_whole", full)
            assert sitting.finish()["not_saved"]
            assert sitting.post(then, partner=5, opponents=5, rules={})["not_saved"]
        assert bool(sitting.post("step")["not_saved"]) == bool(full_for_good)
    restarted(sitting).finish()
    deals = [len(list(read_records(path))) for path in tmp_path.glob("*.jsonl")]
    assert deals == ([2] if then == "next-deal" else [1, 1])


@pytest.fixture
def played(shuangsheng, tmp_path, monkeypatch):
    """Runs the command, and gives what it said. `page` is a new match to start on the page meanwhile."""

    def run(*flags, page=None, status=0):
        def serve(server):
            for path in (tmp_path / "in-progress").glob("*.json"):  # the clock may be coarse
                os.utime(path, (0, path.stat().st_mtime - 10))
            if page:
                assert server.app.test_client().post("/api/new-match", json=page).status_code == 200
            run.table = server.app.test_client().get("/api/table").json
            server.server_close()

        monkeypatch.setattr("werkzeug.serving.BaseWSGIServer.serve_forever", serve)
        result = shuangsheng("play", "--games", tmp_path, "--port", 0, "--no-browser", *flags)
        assert result[0] == status, result
        return result[2]

    monkeypatch.setattr("shuangsheng.play.choices.warming_up", nullcontext)
    return run


def test_new_keeps_every_match_and_says_how_to_go_back(played, tmp_path):
    tables = [(played(*flags), played.table)[1] for flags in ([], ["--rules", "chaodipi"])]
    before = {path: path.read_bytes() for path in tmp_path.glob("in-progress/*.json")}
    resume = shlex.split(played("--new").splitlines()[0])[-2:]
    played("--new", "--rules", "chaodipi")
    assert {path: path.read_bytes() for path in before} == before and len([*tmp_path.glob("in-progress/*.json")]) == 4
    assert "under chaodipi" in played(*resume) and played.table == tables[1]
    assert "under app" in played("--resume", next(tmp_path.glob("in-progress/44b0f2fe4223-1.json")))
    assert played.table == tables[0]
    assert "not a saved match" in played("--resume", __file__, status=2)


def test_a_new_match_on_the_page_keeps_the_old_one_and_goes_by_its_own_rules(played):
    played("--rules", "app")
    first = played.table
    said = played("--rules", "app", page={"partner": 1, "opponents": 1, "rules": {"preset": "chaodipi"}})
    second = played.table
    assert "under app" in played(*shlex.split(said.splitlines()[-1])[-2:]) and played.table == first
    assert "under app" in played("--rules", "app") and played.table == first
    assert "under chaodipi" in played("--rules", "chaodipi") and played.table == second


@pytest.mark.parametrize("name", ["best@hard", "best-1@0.5", str(SAMPLES / "run-v1")])
def test_a_bare_command_seats_any_bot_that_is_no_program(played, name):
    played("--opponents", name)
    table = played.table
    assert "Going on" in played() and played.table == table and table["players"][1] == name


def test_a_match_whose_bot_is_gone_or_a_program_waits_untouched(played, tmp_path):
    shutil.copy(SAMPLES / "run-v1" / "best.safetensors", policy := tmp_path / "mine.safetensors")
    played("--partner", policy)
    (save,) = tmp_path.glob("in-progress/*.json")
    policy.write_bytes(b"")
    assert "mine.safetensors" in played(status=2) and save.exists()
    policy.unlink()
    assert "waits" in played() and save.exists()
    (bot := tmp_path / "bot.py").write_text(OWN_BOT)
    played(
        *(flags := ["--partner", f"py:{bot}:choose"]), page={"partner": 3, "opponents": 6, "rules": {"throws": True}}
    )
    table, resume = played.table, shlex.split(played("--new").splitlines()[0])[-2:]
    assert "needs its bots" in played(*resume, status=2)
    played("--opponents", flags[1], *resume)
    assert played.table == table


def test_a_bare_command_goes_on_with_the_last_match_or_offers_it(played, tmp_path):
    (bot := tmp_path / "bot.py").write_text(OWN_BOT)
    assert "Going on" not in played() + played("--rules", "common")
    assert "your match under common" in played()
    assert "your match under app" in played("--rules", "app") and "your match under app" in played()
    assert "Going on" not in played("--partner", f"py:{bot}:choose")
    assert "waits; go back to it with --resume" in played()
    assert "Going on" not in played("--new") and "your match under common" in played("--rules", "common")


def test_a_new_option_orphans_no_save(tmp_path, monkeypatch):
    command, options = Command(["random", "random"], Rules.load("common")), Rules.to_dict
    bare = Command(["best", "best"], Rules())
    assert bare.key == "44b0f2fe4223"  # as stored saves are named
    monkeypatch.setattr(Rules, "to_dict", lambda rules: options(rules) | {"new_option": False})
    monkeypatch.setitem(OPTIONS, "new_option", OPTIONS["rebury"])
    assert bare.key == "44b0f2fe4223"
    monkeypatch.undo()
    (tmp_path / "in-progress").mkdir()
    shutil.copy(SAMPLE, stored := tmp_path / "in-progress" / "0123456789ab-1.json")
    with closing(Save(tmp_path, command)) as save:
        save.take_latest(is_bare=False)
        assert save.path == stored


def test_each_seat_of_a_bot_with_a_memory_has_its_own_and_loses_it_before_a_deck_comes_again(tmp_path):
    (tmp_path / "bot.py").write_text(
        "import os\ndef choose(view):\n"
        f"    print(os.getpid(), view['seat'], file=open({str(tmp_path / 'log')!r}, 'a'))\n    return view['legal'][0]"
    )
    sitting = sit(tmp_path, name=f"py:{tmp_path / 'bot.py'}:choose")
    with sitting.lineup:
        record = sitting.finish()["record"]
        first = set((tmp_path / "log").read_text().splitlines())
        (tmp_path / "log").unlink()
        sitting.post(f"try-again?record={record}&deal=1&turn=0")
    assert len({line.split()[0] for line in first}) == len(first) >= 3
    assert not first & set((tmp_path / "log").read_text().splitlines())
