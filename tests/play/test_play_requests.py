"""Requests and command lines that must be refused. Every request goes to a table that the test itself starts."""

import argparse
import codecs
import json
import re
import shlex
import signal
import subprocess
import sys
import urllib.request

import pytest
from paths import ROOT
from play_support import Sitting

from shuangsheng.cli import play
from shuangsheng.play import app, server

POSTS = ["step", "move", "autoplay", "next-deal", "new-match", "options", "hints"]


@pytest.fixture(scope="module")
def at_turn(tmp_path_factory):
    sitting = Sitting(tmp_path_factory.mktemp("games"))
    sitting.finish()
    sitting.post("next-deal")
    sitting.until(lambda state: state["scene"]["phase"] == "play" and state["ask"])
    return sitting


@pytest.fixture
def sitting(at_turn):
    """A table at the person's turn in its second deal, which the test must leave as it is."""
    before = at_turn.state
    yield at_turn
    assert at_turn.state == before


@pytest.fixture
def line(sitting):
    return next(sitting.table.shelf.folder.iterdir()).read_text()


def legal_move(sitting):
    return {"version": sitting.table.version, "cards": sitting.post("hints")["hints"][0]["cards"]}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "table.example"},
        {"Host": "localhost.table.example"},
        {"Host": "127.0.0.1.table.example:8108", "Origin": "http://127.0.0.1.table.example:8108"},
        {"Origin": "http://table.example"},
        {"Origin": "http://localhost:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(sitting, headers):
    assert sitting.client.get("/api/table", headers=headers).status_code == 403
    assert sitting.client.post("/api/move", json=legal_move(sitting), headers=headers).status_code == 403


@pytest.mark.parametrize("host", ["127.0.0.1:8108", "localhost:9000", "LOCALHOST"])
def test_the_tables_own_page_is_answered(sitting, host):
    response = sitting.client.get("/api/table", headers={"Host": host, "Origin": f"http://{host}"})
    assert response.status_code == 200 and "default-src 'self'" in response.headers["Content-Security-Policy"]


@pytest.mark.parametrize("path", POSTS)
def test_a_malformed_request_changes_nothing(sitting, path):
    version = sitting.table.version
    bodies = [b"", b"{", b"[]", b"null", b"\xff\xfe\x00", b"[" * 4000, b"{}", b" " * 5000, b'{"version": true}']
    for body in [*bodies, b'{"version": "%d"}' % version, b'{"version": %d.0}' % version]:
        response = sitting.client.post(f"/api/{path}", data=body, mimetype="application/json")
        assert response.status_code in (400, 411, 413) and response.json["error"]
    assert sitting.client.post(f"/api/{path}", data=json.dumps(legal_move(sitting))).status_code == 415
    assert sitting.client.get(f"/api/{path}").status_code == 405


@pytest.mark.parametrize("cards", [None, "S3", {"S3": 1}, [3], [["S3"]], ["X9"], ["BJ"] * 3, ["S3"] * 200, []])
def test_cards_that_are_no_move_change_nothing(sitting, cards):
    assert set(sitting.post("move", cards=cards)) in ({"refusal"}, {"kind", "error"})


@pytest.mark.parametrize("path", [path for path in POSTS if path != "new-match"])
def test_a_stale_tab_is_told_the_present_position(sitting, path):
    body = legal_move(sitting) | {"version": sitting.table.version - 1, "partner": 5, "opponents": 5, "rules": {}}
    answer = sitting.post(path, **body)
    assert answer["kind"] == "stale" and answer["table"] == sitting.state


def test_a_request_sent_twice_counts_once(tmp_path):
    sitting = Sitting(tmp_path)
    version = sitting.table.version
    once = sitting.post("step", version=version)
    assert sitting.post("step", version=version)["table"] == once


def test_a_request_cannot_name_an_agent_or_a_file(sitting, tmp_path, monkeypatch):
    monkeypatch.setattr("shuangsheng.play.lineup.seated", lambda name, _: pytest.fail(f"loaded {name}"))
    for agent in ["cmd:bot", "py:bot:move", str(tmp_path), "random", -1, 6, True, 1.0, None]:
        assert "partner must be" in sitting.post("new-match", partner=agent, opponents=5, rules={})["error"]
    (rules := tmp_path / "rules.toml").write_text("throws = true")
    for named in [str(rules), {"preset": str(rules)}, {"throws": "maybe"}, {"must_play": [[]]}]:
        assert sitting.post("new-match", partner=5, opponents=5, rules=named)["kind"] == "request"
    saved = next(sitting.table.shelf.folder.iterdir())
    for record in [str(saved), f"saved-../{saved.parent.name}/{saved.name}", "given", ""]:
        assert "no longer has it" in sitting.get("replay", record=record, deal=1)["error"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_record_opens_as_windows_saves_it(sitting, line, encoding):
    record = sitting.upload(f"\n{line}\n{line}".replace("\n", "\r\n").encode(encoding))["id"]
    replay = sitting.get("replay", record=record, deal=2)
    assert (replay["name"], replay["deal"], replay["deals"]) == ("deals.jsonl", 2, 2)


def test_a_broken_record_says_what_is_wrong(sitting, line):
    deal = json.loads(line)
    for content, cause in [
        (codecs.BOM_UTF8, "holds no deals"),
        (b"\x89PNG\r\n\x00\xff", "not JSON"),
        (line[:500].encode(), "cut off"),
        (b"x" * (2 << 20), "longer than the limit"),
        (json.dumps(deal | {"version": 99}).encode(), "version 99"),
    ]:
        answer = sitting.upload(content)
        assert answer["kind"] == "record" and cause in answer["error"]
    record = sitting.upload(json.dumps(deal | {"buried": ["BJ"]}).encode())["id"]
    assert "line 1" in sitting.get("replay", record=record, deal=1)["error"]
    record = sitting.upload((line + line[:500]).encode())["id"]
    assert sitting.get("replay", record=record, deal=1)["frames"]
    for number, cause in [(2, "deal 2 is cut off"), (0, "whole number"), ("two", "whole number")]:
        assert cause in sitting.get("replay", record=record, deal=number)["error"]


def test_an_oversized_record_is_refused_unread(sitting):
    claimed = {"CONTENT_LENGTH": str((app.MAX_RECORD_MB << 20) + 1)}
    response = sitting.client.post("/api/records", mimetype="application/octet-stream", environ_overrides=claimed)
    assert response.status_code == 413 and "--replay FILE" in response.json["error"]


def test_a_port_in_use_is_one_line(shuangsheng):
    with server.listen(0) as taken:
        host, port = taken.getsockname()
        status, out, err = shuangsheng("play", "--port", port)
    assert host == "127.0.0.1" and (status, out) == (2, "")
    assert err.startswith(f"error: port {port} is in use; choose another") and err.count("\n") == 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--port", "70000"], "--port must be"),
        (["--seed", "-1"], "--seed must be"),
        (["--rules", "comon"], 'did you mean "common"'),
        (["--partner", "bset"], 'did you mean "best"'),
        (["--advisor", "random"], "name a policy"),
        (["--replay", "missing.jsonl"], "cannot read missing.jsonl"),
        (["--replay", __file__], "line 1"),
        (["--games", __file__], "is a file"),
    ],
)
def test_a_bad_command_line_is_one_line(shuangsheng, words, cause):
    status, _, err = shuangsheng("play", "--port", 0, "--partner", "random", "--opponents", "random", *words)
    assert status == 2 and cause in err and err.count("\n") == 1


def test_the_command_serves_a_table_with_an_outside_bot_and_a_record(tmp_path, line):
    (tmp_path / "one.jsonl").write_text(line)
    (tmp_path / "bot.py").write_text(
        "from shuangsheng.agents import legal_moves\ndef move(view):\n    return next(iter(legal_moves(view)))\n"
    )
    words = ["play", "--port", "0", "--no-browser", "--games", "games", "--replay", "one.jsonl"]
    command = [sys.executable, "-m", "shuangsheng", *words, "--partner", "py:bot.py:move", "--opponents", "best@easy"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as table:
        try:
            address = re.fullmatch(r"The table is at (\S+)/#record=given\n", table.stdout.readline())[1]

            def ask(path, body=None):
                data = body and json.dumps(body).encode()
                request = urllib.request.Request(f"{address}/api/{path}", data, {"Content-Type": "application/json"})
                with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
                    return json.load(response)

            assert ask("replay?record=given&deal=1")["name"] == "one.jsonl"
            state = ask("table")
            assert state["players"] == ["person", "best@easy", "py:bot.py:move", "best@easy"]
            while not state["scene"]["last_trick"]:
                body = {"version": state["version"]}
                if state["ask"]:
                    body["cards"] = ask("hints", body)["hints"][0]["cards"]
                state = ask("move" if state["ask"] else "step", body)
        finally:
            table.send_signal(signal.SIGTERM)
        assert "Traceback" not in table.communicate()[1]


def test_the_manuals_commands_parse():
    manual = (ROOT / "docs" / "play.md").read_text(encoding="utf-8")
    play.add_arguments(parser := argparse.ArgumentParser())
    commands = re.findall(r"^shuangsheng play(.*)$", manual, re.MULTILINE)
    assert len([parser.parse_args(shlex.split(command, comments=True)) for command in commands]) > 2
