"""One seat's deal as the requests of botzone.org.cn, worked out from its views."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from ...env.terms import DRAWN, HAND, RANK_NAMES
from ...env.views.reader import sight_of

Json = dict[str, Any]
View = Mapping[str, Any]
CARDS = [*(suit + rank for rank in ("A", *RANK_NAMES[:-1]) for suit in "SHCD"), "LJ", "BJ"]  # n and n + 54


class Transcript:
    """What one seat has been told, and what came of it."""

    def __init__(self, view: View) -> None:
        self.requests: list[Json] = []
        self.responses: list[list[int]] = []
        self._view: View = {**view, "bids": [], "plays": [], "ask": "bid", "dealt": 0}
        self._delivered: list[int] = []
        self._gone: list[int] = []  # buried, or played by any seat
        self._plays: list[list[int]] = []
        at_start = view["level"] == "2" == view.get("attackers_level", "2")
        bidders = [bid["seat"] for bid in view["bids"]]
        self._first_round = view["dealer"] != view["first"] or (at_start and view["dealer"] in bidders)

    def goes_on_to(self, view: View) -> bool:
        """Whether a view could be a later question of this seat's deal."""
        last = self._view
        # Once all cards are drawn, a seat may be asked for a bid twice with nothing changed.
        asked_again = view["dealt"] == DRAWN and view["ask"] == last["ask"] == "bid"
        return (
            all(view[name] == last[name] for name in ("seat", "level", "first", "rules"))
            and all(view[name][: len(last[name])] == last[name] for name in ("bids", "plays"))
            and (asked_again or _progress(view) > _progress(last))
            and _names(self._delivered) <= _owned(view)
        )

    def due(self, view: View) -> Iterator[list[str] | None]:
        """Adds each request up to the view's own, and yields what the seat did at it: None for the present one.

        The caller must `answer` each.
        """
        self._view = view
        self._take_back_failed_throw(view)
        yield from self._dealing(view)
        if view["ask"] != "bid" and view["seat"] == view["dealer"] and len(self._delivered) == HAND:
            kitty = [self._deliver(card) for card in (_owned(view) - _names(self._delivered)).elements()]
            self._request(view, "cover", DRAWN + 1, deliver=kitty)
            yield view["buried"] or None
        for index, play in enumerate([*view["plays"], {"seat": view["seat"]}] if view["ask"] == "play" else ()):
            if index < len(self._plays):
                continue
            if play["seat"] == view["seat"]:
                self._request_play(view, index)
                yield play.get("cards")
            else:
                self._plays.append(self._taken(play["cards"], [n for n in range(108) if n not in self._delivered]))

    def answer(self, cards: list[str], said: list[int]) -> None:
        """Enter the seat's move, with the very copies that the bot named if it holds them."""
        stage = self.requests[-1]["stage"]
        held = sorted(self._delivered, key=lambda number: number not in said)
        self.responses.append(self._taken(cards, held, leaves=stage != "deal"))
        if stage == "play":
            self._plays.append(self.responses[-1])

    def _take_back_failed_throw(self, view: View) -> None:
        """Only one part of the seat's last lead may have stayed on the table."""
        if self._plays and "shown" in (play := view["plays"][len(self._plays) - 1]) and play["seat"] == view["seat"]:
            self._gone = [number for number in self._gone if number not in self._plays[-1]]
            self._plays[-1] = self._taken(play["cards"], self._plays[-1])

    def _dealing(self, view: View) -> Iterator[list[str] | None]:
        # A view does not say in which order the cards came. Had one allowed a bid, the seat would have been asked.
        own_bids = [bid for bid in view["bids"] if bid["seat"] == view["seat"]]
        shown = {card for bid in own_bids for card in bid["cards"]}
        new = sorted(
            (_owned(view) - _names(self._delivered)).elements(),
            key=lambda card: (
                card not in shown,
                card == view["flipped"],
                card[1:] == view["level"] or card in CARDS[52:],
            ),
        )
        for left, card in zip(range(len(new), 0, -1), new[: max(0, HAND - len(self._delivered))], strict=False):
            dealt = 4 * len(self._delivered) + (view["seat"] - view["first"]) % 4 + 1
            self._request(view, "deal", dealt, deliver=[self._deliver(card)])
            made = [bid["cards"] for bid in own_bids if bid["dealt"] == dealt]
            yield None if view["ask"] == "bid" and left == 1 else made[0] if made else []

    def _deliver(self, card: str) -> int:
        number = CARDS.index(card)
        self._delivered.append(number + 54 * (number in self._delivered))
        return self._delivered[-1]

    def _taken(self, cards: list[str], among: list[int], leaves: bool = True) -> list[int]:
        wanted, taken = Counter(cards), []
        for number in among:
            if number not in self._gone and wanted[CARDS[number % 54]]:
                wanted[CARDS[number % 54]] -= 1
                taken.append(number)
        self._gone += taken if leaves else []
        return taken

    def _request_play(self, view: View, index: int) -> None:
        start, plays = index - index % 4, view["plays"]
        leaders = [play["seat"] for play in (*plays, view)]
        history = [
            self._plays[max(0, start - 4) : start],
            self._plays[start:],
            leaders[max(0, start - 4)],
            leaders[start],
        ]
        hand = view["hand"] + [card for play in plays[index:] if play["seat"] == view["seat"] for card in play["cards"]]
        self._request(view, "play", DRAWN + 1, history=history)
        then = sight_of({**view, "lenient": True, "plays": plays[:index], "hand": hand})
        self.requests[-1]["global"]["total_score"] = int(then["table"]["points"][0])

    def _request(self, view: View, stage: str, dealt: int, **fields: Any) -> None:
        """With the bidding as it stood before card `dealt`."""
        bids = [bid for bid in view["bids"] if bid["dealt"] < dealt]
        seats = [bid["seat"] for bid in bids]
        major = view["trump"] if dealt > DRAWN else "".join(bid["cards"][0][0] for bid in bids[-1:])
        chosen = seats[-1 if view["rules"]["first_dealer"] == "last" else 0] if seats else -1
        banking = {
            "called": seats[0] if seats else -1,
            "snatched": seats[-1] if len(seats) > 1 else -1,
            "major": "n" if major in ("NT", "L", "B") else major.lower(),
            "banker": chosen if self._first_round and dealt <= DRAWN else view["dealer"],
        }
        shared = {"first_round": self._first_round, "level": view["level"][-1], "banking": banking}
        self.requests.append({"stage": stage, **fields, "playerpos": view["seat"], "global": shared})


def _names(numbers: list[int]) -> Counter[str]:
    return Counter(CARDS[number % 54] for number in numbers)


def _owned(view: View) -> Counter[str]:
    """Every card that the seat has had so far."""
    played = [card for play in view["plays"] if play["seat"] == view["seat"] for card in play["cards"]]
    return Counter([*view["hand"], *view["buried"], *played])


def _progress(view: View) -> tuple[int, ...]:
    return ("bid", "bury", "play").index(view["ask"]), view["dealt"], len(view["plays"])
