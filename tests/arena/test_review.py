"""`shuangsheng review`."""

import json
import re
from functools import cache

import numpy as np
import pytest

from shuangsheng.agents import check_move, load_agent
from shuangsheng.arena import read_records, record_line, review
from shuangsheng.arena.moves import Question
from shuangsheng.arena.report.review import as_text
from shuangsheng.arena.reviewing import run
from shuangsheng.arena.reviewing.judge import _judged, chargeable, searching
from shuangsheng.env import Setup, sample_hands
from shuangsheng.env.game import Game

ADVISOR, NAMES = "best@expert:4", ["<b>good", "random"] * 2


@cache
def recorded():
    lines, agents = [], [load_agent("best"), load_agent("random")]
    for seed in range(3):
        game = Game("app", Setup.shuffled(np.random.default_rng(seed)))
        while not game.over:
            game.play(agents[game.seat % 2].choose(game.view()))
        lines.append(record_line(game, NAMES))
    return "".join(lines).encode()


@cache
def reviewed():
    return review(recorded(), advisor=ADVISOR)


@pytest.fixture
def record(tmp_path):
    (tmp_path / "deals.jsonl").write_bytes(recorded())
    return tmp_path / "deals.jsonl"


def test_every_question_is_judged_and_the_costs_add_up():
    players, moves = reviewed()["players"], reviewed()["moves"]
    asked = [each for record in read_records(recorded()) for each in record.decisions()]
    assert [sorted(move["cards"]) for move in moves] == [sorted(cards) for _, cards in asked]
    for move, (view, _) in zip(moves, asked, strict=True):
        check_move(view, move["best"])
        assert 0 <= move["cost"] <= (move["cards"] != move["best"]) and (move["trick"] > 0) == (move["ask"] == "play")
    charged = [each for deal in (1, 2, 3) for each in chargeable([move for move in moves if move["deal"] == deal])]
    for name, player in players.items():
        own = [move["cost"] for move in charged if move["player"] == name]
        assert player["cost_per_deal"] == pytest.approx(sum(own) / 6, abs=1e-3)
        assert player["cost_per_deal"] == pytest.approx(sum(player[kind] for kind in run.KINDS), abs=1e-3)
        for deal, listed in enumerate(player["by_deal"], 1):
            costs = [move["cost"] for move in charged if (move["player"], move["deal"]) == (name, deal)]
            assert listed == {"deal": deal, "cost": pytest.approx(sum(costs) / 2, abs=1e-4)}
        assert [move["cost"] for move in player["worst"]] == [cost for cost in sorted(own)[::-1][:10] if cost]
        assert all(
            (move["view"], sorted(move["cards"])) in [(v, sorted(c)) for v, c in asked] for move in player["worst"]
        )
    assert players["random"]["cost_per_deal"] > 2 * players["<b>good"]["cost_per_deal"]


def test_players_are_compared_seat_for_seat_and_a_deck_is_one_sample(monkeypatch):
    def alike(record, **_):
        move = {"turn": 0, "kind": "leading", "cost": 0.1, "score_cost": 0.2, "cards": [], "best": []}
        return [move | {"seat": seat, "player": name} for seat, name in enumerate(record.players)]

    monkeypatch.setattr(run, "judged", alike)
    lines = [json.dumps(json.loads(line) | {"players": ["one", *["three"] * 3]}) for line in recorded().splitlines()]
    players = review("\n".join(lines).encode())["players"]
    assert players["one"]["cost_per_deal"] == players["three"]["cost_per_deal"] == 0.1
    assert players["one"]["cost_per_deal_ci"] > 0.05
    twice = review("\n".join(lines[:1] * 2).encode())["players"]["one"]
    assert (twice["deals"], twice["cost_per_deal_ci"]) == (2, None)


def test_a_bid_that_is_held_back_is_charged_once(monkeypatch):
    def waits(record, **_):
        move = {"turn": 0, "kind": "bidding", "score_cost": 0, "cards": [], "best": ["S2"], "player": "random"}
        passes = [move | {"seat": seat, "cost": cost} for seat in (1, 3) for cost in (0.1, 0.3, 0.2)]
        return [*passes, move | {"seat": 1, "cards": ["H2"], "cost": 0.04}]

    monkeypatch.setattr(run, "judged", waits)
    player = review(recorded(), deals=1)["players"]["random"]
    assert (player["moves"], player["bidding"]) == (7, 0.32)
    assert [move["cost"] for move in player["worst"]] == [0.3, 0.3, 0.04]


def test_the_hidden_cards_change_no_verdict():
    advisor = searching(load_agent(ADVISOR))
    game, move = next((game, move) for game, move in next(read_records(recorded())).turns() if move.phase == "bury")
    game.play(move.cards)
    game.play(game.hand(game.seat)[:1])
    cards = load_agent("random").choose(game.view())

    def judge():
        return _judged(game, *next(advisor.compared(game.sight(), [game.slots.pack(cards)])), advisor)

    verdict, (world,) = judge(), sample_hands(game.view(), 1, 0)
    game.record["hands"][:], game.record["buried"] = (
        [game.slots.pack(hand) for hand in world.hands],
        game.slots.pack(world.kitty),
    )
    assert judge() == verdict


def test_a_cost_is_the_difference_of_the_two_figures():
    for move in reviewed()["moves"]:
        assert move["cost"] == pytest.approx(max(0, move["best_win_chance"] - move["win_chance"]), abs=1e-9)
        assert not (move["about_equal"] and move["cost"])
    assert any(move["about_equal"] for move in reviewed()["moves"])
    assert reviewed()["players"]["<b>good"]["agreement"] > reviewed()["players"]["random"]["agreement"]


def test_a_deal_from_elsewhere_is_judged_as_far_as_it_can_be():
    deal = json.loads(recorded().splitlines()[0])
    untimed = [{"seat": bid["seat"], "cards": bid["cards"]} for bid in deal["bids"]]
    cut_short = deal | {"bids": untimed, "plays": deal["plays"][:6], "points": None}
    moves = review(json.dumps(cut_short).encode(), advisor=ADVISOR)["moves"]
    assert [move["ask"] for move in moves] == ["bury", *["play"] * 6]


def test_the_command_gives_the_same_in_several_processes_and_a_page_that_stands_alone(shuangsheng, record):
    page = record.with_suffix(".html")
    status, output, _ = shuangsheng("review", record, "--advisor", ADVISOR, "--workers", 2, "--json", "--html", page)
    assert status == 0 and json.loads(output) == reviewed()
    text = page.read_text("utf-8")
    assert "&lt;b&gt;good" in text and "<b>" not in text and not re.search("<script|src=|href=", text)


def test_a_players_deals_are_listed_with_the_worst_first():
    by_deal = reviewed()["players"]["random"]["by_deal"]
    listed = re.findall(r"deal (\d) +([\d.]+%)", as_text(reviewed()).partition("cost random most")[2])[:3]
    dearest = sorted(by_deal, key=lambda each: each["cost"], reverse=True)
    assert len(listed) == 3 and listed == [(str(each["deal"]), f"{each['cost']:.1%}") for each in dearest]


def test_a_deal_that_was_played_for_a_player_is_not_one_of_its_deals():
    own = recorded().splitlines(keepends=True)[0]
    [record] = read_records(own)
    asked = [Question.at(game.sight()[0]) for game, move in record.turns() if move.seat % 2]
    autoplayed = record_line(record.finished(), NAMES, replaced=asked).encode()
    player = review(autoplayed + own, "random", advisor=ADVISOR)["players"]["random"]
    assert player["by_deal"] == [{"deal": 2, "cost": player["cost_per_deal"]}]
    assert "no move to judge" in as_text(review(autoplayed, "random", advisor=ADVISOR))


def test_one_player_and_some_deals(shuangsheng, record):
    status, output, _ = shuangsheng("review", record, "--advisor", ADVISOR, "--player", "random", "--deals", "2-2")
    assert (
        status == 0 and "good" not in output and set(re.findall(r"Deal (\d)", output)) == {"2"} and "better" in output
    )


def test_an_interrupt_gives_the_deals_so_far(shuangsheng, record, monkeypatch):
    def first_only(deal, **_):
        if not deal.where.endswith("line 1"):
            raise KeyboardInterrupt
        return [move for move in reviewed()["moves"] if move["deal"] == 1]

    monkeypatch.setattr(run, "judged", first_only)
    status, output, _ = shuangsheng("review", record, "--workers", 1, "--json")
    assert (status, json.loads(output)["deals"], json.loads(output)["stopped"]) == (130, 1, True)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--player", "randon"], 'did you mean "random"'),
        (["--deals", "9-12"], "has no deal 9"),
        (["--deals", "some"], "a range such as 3-7"),
        (["--advisor", "heuristic"], "cannot search"),
        *((["--advisor", f"best@{style}"], "leave out the @") for style in ("easy", "skill:99", "0.5")),
        (["--advisor", "best-1"], "has no trained critic"),
        (["--html", "nowhere/page.html"], "cannot write into nowhere"),
    ],
)
def test_bad_input_is_refused_before_the_work(shuangsheng, record, flags, cause):
    status, output, errors = shuangsheng("review", record, *flags)
    assert (status, output, errors.count("\n")) == (2, "", 1) and cause in errors
