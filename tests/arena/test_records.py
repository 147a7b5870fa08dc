"""Game records, and `shuangsheng replay`."""

import gzip
import json
import re

import numpy as np
import pytest
from paths import SAMPLES

from shuangsheng.agents import load_agent
from shuangsheng.arena import read_records, record_line
from shuangsheng.arena.records import CutOffWarning
from shuangsheng.arena.report.transcript import transcript
from shuangsheng.cli import main
from shuangsheng.env import Rules, Setup
from shuangsheng.env.game import Game
from shuangsheng.errors import InputError

SAMPLE = SAMPLES / "record-v1.jsonl"
TEXT = SAMPLE.read_text()
LINES = TEXT.splitlines()
POINTS = [json.loads(line)["points"] for line in LINES]


def replayed(content):
    return [record.finished().points for record in read_records(content)]


def with_second_deal_changed(change):
    deal = json.loads(LINES[1])
    change(deal)
    return f"{LINES[0]}\n\n{json.dumps(deal)}\n".encode()


def test_the_first_version_still_replays():
    assert replayed(SAMPLE) == POINTS
    assert len(POINTS) == 2


def test_any_deal_replays_exactly():
    rng, agent, seen = np.random.default_rng(0), load_agent("random"), set()
    for number in range(60):
        rules = Rules(*(rng.random(2) < 0.5), rng.choice(["first", "last"]), *(rng.random(2) < 0.5))
        game = Game(rules, Setup.shuffled(rng, {"level": "2"} if number % 2 else {"attackers_level": "9"}))
        while not game.over:
            # Some deals have no bid, and some only after the last card.
            if game.phase == "bid" and game.view()["dealt"] < (0, 100, 101)[number % 3]:
                game.play([])
            else:
                game.step(agent.actions(game.sight())[0])
        line = record_line(game, "abcd")
        (record,) = read_records(line.encode())
        again = record.finished()
        assert (again.setup, again.rules, again.scores) == (game.setup, rules, game.scores)
        assert [again.view(seat) for seat in range(4)] == [game.view(seat) for seat in range(4)]
        assert record_line(again, record.players) == line
        seen |= {mark for mark in ('"shown"', '"bids":[]', '"dealt":100') if mark in line}
    assert len(seen) == 3


def test_an_unfinished_deal_is_not_recorded():
    with pytest.raises(InputError, match="finished"):
        record_line(Game("app", Setup.shuffled(np.random.default_rng(0))), "abcd")


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.rstrip().encode(),
        TEXT.lower().encode(),
        ("\n" + TEXT.replace("\n", "\n \n\n")).encode(),
        b"".join(f"{line}\n".encode("utf-8-sig") for line in LINES),
        f"// exported today\n{LINES[0]}\n# the second\n{LINES[1]}".encode(),
        gzip.compress(TEXT.encode()),
        gzip.compress(TEXT.encode("utf-16")),
        b"".join(gzip.compress(f"{line}\n".encode()) for line in LINES),
    ],
    ids=[
        "bom",
        "utf-16",
        "crlf",
        "cr",
        "no newline",
        "lower case",
        "blanks",
        "joined",
        "comments",
        "gzip",
        "gzip of utf-16",
        "joined gzip",
    ],
)
def test_a_record_as_people_save_it_reads_like_a_clean_one(content):
    assert replayed(content) == POINTS


def test_a_last_line_cut_off_anywhere_is_left_out_with_a_warning():
    for cut in (*range(1, 450), *range(-60, 0)):
        with pytest.warns(CutOffWarning, match="line 2 is cut off"):
            assert [record.points for record in read_records(f"{LINES[0]}\n{LINES[1][:cut]}".encode())] == POINTS[:1]


def test_compressed_data_that_is_cut_off_keeps_the_deals_before_it():
    first, second = (gzip.compress(f"{line}\n".encode()) for line in LINES)
    for cut in range(2, len(second) - 10, 7):
        with pytest.warns(CutOffWarning, match="line 2 is cut off"):
            assert [record.points for record in read_records(first + second[:cut])] == POINTS[:1]
    with pytest.raises(InputError, match="damaged gzip"):
        replayed(first[:-8] + bytes(8) + second)


def test_plain_text_in_a_gz_file_opens(tmp_path):
    (path := tmp_path / "deals.jsonl.gz").write_text(TEXT)
    assert replayed(path) == POINTS


@pytest.mark.parametrize("first_line", ["// exported today", "# mine", "My deals", '{"exported": "today"}'])
def test_a_line_that_is_no_deal_never_shifts_the_deals_numbers(shuangsheng, tmp_path, first_line):
    (path := tmp_path / "r").write_text(f"{first_line}\n{TEXT}")
    status, out, err = shuangsheng("replay", path, "--deal", 2)
    if first_line[0] in "/#":
        assert (status, out) == shuangsheng("replay", SAMPLE, "--deal", 2)[:2]
    else:
        assert (status, out) == (2, "") and "line 1" in err


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda deal: deal["plays"][1].update(cards=deal["plays"][1]["cards"] + ["BJ"] * 3), "cannot play"),
        (lambda deal: deal["plays"][1].update(seat=deal["plays"][0]["seat"]), "out of turn"),
        (lambda deal: deal["plays"].pop(), "end before the deal"),
        (lambda deal: deal["plays"].append(deal["plays"][0]), "after the deal is over"),
        (lambda deal: next(p for p in deal["plays"] if "shown" in p).update(cards=["BJ"]), "but the record has BJ"),
        (lambda deal: deal["buried"].pop(), "takes exactly 8"),
        (lambda deal: deal["bids"][0].update(dealt=deal["bids"][0]["dealt"] - 1), "cannot bid"),
        (lambda deal: deal.update(points=deal["points"] + 5), "but the moves give"),
        (lambda deal: deal["deck"].pop(), "107 cards"),
        (lambda deal: deal.update(version=2), "version 2"),
        (lambda deal: deal.pop("level"), 'no "level"'),
    ],
)
def test_a_wrong_deal_is_reported_with_its_line(change, reason):
    with pytest.raises(InputError, match=f"line 3: .*{reason}"):
        replayed(with_second_deal_changed(change))


@pytest.mark.parametrize("line", LINES)
@pytest.mark.parametrize("left_out", [["deck"], ["dealt"], ["deck", "dealt"]])
def test_a_deal_needs_no_deck_and_no_timing(line, left_out):
    def without(fields):
        return {name: value for name, value in fields.items() if name not in left_out}

    (record,), deal = read_records(json.dumps(json.loads(line, object_hook=without)).encode()), json.loads(line)
    game = record.finished()
    assert (game.points, game.dealer, game.view()["trump"]) == (deal["points"], deal["dealer"], deal["trump"])
    assert "after card" not in "".join(transcript(record))


@pytest.mark.parametrize("plays", [0, 3, 4, 9])
def test_an_unfinished_deal_is_replayed_and_teaches_nothing(plays):
    deal = json.loads(LINES[0])
    (record,) = read_records(json.dumps(deal | {"plays": deal["plays"][:plays], "points": None}).encode())
    assert len(record.finished().view()["plays"]) == plays and "not finished" in [*transcript(record)][-1]
    with pytest.raises(InputError, match="only replay and review"):
        record.require_finished()


@pytest.mark.parametrize("field", json.loads(LINES[1]))
def test_no_value_in_any_field_escapes_as_another_error(field):
    for value in (None, True, -1, 1.5, "x", [], [None], [[]], [{}], {}, {"seat": []}):
        try:
            assert replayed(with_second_deal_changed(lambda deal, value=value: deal.update({field: value}))) == POINTS
        except InputError as error:
            assert "line 3" in str(error)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "holds no deals"),
        (b"[1]\n", "not a recorded deal"),
        (b"\x89PNG\x00\xff", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b"x" * 2_000_000, "limit of 1 MB"),
        (f"{LINES[0]}\n{LINES[0][:99]}\n{LINES[1]}".encode(), "line 2 is cut off or not JSON"),
        (f"{LINES[0]}\n{LINES[1][:-1]},}}".encode(), "line 2 is cut off or not JSON"),
    ],
    ids=["empty", "other json", "binary", "deep", "long", "cut in the middle", "whole but broken"],
)
def test_other_files_are_refused(content, reason):
    with pytest.raises(InputError, match=reason):
        replayed(content)


def test_replay_shows_every_play_and_the_result(capsys):
    assert main(["replay", str(SAMPLE), "--deal", "2"]) == 0
    shown, deal = capsys.readouterr().out, json.loads(LINES[1])
    plays = re.findall(r"seat (\d) \(\w+\): ((?:\w+ ?)+)", shown)
    assert [(int(seat), cards.split()) for seat, cards in plays] == [(p["seat"], p["cards"]) for p in deal["plays"]]
    leaders = [str(play["seat"]) for play in deal["plays"][4::4]]
    assert re.findall(r"seat (\d).*<- wins", shown)[:-1] == leaders
    taken = re.findall(r"attackers take (\d+) points", shown) + re.findall(r"x \d+ = (\d+)", shown)
    assert sum(map(int, taken)) == deal["points"]
    assert f"the attackers have {deal['points']} points" in shown
    assert "failed)" in shown and "Deal 1" not in shown


def test_replay_reports_bad_input_in_one_line(tmp_path, capsys):
    (bad := tmp_path / "bad.jsonl").write_bytes(with_second_deal_changed(lambda deal: deal["buried"].pop()))
    for words, reason in [
        ([bad], "line 3"),
        ([bad, "--check"], "line 3"),
        ([SAMPLE, "--deal", "3"], "from 1 to 2"),
        ([SAMPLE, "--deal", "0"], "--deal"),
        ([tmp_path / "missing"], "check the path"),
        ([tmp_path], "check the path"),
    ]:
        assert main(["replay", *map(str, words)]) == 2
        (line,) = capsys.readouterr().err.splitlines()
        assert reason in line


def test_a_name_cannot_steer_the_terminal(tmp_path, capsys):
    (path := tmp_path / "r").write_bytes(with_second_deal_changed(lambda deal: deal.update(players=["\x1b[2J"] * 4)))
    assert main(["replay", str(path)]) == 0
    assert "seat 0: \\x1b[2J" in capsys.readouterr().out


def test_decisions_are_every_question_that_the_table_asked():
    rules, agent, asked = Rules(throws=True, throw_penalty="cards", self_counter=True), load_agent("random"), []
    game = Game(rules, Setup.shuffled(np.random.default_rng(3)))
    while not game.over:
        asked.append((game.view(), agent.choose(game.view())))
        game.play(asked[-1][1])
    (record,) = read_records(record_line(game, "abcd").encode())
    assert [(view, sorted(cards)) for view, cards in record.decisions()] == [(v, sorted(c)) for v, c in asked]
    assert [] in [cards for _, cards in asked] and "failed throw, and have" in "".join(transcript(record))
    assert record.finished().points == game.points


def test_a_record_with_an_unknown_option_is_refused():
    line = (SAMPLES / "record-v1.jsonl").read_bytes()
    with pytest.raises(InputError, match="line 1.*unknown option 'jokers_wild'"):
        list(read_records(line.replace(b'"rules":{', b'"rules":{"jokers_wild":true,')))
