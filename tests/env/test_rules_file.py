"""Naming the rules: presets, keyword arguments and TOML files."""

import pickle
from dataclasses import asdict

import pytest
from oracle.rules import PRESETS
from paths import SAMPLES

from shuangsheng.env import BatchEnv, Rules, shuangsheng_v0
from shuangsheng.errors import InputError

SAMPLE = SAMPLES / "rules_v1.toml"
TEXT = SAMPLE.read_text()
MEANT = Rules(
    throws=True,
    open_bidding=True,
    first_dealer="last",
    kitty_multiplier="power",
    level_tractors=False,
    must_play=("5", "K"),
)


@pytest.mark.parametrize("name", PRESETS)
def test_the_presets(name):
    assert asdict(Rules.load(name.upper())) == asdict(PRESETS[name])
    assert str(Rules.load(name)) == name


def test_a_version_1_file_opens_everywhere():
    assert Rules.load(SAMPLE) == shuangsheng_v0.env(str(SAMPLE)).rules == MEANT
    assert shuangsheng_v0.observation_parts(BatchEnv(1, SAMPLE).reset().observation)["throws"] == 1


def test_rules_survive_json_and_pickle():
    assert Rules.load(MEANT.to_dict()) == pickle.loads(pickle.dumps(MEANT)) == MEANT


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "  \n\n").encode(),
        TEXT.title().replace("False", "false").encode(),
        TEXT.replace('["5", "K"]', '["k", 5, 5]').replace("= 1", '= "1"').encode(),
        TEXT.replace("_", "-").replace("false", '"False"').replace("version = 1", "").encode(),
    ],
    ids=["BOM", "UTF-16", "CRLF", "blank lines", "letter case", "ranks as numbers", "dashes and quoted flags"],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, saved):
    (tmp_path / "rules.toml").write_bytes(saved)
    assert Rules.load(tmp_path / "rules.toml") == MEANT


@pytest.mark.parametrize("nothing", [[], "none", None])
def test_must_play_can_be_empty(nothing):
    assert Rules(must_play=nothing).must_play == ()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("throw = true", "unknown option 'throw' .did you mean \"throws\".*allowed: throws, open_bidding"),
        ('kitty_multiplier = "double"', "'double'; allowed: shape, cards, power, flat"),
        ('first_dealer = "me"', "allowed: first, last"),
        ("throws = 2", "allowed: true, false"),
        ("must_play = [5, 11]", "must_play rank 11; allowed: 2, 3, .*K, A"),
        ('must_play = "5, 10"', "give a list of ranks"),
        ('preset = "pro"', "allowed: app, common"),
        ("version = 2", "upgrade shuangsheng"),
        ("throws = true\nThrows = false", "set twice"),
        ("throws: yes", "not valid TOML"),
    ],
)
def test_a_bad_file_names_itself_the_cause_and_what_is_allowed(tmp_path, text, cause):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InputError, match=f"mine.toml: .*{cause}"):
        Rules.load(tmp_path / "mine.toml")


def test_unknown_names_list_the_allowed_ones(tmp_path):
    with pytest.raises(InputError, match='did you mean "throws".*must_play'):
        Rules(thros=True)
    for rules in ("comon", None, 3):
        with pytest.raises(InputError, match="allowed: app, common, chaodipi, the path of a TOML file"):
            Rules.load(rules)
    with pytest.raises(InputError, match="give the path of a TOML file"):
        Rules.load(tmp_path / "missing.toml")
