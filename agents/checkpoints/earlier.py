"""All that opens the checkpoints and saved runs of earlier formats, by bringing them to the present one."""

import re
from typing import Any

import numpy as np

from ...env.sights import fields_of
from ..evaluators.onnx_graph import WHOLE
from ..graph_cache import cached_graphs
from .stored import TORCHSCRIPT, Blob, Blobs, Stored, digest, prefixed, under, without

Header = dict[str, Any]


def migrated(header: Header, tensors: Blobs) -> tuple[Header, Blobs]:
    if header["format"] > 3:
        return header, tensors
    header["checksum"] = digest(without("graph.torchscript", under("policy.", tensors)))[:12]
    if header["format"] == 1:
        header |= {"model": "suits", "settings": header["shape"]}
        if "state" in header["info"]:
            tensors = _named_state(header, tensors)
    if header["format"] <= 2:
        tensors = _with_a_critic_of_its_own(header, tensors)
    return header, _as_named_models(header, tensors)


def graphs_of(stored: Stored) -> dict[str, bytes]:
    """Up to format 3 a built-in network was stored with no graphs. The first use of such a file exports them."""

    def export() -> dict[str, bytes]:
        from .tensors import restored  # imports torch

        return restored(stored).graphs()

    return stored.graphs or cached_graphs(stored.model, stored.settings, stored.weights, export)


def _as_named_models(header: Header, tensors: Blobs) -> Blobs:
    """Up to format 3 the critic's tensors lay within the policy's, and a user's graphs among the weights."""
    found = {
        "policy": (header, without("critic.", under("policy.", tensors))),
        "critic": (header["critic"], under("policy.critic.", tensors)),
    }
    header["models"], tensors = {}, without("policy.", tensors)
    for name, (about, weights) in found.items():
        if about:
            header["models"][name] = {key: about[key] for key in ("model", "observation", "heads", "settings")}
            if about["model"] in ("recall", "outcome"):
                about["settings"].setdefault("observation", 1)
            graphs = {WHOLE if key == "onnx" else TORCHSCRIPT: each for key, each in under("graph.", weights).items()}
            tensors |= prefixed(f"models/{name}/weights/", without("graph.", weights))
            tensors |= prefixed(f"models/{name}/graphs/", graphs)
    return tensors


def _record(*runs: tuple[str, Any]) -> np.dtype:
    return np.dtype([(name, kind) for names, kind in runs for name in names.split()], align=True)


_TABLE_1 = _record(
    ("throws open_bidding first_dealer level_tractors force_short_tractor kitty_multiplier must_play", "i8"),
    ("level attackers_level first dealer trump phase dealt flipped bids bid_strength bidder plays points", "i8"),
    ("kitty_points leader lead_suit lead_size lead_pairs lead_longest lead_tractors winner winning_strength", "i8"),
    ("trick_points", "i8"),
    ("trick played known", "(4,2)i8"),
    ("void no_pairs leads discards", "(4,5)u1"),
    ("bid_seats bid_cards bid_sizes bid_dealt", "(4,)u1"),
    ("play_seats play_ends play_cards", "(100,)u1"),
    ("failed_throws", "(25,2)i8"),
)
_DEAL_1 = _record(
    ("now", _record(("table", _TABLE_1), ("seat", "i8"), ("hand picked buried", "(2,)i8"), ("allowed", "i8"))),
    ("hands", "(4,2)i8"),
    ("buried", "(2,)i8"),
    ("first_deal chances_left", "i8"),
    ("deck", "(108,)u1"),
)


def _named_state(header: Header, tensors: Blobs) -> Blobs:
    """Format 1 kept the optimiser's tensors by number, and the half-played deals as raw bytes."""
    trunk = ["suit", "entry", *(f"layers.{number}" for number in range(header["shape"]["depth"]))]
    layers = [*(f"trunk.{name}" for name in trunk), "from_trunk", "from_suit", "from_action", "scorer", "query"]
    named, info = without(("optimizer.", "deals"), tensors), header["info"]
    for number, weight in enumerate(f"policy.{layer}.{part}" for layer in layers for part in ("weight", "bias")):
        for key, blob in under(f"optimizer.{number}.", tensors).items():
            if info["fixed"]["optimizer"] == "adam":
                key, blob = (
                    {"mean": "exp_avg", "variance": "exp_avg_sq"}.get(key, key),
                    Blob.of(blob.array.astype("f4")),
                )
            named[f"optimizer.{weight}:{key}"] = blob
    info["fixed"]["network"] = "suits"
    deals = tensors["deals"].array.view(_DEAL_1)
    info["progress"]["last_steps"] = info["steps"] // max(1, info["progress"]["updates"])
    return named | {name: Blob.of(array) for name, array in fields_of(deals, "tables.deals")}


def _with_a_critic_of_its_own(header: Header, tensors: Blobs) -> Blobs:
    """Up to format 2, `recall` held its critic, and PPO kept one with a single value beside any other network."""
    is_trained = bool(tensors["policy.heads_trained"].array) if header["model"] == "recall" else False
    header["trained"] = ["belief", "critic", "outcome"] * is_trained
    header["heads"] = ["logits", "belief", "outcome"] if header["model"] == "recall" else ["logits"]
    if header["model"] != "own":
        # The learner, the pool and any copy that an algorithm keeps.
        copies = "|".join(
            re.escape(name.removesuffix("from_trunk.weight")) for name in tensors if name.endswith(".from_trunk.weight")
        )
        tensors = {
            re.sub(rf"^((?:optimizer\.)?(?:{copies})(?:critic\.)?)", r"\1network.", name): each
            for name, each in tensors.items()
            if not re.fullmatch(rf"({copies})heads_trained|pool\.\d+\.critic\..*", name)
        }
    if "critic.trunk.entry.weight" in tensors:
        critic = _from_one_value(under("critic.", tensors))
        tensors = without(("critic.", "optimizer.critic."), tensors)
        for owner in ("policy", "learner")[: 1 + ("state" in header["info"])]:
            tensors |= prefixed(f"{owner}.critic.network.", critic)
    for owner in [
        name.removesuffix("outcome.weight") for name in tensors if name.endswith("critic.network.outcome.weight")
    ]:
        width = tensors[f"{owner}outcome.weight"].shape[1]
        tensors = prefixed(owner, _zeros("value", 1, width)) | tensors
    header["critic"] = _about(critic, header) if (critic := under("policy.critic.network.", tensors)) else None
    return tensors


def _from_one_value(critic: Blobs) -> Blobs:
    """A critic of the present kind that gives the same value. It has 76 inputs for 59, and 66 for 46; the new are 0."""
    weights = prefixed("encoder.", under("trunk.", critic)) | without("trunk.", critic)
    suit, entry = weights["encoder.suit.weight"].array, weights["encoder.entry.weight"].array
    weights["encoder.suit.weight"] = Blob.of(np.pad(suit, ((0, 0), (0, 76 - 59))))
    weights["encoder.entry.weight"] = Blob.of(np.insert(entry, [46] * (66 - 46), 0, axis=1))
    for number in range(len(under("trunk.layers.", critic)) // 4):
        weights |= _zeros(f"encoder.suit_layers.{number}", len(suit), len(suit))
    return weights | _zeros("outcome", 10, len(entry))


def _zeros(layer: str, *shape: int) -> Blobs:
    return {f"{layer}.weight": Blob.of(np.zeros(shape, "f4")), f"{layer}.bias": Blob.of(np.zeros(shape[0], "f4"))}


def _about(critic: Blobs, header: Header) -> Header:
    settings = {
        "width": critic["encoder.entry.bias"].shape[0],
        "depth": len(under("encoder.layers.", critic)) // 2,
        "suit_width": critic["encoder.suit.bias"].shape[0],
        "sees_all": header["info"].get("fixed", {}).get("critic_sees_all", True),
    }
    groups = ["table", "settings", "more_table", "open_table", "open_suits"]
    return {"model": "outcome", "observation": groups, "heads": ["outcome", "value"], "settings": settings}
