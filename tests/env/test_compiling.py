"""Compiling and caching the engine, tried on a copy of the package with one small function."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import shuangsheng

SCRIPT = """
import pathlib, sys, platformdirs
platformdirs.user_cache_path = lambda: pathlib.Path("user_cache").resolve()
from shuangsheng.env import Rules
from shuangsheng.env.engine.queries import last_multiplier
from shuangsheng.env.setups import blank_deal
print(last_multiplier(blank_deal(Rules(kitty_multiplier="flat"))["now"].copy()), "torch" in sys.modules)
"""
NOTICE = "shuangsheng: compiling the game"


@pytest.fixture
def engine(tmp_path):
    source, package = Path(shuangsheng.__file__).parent, tmp_path / "shuangsheng"
    shutil.copytree(source / "env", package / "env", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("__init__.py", "errors.py", "files.py", "toml_file.py"):
        shutil.copy(source / name, package)
    return package / "env" / "engine"


def start(folder, script=SCRIPT, **variables):
    variables |= {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    done = subprocess.run([sys.executable, "-c", script], cwd=folder, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip(), done.stderr


def test_only_the_first_start_compiles_until_a_rule_in_another_file_is_edited(engine, tmp_path):
    output, notice = start(tmp_path)
    assert output == "2 False", "the environment does not import torch"
    assert notice.startswith(NOTICE) and notice.count("\n") == 1
    assert start(tmp_path) == ("2 False", "")
    rules = engine / "table.py"
    rules.write_text(rules.read_text("utf-8").replace("== POWER else 2", "== POWER else 3"), "utf-8")
    assert start(tmp_path) == ("3 False", notice)


AGENT = """
from ..env.engine.jit import kernel
from ..env.engine.scoring import TARGET
from .weights import BONUS

@kernel
def aim():
    return TARGET + BONUS
"""


def test_an_agents_kernel_is_compiled_again_after_an_edit_to_what_it_imports_and_not_to_the_trainer(engine, tmp_path):
    package, script = engine.parents[1], "from shuangsheng.agents.bot import aim; print(aim())"
    for name, text in {"agents/bot.py": AGENT, "agents/weights.py": "BONUS = 1", "training/trainer.py": ""}.items():
        (package / name).parent.mkdir(exist_ok=True)
        (package / name).write_text(text)
    output, notice = start(tmp_path, script)
    assert output == "81" and notice.startswith(NOTICE)
    (package / "training" / "trainer.py").write_text("STEPS = 1")
    assert start(tmp_path, script) == ("81", "")
    (package / "agents" / "weights.py").write_text("BONUS = 10")
    assert start(tmp_path, script) == ("90", notice)
    (engine / "scoring.py").write_text((engine / "scoring.py").read_text("utf-8") + "TARGET = 100", "utf-8")
    assert start(tmp_path, script) == ("110", notice)


def test_only_env_and_agents_have_kernels():
    """A cache's name covers `env` and the kernel's own folder, which is all that these two can import."""
    package = Path(shuangsheng.__file__).parent
    folders = {path.parent.name for path in package.glob("*/__init__.py")} - {"tests"}
    sources = [(folder, path.read_bytes()) for folder in folders for path in (package / folder).rglob("*.py")]
    assert {folder for folder, source in sources if b"kernel\ndef " in source} == {"env", "agents"}


def test_a_cut_file_in_the_cache_is_made_again(engine, tmp_path):
    notice = start(tmp_path)[1]
    for path in (*engine.rglob("*.nbi"), *engine.rglob("*.nbc")):
        path.write_bytes(path.read_bytes()[:-50])
        assert start(tmp_path) == ("2 False", notice)
    assert start(tmp_path) == ("2 False", "")


def test_a_read_only_install_keeps_its_cache_in_the_users_folder(engine, tmp_path):
    (engine / "__pycache__").touch()  # a file in the folder's place stops even an administrator
    assert start(tmp_path)[0] == "2 False"
    assert list((tmp_path / "user_cache").rglob("*.nbi"))


def test_with_nowhere_to_write_it_still_runs_and_says_how_to_keep_the_result(engine, tmp_path):
    (engine / "__pycache__").touch()
    (tmp_path / "user_cache").touch()
    output, notice = start(tmp_path)
    assert output == "2 False" and "set NUMBA_CACHE_DIR" in notice


def test_another_processor_or_another_numba_gets_a_folder_of_its_own(engine, tmp_path):
    start(tmp_path)
    start(tmp_path, NUMBA_CPU_NAME="generic")
    start(tmp_path, "import numba; numba.__version__ += '.1'" + SCRIPT)
    assert len({path.parent for path in engine.rglob("*.nbi")}) == 3


def test_of_processes_that_start_together_one_compiles_and_the_others_load(engine, tmp_path):
    script = SCRIPT + "print(sum(last_multiplier.stats.cache_hits.values()))"
    with ThreadPoolExecutor() as pool:
        outputs = [output.split() for output, _ in pool.map(start, [tmp_path] * 3, [script] * 3)]
    assert sorted(outputs) == [["2", "False", hits] for hits in "011"]
