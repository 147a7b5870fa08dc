"""Duplicate play: each deck twice, with the teams swapped, so that the luck of the cards cancels."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from ..agents.loading import AgentLike, agent_of
from ..env.deals import Deals
from ..env.match import Match
from ..env.names import whole_number
from ..env.rules import Rules, RulesLike
from ..env.setups import pack, shuffled, unpack
from ..errors import InputError
from ..files import check_writable
from .record_files import RecordWriter
from .referee import Conditions, Referee, Team, team_of
from .tally import UNIT, Tally

MAX_COUNT = 10_000_000  # deals or matches between two teams
MAX_SEED = 2**63
BLOCK = 500  # decks shuffled together and played side by side; changing it changes every seed's decks
MATCH_PAIRS = 50  # played side by side
DECKS, MATCH_DECKS, AGENTS = range(0xD0E1, 0xD0E4)  # keep these random streams apart from each other and from training

Played = tuple[Tally, list[str]]  # with the lines of the record


def stream(seed: int, purpose: int, *place: int) -> np.random.SeedSequence:
    return np.random.SeedSequence(seed, spawn_key=(purpose, *place))


def decks(seed: int, span: range) -> np.ndarray:
    """The setups with these numbers. A deck depends on the seed and its number alone."""
    blocks = range(span.start // BLOCK, (span.stop - 1) // BLOCK + 1)
    setups = np.concatenate([shuffled(np.random.default_rng(stream(seed, DECKS, block)), BLOCK) for block in blocks])
    return setups[span.start % BLOCK :][: len(span)]


def spans(units: int, largest: int, smallest: int = BLOCK) -> Iterator[range]:
    """The batches that `units` decks, or pairs of matches, are played in.

    They grow from the smallest size to the largest, so that an early stop still has results.
    """
    start = 0
    while start < units:
        size = min(largest, max(smallest, start // 4))
        yield range(start, min(units, start + size))
        start += size


def play_span(teams: Sequence[Team], conditions: Conditions, span: range) -> Played:
    """Play the decks of a span, or its pairs of matches, from both sides.

    Each side is a batch of its own. An agent that meets itself then sees the very same batches twice, so even
    rounding that depends on a batch's size cannot make the two plays differ.
    """
    tally, lines = Tally(np.zeros(len(span), UNIT)), [list[str]() for _ in span]
    histories: list[list[bytes]] = [[], []]

    def play(setups: np.ndarray, units: Sequence[int]) -> Deals:
        deals = referee.play(setups, units)
        histories[side] += [deals.table[name].tobytes() for name in ("play_cards", "dealer", "points")]
        for row, unit in enumerate(units if conditions.record else ()):
            number = span[unit]
            note = {"match_number": 2 * number + side + 1} if conditions.matches else {"deck_number": number + 1}
            lines[unit].append(referee.line(deals, row, **note))
        return deals

    for side in range(2):
        referee = Referee(teams, conditions, side, tally, stream(conditions.seed, AGENTS, span.start, side))
        if conditions.matches:
            scores = np.array([match.rewards() for match in _matches(play, conditions, span)])[:, side]
            tally.totals[0]["cut_off"] += (scores == 0).sum()
        else:
            scores = play(decks(conditions.seed, span), range(len(span))).scores(np.arange(len(span)))[:, side]
        tally.units["wins"] += (np.sign(scores) + 1) / 2
        tally.units["score"] += scores
    tally.alike = histories[0] == histories[1]
    return tally, list(chain(*lines))


def _matches(play: Callable[[np.ndarray, list[int]], Deals], conditions: Conditions, span: range) -> list[Match]:
    """One match of each pair, played side by side. Both matches of a pair draw the same decks in the same order."""
    shufflers = [np.random.default_rng(stream(conditions.seed, MATCH_DECKS, number)) for number in span]
    matches = [Match(conditions.rules) for _ in span]
    while units := [unit for unit, match in enumerate(matches) if match.goes_on(conditions.max_deals)]:
        setups = [matches[unit].dealt_from(unpack(shuffled(shufflers[unit], 1)[0])) for unit in units]
        for unit, table in zip(units, play(pack(setups), units).table, strict=True):
            matches[unit].record_table(table)
    return matches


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
    seed, parts = whole_number(seed, "seed", 0, MAX_SEED), []
    conditions = Conditions(rules=Rules.load(rules), seed=seed, matches=bool(matches), record=bool(record))
    writer = _new_record(Path(record).expanduser()) if record else None
    with ExitStack() as stack:
        agents = [agent_of(each, stack) for each in (first, second)]
        for agent in agents:
            agent.expect_rules(conditions.rules)
        teams = [team_of([agent], stack) for agent in agents]
        for span in spans(units, MATCH_PAIRS if matches else BLOCK):
            tally, lines = play_span(teams, conditions, span)
            parts.append(tally)
            if writer:
                writer.write(lines)
    win_rate, score = (tally := Tally.joined(parts)).estimates()
    return Duel(tally.deals, *win_rate, *score, 2 * units if matches else 0)


def _new_record(path: Path) -> RecordWriter:
    if path.exists():
        raise InputError(f"{path} exists; give the record another name, or delete it")
    check_writable(path.parent)
    return RecordWriter(path)
