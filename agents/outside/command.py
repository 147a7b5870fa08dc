"""The command of a `cmd:` or `botzone:` bot. No shell reads it."""

import hashlib
import json
import os
import shlex
import shutil
import sys
from pathlib import Path

from ...errors import InputError, quoted

MAX_HASHED_BYTES = 1 << 28
WINDOWS = sys.platform == "win32"


def read_command(name: str, command: str) -> tuple[str, list[str]]:
    """A version, which is a checksum of its words and of the files that they name; and the words, ready to run."""
    kind = name.partition(":")[0].lower()
    try:
        words = [os.path.expanduser(word) for word in split(command)]
    except ValueError as error:
        raise InputError(f"cannot read the command {quoted(command)}: {error}; check its quotes") from None
    if not words:
        raise InputError(f'{kind}: needs a command, as in "{kind}:python my_bot.py"')
    # Before Python 3.12, `which` adds no ending to a name with a folder.
    endings = ["", *(os.environ.get("PATHEXT", ".EXE").lower().split(";") if WINDOWS else ())]
    if not (program := next(filter(None, (shutil.which(words[0] + ending) for ending in endings)), None)):
        cure = (
            f"name the program that runs it, as in {kind}:python my_bot.py" if os.path.isfile(words[0]) else "check it"
        )
        raise InputError(f"cannot start {name}: {quoted(words[0])} is not a program here or on the PATH; {cure}")
    digest = hashlib.sha256(json.dumps(words).encode())
    for word in [program if WINDOWS and os.path.dirname(words[0]) else words[0], *words[1:]]:
        if os.path.isfile(word) and os.access(word, os.R_OK) and os.path.getsize(word) <= MAX_HASHED_BYTES:
            digest.update(Path(word).read_bytes())
    return digest.hexdigest()[:12], [program, *words[1:]]


def split(command: str) -> list[str]:
    """As this system's programs do. On Windows a backslash is part of a path, and only double quotes quote."""
    if WINDOWS:
        import mslex

        return mslex.split(command, like_cmd=False, check=False)
    return shlex.split(command)
