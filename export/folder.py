"""Puts an export's files in a folder: all of them or none, and never over somebody's work."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..errors import InputError

MANIFEST = "manifest.json"


def check_free(out: Path, names: Iterable[str], force: bool) -> None:
    """Refuse a folder in which writing these files would lose anything but an earlier export."""
    earlier = _earlier_files(out)
    for name in names:
        path = out / name
        for parent in path.parents:
            if parent.exists() and not parent.is_dir():
                raise InputError(f"{parent} is a file, and the export needs a folder there; choose another --out")
        if path.is_dir():
            raise InputError(f"{path} is a folder, and the export needs a file there; choose another --out")
        if path.exists() and name not in earlier and not force:
            raise InputError(
                f"{path} was edited, or is not from an earlier export; choose another --out, or replace it with --force"
            )


def install(out: Path, files: Mapping[str, bytes], force: bool) -> None:
    """Write the files aside, then rename them into place. Any failure puts the earlier files back."""
    check_free(out, files, force)
    outdated = sorted(_earlier_files(out) - set(files))
    aside = out / f".export-{uuid.uuid4().hex}"
    aside.mkdir(parents=True)  # not mkdtemp: on Windows, files would take its owner-only rights with them
    renamed: list[tuple[Path, Path]] = []
    try:
        for number, content in enumerate(files.values()):
            with (aside / f"new-{number}").open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        for number, name in enumerate([*files, *outdated]):
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            for source, target in ((out / name, aside / f"old-{number}"), (aside / f"new-{number}", out / name)):
                if source.exists():
                    renamed.append((source, target))
                    os.replace(source, target)
    except BaseException:
        for source, target in reversed(renamed):
            if not source.exists():
                os.replace(target, source)
        shutil.rmtree(aside)  # not reached if the undoing fails, so the earlier files are never deleted
        raise
    shutil.rmtree(aside)


def _earlier_files(out: Path) -> set[str]:
    """The files that an earlier export wrote here, and that nobody has changed since."""
    try:
        manifest = json.loads((out / MANIFEST).read_bytes())
        digests = dict(manifest["files"]) if "observation_layout" in manifest else None
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return set()
    if digests is None:
        return set()
    # Names come from the folder, so a manifest cannot point outside it.
    found = {path.relative_to(out).as_posix(): path for path in (*out.glob("policy.*"), *out.glob("android/**/*"))}
    listed = {name: path for name, path in found.items() if name in digests and path.is_file()}
    return {MANIFEST, *(name for name, path in listed.items() if digests[name] in _digests(path))}


def _digests(path: Path) -> set[str]:
    """A file's SHA-256, also as it was before Git on Windows changed its line ends."""
    content = path.read_bytes()
    return {hashlib.sha256(each).hexdigest() for each in (content, content.replace(b"\r\n", b"\n"))}
