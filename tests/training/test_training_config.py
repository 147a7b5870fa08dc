import json
import subprocess
import sys
from contextlib import ExitStack

import pytest
from paths import EXAMPLES, SAMPLES
from training_support import logged

from shuangsheng.agents.networks.named import name_of
from shuangsheng.errors import InputError
from shuangsheng.training import PPO, train
from shuangsheng.training.config import SETTINGS, SHIPPED_CONFIGS, Config, layered, read_settings
from shuangsheng.training.ranks import Ranks
from shuangsheng.training.runs.folder import RunFolder
from shuangsheng.training.runs.plan import make_plan
from shuangsheng.training.trainer import Trainer


@pytest.mark.parametrize("path", sorted(SHIPPED_CONFIGS.glob("*.toml")), ids=lambda path: path.stem)
def test_a_shipped_config_survives_being_written_out(path, tmp_path):
    config = layered(read_settings(path))
    (tmp_path / "again.toml").write_text(config.to_toml(), encoding="utf-8")
    assert layered(read_settings(tmp_path / "again.toml")) == config


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_config_as_people_save_it_reads_like_a_clean_one(tmp_path, encoding):
    text = '\r\nLearning-Rate = 0.001\r\n\r\nSTEPS = 1e6\r\nrules = "app"\r\nexport = "False"\r\noptimizer = "Adam"\r\n'
    (tmp_path / "mine.toml").write_bytes(text.encode(encoding))
    expected = Config(learning_rate=0.001, steps=10**6, minutes=0, rules=("app",), export=False, optimizer="adam")
    assert layered(read_settings(tmp_path / "mine.toml")) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("learning_rte = 1", 'did you mean "learning_rate"'),
        ("learning_rate = -1", "learning_rate is -1; give a number from"),
        ("learning_rate = nan", "learning_rate is nan"),
        ("tables = 2.5", "tables is 2.5; give a whole number"),
        ("tables = true", "tables is True"),
        ("rules = []", "rules is []"),
        ('rules = "comon"', 'did you mean "common"'),
        ('imitate = "heurstic"', 'did you mean "heuristic"'),
        ('device = "tpu"', "give cpu, cuda"),
        ('device = "cuda:99"', "device is 'cuda:99'"),
        ("minutes = 0", "minutes and steps are both 0"),
        ("past_share = 0.6\nopponent_share = 0.6", "more than 1"),
        ("tables = 60000\nrollout = 1000", "over the limit"),
        ("version = 2", "upgrade"),
        ("seed = ", "not valid TOML"),
    ],
)
def test_a_bad_config_gets_one_line_before_any_work(shuangsheng, tmp_path, text, words):
    (tmp_path / "mine.toml").write_text(text)
    status, _, err = shuangsheng("train", tmp_path / "mine.toml", "--out", tmp_path / "run")
    assert (status, err.count("\n")) == (2, 1)
    assert words in err
    assert not (tmp_path / "run").exists()


def test_a_budget_flag_replaces_the_files_budget_of_either_kind():
    assert (layered({"minutes": 3}, {"steps": 9}).minutes, layered({"steps": 9}, {"minutes": 3}).steps) == (0, 0)
    with pytest.raises(InputError, match="seed is '-1'"):
        layered({"seed": "-1"})


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"init": "best", "imitate": "no-such-file.jsonl"}, "imitate would do nothing.*--imitation-steps"),
        ({"imitate_player": "me"}, "add --imitate"),
        ({"opponent": "best", "opponent_share": 0}, "--opponent-share"),
        ({"opponent": "best", "opponent_weights": [2]}, "name several"),
        ({"algorithm": "dmc", "critic": f"py:{EXAMPLES / 'own_critic.py'}:Perceptron"}, "critic would do nothing"),
        (
            {"critic": f"py:{EXAMPLES / 'own_critic.py'}:Perceptron", "critic_sees_all": False},
            "critic_sees_all would do nothing",
        ),
        ({"network": "suits", "belief_weight": 2}, "belief_weight would do nothing"),
        ({"point_shaping": 2}, "point_shaping would do nothing"),
        ({"strangers": "best"}, "--stranger-share"),
        ({"pool_size": 2}, "--past-share"),
        ({"partner_share": 0.0001}, "less than one table"),
        ({"learning_rate": 0.001, "final_learning_rate": 0.01}, "never rises"),
        ({"exploration": 0.5}, "exploration would do nothing"),
        ({"algorithm": "dmc", "clip": 0.1}, "clip would do nothing"),
        ({"algorithm": "dmc", "rollout": 8}, "rollout would do nothing"),
        ({"algorithm": f"py:{EXAMPLES / 'own_algorithm.py'}:Weighted", "entropy": 0.1}, "entropy would do nothing"),
        ({"teacher": "best"}, "teacher would do nothing"),
        ({"network": f"py:{EXAMPLES / 'own_network.py'}:Scorer", "card_width": 8}, "card_width would do nothing"),
        ({"network": "suits", "revive_every": 9}, "revive_every would do nothing"),
        ({"init": "best", "width": 8}, "width is 8"),
        ({"init": "heuristic"}, "--imitate"),
    ],
)
def test_a_setting_that_would_do_nothing_is_refused_in_a_file_and_as_a_keyword(tmp_path, settings, words):
    (tmp_path / "mine.toml").write_text("\n".join(f"{name} = {json.dumps(each)}" for name, each in settings.items()))
    for config, keywords in (tmp_path / "mine.toml", {}), ("quick", settings):
        with pytest.raises(InputError, match=words):
            train(config, tmp_path / "run", steps=1, **keywords)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    "path", [*sorted(SHIPPED_CONFIGS.glob("*.toml")), SAMPLES / "run-v2" / "config.toml"], ids=lambda p: p.stem
)
def test_a_shipped_or_stored_config_asks_for_nothing_idle(path, tmp_path):
    taught = {"teacher": "best"}
    flags = {"distil": taught, "playout": taught, "gpu": {"device": "cpu", "tables": 64}}.get(path.stem, {})
    with ExitStack() as stack:
        trainer = Trainer(make_plan(RunFolder(tmp_path), path, flags, False), Ranks(), stack)
    expected = {"playout": "playout", "config": "suits"}.get(path.stem, "recall")
    assert name_of(type(trainer.algorithm.policy.network)) == expected


def test_an_algorithm_that_declares_no_settings_takes_any_and_reads_them_from_its_config(tiny):
    class Exploring(PPO):
        def loss(self, batch):
            self.log("exploration", self.config.exploration)
            return super().loss(batch)

    run = train(tiny, tiny.parent / "run", algorithm=Exploring, exploration=0.5, steps=1, imitation_steps=0)
    assert logged(run, "exploration") == [0.5]


def test_help_shows_each_setting_under_its_component_with_its_default():
    script = "import sys; sys.modules['torch'] = None; from shuangsheng.cli import main; main(['train', '--help'])"
    text = " ".join(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "Deep Monte Carlo: --exploration X the share of actions that are random (default: 0.03)" in text
    assert [name for name in SETTINGS if f" --{name.replace('_', '-')}" not in text] == []


def test_a_runs_own_config_starts_the_same_run_again(tiny, tmp_path):
    first = train(tiny, tmp_path / "first", algorithm="dmc", steps=1)
    assert "\n# rollout = 16" in (first.folder / "config.toml").read_text()
    assert train(first.folder / "config.toml", tmp_path / "again").summary["best"] == first.summary["best"]
