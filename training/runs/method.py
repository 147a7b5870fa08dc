"""What made a run's result: its settings, the versions of what they name, and what was changed on the way."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

from ..config import CODE_FIELDS, SETTINGS, Config

NO_EFFECT = ("export", "checkpoint_seconds")
MEASURING = ("eval_opponent", "eval_deals")  # these apply to the result as it is, however it was trained


@dataclass(frozen=True)
class Method:
    settings: dict[str, Any]  # those that do something
    versions: dict[str, str] = field(default_factory=dict)  # by setting: of a user's code, an agent or a file
    earlier: list[dict[str, Any]] = field(default_factory=list)  # `until` a share of the budget, other `settings`

    @staticmethod
    def of(config: Config, idle: Collection[str] = (), **versions: str) -> Method:
        settings = {
            name: list(value) if isinstance(value := getattr(config, name), tuple) else short_name(name, value)
            for name in SETTINGS
            if name not in (*idle, *NO_EFFECT)
        }
        return Method(settings, {name: version for name, version in versions.items() if version and name in settings})

    def after(self, before: Method, fraction_done: float) -> Method:
        """This method, where it goes on from what another has trained so far."""
        versions = {name: each for name, each in before.versions.items() if name in self.settings} | self.versions
        pauses = ("minutes",) if self.settings["steps"] and before.settings["steps"] else ()
        changed = {
            name: f"{value} {before.versions[name]}" if name in before.versions else value
            for name, value in before.settings.items()
            if name not in (*MEASURING, *pauses)
            and (value != self.settings.get(name, value) or before.versions.get(name) not in (None, versions.get(name)))
        }
        stage = [{"until": round(fraction_done, 1), "settings": changed}] if changed and fraction_done else []
        return Method(self.settings, versions, before.earlier + stage)

    def measured_as(self, other: Method) -> Method:
        settings = self.settings | {name: other.settings[name] for name in MEASURING}
        versions = {name: each for name, each in self.versions.items() if name not in MEASURING}
        versions |= {name: each for name, each in other.versions.items() if name in MEASURING}
        return replace(self, settings=settings, versions=versions)


def short_name(setting: str, value: Any) -> Any:
    """A user's code may move, so it goes by its class's name."""
    return value.rpartition(":")[2] if setting in CODE_FIELDS else value
