"""The match that the server runs, and what it tells the page."""

import gzip
import json
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, pairwise
from pathlib import Path
from threading import Event
from types import SimpleNamespace
from urllib.parse import urlencode

import numpy as np
import pytest
from paths import SAMPLES
from play_support import NeverBids, Sitting, stacked

from shuangsheng.agents import load_agent
from shuangsheng.agents.base import RandomAgent
from shuangsheng.arena import read_records
from shuangsheng.env import Rules, Setup, moves
from shuangsheng.env.engine.cards import CARD_NAMES
from shuangsheng.env.game import Game
from shuangsheng.env.match import Match
from shuangsheng.errors import InputError
from shuangsheng.play import dealing, review
from shuangsheng.play.choices import legal_bids
from shuangsheng.play.listing import deals_of
from shuangsheng.play.scenes import Sorter

BIDDABLE = ["S2", "H2", "C2", "D2", "LJ", "BJ"] * 2


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """A clock that moves only when it is told to."""
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    monkeypatch.setattr(dealing, "time", clock)
    return clock


@pytest.fixture
def deal(monkeypatch):
    """Fixes the deck of every deal from now on."""
    return lambda setup: monkeypatch.setattr(Match, "next_setup", lambda *_: setup)


def cards_in(text):
    return set(re.findall(r"\w+", text)) & set(CARD_NAMES)


def names(hand):
    return [card["name"] for card in hand]


@pytest.mark.parametrize("rules", ["app", "common"])
@pytest.mark.parametrize("seed", range(3))
def test_no_answer_holds_a_card_that_the_person_may_not_see(tmp_path, rules, seed):
    sitting, answers = Sitting(tmp_path, rules, seed=seed), []
    for state in sitting.states():
        if state["ask"]:
            sitting.post("hints")
            sitting.post("options", cards=[])
        sitting.post("step", version=0)
        sitting.get("records")
        answers.append((state["scene"], " ".join(sitting.heard)))
        sitting.heard.clear()
    game = next(read_records(next(tmp_path.iterdir()))).finished()
    view, deck = game.view(), game.setup.deck
    for scene, text in answers[:-1]:
        seen = {card for place, card in enumerate(deck[: scene["dealt"]]) if (game.setup.first + place) % 4 == 0}
        seen |= {card for bid in view["bids"] if bid["dealt"] <= scene["dealt"] for card in bid["cards"]}
        if scene["phase"] != "bid":
            seen |= {view["flipped"], *(deck[100:] if game.dealer == 0 else [])}
        played = 100 - sum(scene["counts"]) if scene["phase"] == "play" else 0
        for play in view["plays"]:
            if (played := played - len(play["cards"])) >= 0:
                seen |= set(play.get("shown", play["cards"]))
        assert cards_in(text) <= seen
        assert scene["hands"][1:] == [None] * 3
        assert game.dealer == 0 or scene["kitty"] == scene["taken"] == []
    assert Counter(answers[-1][0]["kitty"]) == Counter(game.kitty)


@pytest.mark.parametrize("rules", ["app", "common"])
@pytest.mark.parametrize("bids", [False, True])
def test_nothing_that_is_sent_or_its_pace_shows_which_bot_could_have_bid(tmp_path, deal, clock, rules, bids):
    class Slow(NeverBids):
        def moves(self, sights):
            clock.now += 0.0005
            return super().moves(sights)

    plain = [card for card in CARD_NAMES if card not in BIDDABLE]
    own = {4 * place: card for place, card in enumerate([*plain[:10], "S2", *plain[10:24]])}
    others = [card for card in BIDDABLE if card != "S2"] + ["S2"]
    courses, asked = [], set()
    for places in ([*range(100, 108), 97, 98, 99], range(1, 44, 4), range(2, 44, 4), range(59, 100, 4)):
        deal(stacked(own | dict(zip(places, others, strict=True))))
        clock.now, bot = 0.0, Slow()
        sitting = Sitting(tmp_path, rules, bot)
        sitting.table.version, course = 0, []
        state = sitting.state
        while state["scene"]["phase"] == "bid":
            course.append((sitting.heard[-1], round(clock.now, 6)))
            state = sitting.post("move", cards=["S2"] * bids) if state["ask"] else sitting.post("step")
        courses.append((course, state["version"]))
        asked.add(bot.asked)
    assert len(asked) > 2, "the decks must differ in who can bid"
    assert all(course == courses[0] for course in courses) and len(courses[0][0]) > 20


def test_nothing_that_is_sent_or_its_pace_shows_which_bot_could_have_taken_the_kitty(tmp_path, deal, clock):
    plain = [card for card in CARD_NAMES if card not in BIDDABLE]
    own = dict(zip([*range(0, 100, 4), *range(100, 108)], plain, strict=False))
    courses, asked = [], set()
    for places in (range(1, 48, 4), range(3, 48, 4), [1, 2, 3, 5, 6, 7, 10, 11, 9, 14, 15, 13]):
        deal(stacked(own | dict(zip(places, 2 * list(dict.fromkeys(BIDDABLE)), strict=True))))
        sitting = Sitting(tmp_path, "chaodipi", bot := NeverBids())
        sitting.until(lambda state: state["scene"]["phase"] == "bury")
        sitting.table.version, clock.now, before = 0, 0.0, bot.asked
        assert sitting.post("move", cards=plain[:8])["scene"]["phase"] == "play"
        courses.append((sitting.heard[-1], round(clock.now, 6)))
        asked.add(bot.asked - before)
    assert len(asked) > 1 and len(set(courses)) == 1


def test_no_bot_thinks_while_the_cards_arrive(tmp_path):
    bot = NeverBids()
    sitting = Sitting(tmp_path, bot=bot)
    asked = bot.asked
    sitting.until(lambda state: state["scene"]["phase"] == "bury", bids=False)
    assert bot.asked == asked > 0


@pytest.mark.parametrize("rules", ["app", "common", "chaodipi"])
def test_the_person_gets_exactly_the_chances_to_bid_that_the_engine_gives(rules):
    def whim(game):
        """Late bids, so that many fall in the closing round."""
        view = game.view()
        bids = legal_bids(game)
        return bids[-1] if view["dealt"] >= start and (game.seat + len(view["bids"]) + view["dealt"]) % 3 else []

    closing_bids = 0
    for seed in range(40):
        start, setup = (20, 95, 100)[seed % 3], Setup.shuffled(np.random.default_rng(seed))
        game, expected = Game(rules, setup), []
        while game.phase == "bid":
            expected += [game.view()] if game.seat == 0 else []
            game.play(whim(game))
        now, offered = dealing.Dealing.begin(Game(rules, setup), whim), []
        while now.chance:
            if turn := now.openings.get(now.chance):
                offered.append(turn.view())
                assert (now.standing.view()["bids"] if now.standing else []) == turn.view()["bids"]
                assert Counter(dealing.drawn_by(setup, 0, now.dealt)) == Counter(turn.hand(0))
                if cards := whim(turn):
                    now = now.after_bid(cards, whim)
            last, now = now, now.passed()
        assert offered == expected and last.outcome.view() == game.view()
        assert last.last_call
        closing_bids += sum(bid["dealt"] == 100 for bid in game.view()["bids"])
    assert closing_bids > 10


def test_cards_arrive_one_by_one_and_the_last_chance_to_bid_waits(tmp_path, deal):
    deal(stacked({96: "H2"}))
    sitting, counts = Sitting(tmp_path, bot=NeverBids()), []
    while not (state := sitting.state)["waits"]:
        counts.append(len(state["scene"]["hands"][0]))
        sitting.post("step")
    assert counts == list(range(1, 26)) and ["H2"] in state["ask"]["bids"]
    assert sitting.post("step")["refusal"]["rule"] == "not_now"
    assert sitting.post("move", cards=["H2"])["scene"]["trump"] == "H"


def test_the_flipped_card_stays_hidden_until_the_last_card_is_dealt(tmp_path, deal):
    deal(stacked(dict(enumerate(["H2", "H2", "S2", "S2", "C2", "C2", "D2", "D2"], 100))))
    scenes = [state["scene"] for state in Sitting(tmp_path).states()][:27]
    assert {(scene["phase"], scene["trump"], scene["flipped"]) for scene in scenes[:26]} == {("bid", None, None)}
    assert (scenes[26]["trump"], scenes[26]["flipped"], len(scenes[26]["hands"][0])) == ("H", "H2", 33)


def test_a_hand_has_its_trumps_together_and_colours_in_turn():
    hand = ["D3", "H7", "SA", "BJ", "C9", "S7", "H2", "HA", "S3", "LJ"]
    assert Sorter("7", "H").names(hand) == ["BJ", "LJ", "H7", "S7", "HA", "H2", "SA", "S3", "D3", "C9"]
    assert "".join(card["suit"] for card in Sorter("7", "NT").hand(hand)) == "TTTTSSHHCD"


def test_options_hints_and_forced_cards_agree_with_the_rules(tmp_path):
    sitting, refusals, forced = Sitting(tmp_path, "common"), set(), 0
    for state in sitting.states():
        if not (ask := state["ask"]) or "bids" in ask:
            continue
        for card in set(names(state["scene"]["hands"][0])) - set(ask["allowed"]):
            refusals.add(sitting.post("options", cards=[card])["refusal"]["rule"])
        hints = sitting.post("hints")["hints"]
        chances = [hint["chance"] for hint in hints]
        assert 1 <= len(hints) <= 3 and chances == sorted(chances, reverse=True) and sum(chances) <= 1 + 1e-9
        assert all(sitting.post("options", cards=hint["cards"])["whole"] for hint in hints)
        if ask["forced"]:
            forced += 1
            assert [sorted(hint["cards"]) for hint in hints] == [sorted(ask["forced"])]
        assert sitting.state == state
    assert "follow_suit" in refusals and forced


def test_a_whole_match_is_played_and_saved_in_the_arenas_format(tmp_path):
    sitting = Sitting(tmp_path, {"must_play": []}, seed=1)
    sitting.table.before.levels[:] = ["K", "K"]
    results = [sitting.finish()]
    while results[-1]["winner"] is None:
        assert sitting.post("next-deal")["levels"] == results[-1]["next_levels"]
        results.append(sitting.finish())
    assert sitting.post("next-deal")["refusal"]["rule"] == "not_now"
    [file] = tmp_path.iterdir()
    games = [record.finished() for record in read_records(file)]
    assert [game.points for game in games] == [state["scene"]["points"] for state in results]
    for game, state in zip(games, results, strict=True):
        result = state["scene"]["result"]
        assert result["buried_points"] == sum({"5": 5, "10": 10, "K": 10}.get(card[1:], 0) for card in game.kitty)
        assert game.kitty_points == result["captured"] * result["buried_points"] * result["multiplier"]
    sitting.post("new-match", partner=5, opponents=5, rules={"preset": "common"})
    assert sitting.finish()["rules"] == Rules.load("common").to_dict()
    assert len(list(tmp_path.iterdir())) == 2 and len(list(read_records(file))) == len(games)


def test_a_deal_that_cannot_be_saved_is_saved_with_the_next(tmp_path):
    (tmp_path / "games").write_text("in the way")
    sitting = Sitting(tmp_path / "games" / "mine")
    assert "mine" in sitting.finish()["not_saved"]
    (tmp_path / "games").unlink()
    sitting.post("next-deal")
    assert sitting.finish()["not_saved"] is None
    assert len(list(read_records(next(tmp_path.glob("games/mine/*"))))) == 2


def test_a_failing_bot_changes_nothing_and_its_hand_goes_only_to_the_terminal(tmp_path, capsys):
    class Flaky(RandomAgent):
        broken = False

        def moves(self, sights):
            if self.broken:
                raise InputError("it crashed, holding BJ BJ")
            return super().moves(sights)

    sitting = Sitting(tmp_path, bot=(bot := Flaky()))
    before = sitting.until(lambda state: state["scene"]["phase"] == "play" and not state["ask"])
    bot.broken = True
    assert sitting.post("step") == {"kind": "bot", "error": "random"}
    assert sitting.state == before and capsys.readouterr().err == "error: it crashed, holding BJ BJ\n"
    bot.broken = False
    assert sitting.finish()["deals"] == 1


def graded_moves(sitting, record):
    """The first deal's moves that have a grade, in order."""
    frames = [sitting.get("replay/grades", record=record, deal=1, seat=seat)["frames"] for seat in range(4)]
    return sorted((frame["move"] for frame in chain(*frames)), key=lambda move: move["turn"])


def test_a_replay_shows_every_hand_and_the_policys_choice_beside_each_move(tmp_path):
    sitting = Sitting(tmp_path, "common")
    record = sitting.finish()["record"]
    saved = json.loads(next(tmp_path.iterdir()).read_text())
    *frames, end = sitting.get("replay", record=record, deal=1)["frames"]
    made = [*(bid["cards"] for bid in saved["bids"]), saved["buried"]]
    made += [play.get("shown", play["cards"]) for play in saved["plays"]]
    assert [sorted(frame["move"]["cards"]) for frame in frames] == [sorted(cards) for cards in made]
    moves = graded_moves(sitting, record)
    for frame, move in zip(frames, moves, strict=True):
        hands = frame["scene"]["hands"]
        assert frame["move"].items() <= move.items()
        assert [len(hand) for hand in hands] == frame["scene"]["counts"]
        assert Counter(move["policy"]) <= Counter(names(hands[move["seat"]])) >= Counter(move["cards"])
    assert any(move["cards"] != move["policy"] for move in moves)
    assert end["scene"]["points"] == saved["points"]
    [hint] = sitting.get("replay/hints", record=record, deal=1, turn=frames[-1]["move"]["turn"])["hints"]
    assert (hint["cards"], hint["chance"]) == (frames[-1]["move"]["cards"], pytest.approx(1))


def test_the_reviews_best_move_is_the_first_hint_and_a_missed_bid_counts(tmp_path):
    sitting, hinted = Sitting(tmp_path, bot=NeverBids(), advisor=load_agent("best@expert:4")), []
    for state in sitting.states(bids=False):
        if state["ask"] and "bids" not in state["ask"]:
            hinted.append(sitting.post("hints")["hints"][0]["cards"])
    moves = graded_moves(sitting, state["record"])
    assert [move["policy"] for move in moves if move["seat"] == 0 and move["ask"] != "bid"] == hinted
    assert any(not move["cards"] and move["policy"] and move["cost"] for move in moves)
    assert {"best", "good"} < {move["grade"] for move in moves} and all(0 <= move["win_chance"] <= 1 for move in moves)


def test_nothing_waits_behind_a_review(tmp_path, monkeypatch):
    began, may_end = Event(), Event()

    def slow_move(*_):
        began.set()
        assert may_end.wait(60)
        return []

    sitting = Sitting(tmp_path)
    place = {"record": sitting.finish()["record"], "deal": 1}
    monkeypatch.setattr(review, "move_of", slow_move)
    with ThreadPoolExecutor() as threads:
        grading = threads.submit(sitting.app.test_client().get, "/api/replay/grades", query_string=place | {"seat": 0})
        assert began.wait(60)
        assert sitting.get("replay", **place)["frames"] and sitting.get("deals", **place)["deals"]
        assert sitting.post(f"try-again?{urlencode(place)}&turn=5")["practice"] and not grading.done()
        may_end.set()
        assert grading.result().json["frames"]


def test_a_deal_with_an_illegal_play_is_listed_as_broken(tmp_path):
    sitting = Sitting(tmp_path)
    deal = json.loads((SAMPLES / "record-v1.jsonl").read_text().splitlines()[0])
    swapped = deal | {"plays": [deal["plays"][1], deal["plays"][0], *deal["plays"][2:]]}
    record = sitting.upload(f"{json.dumps(deal)}\n{json.dumps(swapped)}\n".encode())["id"]
    assert ["broken" in row for row in sitting.get("deals", record=record)["deals"]] == [False, True]


def test_a_records_deals_are_listed_by_player_and_result_around_a_broken_one(tmp_path):
    sitting = Sitting(tmp_path)
    won = sitting.finish()["scene"]["result"]["scores"][0] > 0
    line = next(tmp_path.iterdir()).read_text()
    record = sitting.upload(f"{line[:-99]}\n{line}{line.replace('person', 'other')}".encode())["id"]
    assert [each["saved"] for each in sitting.get("records")["records"]] == [False, True]

    def listed(**wanted):
        return [row["deal"] for row in sitting.get("deals", record=record, **wanted)["deals"]]

    assert (listed(), listed(player=0), listed(player=1)) == ([1, 2, 3], [2], [2, 3])
    assert (listed(player=0, result="won"), listed(player=0, result="lost")) == ([2] * won, [2] * (not won))
    assert sitting.get("replay", record=record, deal=1)["code"] == "broken_deal"
    assert sitting.get("replay", record=record, deal=3)["players"][0] == "other"


def test_the_filters_find_a_deal_whether_or_not_its_line_states_the_result():
    stated = json.loads((SAMPLES / "record-v1.jsonl").read_text().splitlines()[0])
    bare = {name: value for name, value in stated.items() if name not in ("dealer", "points")}
    opening = stated | {"plays": stated["plays"][:1], "points": 0}
    record = "\n".join(map(json.dumps, (stated, bare, opening))).encode()
    held, fell = ([row["deal"] for row in deals_of(record, None, result, 0)["deals"]] for result in ("won", "lost"))
    assert (held, fell) == (([1, 2], []) if stated["points"] < 80 else ([], [1, 2]))


def test_every_deal_of_a_long_compressed_record_is_listed_and_a_comment_is_none(tmp_path):
    line = (SAMPLES / "record-v1.jsonl").read_text().splitlines()[0]
    begun = json.loads(line) | {"bids": [], "buried": [], "plays": [], "points": 0}
    content = (
        "// exported today\n" + f"{json.dumps(begun)}\n" * 12_000 + line.replace('"players":["', '"players":["last')
    )
    (tmp_path / "long.jsonl.gz").write_bytes(gzip.compress(content.encode(), 1))
    sitting = Sitting(tmp_path)
    listed = sitting.get("deals", record="saved-long.jsonl.gz", start=12_000)
    assert listed["found"] == 12_001 and [row["deal"] for row in listed["deals"]] == [12_001]
    assert sitting.get("deals", record="saved-long.jsonl.gz", player=len(listed["players"]) - 1)["found"] == 1


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_refusal_has_words_in_each_language(language):
    source = Path(moves.__file__).read_text(encoding="utf-8")
    rules = set(re.findall(r'(?:return|rule, reason =) "([a-z_]+)",', source))
    words = (Path(dealing.__file__).parent / "static" / f"words-{language}.js").read_text(encoding="utf-8")
    assert len(rules) > 10 and not {rule for rule in rules | {"not_now"} if f"    {rule}: (" not in words}


def test_penalties_are_told_apart_from_the_points_taken(tmp_path):
    sitting = Sitting(tmp_path, {"throws": True, "throw_penalty": "cards"})
    scenes = [state["scene"] for state in sitting.states()]
    throws = [
        (scene["trick"]["plays"][0]["penalty"], scene["points"] - before["points"])
        for before, scene in pairwise(scenes)
        if scene["trick"] and len(scene["trick"]["plays"]) == 1 and "shown" in scene["trick"]["plays"][0]
    ]
    assert throws and all(said == jump != 0 for said, jump in throws)
    assert scenes[-1]["result"]["penalties"] == sum(jump for _, jump in throws)


@pytest.mark.parametrize("must_play", [[], ["2"]])
def test_the_result_says_if_a_level_had_to_be_played(tmp_path, must_play):
    stopped = []
    for seed in range(12):
        state = Sitting(tmp_path, {"must_play": must_play}, seed=seed).finish()
        assert state["is_stopped"] == (bool(must_play) and state["scene"]["points"] >= 120)
        stopped.append(state["is_stopped"])
    assert any(stopped) == bool(must_play)
