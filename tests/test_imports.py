"""Imports run one way, and only a few files know the engine or an observation's insides."""

import ast
import graphlib
import re

import pytest
from paths import ROOT

from shuangsheng.agents.networks.model import Model, Policy
from shuangsheng.training import Algorithm, Rollout

LAYERS = {"env": 0, "agents": 1, "arena": 2, "export": 3, "play": 3, "training": 4, "cli": 5}
FILES = [path.relative_to(ROOT) for folder in LAYERS for path in sorted((ROOT / folder).rglob("*.py"))]


def imports(path):
    """Dotted names, without the package's own."""
    for node in ast.walk(ast.parse((ROOT / path).read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = [*(path.parts[: -node.level] if node.level else ()), *filter(None, [node.module])]
            yield from (".".join([*start, alias.name]) for alias in node.names)


def importers(prefix):
    return {path.as_posix() for path in FILES if any(name.startswith(prefix) for name in imports(path))}


@pytest.mark.parametrize("folder", [folder for folder, layer in LAYERS.items() if layer])
def test_a_folder_is_imported_only_from_above(folder):
    users = {path.partition("/")[0] for path in importers(f"{folder}.")} - {folder}
    assert [user for user in users if LAYERS[user] <= LAYERS[folder]] == []


def test_the_environments_import_no_torch():
    assert [path for path in importers("torch") if path.startswith("env/")] == [] and importers("torch")


def test_outside_env_only_compiled_code_imports_the_engine():
    outside = {path for path in importers("env.engine") if not path.startswith("env/")}
    assert outside == {path for path in importers("env.engine.jit") if not path.startswith("env/")}


def test_one_class_steps_deals():
    assert importers("env.engine.deal.") == {"env/deals.py"}


def test_others_know_an_encoding_by_its_groups():
    insiders = importers("env.observation.encoder") | importers("env.observation.hidden")
    assert all(path.startswith("env/observation/") for path in insiders)


def test_only_the_list_of_names_knows_the_built_in_networks_classes():
    classes = {"RecallNetwork", "SuitsNetwork", "OutcomeCritic"}
    users = {path.as_posix() for path in FILES if classes & {name.rpartition(".")[2] for name in imports(path)}}
    assert users == {"agents/networks/named.py"}


def test_the_built_in_algorithms_use_only_the_hooks_that_the_manual_offers():
    hooks, api = ((ROOT / "docs" / "reference" / name).read_text("utf-8") for name in ("hooks.md", "api.md"))
    manual = re.sub("```.*?```", "", hooks + api.partition("## shuangsheng.training")[2], flags=re.DOTALL)
    offered = set(re.findall(r"\w+", " ".join(re.findall("`(.*?)`", manual))))
    lent = {*vars(Algorithm), *Algorithm.__annotations__, *Rollout.__annotations__, *vars(Rollout), *vars(Model)}
    lent |= {*vars(Policy), "gives", "heads", "encoding", "network"}
    files = [path for path in (ROOT / "training" / "algorithms").glob("*.py") if path.stem not in ("base", "teacher")]
    used = {
        node.attr for path in files for node in ast.walk(ast.parse(path.read_bytes())) if type(node) is ast.Attribute
    }
    assert sorted(name for name in used & lent - offered if not name.startswith("__")) == []


def test_no_files_import_each_other_in_a_circle():
    modules = {".".join(path.with_suffix("").parts): path for path in FILES}
    needs = {
        name: {each.rpartition(".")[0] for each in imports(path)} | {*imports(path)} for name, path in modules.items()
    }
    assert set(graphlib.TopologicalSorter(needs).static_order()) >= set(modules)
