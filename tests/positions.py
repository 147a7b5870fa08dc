"""Deals arranged for the rule tests, and random play for the property tests."""

import random
from dataclasses import asdict

import numpy as np
from oracle import deal, lockstep
from oracle.cases import Case
from oracle.rules import CARDS, without

from shuangsheng.agents import load_agent
from shuangsheng.agents.evaluators.base import Evaluator
from shuangsheng.agents.policy import PolicyAgent
from shuangsheng.agents.search.playouts import positions_at
from shuangsheng.env import IllegalMove, Rules, Setup, shuangsheng_v0
from shuangsheng.env.deals import Deals
from shuangsheng.env.game import Game
from shuangsheng.env.moves import checked_move
from shuangsheng.env.observation import encoding


class Position(Game):
    """A `Game` whose moves are written as text."""

    def put(self, *moves):
        for move in moves:
            self.play(move.split())
        return self

    def allows(self, move):
        return self.refusal(move) is None

    def refusal(self, move):
        try:
            checked_move(self.sight(), move.split())
        except IllegalMove as error:
            return error
        return None

    def offered(self):
        return [self.slots.action_name(action) for action in np.flatnonzero(self.observe(self.seat)["action_mask"])]

    def legal_moves(self):
        """Every move that some sequence of allowed actions ends in, with "" for a pass."""
        moves, seen, pending = set(), set(), [self]
        while pending:
            game = pending.pop()
            for name in game.offered():
                cards = " ".join(sorted([*game.picked, name], key=game.slots.action_for))
                if name == "DONE":
                    moves.add(" ".join(game.picked))
                elif cards not in seen:
                    seen.add(cards)
                    after = game.copy()
                    after.step(game.slots.action_for(name))
                    pending.append(after) if after.picked else moves.add(cards)
        return sorted(moves)

    def copy(self):
        twin = object.__new__(Position)
        twin.__setstate__(self.__getstate__())
        return twin

    def pass_until_buried(self):
        """Nobody bids any more, and the dealer buries the kitty as it was."""
        while self.phase == "bid":
            self.play([])
        self.play(self.setup.deck[100:])
        return self


def holding(*hands, level="2", trump="H", **options):
    """Seat 0 is to lead. Seats 1 to 3 hold their listed cards, and no other of the suit of seat 0's first card."""
    setup = Case("", level, trump, hands).setup(random.Random(0))
    game = Position(Rules(**options), Setup(**asdict(setup))).pass_until_buried()
    suit = game.slots.suit_of(hands[0].split()[0])
    for seat, hand in enumerate(hands[1:], 1):
        assert all(game.slots.suit_of(card) != suit for card in without(game.hand(seat), hand.split())), "list more"
    return game


def position(lead, hand, **settings):
    """Seat 1 is to follow a lead."""
    return holding(lead, hand, **settings).put(lead)


def winner(*plays, **settings):
    """The seat that wins a first trick."""
    return holding(*plays, **settings).put(*plays).winner


def drawing(draws, level="7", dealer=0, first=0, kitty="", **options):
    """A deal whose first cards are `draws`, with "-" for any plain card. Other level cards and jokers come last."""
    draws, kitty = draws.split(), kitty.split()
    rest = without(CARDS * 2, draws + kitty)
    rest.sort(key=lambda card: card in ("LJ", "BJ") or card[1:] == level)
    deck = [rest.pop(0) if card == "-" else card for card in draws] + rest
    deck = [*deck[:100], *kitty, *deck[100:]]
    return Position(Rules(**options), Setup(deck, level, first, dealer))


def swept(last_lead, kitty, sweeper=1, **options):
    """A finished deal in which one seat has the 25 best trumps, wins every trick, and ends with `last_lead`."""
    ranks = ("9", "10", "J", "Q", "K", "A", "2")
    best = ["H8", *2 * [*("H" + rank for rank in ranks), "S2", "C2", "D2", "LJ", "BJ"]]
    rest = without(CARDS * 2, best + kitty.split())
    hands = [best if seat == sweeper else [rest.pop() for _ in range(25)] for seat in range(4)]
    deck = [card for drawn in zip(*hands, strict=True) for card in drawn] + kitty.split()
    game = Position(Rules(**options), Setup(deck, "2", 0, 0))
    while game.phase == "bid" and not game.allows("H2"):
        game.put("")
    game.put("H2").pass_until_buried()
    while not game.over:
        if game.seat == sweeper:
            game.play(without(game.hand(sweeper), last_lead.split())[-1:] or last_lead.split())
        else:
            game.step(game.slots.action_for(game.offered()[0]))
    return game


def random_deal(seed):
    """Rules with any options, and a setup for them; for odd seeds the deck is stacked with pairs and tractors."""
    rng = random.Random(seed)
    setup = deal.Setup.shuffled(rng)
    return Rules(**asdict(lockstep.any_rules(rng))), Setup(
        **asdict(lockstep.stacked(setup, rng) if seed % 2 else setup)
    )


def random_action(mask, rng):
    """`rng` is a `random.Random`, whose `random()` gives the same numbers in every version of Python."""
    allowed = np.flatnonzero(mask)
    return int(allowed[int(rng.random() * len(allowed))])


def walk(seed):
    """The AEC environment at each decision of a random deal."""
    rules, setup = random_deal(seed)
    env, rng = shuangsheng_v0.env(rules), random.Random(seed)
    env.reset(options=asdict(setup))
    while not env.game.over:
        yield env
        env.step(random_action(env.last()[0]["action_mask"], rng))


def same(seen, other):
    return all(np.array_equal(seen[key], other[key]) for key in ("observation", "action_mask"))


def fixed_policy(logits):
    """A policy with no weights, whose logits are the same in every position."""
    network = Evaluator()
    network.encoding, network.heads = encoding(0), ["logits"]
    network.run = lambda _, __, masks: [np.tile(logits, (len(masks), 1))]
    return PolicyAgent("fixed", "1", network)


def views_of_a_deal(rules, seed, player="random"):
    game, agent, views = Game(rules, Setup.shuffled(np.random.default_rng(seed))), load_agent(player), []
    while not game.over:
        views.append(game.view())
        game.play(agent.choose(views[-1]))
    return views


def position_in(sight, worlds, **budget):
    """A search's position that has the given worlds, and any changes to its budget."""
    (position,) = positions_at(sight, None)
    position.deals, position.worlds = Deals.in_worlds(sight, worlds), len(worlds)
    position.budget = position.budget._replace(**budget)
    return position


def races_of(expert, sights):
    return [race for races in expert.searched(sights) for race in races]
