"""What the page is told about a position."""

from play_support import Sitting

POSITION = {"rules": "app", "level": "9", "trump": "H", "role": "attacker", "hand": "♥A ♥4 ♠10 ♠6 ♦3"}


def test_hints_come_with_the_position_as_it_was_understood(tmp_path):
    answer = Sitting(tmp_path).post("analyse", **POSITION, trick="♣J ♣A ♣4", dealer="next")
    assert [len(hint["cards"]) for hint in answer["hints"]] == [1, 1, 1]
    assert "Dealer: next" in answer["position"]["en"]
    assert "这一轮：下家 ♣J / 对家 ♣A / 上家 ♣4" in answer["position"]["zh"]


def test_a_refusal_names_its_field_and_has_both_languages(tmp_path):
    refusal = Sitting(tmp_path).post("analyse", **POSITION, points="900")["refusal"]
    assert refusal["field"] == "points" and "0 to 190" in refusal["en"] and "0 到 190" in refusal["zh"]


def test_a_field_that_is_not_text_is_a_bad_request(tmp_path):
    assert Sitting(tmp_path).post("analyse", **POSITION, points=5)["kind"] == "request"
