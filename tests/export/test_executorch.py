"""`policy.pte`, with the extra `executorch`."""

import json
import os
import sys

import numpy as np
import pytest
from export_support import checkpoint_file, network, own_checkpoint, sights
from paths import ROOT

from shuangsheng.export import executorch_file

pytestmark = pytest.mark.skipif(not (executorch_file.is_installed() or os.environ.get("CI")), reason="needs ExecuTorch")
CLASS = f"py:{ROOT / 'tests' / 'export_support.py'}:EveryGroup"


def test_it_gives_the_policys_logits_and_holds_no_path(shuangsheng, tmp_path):
    status, said, error = shuangsheng("export", checkpoint_file(), "--out", tmp_path)
    assert (status, error) == (0, "") and "policy.pte     the same action as PyTorch" in said
    program, inputs = (tmp_path / "policy.pte").read_bytes(), network().encoding.observe(sights()[::300].copy())
    expected = network().evaluator()("logits", *inputs)
    np.testing.assert_allclose(executorch_file.run_pte(program, *inputs), expected, atol=1e-3)
    assert not any(os.fsencode(path) in program for path in (ROOT, sys.prefix, "site-packages"))


def test_a_users_network_needs_its_code(shuangsheng, tmp_path):
    command = "export", own_checkpoint(False, True), "--out", tmp_path
    assert "not written: add --network" in shuangsheng(*command)[1]
    assert shuangsheng(*command, "--network", CLASS, "--network-args", "heads=false")[0] == 0
    assert json.loads((tmp_path / "manifest.json").read_text())["checks"]["policy.pte"] > 0.99


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--network", CLASS, "--network-args", "width=3"], "cannot be built"),
        (["--network", "py:torch.nn:Identity"], "do not fit this Identity"),
        (["--network", "recall"], "py:FILE:CLASS"),
        (["--network-args", "width=3"], "needs --network"),
    ],
)
def test_a_wrong_network_gets_one_line(shuangsheng, tmp_path, words, cause):
    status, _, error = shuangsheng("export", own_checkpoint(False, True), "--out", tmp_path / "out", *words)
    assert status == 2 and cause in error and error.count("\n") == 1 and not (tmp_path / "out").exists()
