"""What a report shows stays within what is possible, and can be told apart."""

import json

import pytest

from shuangsheng.arena.intervals import written
from shuangsheng.arena.report.labels import short_labels


@pytest.mark.parametrize(("mean", "text"), [(0.5, "50% ± 10%"), (1, "100% (90% to 100%)"), (0.04, "4% (0% to 14%)")])
def test_an_interval_stays_within_the_possible(mean, text):
    assert written(mean, 0.1, ".0%", (0, 1)) == text


def test_long_names_that_begin_alike_keep_their_difference():
    names = [f"experiments/wider-layers/seed-{seed}/checkpoints/step-1000000.safetensors" for seed in (1, 2)]
    labels = short_labels([*names, "best"], 24)
    assert labels["best"] == "best" and max(map(len, labels.values())) <= 24
    assert "seed-1" in labels[names[0]] and "seed-2" in labels[names[1]]


def test_the_last_deal_of_each_match_names_its_winner(shuangsheng, tmp_path):
    out = shuangsheng("evaluate", "heuristic", "random", "--matches", 2, "--json", "--record", tmp_path / "r")[1]
    deals = [json.loads(line) for line in (tmp_path / "r").read_text().splitlines()]
    last = {deal["match_number"]: deal for deal in deals}.values()
    assert [deal for deal in deals if "match_winner" in deal] == list(last) and json.loads(out)["win_rate"] == 1
    assert [deal["players"][deal["match_winner"]] for deal in last] == ["heuristic"] * 2
