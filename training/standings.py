"""The deals that training starts: single ones, and at some tables whole matches."""

from collections.abc import Sequence

import numpy as np

from ..env.rules import Rules
from ..env.setups import shuffled
from ..env.standing import LEVELS, levels_after
from ..env.terms import NONE, TARGET

GOLDEN = 0.6180339887  # its multiples spread the match tables evenly among the seatings


def next_setups(
    tables: np.ndarray, rows: np.ndarray, rules: Sequence[Rules], share: float, rng: np.random.Generator
) -> np.ndarray:
    """For the rows whose deals have ended. A match's first deal is a single one, since it has no defenders at first."""
    setups = shuffled(rng, len(rows))
    for index in np.flatnonzero(rows // len(rules) * GOLDEN % 1 < share).tolist():
        table, setup = tables[rows[index]], setups[index]
        level, other, points = int(table["level"]), int(table["attackers_level"]), int(table["points"])
        levels = levels_after(
            rules[rows[index] % len(rules)], level, level if other == NONE else other, points, bool(table["hooked"])
        )
        if LEVELS in levels:
            setup["level"], setup["dealer"] = 0, NONE
        else:
            setup["level"], setup["attackers_level"] = levels if points < TARGET else levels[::-1]
            setup["first"] = setup["dealer"] = (table["dealer"] + 1 + (points < TARGET)) % 4
    return setups
