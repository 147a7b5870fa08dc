"""How long the browser table takes to answer, over HTTP on loopback, without the page's pauses.

python benchmarks/play_reply.py [--deals 20] [--agent best] [--rules app]
"""

import argparse
import json
import tempfile
import time
from collections import defaultdict
from http.client import HTTPConnection
from pathlib import Path
from threading import Thread

import numpy as np

from shuangsheng.env import Rules
from shuangsheng.play.app import create_app
from shuangsheng.play.lineup import Lineup
from shuangsheng.play.server import HOST, listen, server_on
from shuangsheng.play.session import Bots, Session
from shuangsheng.play.shelf import Shelf

STEPS = {"bid": "a round of cards, with the bots' bids", "bury": "a bot buries", "play": "a bot plays"}


def play(port: int, state: dict, deals: int) -> dict[str, list[float]]:
    """Play by the first hint. Returns the milliseconds that each kind of request took."""
    times = defaultdict(list)

    def ask(kind: str, path: str, **body: object) -> dict:
        began, connection = time.perf_counter(), HTTPConnection(HOST, port)
        sent = json.dumps({"version": state["version"], **body})
        connection.request("POST", f"/api/{path}", sent, {"Content-Type": "application/json"})
        answer = json.load(connection.getresponse())
        times[kind].append(1000 * (time.perf_counter() - began))
        return answer

    for _ in range(deals):
        while (phase := state["scene"]["phase"]) != "over":
            if state["ask"]:
                cards = ask("a hint", "hints")["hints"][0]["cards"]
                kind = "your bid, with the bots' answers" if phase == "bid" and cards else "your other moves"
                state = ask(kind, "move", cards=cards)
            else:
                state = ask(STEPS[phase], "step")
        if state["winner"] is not None:
            break
        state = ask("a new deal", "next-deal")
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=20, help="at most; the run ends with the match")
    parser.add_argument("--agent", default="best")
    parser.add_argument("--rules", default="app")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Lineup(seed=0) as lineup, listen(0) as listener:
        bot = lineup.agent(args.agent)
        table = Session(Bots(bot, bot), Rules.load(args.rules), Shelf(Path(folder)), seed=0)
        server = server_on(listener, create_app(table, lineup, lineup.advisor("best")))
        Thread(target=server.serve_forever, daemon=True).start()
        cpu = time.process_time()
        times = play(server.port, table.state(), args.deals)
        cpu = time.process_time() - cpu
        server.shutdown()
    print(f"{'ms':40}{'count':>7}{'median':>8}{'99%':>8}{'worst':>8}")
    for kind, each in sorted(times.items()):
        print(f"{kind:40}{len(each):7}" + "".join(f"{ms:8.1f}" for ms in np.percentile(each, [50, 99, 100])))
    print(f"{table.match.deals} deals; {1000 * cpu / sum(map(len, times.values())):.1f} ms of CPU a request")


if __name__ == "__main__":
    main()
