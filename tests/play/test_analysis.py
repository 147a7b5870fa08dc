"""What the page's board is told about a position."""

import pytest
from play_support import Sitting

POSITION = {"rules": "app", "level": "9", "trump": "H", "role": "attacker", "hand": "♦3 ♥4 ♠10 ♠6 ♥A"}


@pytest.fixture(scope="module")
def analyse(tmp_path_factory):
    sitting = Sitting(tmp_path_factory.mktemp("games"))
    return lambda query="", **fields: sitting.analyse(query, **POSITION | fields)


def names(cards):
    return [card["name"] for card in cards]


def test_a_typed_position_is_read_sorted_and_laid_out_seat_by_seat(analyse):
    answer = analyse(trick="♣J ♣A ♣4", voids="对家: ♦", bid="next: ♥9")
    fields = answer["fields"]
    assert names(fields["hand"]) == ["HA", "H4", "S10", "S6", "D3"] and fields["hand"][0]["suit"] == "T"
    assert [names(fields[seat]) for seat in ("next", "partner", "previous")] == [["CJ"], ["CA"], ["C4"]]
    assert (fields["voids"], fields["bid"], answer["dealers"]) == ({"2": ["D"]}, [1, ["H9"]], [1, 3])
    assert "hints" not in answer


def test_plays_given_by_seat_get_the_same_hints_as_a_typed_trick(analyse):
    hints = analyse("hints", partner="CJ", previous="CA")["hints"]
    assert len(hints) == 3 and hints == analyse("hints", trick="♣J / ♣A")["hints"]


@pytest.mark.parametrize(
    ("given", "field", "en", "zh"),
    [
        ({"points": "900"}, "points", "0 to 190", "0 到 190"),
        ({"next": "CJ", "previous": "C4"}, "trick", "the play of each seat", "每家都要出牌"),
        ({"previous": "CJ CA C4"}, "trick", "a tractor as a lead", "不能甩牌"),
        ({"previous": "HA HA"}, "trick", "a third ♥A", "第三张"),
    ],
)
def test_an_impossible_position_keeps_its_fields_and_is_refused_in_both_languages(analyse, given, field, en, zh):
    answer = analyse("hints", **given)
    refusal = answer["refusal"]
    assert refusal["field"] == field and en in refusal["en"] and zh in refusal["zh"] and "slash" not in refusal["en"]
    assert given.keys() <= answer["fields"].keys() and "hints" not in answer


@pytest.mark.parametrize("field", ["rules", "level", "trump", "hand", "previous", "voids", "bid", "role", "dealer"])
def test_a_field_that_cannot_be_read_is_named_and_the_others_are_kept(analyse, field):
    answer = analyse(**{field: "what?"}, points="5")
    assert answer["refusal"]["field"] == field and field not in answer["fields"] and answer["fields"]["points"] == 5


def test_a_field_that_is_not_text_is_a_bad_request(analyse):
    assert analyse(points=5)["kind"] == "request"
