"""What a network must be shown, and which tables it must play at, to learn a run's rules."""

from collections.abc import Collection
from dataclasses import replace

from ..env.rules import Rules
from ..errors import InputError
from .config import Config

MATCH_OPTIONS = ("must_play", "takeover_gain", "jack_hook", "last_level")  # these change nothing in a single deal
HOUSE_OPTIONS = ("ranked_suits", "no_bid", "rebury")
USUAL_MATCH_SHARE = 0.5


def _in_use(config: Config, options: Collection[str]) -> list[str]:
    rules, usual = config.loaded_rules(), Rules()
    return [name for name in options if any(not each or getattr(each, name) != getattr(usual, name) for each in rules)]


def needed_groups(config: Config) -> dict[str, str]:
    """The observation groups that alone show some of the run's settings, each with such a setting."""
    by_lead = any(each and each.kitty_multiplier == "lead" for each in config.loaded_rules())
    reasons = {
        "worth": _in_use(config, ["score_step"]) + ["match_share"] * (config.match_share > 0),
        "house": _in_use(config, HOUSE_OPTIONS) + ["kitty_multiplier"] * by_lead,
    }
    return {group: names[0] for group, names in reasons.items() if names}


def fitted_to_rules(config: Config, flags: Collection[str], asked: Collection[str]) -> Config:
    """The config with the match tables and the observation that its rules need, unless others were `asked` for."""
    if "observation" in flags and config.observation == 1 and "match_share" not in flags:
        config = replace(config, match_share=0)  # a flag overrides whatever in the file cannot go with it
    if _in_use(config, MATCH_OPTIONS) and "match_share" not in asked:
        config = replace(config, match_share=config.match_share or USUAL_MATCH_SHARE)
    return replace(config, observation=2) if needed_groups(config) and "observation" not in asked else config


def refuse_unlearnable(config: Config, groups: Collection[str]) -> None:
    """Raises `InputError` unless a network that reads these groups can learn the run's rules."""
    if (options := _in_use(config, MATCH_OPTIONS)) and not config.match_share:
        cure = f"add --match-share {USUAL_MATCH_SHARE}, or leave that option out"
        raise InputError(f"the rules' {options[0]} matters only in a match, and no table plays one; {cure}")
    for group, reason in needed_groups(config).items():
        if group not in groups:
            cure = "start a run with a network that reads it, as `recall` does with --observation 2"
            raise InputError(f'the network cannot learn {reason}, which only the group "{group}" shows; {cure}')
