"""Writes the generated parts of the manual. Cog calls these functions from comments in the pages; see .ci/docs."""

import contextlib
import inspect
import io
import os
import re
from dataclasses import fields
from itertools import groupby
from pathlib import Path
from typing import Any

import griffe
import griffe2md

from shuangsheng import agents, arena, cli, env, export, training
from shuangsheng.agents.one_seat import OneSeatEnv
from shuangsheng.agents.reason_words import WORDS
from shuangsheng.env.game import Game
from shuangsheng.env.observation.groups import GROUPS
from shuangsheng.errors import InputError
from shuangsheng.training.config import COMPONENTS
from shuangsheng.training.own.arguments import as_toml

ROOT = Path(__file__).parents[1]
# The classes that have internal members too. All others show every member that has no underscore.
PUBLIC_MEMBERS = {
    "Agent": "choose hints seed close",
    "Algorithm": "loss targets act update imitation_loss imitate saved_agent state_groups batches descend tensors "
    "gathered logits teacher_loss log learned",
    "BatchEnv": "reset step state view from_view",
    "Evaluator": "run",
    "Game": "seat phase over dealer points scores kitty hand view",
    "PPO": "loss reward",
    "Record": "replay decisions finished",
    "Rollout": "returns view",
    "Rules": "load to_dict",
    "Setup": "",
}
NOT_IN_ALL = {env: [Game, InputError], agents: [OneSeatEnv]}
STYLE = {
    "heading_level": 3,
    "show_root_full_path": False,
    "show_root_members_full_path": False,
    "show_object_full_path": False,
    "show_bases": False,
    "merge_init_into_class": False,
    "summary": False,
    "members_order": "source",
    "line_length": 1000,  # a longer signature would be laid out by whichever formatter is installed
}


def table(head: str, rows: list[tuple]) -> None:
    names = head.split(", ")
    for row in (names, ["---"] * len(names), *rows):
        print("|", " | ".join(map(str, row)), "|")


def _documented(thing: Any) -> str:
    source = Path(inspect.getfile(thing))
    code, options = source.read_text("utf-8"), {"warnings": False}
    module = griffe.visit(thing.__module__, source, code, docstring_parser="google", docstring_options=options)
    described = module[thing.__name__]
    if inspect.isclass(thing):
        public = PUBLIC_MEMBERS.get(thing.__name__, " ".join(vars(thing))).split()
        kept = [name for name, each in described.members.items() if each.docstring and name in public]
        described.members = {name: each for name, each in described.members.items() if name in ("__init__", *kept)}
        if "Args:" in thing.__doc__:  # griffe would find no signature for a dataclass
            _, *arguments = inspect.signature(thing.__init__).parameters.values()
            shown = inspect.Signature([each.replace(annotation=each.empty) for each in arguments])
            described.docstring.value = f"```python\n{thing.__name__}{shown}\n```\n\n{described.docstring.value}"
    text = griffe2md.render_object_docs(described, STYLE)
    text = re.sub(r"\[([^]]*)\]\(#[^)]*\)", r"\1", text)  # griffe2md links each type, though few are on the page
    text = re.sub(r"- \*\*(\S+)\*\*", r"- `\1`", text)  # a name may begin with stars
    return re.sub(r"docs/reference/(\w+\.md)", r"[\1](\1)", re.sub(r"\n{3,}", "\n\n", text)).strip()


def api() -> None:
    for package in (env, agents, arena, training, export):
        print(f"## {package.__name__}\n")
        for thing in [getattr(package, name) for name in package.__all__] + NOT_IN_ALL.get(package, []):
            if not inspect.ismodule(thing):
                print(_documented(thing), end="\n\n")


def settings() -> None:
    for component in COMPONENTS:
        print(f"## {component.__doc__}\n")
        described = [(each.name, each.metadata["default"], each.metadata["help"]) for each in fields(component)]
        table(
            "setting, default, meaning", [(f"`{name}`", f"`{as_toml(value)}`", text) for name, value, text in described]
        )
        print()


def configs() -> None:
    """The first line of a shipped config says what it is for."""
    lines = {path.stem: path.read_text("utf-8").splitlines()[0] for path in sorted(ROOT.glob("configs/*.toml"))}
    table("config, purpose", [(f"[`{name}`](../../configs/{name}.toml)", line[2:]) for name, line in lines.items()])


def commands() -> None:
    os.environ["COLUMNS"] = "100"
    for name in [name for name in cli.COMMANDS if name != "train"]:
        with contextlib.redirect_stdout(io.StringIO()) as text, contextlib.suppress(SystemExit):
            cli.main([name, "--help"])
        print(f"## {name}\n\n```text\n{text.getvalue()}```\n")


def reasons() -> None:
    table("code, English, Chinese", [(f"`{code}`", *words) for code, words in WORDS.items()])


def observations() -> None:
    for group, parts in groupby(env.observation_layout(list(GROUPS)), lambda part: part["group"]):
        print(f"### {group}\n")
        rows = [
            (
                f"`{part['name']}`",
                part["offset"],
                " × ".join(map(str, part["shape"])) or 1,
                part["scale"],
                part["meaning"],
            )
            for part in parts
        ]
        table("part, offset, shape, scale, meaning", rows)
        print()
