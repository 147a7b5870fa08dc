"""A table with a client, for the tests of `shuangsheng play`."""

import numpy as np
from positions import fixed_policy

from shuangsheng.agents.base import RandomAgent
from shuangsheng.env import Rules, Setup
from shuangsheng.env.engine.cards import CARD_NAMES
from shuangsheng.env.engine.state import BID
from shuangsheng.play.app import create_app
from shuangsheng.play.choices import move_of
from shuangsheng.play.lineup import Lineup
from shuangsheng.play.session import Bots, Session
from shuangsheng.play.shelf import Shelf


def low_card_policy():
    """A policy with no weights, which likes each action less than the one before."""
    return fixed_policy(-np.arange(55.0) / 4)


class NeverBids(RandomAgent):
    """Plays at random, and counts how often it is asked."""

    asked = 0

    def moves(self, sights):
        self.asked += 1
        return np.zeros((1, 2), np.int64) if sights[0]["table"]["phase"] == BID else super().moves(sights)


def stacked(places, first=0, dealer=0, seed=0):
    """A deal at level 2 with these cards at these places of the deck, and the other cards shuffled."""
    rest = [*CARD_NAMES, *CARD_NAMES]
    for card in places.values():
        rest.remove(card)
    np.random.default_rng(seed).shuffle(rest)
    return Setup(tuple(places.get(place) or rest.pop() for place in range(108)), "2", first, dealer, "2")


class Sitting:
    """The person's side of a table. `heard` holds every answer, as it was sent."""

    def __init__(self, folder, rules="app", bot=None, seed=0, lineup=None, save=None, advisor=None):
        bot = bot or RandomAgent()
        self.table = Session(Bots(bot, bot), Rules.load(rules), Shelf(folder), seed)
        self.lineup, self.save = lineup or Lineup(), save
        self.app = create_app(self.table, self.lineup, advisor or low_card_policy(), save)
        self.client, self.heard, self.person = self.app.test_client(), [], RandomAgent()

    @property
    def state(self):
        return self.get("table")

    def get(self, path, **query):
        return self._hear(self.client.get(f"/api/{path}", query_string=query))

    def post(self, path, **body):
        return self._hear(self.client.post(f"/api/{path}", json={"version": self.table.version, **body}))

    def analyse(self, query="", **fields):
        return self._hear(self.client.post(f"/api/analyse?{query}", json=fields))

    def upload(self, content, name="deals.jsonl"):
        kind = "application/octet-stream"
        return self._hear(self.client.post("/api/records", query_string={"name": name}, data=content, mimetype=kind))

    def _hear(self, response):
        self.heard.append(response.text)
        return response.json

    def states(self, bids=True):
        """Each state to the end of the deal, with the person moving at random."""
        state = self.state
        while not state["scene"]["result"]:
            yield state
            if not state["ask"]:
                state = self.post("step")
            elif "bids" in state["ask"] and not bids:
                state = self.post("move", cards=[])
            else:
                state = self.post("move", cards=move_of(self.person, self.table.turn()))
        yield state

    def until(self, wanted, bids=True):
        return next(state for state in self.states(bids) if wanted(state))

    def finish(self):
        return list(self.states())[-1]
