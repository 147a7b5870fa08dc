"""Imports run one way, and only a few files know the engine or an observation's insides."""

import ast
import graphlib

import pytest
from paths import ROOT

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


@pytest.mark.parametrize("folder", LAYERS)
def test_no_lower_layer_imports_a_folder(folder):
    assert [path for path in importers(f"{folder}.") if LAYERS[path.partition("/")[0]] < LAYERS[folder]] == []


def test_outside_env_only_compiled_code_imports_the_engine():
    outside = {path for path in importers("env.engine") if not path.startswith("env/")}
    assert outside == {path for path in importers("env.engine.jit") if not path.startswith("env/")}


def test_one_class_steps_deals():
    assert importers("env.engine.deal.") == {"env/deals.py"}


def test_others_know_an_encoding_by_its_groups():
    insiders = importers("env.observation.encoder") | importers("env.observation.hidden")
    assert all(path.startswith("env/observation/") for path in insiders)


def test_only_the_table_of_names_knows_our_networks_classes():
    classes = ("networks.recall.", "networks.suits.", "networks.critic.")
    assert {path for name in classes for path in importers(f"agents.{name}")} == {"agents/networks/named.py"}


def test_no_files_import_each_other_in_a_circle():
    modules = {".".join(path.with_suffix("").parts): path for path in FILES}
    needs = {
        name: {each.rpartition(".")[0] for each in imports(path)} | {*imports(path)} for name, path in modules.items()
    }
    assert set(graphlib.TopologicalSorter(needs).static_order()) >= set(modules)
