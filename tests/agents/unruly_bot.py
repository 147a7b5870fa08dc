"""A bot that misbehaves on purpose: `unruly_bot.py HOW AFTER FOLDER`.

It answers AFTER views well first. It and a child of its own each leave a file in FOLDER, named by process id; the
bot's holds the views that it was given. It knows just enough of the rules to start without importing the package.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path


def choose(view):
    def suit(card):
        return view["trump"] if card in ("LJ", "BJ") or card[1:] == view["level"] else card[0]

    hand, plays = view["hand"], view["plays"]
    if view["ask"] != "play" or len(plays) % 4 == 0:
        return hand[: {"bid": 0, "bury": 8, "play": 1}[view["ask"]]]
    lead = plays[-(len(plays) % 4)]["cards"]
    return sorted(hand, key=lambda card: (suit(card) != suit(lead[0]), -hand.count(card)))[: len(lead)]


def talk(view):
    print("thinking aloud")
    return choose(view)


def fail(view):
    return 1 / 0


def hang(view):
    time.sleep(600)


def misbehave(how):
    if how == "crash":
        sys.exit("out of ideas")
    if how == "hang":
        hang(None)
    while how in ("flood", "chatter", "mutter"):
        print("x\n" * 5000 if how == "chatter" else "x" * 9000, end="", file=sys.stderr if how == "mutter" else None)
    lines = {"rubbish": "hello", "illegal": '{"cards": ["BJ", "BJ", "BJ"]}', "null": '{"cards": null}'}
    print(lines.get(how, '{"error": "no idea"}'), flush=True)


def main(how, after, folder):
    silent = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    child = subprocess.Popen([sys.executable, "-Sc", "import time; time.sleep(600)"], **silent)
    Path(folder, str(child.pid)).touch()
    with Path(folder, str(os.getpid())).open("w") as seen:
        for number, line in enumerate(sys.stdin):
            print(line.strip(), file=seen, flush=True)
            if number == int(after):
                misbehave(how)
            else:
                print(json.dumps({"cards": choose(json.loads(line))}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
