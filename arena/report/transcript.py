"""A recorded deal in words, trick by trick."""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any

from ...env.game import Game
from ...env.moves import SUIT_WORDS
from ...env.terms import DRAWN, TARGET
from ...errors import printable
from ..moves import Move
from ..records import Record, match_winner


def transcript(record: Record) -> Iterator[str]:
    """The lines, each made once its move has proved legal."""
    setup = record.setup
    attackers = f" (the attackers are at {setup.attackers_level})" if setup.attackers_level else ""
    yield f"Level {setup.level}{attackers}, rules {record.rules}; seat {setup.first} draws first"
    yield from (f"  seat {seat}: {printable(name)}" for seat, name in enumerate(record.players))
    if record.taken_back:
        yield "  a move was taken back in this deal"
    if record.replaced:
        yield f"  moves that the referee or autoplay made in a player's place: {len(record.replaced)}"
    yield "\nBidding"
    trick: list[Move] = []
    tricks = points = fine = 0
    # `pairwise` runs one step ahead, so each move comes with the game after it.
    for (game, move), _ in pairwise(chain[Any](record.replay(), [None])):
        if move.phase == "bid" and game.table["reburials"]:
            yield f"  seat {move.seat} bids {' '.join(move.cards)}, and takes the kitty"
        elif move.phase == "bid":
            when = "the last card" if move.dealt == DRAWN else f"card {move.dealt}"
            yield f"  seat {move.seat} bids {' '.join(move.cards)}" + f" after {when}" * record.knows_bidding
        elif move.phase == "bury":
            yield from _burial(game, move, record.has_deck)
        elif len(trick := [*trick, move]) == 4:
            tricks, gained = tricks + 1, game.points - game.kitty_points - points - fine
            yield f"\nTrick {tricks}"
            yield from (_play(each, game) for each in trick)
            if fine:
                points += fine
                change = f"get {fine} points for" if fine > 0 else f"lose {-fine} points by"
                yield f"  the attackers {change} the failed throw, and have {points}"
            if gained:
                points += gained
                yield f"  the attackers take {gained} points, and have {points}"
            trick = []
        elif len(trick) == 1:
            yield from _hands(game, move) if not tricks else ()
            fine = game.points - points
        if game.over:
            yield from _ending(game)
            yield from (f"  {line}" for line in match_result(record, game))
    if not record.is_finished:
        game = record.finished()
        yield from [f"\nTrick {tricks + 1}", *(_play(each, game) for each in trick)] if trick else ()
        yield f"\nThe deal was not finished: the attackers have {game.points} points so far"


def _burial(game: Game, move: Move, has_deck: bool) -> Iterator[str]:
    view, is_first = game.view(), not game.table["reburials"]
    trump = f"  trump: {SUIT_WORDS.get(view['trump'], 'none')}"
    if is_first and not view["bids"]:
        yield "  nobody bids" + (f", and the kitty shows {view['flipped']}" if view["flipped"] and has_deck else "")
    if is_first:
        yield f"{trump}; seat {game.dealer} is the dealer"
    if is_first and has_deck:
        yield f"  the kitty was {' '.join(game.setup.deck[DRAWN:])}"
    yield f"{'  the dealer' if is_first else f'{trump}; seat {move.seat}'} buries {' '.join(game.kitty)}"


def _hands(game: Game, lead: Move) -> Iterator[str]:
    """As they were before the first lead."""
    yield "\nHands, trumps last"
    for seat in range(4):
        cards = game.hand(seat) + (lead.led or lead.cards) * (seat == lead.seat)
        yield f"  seat {seat}: {' '.join(sorted(cards, key=game.slots.action_for))}"


def _play(move: Move, game: Game) -> str:
    role = "attacks" if (move.seat - (game.dealer or 0)) % 2 else "defends"
    failed = f"  (the throw {' '.join(move.cards)} failed)" if move.led else ""
    marks = "  (replaced)" * move.replaced + "  <- wins" * (move.seat == game.winner)
    return f"  seat {move.seat} ({role}): {' '.join(move.led or move.cards)}{failed}{marks}"


def _ending(game: Game) -> Iterator[str]:
    team = int(game.scores[1] > 0)
    yield "\nResult"
    if game.kitty_points:
        buried = game.kitty_points // game.kitty_multiplier
        yield f"  the attackers take the kitty: {buried} points x {game.kitty_multiplier} = {game.kitty_points}"
    side = "defenders" if game.points < TARGET else "attackers"
    winners = f"the {side}, seats {team} and {team + 2}"
    yield f"  the attackers have {game.points} points: {winners}, score {game.scores[team]:+}"
    if game.table["hooked"]:
        yield "  a jack won the last trick, which sends the defenders back to 2"


def match_result(record: Record, game: Game) -> Iterator[str]:
    """A line, if the finished deal ends a match."""
    if game.over and (team := match_winner(record.rules, record.setup, game.table)) is not None:
        names = " and ".join(dict.fromkeys(map(printable, record.players[team::2])))
        yield f"seats {team} and {team + 2} ({names}) win the match"
