"""Learning from a lookahead: beside PPO, from a teacher that searches, and from stored searches."""

import json
import shutil

import numpy as np
import pytest
import torch
from paths import ROOT
from training_support import UPDATE, logged, resumes_exactly

from shuangsheng.agents.checkpoints.file import load_checkpoint
from shuangsheng.agents.evaluators.base import MASKED
from shuangsheng.agents.search.playouts import play_on
from shuangsheng.agents.search.worth import WORTH, at_end
from shuangsheng.env.names import Slots
from shuangsheng.errors import InputError
from shuangsheng.training import train
from shuangsheng.training.algorithms import lookahead
from shuangsheng.training.algorithms.searches import read_searches
from shuangsheng.training.config import Config

SAMPLE = ROOT / "tests" / "samples" / "searches-v1.jsonl"
QUICK = {"imitation_steps": 0, "eval_every": 10**6, "checkpoint_seconds": 99}


def test_the_loss_prefers_the_action_that_is_best_on_average_to_the_one_that_is_best_most_often():
    merits = torch.tensor([[1.0, 0, 0]] * 9 + [[-29, 0, 0]]) + 100 * torch.arange(10)[:, None]
    logits = torch.zeros(3, requires_grad=True)
    optimizer, batch = torch.optim.SGD([logits], 1), {"merits": merits, "attention": torch.tensor([[0.5, 0.5, 0]] * 10)}
    for _ in range(20):
        optimizer.zero_grad()
        lookahead.merit_loss(logits.expand(10, 3), batch, Config(search_trust=1)).backward()
        optimizer.step()
    assert logits.tolist() == pytest.approx([-1, 1, 0], abs=1e-3)


def test_an_actions_merit_is_its_first_logit_and_what_its_own_seat_gets_by_it_in_the_real_deal(tiny, monkeypatch):
    looked_ahead, checked = lookahead.looked_ahead, []

    def checking(algorithm, rollout, judge, prior):
        found, deals = looked_ahead(algorithm, rollout, judge, prior), rollout.deals
        time, table, actions = tried = np.nonzero(found["attention"])
        assert rollout.learner[time, table].all() and rollout.mask[tried].all()
        assert len({*zip(time, table, strict=True)}) <= 20
        trials = deals.copy(rows := time * 16 + table)
        assert (judge.encoding.observe(trials.now)[0] == rollout.observation[time, table]).all()
        assert (np.bitwise_count(trials.now["hand"]).sum(axis=1) <= 5).all()
        trials.act(np.arange(len(rows)), actions.copy())
        play_on(judge, trials, np.full(len(rows), 100))
        logits = prior("logits", *prior.encoding.observe(deals.sights(rows)))[np.arange(len(rows)), actions]
        worth = at_end(trials.table, deals.now["seat"][rows])[:, WORTH]
        assert found["merits"][tried] == pytest.approx(logits + 20 * worth, abs=1e-3)
        checked.extend(rows)
        return found

    monkeypatch.setattr(lookahead, "looked_ahead", checking)
    settings = {"algorithm": "lookahead", "searches": 20, "search_cards": 5, "search_tricks": 5, "search_trust": 20}
    settings["init"] = train(tiny, tiny.parent / "start", steps=UPDATE, **QUICK)
    train(tiny, tiny.parent / "run", steps=8 * UPDATE, **settings, **QUICK)
    assert len(checked) > 50


def test_a_decision_that_is_not_searched_is_held_to_the_starting_policy(tiny, monkeypatch):
    targets, errors = lookahead.Lookahead.targets, []

    def checking(algorithm, rollout):
        found = targets(algorithm, rollout)
        drawn = found["drawn"]
        logits = algorithm.init_policy("logits", rollout.observation[:-1][drawn], rollout.mask[:-1][drawn])
        assert ((found["attention"][drawn] > 0) == (logits > MASKED)).all()
        errors.extend((found["merits"][drawn] - logits)[logits > MASKED])
        return found

    monkeypatch.setattr(lookahead.Lookahead, "targets", checking)
    start = train(tiny, tiny.parent / "start", steps=UPDATE, **QUICK)
    train(tiny, tiny.parent / "run", steps=3 * UPDATE, algorithm="lookahead", searches=0, init=start, **QUICK)
    assert len(errors) > 100 and np.abs(errors).max() < 1e-4


def test_a_lookahead_trains_every_head_and_resumes_on_two_processes_under_random_rules(tiny):
    settings = {"algorithm": "lookahead", "search_cards": 25, "manners_weight": 0.1, "eval_every": 10**6}
    run = resumes_exactly(tiny, 12 * UPDATE, processes=2, rules="random", **settings)
    assert load_checkpoint(run.folder / "last.safetensors").trained == ["belief", "critic", "outcome"]
    assert logged(run, "loss/search")[-1] > 0


@pytest.mark.parametrize("settings", [{}, {"algorithm": "distil", "teacher": "best"}])
def test_searches_are_refused_where_nobody_searches(tiny, settings):
    with pytest.raises(InputError, match="searches would do nothing"):
        train(tiny, tiny.parent / "run", searches=5, **settings)


def test_runs_share_a_folder_of_searches_and_refuse_a_file_that_is_none(tiny):
    folder = tiny.parent / "shared"
    settings = {"algorithm": "distil", "teacher": "best@expert:1", "search_folder": folder, "steps": 3 * UPDATE} | QUICK
    writer = train(tiny, tiny.parent / "writer", search_cards=25, **settings)
    assert logged(writer, "loss/search")[-1] > 0 and (written := len(list(folder.iterdir())))
    assert all((merits > MASKED).sum() > 1 for path in folder.iterdir() for _, merits in read_searches(path))
    shutil.copy(SAMPLE, folder)
    reader = train(tiny, tiny.parent / "reader", searches=0, **settings)
    assert min(logged(reader, "loss/stored_search")) > 0 and len(list(folder.iterdir())) == written + 1
    (folder / "other.jsonl").write_text("{}")
    with pytest.raises(InputError, match="other.jsonl, line 1 is not a search's result"):
        train(tiny, tiny.parent / "third", searches=0, **settings)


def test_a_card_has_the_merit_of_the_best_stored_move_that_it_begins():
    for line, (sight, merits) in zip(SAMPLE.read_text().splitlines(), read_searches(SAMPLE), strict=True):
        moves = sorted(json.loads(line)["moves"], key=lambda move: move["merit"])
        names = Slots(sight[0]["table"]).names
        found = {names((1 << slot, 0))[0]: merits[slot] for slot in np.flatnonzero(merits > MASKED).tolist()}
        assert found == {card: move["merit"] for move in moves for card in move["cards"]}
