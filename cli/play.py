"""`shuangsheng play`."""

import argparse
import sys
from contextlib import suppress
from pathlib import Path

from ..errors import InputError
from ..files import check_writable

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
    add("--new", action="store_true", help="start a new match, in place of the one that this command left off")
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
    from ..play.listing import check_record
    from ..play.saves import Save
    from ..play.server import HOST, listen, server_on
    from ..play.session import BotFailure, Bots, Session
    from ..play.shelf import GIVEN, Shelf
    from ..signals import interruptible

    rules = Rules.load(args.rules)
    seed = None if args.seed is None else whole_number(args.seed, "--seed", 0, 2**63)
    folder = (args.games or platformdirs.user_data_path("shuangsheng", False) / "games").expanduser().absolute()
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--games {folder} is a file; give a folder")
    with suppress(OSError):  # the check below says why
        folder.mkdir(parents=True, exist_ok=True)
    check_writable(folder)
    command = [args.partner, args.opponents, rules.to_dict(), seed]
    with (
        interruptible(),
        listen(whole_number(args.port, "--port", 0, 65535)) as listener,
        Lineup([args.partner, args.opponents], seed) as lineup,
        Save(folder, command, listener.getsockname()[1]) as save,
    ):
        if args.replay:
            check_record(args.replay)
        bots, advisor = Bots(lineup.agent(args.partner), lineup.agent(args.opponents)), lineup.advisor(args.advisor)
        try:
            session = Session(bots, rules, Shelf(folder, args.replay), seed)
        except BotFailure as failure:
            raise InputError(str(failure)) from None
        if not args.new and save.restore(session, lineup):
            print(
                f"Going on with deal {session.before.deals + 1} of your match; --new starts another.", file=sys.stderr
            )
        server = server_on(listener, create_app(session, lineup, advisor, save))
        address = f"http://{HOST}:{server.port}/" + (f"#record={GIVEN}" if args.replay else "")
        print(f"The table is at {address}", flush=True)
        print(f"Every move is saved in {folder}. Press Ctrl-C to stop.", file=sys.stderr, flush=True)
        if not args.no_browser:  # a browser in the terminal would not return until it is closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()
