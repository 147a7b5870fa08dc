"""The README's example runs, and every link between the pages leads somewhere."""

import json
import re

import pytest
from paths import ROOT

from shuangsheng.agents.naming import SHIPPED
from shuangsheng.arena import duel

READMES = [ROOT / "README.md", ROOT / "README.zh.md"]
CARD = ROOT / "checkpoints" / "README.md"


@pytest.mark.parametrize("page", READMES, ids=lambda page: page.name)
def test_the_example_plays_a_deal(page):
    (code,) = re.findall("```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    exec(code, names := {})
    assert names["terminated"] and names["reward"] != 0


def anchors(page):
    headings = re.findall("^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*READMES, CARD, *sorted(ROOT.glob("docs/**/*.md"))], ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text("utf-8"))
    targets = [(page.parent / (file or page.name), anchor) for file, anchor in links]
    assert [
        (file, anchor) for file, anchor in targets if not file.exists() or (anchor and anchor not in anchors(file))
    ] == []


@pytest.mark.parametrize("rules", ["app", "common"])
def test_the_shipped_policy_beats_the_heuristic(rules):
    result = duel("best", "heuristic", rules, 600, seed=0)
    assert result.win_rate - result.win_rate_ci > 0.55


def test_the_shipped_policy_seldom_fails_a_throw(shuangsheng):
    out = shuangsheng("evaluate", "best", "heuristic", "--rules", "common", "--deals", 200, "--json")[1]
    assert json.loads(out)["agents"][0]["failed_throws_per_deal"] < 0.25


def test_the_card_describes_the_shipped_weights():
    from shuangsheng.agents import load_agent

    assert load_agent("best").version in CARD.read_text("utf-8")
    assert SHIPPED.stat().st_size <= 5_000_000
