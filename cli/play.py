"""`shuangsheng play`."""

import argparse
import sys
from pathlib import Path

from ..errors import InputError

PORT = 8108


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--partner", metavar="AGENT", default="best", help="any agent, such as best@easy or heuristic (default: best)")
    add("--opponents", metavar="AGENT", default="best", help="the agent in both other seats (default: best)")
    add("--advisor", metavar="AGENT", default="best", help="the policy behind hints and replays (default: best)")
    add("--rules", default="app", help="app, common or a TOML file (default: app)")
    add("--replay", metavar="FILE", type=Path, help="start with a record from `evaluate --record` or your own game")
    add("--games", metavar="DIR", type=Path, help="where your games are saved (default: your user data folder)")
    add("--seed", type=int, help="for the same cards again (default: new cards each time)")
    add("--port", type=int, default=PORT, help=f"on 127.0.0.1; 0 takes any free port (default: {PORT})")
    add("--no-browser", action="store_true", help="only print the address")


def run(args: argparse.Namespace) -> None:
    import threading
    import webbrowser

    import platformdirs

    from ..env.names import whole_number
    from ..env.rules import Rules
    from ..play.app import create_app
    from ..play.lineup import Lineup
    from ..play.review import read_deal
    from ..play.server import HOST, listen, server_on
    from ..play.session import BotFailure, Bots, Session
    from ..play.shelf import GIVEN, Shelf
    from ..signals import interruptible

    rules = Rules.load(args.rules)
    seed = None if args.seed is None else whole_number(args.seed, "--seed", 0, 2**63)
    folder = (args.games or platformdirs.user_data_path("shuangsheng", False) / "games").expanduser().absolute()
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--games {folder} is a file; give a folder")
    with (
        interruptible(),
        listen(whole_number(args.port, "--port", 0, 65535)) as listener,
        Lineup([args.partner, args.opponents], seed) as lineup,
    ):
        if args.replay:
            read_deal(args.replay, 1)
        bots, advisor = Bots(lineup.agent(args.partner), lineup.agent(args.opponents)), lineup.advisor(args.advisor)
        try:
            session = Session(bots, rules, Shelf(folder, args.replay), seed)
        except BotFailure as failure:
            raise InputError(str(failure)) from None
        server = server_on(listener, create_app(session, lineup, advisor))
        address = f"http://{HOST}:{server.port}/" + (f"#record={GIVEN}" if args.replay else "")
        print(f"The table is at {address}", flush=True)
        print(f"Finished deals are saved in {folder}. Press Ctrl-C to stop.", file=sys.stderr, flush=True)
        if not args.no_browser:  # a browser in the terminal would not return until it is closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()
