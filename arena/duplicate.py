"""Duplicate play: each deck twice, with the teams swapped, so that the luck of the cards cancels."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..agents.loading import AgentLike, agent_of
from ..env.deals import Deals
from ..env.match import MAX_DEALS, Match
from ..env.names import whole_number
from ..env.rules import Rules, RulesLike
from ..env.setups import pack, shuffled, unpack
from ..errors import InputError
from ..files import check_writable
from .record_files import RecordWriter
from .referee import Referee, Team
from .tally import Tally

MAX_COUNT = 10_000_000  # deals or matches between two teams
MAX_SEED = 2**63
BLOCK = 500  # decks shuffled together and played side by side; changing it changes every seed's decks
MATCH_PAIRS = 50  # played side by side
DECKS, MATCH_DECKS, AGENTS = range(0xD0E1, 0xD0E4)  # keep these random streams apart from each other and from training


def stream(seed: int, purpose: int, *place: int) -> np.random.SeedSequence:
    return np.random.SeedSequence(seed, spawn_key=(purpose, *place))


def decks(seed: int, span: range) -> np.ndarray:
    """The setups with these numbers. A deck depends on the seed and its number alone."""
    blocks = range(span.start // BLOCK, (span.stop - 1) // BLOCK + 1)
    setups = np.concatenate([shuffled(np.random.default_rng(stream(seed, DECKS, block)), BLOCK) for block in blocks])
    return setups[span.start % BLOCK :][: len(span)]


def spans(units: int, largest: int, growing: bool = False) -> Iterator[range]:
    """The batches that units are played in. Growing ones start small, so that an early stop still has results."""
    start = 0
    while start < units:
        size = min(largest, max(1, start // 4)) if growing else largest
        yield range(start, min(units, start + size))
        start += size


def play_decks(referee: Referee, seed: int, span: range) -> Tally:
    """Play the decks of a span both ways.

    Each way is a batch of its own. An agent that meets itself then sees the very same batches twice, so even
    rounding that depends on a batch's size cannot make the two plays differ.
    """
    tally, setups, rows = Tally.empty(len(span)), decks(seed, span), np.arange(len(span))
    ways = []
    for side in range(2):
        referee.seed(stream(seed, AGENTS, span.start, side))
        ways.append(deals := referee.play(setups, side, tally))
        scores = tally.count(deals, rows, side)
        tally.units["wins"] += scores > 0
        tally.units["score"] += scores
    tally.alike = _alike(*ways)
    for row, number in enumerate(span):
        for side, deals in enumerate(ways):
            referee.record(deals, row, side, deck_number=number + 1)
    return tally


def play_matches(referee: Referee, seed: int, span: range, max_deals: int = MAX_DEALS) -> Tally:
    """Play pairs of whole matches. Both matches of a pair draw the same decks in the same order."""
    tally, histories = Tally.empty(len(span)), []
    for side in range(2):
        referee.seed(stream(seed, AGENTS, span.start, side))
        shufflers = [np.random.default_rng(stream(seed, MATCH_DECKS, number)) for number in span]
        matches = [Match(referee.rules) for _ in span]
        played: list[list[tuple[Deals, int]]] = [[] for _ in span]
        while rows := [row for row, match in enumerate(matches) if match.goes_on(max_deals)]:
            setups = [matches[row].dealt_from(unpack(shuffled(shufflers[row], 1)[0])) for row in rows]
            deals = referee.play(pack(setups), side, tally)
            tally.count(deals, np.array(rows), side)
            for index, row in enumerate(rows):
                matches[row].record_table(deals.table[index])
                played[row].append((deals, index))
        rewards = np.array([match.rewards()[side] for match in matches])
        tally.units["wins"] += (rewards + 1) / 2
        tally.units["score"] += rewards
        tally.cut_off += int((rewards == 0).sum())
        histories.append([[_course(deals)[index].tobytes() for deals, index in match] for match in played])
        for number, match in zip(span, played, strict=True):
            for deals, index in match:
                referee.record(deals, index, side, match_number=2 * number + side + 1)
    tally.alike = histories[0] == histories[1]
    return tally


def _course(deals: Deals) -> np.ndarray:
    """For each deal, its cards in the order played, and then its dealer and points."""
    return np.column_stack([deals.table["play_cards"], deals.table["dealer"], deals.table["points"]])


def _alike(one_way: Deals, other_way: Deals) -> bool:
    return np.array_equal(_course(one_way), _course(other_way))


@dataclass(frozen=True)
class Duel:
    """The first agent's result in a `duel`.

    Attributes:
        deals: How many were played.
        win_rate: The share of the deals, or of the matches, that it won.
        win_rate_ci: The half-width of the 95% interval, taken over decks or over pairs of matches.
        score: Its mean score in a deal, or in a match.
        score_ci: The half-width for the score.
        matches: How many were played; 0 in a duel of single deals.
    """

    deals: int
    win_rate: float
    win_rate_ci: float
    score: float
    score_ci: float
    matches: int = 0


def duel(
    first: AgentLike,
    second: AgentLike,
    rules: RulesLike = "app",
    deals: int | None = None,
    seed: int = 0,
    record: str | os.PathLike[str] | None = None,
    matches: int | None = None,
) -> Duel:
    """Play two agents against each other on duplicate deals, in this process.

    Args:
        first: An agent, its name, or a function from a view to cards.
        second: Its opponent, given in the same way.
        rules: A preset's name, a TOML file, a mapping of options or `Rules` (default: "app").
        deals: How many to play (default: 1,000). An odd number is rounded up.
        seed: Chooses the decks and both agents' random numbers (default: 0).
        record: A new file for the deals, compressed if its name ends in `.gz` (default: none).
        matches: How many whole matches to play, in place of `deals`. An odd number is rounded up.

    Returns:
        The first agent's result.

    Raises:
        InputError: An argument cannot be used, or a bot gave no legal move.
    """
    if deals is not None and matches is not None:
        raise InputError("deals and matches are both given; give one of them")
    kind, count = ("matches", matches) if matches is not None else ("deals", 1000 if deals is None else deals)
    units = (whole_number(count, kind, 1, MAX_COUNT) + 1) // 2
    seed, rules, parts = whole_number(seed, "seed", 0, MAX_SEED), Rules.load(rules), []
    writer = _new_record(Path(record).expanduser()) if record else None
    with ExitStack() as stack:
        agents = [agent_of(each, stack) for each in (first, second)]
        for agent in agents:
            agent.expect_rules(rules)
        teams = [Team.of([agent], stack) for agent in agents]
        for span in spans(units, MATCH_PAIRS if matches else BLOCK):
            referee = Referee(teams, rules, records=bool(writer))
            parts.append((play_matches if matches else play_decks)(referee, seed, span))
            if writer:
                writer.write(referee.lines)
    win_rate, score = (tally := Tally.joined(parts)).estimates()
    return Duel(tally.deals, *win_rate, *score, 2 * units if matches else 0)


def _new_record(path: Path) -> RecordWriter:
    if path.exists():
        raise InputError(f"{path} exists; give the record another name, or delete it")
    check_writable(path.parent)
    return RecordWriter(path)
