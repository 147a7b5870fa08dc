"""Puts an export's files in a folder: all of them or none, and never over somebody's work."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from ..errors import InputError
from ..files import renamed
from ..signals import uninterrupted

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
    with uninterrupted():
        # The manifest goes first, so that even after `kill -9` every file is known as an export's.
        _install(out, {MANIFEST: files[MANIFEST], **files})
    for left_over in out.glob(".export-*"):
        shutil.rmtree(left_over, ignore_errors=True)


def _install(out: Path, files: Mapping[str, bytes]) -> None:
    outdated = sorted(_earlier_files(out) - set(files))
    aside = out / f".export-{uuid.uuid4().hex}"
    aside.mkdir(parents=True)  # not mkdtemp: on Windows, files would take its owner-only rights with them
    moved: list[tuple[Path, Path]] = []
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
                    moved.append((source, target))
                    renamed(source, target)
    except BaseException:
        for source, target in reversed(moved):
            if not source.exists():
                renamed(target, source)
        shutil.rmtree(aside)  # not reached if the undoing fails, so the earlier files are never deleted
        raise


def _earlier_files(out: Path) -> set[str]:
    """The files that an earlier export wrote here, and that nobody has changed since."""
    known: set[tuple[str, str]] = set()
    # An export that was killed leaves the manifest before it aside.
    for path in (out / MANIFEST, *out.glob(".export-*/old-0")):
        with suppress(OSError, ValueError, KeyError, TypeError, RecursionError):
            if "observation_layout" in (manifest := json.loads(path.read_bytes())):
                known |= {(MANIFEST, ""), *dict(manifest["files"]).items()}
    if not known:
        return set()
    # Names come from the folder, so a manifest cannot point outside it.
    found = {path.relative_to(out).as_posix(): path for path in (*out.glob("policy.*"), *out.glob("android/**/*"))}
    files = {name: path for name, path in found.items() if path.is_file()}
    return {MANIFEST, *(name for name, path in files.items() if any((name, each) in known for each in _digests(path)))}


def _digests(path: Path) -> set[str]:
    """A file's SHA-256, also as it was before Git on Windows changed its line ends."""
    content = path.read_bytes()
    return {hashlib.sha256(each).hexdigest() for each in (content, content.replace(b"\r\n", b"\n"))}
