"""The examples in the pages on agents, benchmarking and the protocol."""

import json
import re
import shlex
import shutil
import sys

import pytest
from paths import ROOT

from shuangsheng.agents import check_move
from shuangsheng.env import Rules, Setup
from shuangsheng.env.game import Game


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def blocks(name):
    return re.findall(r"```(\w+)\n(.*?)```", page(name), re.DOTALL)


@pytest.mark.parametrize("name", ["reference/agents", "benchmarking"])
def test_the_examples_run(name, shuangsheng, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples" / "bots", tmp_path / "examples" / "bots")
    for language, code in blocks(name):
        if language == "python":
            exec(code, {})
        for line in code.splitlines() if language == "sh" else ():
            words = [
                word.replace("cmd:python", f'cmd:"{sys.executable}"') for word in shlex.split(line, comments=True)[1:]
            ]
            status, out, err = shuangsheng(*words)
            assert status == 0 and out, err


def test_the_first_output_shown_is_what_the_command_prints(shuangsheng):
    def untimed(text):
        return [line.split() for line in text.splitlines() if "ms per move" not in line]

    assert untimed(shuangsheng("evaluate", "heuristic", "random")[1]) == untimed(dict(blocks("benchmarking"))["text"])


def test_the_protocols_exchange_is_legal_and_every_field_is_described():
    view, answer = (json.loads(code) for _, code in blocks("reference/protocol"))
    check_move(view, answer["cards"])
    deck = json.loads((ROOT / "tests/samples/record-v1.jsonl").read_text().splitlines()[0])["deck"]
    fields = Game(Rules(), Setup(deck, "7", 0, 0, "3")).view()
    assert [field for field in fields if f"| `{field}` |" not in page("reference/protocol")] == []


def test_every_field_of_a_result_and_of_a_record_is_described(shuangsheng, tmp_path):
    words = "random", "random", "--matches", 2, "--max-deals", 1, "--json", "--record", tmp_path / "r"
    result = json.loads(shuangsheng("evaluate", *words)[1])
    fields = {field.removesuffix("_ci") for field in result | result["agents"][0]}
    assert [field for field in fields if f"`{field}`" not in page("reference/formats")] == []
    deal = json.loads((tmp_path / "r").read_text().splitlines()[0])
    assert [field for field in deal if f"`{field}`" not in page("reference/formats")] == []
