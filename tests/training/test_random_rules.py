"""Training under randomly drawn mixes of all rule options."""

import warnings

import numpy as np
import pytest
from training_support import UPDATE

from shuangsheng.agents import load_agent
from shuangsheng.agents.checkpoints.file import load_checkpoint
from shuangsheng.env import Rules
from shuangsheng.env.deals import Deals
from shuangsheng.env.engine.options import OPTIONS
from shuangsheng.env.rules import read_options
from shuangsheng.env.setups import shuffled
from shuangsheng.env.terms import NONE
from shuangsheng.errors import InputError
from shuangsheng.export.bundle import policy_page
from shuangsheng.training import train
from shuangsheng.training.runs.folder import RunFolder
from shuangsheng.training.runs.plan import make_plan
from shuangsheng.training.standings import next_deals


def test_a_mix_is_drawn_for_each_single_deal_and_lasts_for_a_whole_match():
    rng, rows, player = np.random.default_rng(0), np.arange(120), load_agent("random")
    deals, met = Deals([Rules()], shuffled(rng, len(rows))), []
    for _ in range(3):
        for going in deals.until_over():
            deals.play(going, player.moves(deals.sights(going)))
        before = [read_options(table) for table in deals.table]
        deals.restart(rows, *next_deals(deals.table, rows, [Rules(), None], 0.5, rng))
        after, in_match = [read_options(table) for table in deals.table], deals.table["attackers_level"] != NONE
        assert all(each == Rules().to_dict() for each in after[::2])
        assert [old == new for old, new in zip(before, after, strict=True)][1::2] == in_match[1::2].tolist()
        met += after
    assert in_match[1::2].any()
    for name, option in OPTIONS.items():
        assert len({str(each[name]) for each in met}) >= max(2, len(option.choices)), name


def test_a_run_under_random_rules_is_inherited_and_gives_a_policy_for_any_rules(tiny):
    run = train(
        tiny, tiny.parent / "run", steps=2 * UPDATE, rules=["app", "Random"], imitation_steps=0, eval_every=10**6
    )
    assert run.summary["rules"] == ["app", "random"]
    assert "random mixes" in policy_page(load_checkpoint(run.folder / "best.safetensors"))
    with warnings.catch_warnings(action="error"):
        load_agent(run.folder).expect_rules(Rules(last_level="7", must_play=["3"]))
    config = make_plan(RunFolder(tiny.parent / "more"), tiny, {"init": str(run.folder)}, False).config
    assert (config.rules, config.observation, config.match_share) == (("app", "random"), 2, 0.5)


def test_a_network_that_cannot_see_the_options_is_refused_random_rules(tiny):
    with pytest.raises(InputError, match="the network cannot learn"):
        train(tiny, tiny.parent / "run", rules="random", observation=1, match_share=0.5, steps=UPDATE)
