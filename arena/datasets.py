"""Recorded deals as arrays, for offline learning."""

from __future__ import annotations

import os
from collections.abc import Iterable

import numpy as np

from ..env.observation import Encoding, ObservationLike, encoding
from ..env.sights import actions_towards, bit_rows, finished_moves, has_choice, joined, take
from ..errors import InputError, quoted
from .records import Record, Source, read_records


def dataset(
    records: Source | Iterable[Record], observation: ObservationLike = 0, player: str | None = None
) -> dict[str, np.ndarray]:
    """A row for each action that was a choice, in the order of play: a move's cards are picked from the lowest slot up.

    The arrays are `observation`, `action_mask`, `action`, `seat`, `deal` (from 0) and that seat's final `score`.
    """
    reads = encoding(observation)
    deals = read_records(records) if isinstance(records, str | bytes | os.PathLike) else records
    parts = [_rows(deal, number, reads, player) for number, deal in enumerate(deals) if player in (None, *deal.players)]
    if not parts:
        raise InputError(
            f"the records hold no deal{f' of {quoted(player)}' * bool(player)}; check the name and the file"
        )
    return {name: np.concatenate([part.pop(name) for part in parts]) for name in list(parts[0])}


def _rows(record: Record, number: int, reads: Encoding, player: str | None) -> dict[str, np.ndarray]:
    turns = [
        (game, game.sight(), game.slots.pack(move.cards), move.replaced)
        for game, move in record.require_finished().turns()
    ]
    games, starts, moves, replaced = zip(*turns, strict=True)
    steps: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []

    def lowest_card(sights: np.ndarray, rows: np.ndarray) -> np.ndarray:
        actions = bit_rows(actions_towards(sights, np.array(moves)[rows])).argmax(axis=1)
        steps.append((take(sights, np.arange(len(rows))), actions, rows))
        return actions

    finished_moves(joined(starts), lowest_card)
    sights = joined([step[0] for step in steps])
    actions, turn = np.hstack([step[1:] for step in steps])
    is_player = np.array([player in (None, name) for name in record.players])
    kept = np.flatnonzero(has_choice(sights) & is_player[sights["seat"]] & ~np.array(replaced)[turn])
    kept = kept[np.argsort(turn[kept], kind="stable")]
    (observations, masks), seats = reads.observe(take(sights, kept)), sights["seat"][kept]
    return {
        "observation": observations,
        "action_mask": masks,
        "action": actions[kept],
        "seat": seats,
        "deal": np.full(len(kept), number),
        "score": np.array(games[-1].scores)[seats],
    }
