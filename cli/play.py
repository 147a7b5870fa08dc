"""`shuangsheng play`."""

import argparse
import sys
from contextlib import closing, suppress
from pathlib import Path

from ..errors import InputError, say
from ..files import check_writable

PORT = 8108


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--partner", metavar="AGENT", help="any agent, such as best@easy or heuristic (default: best)")
    add("--opponents", metavar="AGENT", help="the agent in both other seats (default: best)")
    add("--advisor", metavar="AGENT", default="best", help="the policy behind hints and replays (default: best)")
    add("--rules", help="app, common, chaodipi or a TOML file (default: app)")
    add("--replay", metavar="FILE", type=Path, help="start with a record from `evaluate --record` or your own game")
    add("--games", metavar="DIR", type=Path, help="where your games are saved (default: your user data folder)")
    add("--seed", type=int, help="for the same cards again (default: new cards each time)")
    which = parser.add_mutually_exclusive_group().add_argument
    which("--new", action="store_true", help="start a new match; without it, a saved one goes on")
    which("--resume", metavar="FILE", type=Path, help="go on with an earlier match, from in-progress/ under --games")
    add("--port", type=int, default=PORT, help=f"on 127.0.0.1; 0 takes any free port (default: {PORT})")
    add("--no-browser", action="store_true", help="only print the address")


def run(args: argparse.Namespace) -> None:
    import threading
    import webbrowser

    import platformdirs

    from ..arena.reviewing.judge import advisor_of
    from ..env.names import whole_number
    from ..env.rules import Rules
    from ..play.app import create_app
    from ..play.choices import warming_up
    from ..play.lineup import Lineup
    from ..play.listing import check_record
    from ..play.saves import Command, Save, say_how_to_resume
    from ..play.server import HOST, listen, server_on
    from ..play.session import Session
    from ..play.shelf import GIVEN, Shelf
    from ..signals import interruptible

    rules = Rules.load("app" if args.rules is None else args.rules)
    seed = None if args.seed is None else whole_number(args.seed, "--seed", 0, 2**63)
    folder = (args.games or platformdirs.user_data_path("shuangsheng", False) / "games").expanduser().absolute()
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--games {folder} is a file; give a folder")
    with suppress(OSError):  # the check below says why
        folder.mkdir(parents=True, exist_ok=True)
    check_writable(folder)
    is_bare = (args.partner, args.opponents, args.rules, seed) == (None,) * 4
    with interruptible(), listen(whole_number(args.port, "--port", 0, 65535)) as listener, Lineup(seed) as lineup:
        if args.replay:
            check_record(args.replay)
        bots = lineup.bots(["best" if name is None else name for name in (args.partner, args.opponents)])
        advisor, command = advisor_of(lineup.agent(args.advisor)), Command(bots.names, rules, seed)
        session = Session(bots, rules, shelf := Shelf(folder, args.replay), seed)
        save = lineup.enter_context(closing(Save(folder, command)))
        if args.resume:
            save.take_named(args.resume.expanduser().resolve(), names_bots=bool(args.partner or args.opponents))
        elif not args.new:
            save.take_latest(is_bare)
        if save.restore(session, lineup):
            match = f"deal {session.before.deals + 1} of your match under {session.before.rules}"
            say(f"Going on with {match}; --new starts another.", sys.stderr)
        for last in save.matches[:1]:
            if last != save.path and last.exists():
                say_how_to_resume(last)
        if not save.problem:
            save.write(session)  # it is now the last match, even if no move is made
        server = server_on(listener, create_app(session, lineup, advisor, save))
        address = f"http://{HOST}:{server.port}/" + (f"#record={GIVEN}" if args.replay else "")
        print(f"The table is at {address}", flush=True)
        say(f"Every move is saved in {folder}. Press Ctrl-C to stop.", sys.stderr)
        if not args.no_browser:  # a browser in the terminal would not return until it is closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with warming_up(advisor):
            server.serve_forever()
        shelf.save()  # a disk that was full may have room by now
        if save.problem:
            save.write(session)
