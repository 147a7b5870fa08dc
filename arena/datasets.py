"""Recorded deals as arrays, for offline learning."""

import hashlib
import json
import os
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from itertools import islice
from typing import Any

import numpy as np

from ..agents.evaluators.base import softmax
from ..agents.loading import AgentLike, agent_of
from ..agents.policy import PolicyAgent
from ..env.observation import Encoding, ObservationLike, encoding, state_encoding
from ..env.observation.groups import HIDDEN_GROUPS
from ..env.sights import actions_towards, as_bytes, bit_rows, finished_moves, has_choice, joined, take
from ..errors import InputError, quoted
from .machine import usable_bytes
from .record_files import Source, numbered_lines
from .records import Record, read_records

SAMPLE_DEALS = 5  # their size tells how many deals will fit


def dataset(
    records: Source | Iterable[Record],
    observation: ObservationLike = 0,
    player: str | None = None,
    hidden: Sequence[str] = (),
    policy: AgentLike | None = None,
) -> dict[str, np.ndarray]:
    """Turn recorded deals into arrays, with a row for each action that was a choice, in the order of play.

    A move's cards are picked from the lowest slot up. Moves that the referee replaced are left out.

    Args:
        records: The path of a record, its bytes, or `Record`s. Each deal must be finished.
        observation: A version, or a list of groups (default: 0).
        player: A name, to keep only the rows of its seats (default: all rows).
        hidden: Hidden groups, such as `["places"]`, which is a belief's target (default: none).
        policy: A policy or its name, to distil from (default: none).

    Returns:
        The arrays `observation`, `action_mask`, `action`, `seat`, that seat's final `score`, `deal` (from 0) and
        `deck`. `deck` is a hash of the cards as dealt, so the two plays of a duplicate deal share it. Split by it.
        With `hidden`, the array `hidden` has those groups, which `observation_parts` can name. With `policy`, the array
        `probabilities` has its chance for each of the 55 actions.

    Raises:
        InputError: A deal cannot be used, none is left, or the arrays would not fit in memory.
    """
    reads, parts, held = encoding(observation), [], 0
    secrets, teacher = _hidden_encoding(hidden), None if policy is None else _plain_policy(policy)
    room = usable_bytes() // 2  # joining the parts copies them
    deals = read_records(records) if isinstance(records, str | bytes | os.PathLike) else records
    for number, deal in enumerate(deals):
        if player in (None, *deal.players):
            parts.append(_rows(deal, number, reads, player, secrets, teacher))
            held += sum(array.nbytes for array in parts[-1].values())
            fit = room * len(parts) // max(1, held)
            if len(parts) > fit or (len(parts) == SAMPLE_DEALS and _count(records, player, fit + 1) > fit):
                cure = f"give it in pieces, as in dataset(islice(read_records(path), {fit // 2}))"
                raise InputError(f"the data set will not fit in memory, which has room for about {fit:,} deals; {cure}")
    if not parts:
        raise InputError(
            f"the records hold no deal{f' of {quoted(player)}' * bool(player)}; check the name and the file"
        )
    return {name: np.concatenate([part.pop(name) for part in parts]) for name in list(parts[0])}


def _hidden_encoding(groups: Sequence[str]) -> Encoding | None:
    if isinstance(groups, list | tuple) and all(name in list(HIDDEN_GROUPS) for name in groups):
        return state_encoding(groups) if groups else None
    raise InputError(f"hidden is {quoted(groups)}; give a list of groups among {', '.join(HIDDEN_GROUPS)}")


def _plain_policy(given: AgentLike) -> PolicyAgent:
    with ExitStack() as stack:
        agent = agent_of(given, stack)
    if not isinstance(agent, PolicyAgent) or agent.is_weakened:
        raise InputError(f"{agent.name} has no probabilities; give a policy with no @ part, such as best")
    return agent


def _count(records: Any, player: str | None, most: int) -> int:
    """How many deals the player has, up to `most`. It is 0 for an iterator or a pipe, which can be read only once."""
    if isinstance(records, list | tuple):
        return sum(player in (None, *deal.players) for deal in records)
    if not (isinstance(records, bytes) or (isinstance(records, str | os.PathLike) and os.path.isfile(records))):
        return 0
    name = "" if player is None else json.dumps(player)
    return len(list(islice((1 for _, line in numbered_lines(records) if name in line), most)))


def _rows(
    record: Record,
    number: int,
    reads: Encoding,
    player: str | None,
    hidden: Encoding | None,
    policy: PolicyAgent | None,
) -> dict[str, np.ndarray]:
    turns = [
        (game, game.sight(), game.slots.pack(move.cards), move.replaced, game.record.tobytes())
        for game, move in record.require_finished().turns()
    ]
    games, starts, packed, replaced, deals = zip(*turns, strict=True)
    moves = np.array(packed)
    steps: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []

    def lowest_card(sights: np.ndarray, rows: np.ndarray) -> np.ndarray:
        actions = bit_rows(actions_towards(sights, moves[rows])).argmax(axis=1)
        steps.append((take(sights, np.arange(len(rows))), actions, rows))
        return actions

    finished_moves(joined(starts), lowest_card)
    sights = joined([step[0] for step in steps])
    actions, turn = np.hstack([step[1:] for step in steps])
    is_player = np.array([player in (None, name) for name in record.players])
    kept = np.flatnonzero(has_choice(sights) & is_player[sights["seat"]] & ~np.array(replaced)[turn])
    kept = kept[np.argsort(turn[kept], kind="stable")]
    sights = take(sights, kept)
    (observations, masks), seats = reads.observe(sights), sights["seat"].copy()
    deck = int.from_bytes(hashlib.sha256(" ".join(record.setup.deck).encode()).digest()[:6])  # exact as a float too
    arrays = {
        "observation": observations,
        "action_mask": masks,
        "action": actions[kept],
        "seat": seats,
        "deal": np.full(len(kept), number),
        "deck": np.full(len(kept), deck, np.int64),
        "score": np.array(games[-1].scores)[seats],
    }
    if hidden:
        states = take(np.frombuffer(b"".join(deals), games[0].record.dtype), turn[kept])
        as_bytes(states["now"])[:] = as_bytes(sights)  # with the move as far as it was built
        arrays["hidden"] = hidden.states(states)
    if policy:
        arrays["probabilities"] = softmax(policy.scores(sights)).astype(np.float32)
    return arrays
