import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import onnx
import pytest
from export_support import checkpoint_file, exported, network, own_checkpoint, sights
from paths import ROOT

from shuangsheng.agents import load_agent
from shuangsheng.agents.checkpoints.playing import evaluator_of
from shuangsheng.agents.checkpoints.tensors import restored, stored
from shuangsheng.agents.networks.checks import same_outputs
from shuangsheng.env import Rules
from shuangsheng.env.observation import encoding
from shuangsheng.errors import InputError
from shuangsheng.export import export_policy, folder, torchscript_file
from shuangsheng.export.bundle import GOLDEN_FILE, JAR_FILE, WEIGHTS_FILE
from shuangsheng.export.weights import linear_layers, quantized, rounded

SAMPLE = ROOT / "tests" / "samples" / "export-v1"


def onnx_logits(out, inputs):
    return load_agent(out / "policy.onnx").network("logits", *inputs)


def logits_of(model, inputs):
    return model.evaluator()("logits", *inputs)


@pytest.fixture
def out():
    return exported()


@pytest.fixture
def earlier(out, tmp_path):
    return shutil.copytree(out, tmp_path / "my-export")


@pytest.fixture
def export_again(shuangsheng):
    return lambda *words: shuangsheng("export", checkpoint_file(), "--out", *words)


def contents(root):
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()}


@pytest.mark.parametrize("batch", [1, 3000])
def test_the_onnx_file_gives_the_policys_logits_at_any_batch_size(out, batch):
    inputs = encoding(2).observe(sights()[::5][:batch].copy())
    logits, expected = onnx_logits(out, inputs), logits_of(network(), inputs)
    np.testing.assert_allclose(logits, expected, atol=1e-3)
    assert (logits.argmax(axis=1) == expected.argmax(axis=1)).mean() >= 0.999


def test_an_empty_mask_gives_no_nan(out):
    inputs = np.full((1, encoding(2).size), 255, np.uint8), np.zeros((1, 55), np.int8)
    assert (onnx_logits(out, inputs) == -1e9).all()
    assert (torchscript_file.run_torchscript((out / "policy.pt").read_bytes(), *inputs) == -1e9).all()


def test_the_onnx_file_suits_old_runtimes_and_names_its_rules(out):
    model = onnx.load(out / "policy.onnx")
    assert (model.ir_version, [each.version for each in model.opset_import]) == (8, [18])
    assert load_agent(out / "policy.onnx").trained_rules == (Rules(),)


def test_torchscript_runs_without_this_package(out, tmp_path):
    inputs = encoding(2).observe(sights()[::999].copy())
    np.savez(tmp_path / "inputs.npz", *inputs)
    script = (
        "import sys; sys.modules['shuangsheng'] = None; import numpy, torch;"
        "inputs = map(torch.from_numpy, numpy.load('inputs.npz').values());"
        "numpy.save('logits.npy', torch.jit.load(sys.argv[1])(*inputs).detach().numpy())"
    )
    subprocess.run([sys.executable, "-c", script, out / "policy.pt"], cwd=tmp_path, check=True)
    np.testing.assert_allclose(np.load(tmp_path / "logits.npy"), logits_of(network(), inputs), atol=1e-3)


def test_the_manifest_describes_the_inputs_and_lists_every_file(out):
    files = contents(out)
    manifest = json.loads(files.pop("manifest.json"))
    assert manifest["files"] == {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    assert {"android/README.md", "android/src/shuangsheng/Bot.java", WEIGHTS_FILE, GOLDEN_FILE} < set(files)
    assert manifest["observation_layout"] == encoding(2).describe()
    assert [a for each in manifest["actions"] for a in range(each["first"], each["last"] + 1)] == list(range(55))
    assert (manifest["rules"], manifest["training"]) == ([Rules().to_dict()], {"steps": 7})


def test_no_file_holds_a_path_of_this_machine(out):
    files = contents(out)
    with zipfile.ZipFile(out / "policy.pt") as archive:
        files |= {name: archive.read(name) for name in archive.namelist()}
    for path in (ROOT, out.parent, sys.prefix, "site-packages"):
        assert [name for name, content in files.items() if os.fsencode(path) in content] == []


def test_golden_vectors_hold_every_kind_of_position(out):
    header, *vectors = map(json.loads, (out / GOLDEN_FILE).read_bytes().splitlines())
    assert header["vectors"] == len(vectors) == 200
    kinds = {(each["view"]["ask"], bool(each["picked"]), each["view"]["rules"]["throws"]) for each in vectors}
    assert len(kinds - {("bid", True, False), ("bid", True, True)}) == 10
    assert any("shown" in play for each in vectors for play in each["view"]["plays"])


def test_int8_files_are_small_and_hold_the_rounded_weights(out):
    small = exported(int8=True)
    weights = sum(layer.weight.numel() for layer in linear_layers(network()))
    for name in ("policy.onnx", WEIGHTS_FILE):
        assert (out / name).stat().st_size - (small / name).stat().st_size > 2 * weights
    inputs = encoding(2).observe(sights()[::50].copy())
    logits = onnx_logits(small, inputs)
    np.testing.assert_allclose(logits, evaluator_of(rounded(stored(network())), "")("logits", *inputs), atol=1e-3)
    assert 0 < np.abs(logits - logits_of(network(), inputs)).max() < 1


@pytest.mark.parametrize(
    "name",
    ["best-1", "best-2", ROOT / "tests" / "samples" / "own-network-v3.safetensors"],
    ids=["suits", "recall", "own"],
)
def test_earlier_policies_export_and_their_graphs_play_as_their_modules_do(name, tmp_path):
    manifest = export_policy(name, tmp_path)
    checks = manifest["checks"]
    assert manifest["weights"] == ("float32" if manifest["needs_evaluator"] else "int8")
    assert checks["policy.onnx"] > 0.99 and checks["policy.pt"] > 0.99 and (tmp_path / "policy.pt").exists()


def test_a_users_network_can_be_int8_too(tmp_path):
    manifest = export_policy(own_checkpoint(True, True), tmp_path, int8=True)
    assert manifest["checks"]["policy.onnx"] > 0.99 and manifest["checks"]["int8_against_float"] > 0.9
    assert onnx.TensorProto.INT8 in [each.data_type for each in onnx.load(tmp_path / "policy.onnx").graph.initializer]


def test_rounding_keeps_a_row_of_zeros():
    steps, scales = quantized(np.array([[0, 0], [-2.54, 1]], np.float32))
    assert steps.tolist() == [[0, 0], [-127, 50]]
    np.testing.assert_allclose(steps * scales, [[0, 0], [-2.54, 1]], rtol=1e-6)


def test_a_new_export_needs_no_jdk_and_replaces_only_the_earlier_one(earlier, export_again, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("JAVA_HOME", raising=False)
    manifest = json.loads((earlier / "manifest.json").read_text())
    manifest["files"] |= dict.fromkeys(("android/src/Gone.java", "../outside"), hashlib.sha256(b"old").hexdigest())
    (earlier / "manifest.json").write_text(json.dumps(manifest))
    for name in ("android/src/Gone.java", "../outside", "android/notes.txt"):
        (earlier / name).write_bytes(b"old")
    guide = earlier / "android" / "README.md"
    guide.write_bytes(guide.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    status, said, _ = export_again(earlier)
    assert status == 0 and "2000 positions" in said
    assert "install a JDK" in said and not (earlier / JAR_FILE).exists()
    assert json.loads((earlier / "manifest.json").read_text())["weights"] == "int8"
    assert not (earlier / "android/src/Gone.java").exists()
    assert (earlier / "../outside").exists() and (earlier / "android/notes.txt").exists()


@pytest.mark.parametrize("name", ["android/src/shuangsheng/Bot.java", "policy.onnx", "manifest.json"])
def test_a_users_file_is_replaced_only_with_force(earlier, export_again, name):
    (earlier / name).write_text("{}")
    before = contents(earlier)
    status, _, error = export_again(earlier)
    assert status == 2 and "--force" in error and contents(earlier) == before
    assert export_again(earlier, "--force", "--no-int8")[0] == 0
    assert (earlier / WEIGHTS_FILE).read_bytes() == before[WEIGHTS_FILE]
    assert (earlier / name).read_bytes() != b"{}"


def test_a_file_that_plays_otherwise_is_not_written(earlier, export_again, monkeypatch):
    wrong = torchscript_file.torchscript_bytes(restored(rounded(stored(network()))))
    monkeypatch.setattr(torchscript_file, "torchscript_bytes", lambda _: wrong)
    before = contents(earlier)
    status, _, error = export_again(earlier)
    assert status == 2 and "policy.pt does not give the policy's logits" in error
    assert contents(earlier) == before


@pytest.mark.parametrize("failure", [OSError, KeyboardInterrupt])
@pytest.mark.parametrize("failing", [0, 1, 2, 5, 20])
def test_a_failure_while_writing_leaves_the_earlier_export_whole(earlier, monkeypatch, failure, failing):
    before, replace, calls = contents(earlier), os.replace, iter(range(1000))

    def flaky(source, target):
        if next(calls) == failing:
            raise failure
        replace(source, target)

    monkeypatch.setattr(os, "replace", flaky)
    with pytest.raises(failure):
        folder.install(earlier, dict.fromkeys(["extra", *before], b"new"), force=False)
    assert contents(earlier) == before


def test_a_file_in_place_of_the_folder_is_refused(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(InputError, match="taken is a file"):
        folder.check_free(tmp_path / "taken" / "export", ["policy.pt"], force=True)


@pytest.mark.parametrize(
    ("agent", "cause"),
    [
        ("heuristic", "not a PyTorch policy"),
        ("policy.onnx", "not a PyTorch policy"),
        ("cmd:ssh me@there", "not a PyTorch policy"),
        ("best@easy", "every difficulty"),
        ("bets", 'did you mean "best"'),
        ("missing.safetensors", "there is no file"),
        (__file__, "not a shuangsheng checkpoint"),
    ],
)
def test_what_cannot_be_exported_gets_one_line(shuangsheng, tmp_path, agent, cause):
    status, _, error = shuangsheng("export", agent, "--out", tmp_path / "out")
    assert status == 2 and cause in error and error.count("\n") == 1
    assert not (tmp_path / "out").exists()


@pytest.mark.filterwarnings("ignore:.*torch.jit")
def test_the_example_in_the_docs_runs(earlier, monkeypatch):
    monkeypatch.chdir(earlier.parent)
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "export.md").read_text("utf-8"), re.DOTALL)
    names = {}
    exec(example, names)
    assert names["seen"]["action_mask"][names["action"]] == 1


def test_the_stored_onnx_file_still_plays_its_golden_moves():
    agent = load_agent(SAMPLE / "policy.onnx")
    _, *vectors = map(json.loads, (SAMPLE / "shuangsheng-golden.jsonl").read_bytes().splitlines())
    whole = [each for each in vectors if not each["picked"]]
    assert whole and [agent.choose(each["view"]) for each in whole] == [each["move"] for each in whole]


def test_the_stored_manifest_is_still_known_as_an_export():
    folder.check_free(SAMPLE, ["manifest.json", "policy.onnx"], force=False)
    with pytest.raises(InputError, match="not from an earlier export"):
        folder.check_free(SAMPLE, ["shuangsheng.weights"], force=False)


def test_what_a_killed_export_left_does_not_block_the_next(out, tmp_path, export_again):
    (target := tmp_path / "killed").mkdir()
    (target / ".export-1").mkdir()
    for name in ("manifest.json", "policy.onnx"):
        shutil.copy(out / name, target)
    assert export_again(target)[0] == 0 and contents(target).keys() == contents(out).keys()


def test_a_failure_of_torchscript_costs_only_its_own_file(out, tmp_path, export_again, monkeypatch):
    monkeypatch.setattr("torch.jit.trace_module", lambda *_, **__: 1 / 0)
    status, _, err = export_again(tmp_path / "out")
    assert status == 0 and "no policy.pt" in err
    assert contents(out).keys() - contents(tmp_path / "out").keys() == {"policy.pt"}


def test_a_torch_with_no_torchscript_is_named_as_the_reason(out, tmp_path, export_again, monkeypatch):
    monkeypatch.delattr("torch.jit.trace_module")
    status, _, err = export_again(tmp_path / "out")
    assert (status, err.count("\n")) == (
        0,
        1,
    ) and 'no TorchScript, so there is no policy.pt; install "torch<2.16"' in err
    assert contents(out).keys() - contents(tmp_path / "out").keys() == {"policy.pt"}


def test_a_stored_export_that_names_its_groups_still_plays():
    sample = SAMPLE.with_name("export-groups-v2")
    assert load_agent(sample / "policy.onnx").network.encoding.name == ["start", "bids"]
    logits = onnx_logits(sample, (np.arange(21, dtype=np.uint8)[None], np.ones((1, 55), np.int8)))
    assert logits[0, :3] == pytest.approx([-6.0483, -5.5610, -1.5150], abs=1e-3)


def test_rounding_where_large_terms_cancel_is_not_taken_for_other_logits():
    expected = np.array([[0.14237356, -14.778229, 0.06185246]])  # the shipped policy's, and then ExecuTorch's
    assert same_outputs(np.array([[0.14257383, -14.778114, 0.06203079]]), expected)
    assert not same_outputs(expected + [0.005, 0, 0], expected)
