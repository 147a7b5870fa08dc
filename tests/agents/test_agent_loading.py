"""From a name to an agent, and other people's ONNX files."""

import json
import shutil

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from shuangsheng.agents import load_agent
from shuangsheng.agents.base import RulesWarning
from shuangsheng.agents.naming import SHIPPED
from shuangsheng.arena import duel
from shuangsheng.env import Rules, Setup
from shuangsheng.env.game import Game
from shuangsheng.env.observation import encoding
from shuangsheng.errors import InputError

SIZE = encoding(0).size


def save_onnx(path, *, name="observation", shape=("n", SIZE), kind=TensorProto.UINT8, bias=None, metadata=None):
    """A network that ignores the observation, and by default likes low slots and DONE best."""
    bias = np.array([*range(0, -54, -1), 1] if bias is None else bias, np.float32)
    nodes = [
        helper.make_node("Cast", [name], ["floats"], to=TensorProto.FLOAT),
        helper.make_node("Gemm", ["floats", "weights", "bias"], ["logits"]),
    ]
    tensors = {"weights": np.zeros((shape[1], len(bias)), np.float32), "bias": bias}
    graph = helper.make_graph(
        nodes,
        "test",
        [helper.make_tensor_value_info(name, kind, shape)],
        [helper.make_tensor_value_info("logits", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(value, key) for key, value in tensors.items()],
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    helper.set_model_props(model, {} if metadata is None else {"shuangsheng": json.dumps(metadata)})
    onnx.save(model, path)
    return path


def test_names_take_any_letter_case_and_spaces():
    assert [load_agent(name).name for name in (" Random ", "HEURISTIC")] == ["random", "heuristic"]
    assert load_agent("Best@Easy").version == load_agent("best").version


def test_a_run_folder_and_a_file_name_the_same_weights_even_with_an_at_sign(tmp_path):
    (run := tmp_path / "run@home").mkdir()
    shutil.copy(SHIPPED, run)
    agents = [load_agent(name) for name in ("best", run, run / "best.safetensors", f"{run}@0.5")]
    assert len({agent.version for agent in agents}) == 1
    assert [agent.temperature for agent in agents] == [0, 0, 0, 0.5]


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("heurstic", 'did you mean "heuristic"'),
        ("", "unknown agent"),
        (None, "unknown agent"),
        ("nowhere/run", "no file or run folder"),
        ("missing.onnx", "no file or run folder"),
        (".", "holds no best.safetensors"),
        ("best@-1", "not a temperature"),
        ("best@nan", "not a temperature"),
        ("best@master", "easy, normal, hard"),
        ("heuristic@easy", "no temperature or difficulty"),
        ("best + random", "is a team"),
        ("junk.onnx", "not an ONNX model"),
        ("junk.pt", "not a shuangsheng checkpoint"),
        ("cut.safetensors", "cut off"),
        ("bot.py", "cmd:python bot.py"),
        ("cmd:", "needs a command"),
        ("cmd:no-such-program-here", "not a program"),
        ('cmd:python "bot.py', "check its quotes"),
        ("py:bot", "py:module:name"),
        ("py:no_such_module:choose", "No module named"),
        ("py:bot:chose", "no attribute 'chose'"),
        ("py:bot:choose", "not a function"),
        ("android:.", "shuangsheng export"),
        ("android:.@master", "unknown difficulty"),
    ],
)
def test_a_bad_name_gets_its_cause(name, reason, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for file in ("junk.onnx", "junk.pt", "bot.py"):
        (tmp_path / file).write_text("choose = 'not a model'")
    (tmp_path / "cut.safetensors").write_bytes(SHIPPED.read_bytes()[:5000])
    with pytest.raises(InputError, match=reason):
        load_agent(name)


def test_an_onnx_file_picks_its_highest_allowed_logit(tmp_path):
    game = Game("app", Setup.shuffled(np.random.default_rng(0)))
    agent = load_agent(save_onnx(tmp_path / "low.ONNX"))
    while game.phase == "bid":
        assert agent.choose(game.view()) == []
        game.play([])
    assert agent.choose(game.view()) == game.hand(game.seat)[:8]


@pytest.mark.parametrize("form", [{"kind": TensorProto.FLOAT}, {"shape": (1, SIZE)}])
def test_float_inputs_and_a_batch_of_one_play_the_same(tmp_path, form):
    result = duel(str(save_onnx(tmp_path / "a.onnx")), str(save_onnx(tmp_path / "b.onnx", **form)), deals=6)
    assert (result.win_rate, result.score, result.score_ci) == (0.5, 0, 0)


@pytest.mark.parametrize(
    ("form", "reason"),
    [
        ({"name": "obs"}, "the input 'obs'"),
        ({"shape": ("n", 10)}, f"must take observation.n, {SIZE}"),
        ({"shape": (3, SIZE)}, "failed to run"),
        ({"bias": [0] * 54}, "output of shape"),
        ({"bias": [np.nan] * 55}, "NaN"),
        ({"metadata": {"format": 3, "observation": 0}}, "upgrade"),
        ({"metadata": {"format": 1, "observation": 99}}, "upgrade"),
        ({"metadata": [1]}, "damaged"),
    ],
)
def test_an_onnx_file_that_does_not_fit_gets_its_cause(tmp_path, form, reason):
    with pytest.raises(InputError, match=reason):
        duel(str(save_onnx(tmp_path / "a.onnx", **form)), "random", deals=2)


def test_an_onnx_file_says_which_rules_it_was_trained_under(tmp_path):
    path = save_onnx(tmp_path / "a.onnx", metadata={"format": 1, "observation": 0, "rules": [Rules().to_dict()]})
    with pytest.warns(RulesWarning, match="trained under app, not common"):
        duel(str(path), "random", "common", 2)
    assert load_agent(path).version != load_agent(save_onnx(tmp_path / "b.onnx")).version
