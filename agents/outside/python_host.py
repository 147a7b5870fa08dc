"""Serves a `py:module:name` function as a bot of docs/protocol.md.

It is run by its path and imports nothing of the package, so that it starts at once.
Its arguments are the module, the name and then the places to import from. Its first line says how loading went.
"""

import hashlib
import importlib
import json
import os
import sys
import traceback
from pathlib import Path
from typing import Any


def described(error: BaseException) -> str:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__)[1:] if "importlib" not in frame.filename]
    where = f" at {Path(frames[-1].filename).name}, line {frames[-1].lineno}" if frames else ""
    return f"{type(error).__name__}: {error}"[:500] + where


def main() -> None:
    module_name, name, *sys.path = sys.argv[1:]
    # The function's own printing goes to standard error, and it cannot read the views that wait.
    views, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr

    def say(**answer: Any) -> None:
        print(json.dumps(answer, default=repr), file=answers, flush=True)

    try:
        module = importlib.import_module(module_name)
        if not callable(choose := getattr(module, name)):
            raise TypeError(f"{name} is not a function")
        file = getattr(module, "__file__", None)
        source = Path(file).read_bytes() if file and os.path.isfile(file) else b""
    except Exception as error:
        say(error=described(error))
        return
    say(version=hashlib.sha256(source).hexdigest()[:12])
    for line in views:
        try:
            cards = choose(json.loads(line))
            say(cards=cards.tolist() if hasattr(cards, "tolist") else cards)
        except Exception as error:
            traceback.print_exc()
            say(error=described(error))


if __name__ == "__main__":
    main()
