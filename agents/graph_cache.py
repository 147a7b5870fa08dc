"""Keeps the graphs of the built-in networks on disk, since exporting them takes seconds and needs torch."""

import hashlib
import io
import json
import zipfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs

from ..files import write_whole

SOURCES = [*sorted(Path(__file__).with_name("networks").glob("*.py")), Path(__file__).parent / "evaluators" / "base.py"]


def cached_graphs(
    name: str, settings: Mapping[str, Any], weights: Iterable[str], export: Callable[[], dict[str, bytes]]
) -> dict[str, bytes]:
    """The graphs of the network with this name, these settings and these names of weights, or else `export()`."""
    described = json.dumps([name, settings, sorted(weights)], sort_keys=True).encode()
    key = hashlib.sha256(b"".join([described, *map(Path.read_bytes, SOURCES)])).hexdigest()[:16]
    path = platformdirs.user_cache_path("shuangsheng") / f"graphs-{key}.zip"
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return {head: archive.read(head) for head in archive.namelist()}
    graphs = export()
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for head, graph in graphs.items():
            archive.writestr(head, graph)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, content.getvalue())
    return graphs
