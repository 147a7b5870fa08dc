import numpy as np
import pytest
from export_support import fresh_sights, policy, sights
from positions import fixed_policy

from shuangsheng.agents import load_agent
from shuangsheng.agents.difficulty import LEVELS, at_level, remembered
from shuangsheng.env.engine.state import BURY
from shuangsheng.env.moves import are_legal
from shuangsheng.env.observation import encoding
from shuangsheng.errors import InputError


@pytest.mark.parametrize("level", LEVELS)
def test_every_level_moves_legally_and_repeats_with_its_seed(level):
    agent, positions = at_level(policy(), level), fresh_sights(1000)
    moves = []
    for seed in (1, 1, 2):
        agent.seed(seed)
        moves.append(agent.moves(positions))
    assert are_legal(positions, moves[0]).all()
    assert (moves[0] == moves[1]).all()
    assert (moves[0] == moves[2]).all() == (moves[0] == policy().moves(positions)).all() == (level == "hard")


def test_what_each_level_forgets():
    positions = fresh_sights(300)
    before = positions.tobytes()
    easy, normal, hard = (
        encoding(1).observe(remembered(positions, level))[0].view(encoding(1).dtype) for level in LEVELS.values()
    )
    assert positions.tobytes() == before
    assert hard.tobytes() == encoding(1).observe(positions.copy())[0].tobytes()
    assert (easy["played"] == hard["trick"]).all() and (normal["played"] == hard["played"]).all()
    for part in ("known", "suit_void", "suit_no_pairs", "suit_leads", "suit_discards", "passed_cheaper", "play_card"):
        assert hard[part].any() and not normal[part].any() and not easy[part].any()


@pytest.mark.parametrize("spread", [0.01, 100])
@pytest.mark.parametrize("level", ["easy", "normal"])
def test_a_weak_level_varies_but_never_takes_an_implausible_action(level, spread):
    sight = sights()[(sights()["table"]["phase"] == BURY) & (sights()["picked"][:, 0] == 0)][:1]
    best, plausible, *others = np.flatnonzero(encoding(0).observe(sight)[1][0])
    logits = np.zeros(55, np.float32)
    logits[plausible], logits[others] = -LEVELS[level].plausible + 0.1, -LEVELS[level].plausible - 0.1
    logits[others[0]] = -1
    logits *= spread
    agent = at_level(fixed_policy(logits), level)
    assert set(agent.actions(sight.repeat(2000))) == {best, plausible}


def test_only_a_policy_has_levels_and_only_three():
    with pytest.raises(InputError, match="heuristic has no difficulty levels"):
        at_level(load_agent("heuristic"), "easy")
    with pytest.raises(InputError, match='did you mean "easy"'):
        at_level(policy(), "eazy")
