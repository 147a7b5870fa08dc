"""The deals that training starts: single ones, and at some tables whole matches."""

from collections.abc import Sequence

import numpy as np

from ..env.rules import Rules, drawn_rules, read_options
from ..env.setups import shuffled
from ..env.standing import LEVELS, levels_after
from ..env.terms import NONE, TARGET

GOLDEN = 0.6180339887  # its multiples spread the match tables evenly among the seatings


def next_deals(
    tables: np.ndarray, rows: np.ndarray, rules: Sequence[Rules | None], share: float, rng: np.random.Generator
) -> tuple[np.ndarray, list[Rules]]:
    """The setups and the rules for the rows whose deals have ended.

    A match's first deal is a single one, since it has no defenders at first. Where `rules` has None, a mix is drawn
    for each single deal and for each match.
    """
    setups, chosen = shuffled(rng, len(rows)), [rules[row % len(rules)] for row in rows.tolist()]
    for index in np.flatnonzero(rows // len(rules) * GOLDEN % 1 < share).tolist():
        table, setup = tables[rows[index]], setups[index]
        level, other, points = int(table["level"]), int(table["attackers_level"]), int(table["points"])
        its_rules = chosen[index] or Rules(**read_options(table))
        levels = levels_after(its_rules, level, level if other == NONE else other, points, bool(table["hooked"]))
        if LEVELS in levels:
            setup["level"], setup["dealer"] = 0, NONE
        else:
            setup["level"], setup["attackers_level"] = levels if points < TARGET else levels[::-1]
            setup["first"] = setup["dealer"] = (table["dealer"] + 1 + (points < TARGET)) % 4
            chosen[index] = its_rules
    return setups, filled(chosen, rng)


def filled(rules: Sequence[Rules | None], rng: np.random.Generator) -> list[Rules]:
    """The rules, with a mix drawn for each None."""
    return [each or drawn_rules(1, rng)[0] for each in rules]
