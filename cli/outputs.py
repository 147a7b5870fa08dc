"""The files that a command writes beside its result. A failure of one must not lose the result or the others."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path

from ..errors import InputError
from ..files import check_writable, write_whole


def output_path(text: str) -> Path:
    return Path(os.path.expanduser(text))


def check_outputs(paths: Mapping[str, Path | None], overwrite: bool) -> None:
    """Refuse, before any work, the paths that could not be written. They are given by their flags."""
    given = {flag: path for flag, path in paths.items() if path}
    if len({os.path.realpath(path) for path in given.values()}) < len(given):
        raise InputError(f"two of {', '.join(given)} name the same file; give each its own")
    for path in given.values():
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is a folder or a device; give the name of a file")
        if path.exists() and not overwrite:
            raise InputError(f"{path} exists; give another name, or add --overwrite")
        check_writable(path.parent)


def report(result: str, files: Mapping[Path | None, Callable[[], bytes | str]], overwrite: bool) -> None:
    """Print the result, write every file that can be written, and then raise the first failure."""
    failures: list[OSError] = []
    try:
        print(result, flush=True)
    finally:  # a closed pipe must not cost the files
        for path, content in files.items():
            try:
                if path:
                    write_whole(path, content(), overwrite)
            except OSError as error:
                failures.append(error)
    if failures:
        failures[0].filename = " and ".join(each.filename for each in failures)
        raise failures[0]
