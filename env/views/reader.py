"""From a view of docs/reference/protocol.md to the engine's sight, and to an observation."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...errors import InputError, quoted
from ..moves import pick_names
from ..observation import ObservationLike, encoding
from ..sights import bit_rows
from .fields import flag
from .lenient import LenientReader
from .offer import Offer
from .strict import StrictReader
from .writer import PROTOCOL_VERSION


def encode(
    view: Mapping[str, Any], picked: Sequence[str] = (), observation: ObservationLike = 0
) -> dict[str, np.ndarray]:
    """Turn a view into what `env.observe` would give its seat.

    Args:
        view: A view of docs/reference/protocol.md.
        picked: The cards of a half-built move. By default none are picked.
        observation: The number of an observation, or a list of groups. The default is 0.

    Returns:
        A dict with the arrays `observation` and `action_mask`.

    Raises:
        InputError: The view is malformed or impossible, or the picked cards are part of no legal move.
    """
    sight = sight_of(view)
    if (offer := Offer.in_view(view, sight)).is_complete:
        allowed = offer.pick(sight, picked)
    else:
        pick_names(sight, picked)
        allowed = sight["allowed"]
    observations, masks = encoding(observation).observe(sight)[0], bit_rows(allowed).astype(np.int8)
    return {"observation": observations[0], "action_mask": masks[0]}


def sight_of(view: Mapping[str, Any]) -> np.ndarray:
    """An array of one `SIGHT` for the view. Raises `InputError` if the view is malformed or impossible."""
    if not isinstance(view, Mapping):
        raise InputError(f"a view is a JSON object, not {quoted(view)}")
    if (version := view.get("version", PROTOCOL_VERSION)) != PROTOCOL_VERSION:
        raise InputError(f"the view has protocol version {quoted(version)}; this program speaks {PROTOCOL_VERSION}")
    return (LenientReader if flag(view, "lenient") or flag(view, "partial") else StrictReader)(view).read()
