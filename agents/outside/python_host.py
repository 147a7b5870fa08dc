"""Serves a `py:module:name` function or `Agent` as a bot of docs/reference/protocol.md.

It is run by its path and does not import the package, so that it starts at once.
Its arguments are the module, the name and then the places to import from. Its first line says how loading went.
"""

import hashlib
import json
import os
import runpy
import sys
import traceback
from pathlib import Path
from typing import Any


def chooser(bot: Any, name: str) -> Any:
    """The function of a view behind a function, an agent or an agent's class."""
    if isinstance(bot, type) and hasattr(bot, "choose"):
        bot = bot()
    if not callable(choose := getattr(bot, "choose", bot)):
        raise TypeError(f"{name} is not a function or an Agent")
    return choose


def main() -> None:
    user_code = runpy.run_path(str(Path(__file__).parents[2] / "user_code.py"))
    imported, described = user_code["imported"], user_code["described"]
    module_name, name, *sys.path = sys.argv[1:]
    # The function's own printing goes to standard error, and it cannot read the views that wait.
    views, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr

    def say(**answer: Any) -> None:
        print(json.dumps(answer, default=repr), file=answers, flush=True)

    try:
        module = imported(module_name)
        choose = chooser(getattr(module, name), name)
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
