import os
import tempfile

import pytest
import torch
from training_support import TINY

from shuangsheng.cli import main
from shuangsheng.env.engine import jit
from shuangsheng.export import executorch_file

torch.set_num_threads(1)
jit._NOTICE.said, jit.LOG_SECONDS = True, float("inf")  # else they land in whichever test happens to compile
os.environ["OMP_WAIT_POLICY"] = "PASSIVE"  # the workers share the cores, so a run's idle threads must not spin
if "PYTEST_XDIST_WORKER" not in os.environ:
    SHARED = tempfile.TemporaryDirectory()  # for what is made once for all workers; removed when Python exits
    os.environ["SHUANGSHENG_TESTS_SHARED"] = SHARED.name


@pytest.fixture(autouse=True)
def without_executorch(request, monkeypatch):
    """It would add many seconds to each export."""
    if request.path.name != "test_executorch.py":
        monkeypatch.setattr(executorch_file, "is_installed", lambda: False)


@pytest.fixture
def shuangsheng(capsys):
    """Runs the command in this process, and gives its exit status, output and error output."""

    def run(*words):
        capsys.readouterr()
        status = main([str(word) for word in words])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def tiny(tmp_path):
    (tmp_path / "tiny.toml").write_text(TINY)
    return tmp_path / "tiny.toml"
