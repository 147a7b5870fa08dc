"""The pages on the rules and the environments say what the code does."""

import json
import re

import pytest
import test_house_rules
import test_rules
from paths import ROOT

from shuangsheng.env import Rules, shuangsheng_v0, shuangsheng_v1
from shuangsheng.env.rules import OPTIONS

DOCS = ROOT / "docs" / "reference"
RULES, ENVIRONMENT = ((DOCS / name).read_text("utf-8") for name in ("rules.md", "environment.md"))


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", page, re.DOTALL)


@pytest.mark.parametrize("code", blocks(RULES + ENVIRONMENT, "python"), ids=lambda code: code.split("\n")[2][:30])
def test_the_examples_run(code):
    exec(code, {})


def test_the_example_rules_file_opens(tmp_path):
    (tmp_path / "rules.toml").write_text(*blocks(RULES, "toml"))
    assert Rules.load(tmp_path / "rules.toml").must_play == ("5", "10", "K")


def test_the_table_of_options_is_the_presets():
    for name in OPTIONS:
        values = [getattr(Rules.load(preset), name) for preset in ("app", "common")]
        app, common = (
            ", ".join(value) if isinstance(value, tuple) else json.dumps(value).strip('"') for value in values
        )
        assert f"| `{name}` | {app} | {common} | {OPTIONS[name].meaning} |" in RULES


def test_each_of_the_sixteen_points_names_a_test_that_exists():
    points = re.findall(r"^\| ([\d, ]+) \|.*`test_", RULES, re.MULTILINE)
    assert ", ".join(points) == ", ".join(map(str, range(1, 17)))
    assert set(re.findall(r"`(test_\w+)`", RULES)) <= {*vars(test_rules), *vars(test_house_rules)}


def test_the_sizes_of_the_observations_are_right():
    for module in (shuangsheng_v0, shuangsheng_v1):
        assert f"{module.env().observation_space('player_0')['observation'].shape[0]:,} bytes" in ENVIRONMENT
