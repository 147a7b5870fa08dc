"""A Botzone bot that keeps its own hand, in the way that its argument names, and fails if a request does not fit it."""

import json
import os
import sys

way = sys.argv[1]
RANKS = "A234567890JQK"


def suit(card, shared):
    kind = card % 54
    trump = kind > 51 or RANKS[kind // 4] == shared["level"] or "shcd"[kind % 4] == shared["banking"]["major"]
    return "T" if trump else kind % 4


def heard(hand, request):
    assert not set(hand) & set(request.get("deliver", []))
    hand += request.get("deliver", [])
    if request["stage"] == "play":
        last, present, last_leader, leader = request["history"]
        assert len(last) in (0, 4) and (leader + len(present)) % 4 == request["playerpos"]
        assert not set(hand) & {card for play in last + present for card in play}
        assert len(hand) <= 25 and request["global"]["total_score"] % 5 == 0 and last_leader in range(4)


def decided(hand, request):
    shared = request["global"]
    if request["stage"] == "deal":
        (card,) = request["deliver"]
        return [card] if shared["banking"]["called"] < 0 and card % 54 < 52 and suit(card, shared) == "T" else []
    if request["stage"] == "cover":
        assert len(hand) == 33 and shared["banking"]["banker"] == request["playerpos"]
        return hand[:8]
    if not (present := request["history"][1]):
        throw = [card for card in hand if suit(card, shared) == suit(hand[0], shared) and card % 54 != hand[0] % 54]
        return hand[:1] + (throw[:1] if way == "thrower" else [])
    led = suit(present[0][0], shared)
    pairs_first = sorted(hand, key=lambda card: (suit(card, shared) != led, (card + 54) % 108 not in hand, card % 54))
    return hand[:1] if way == "careless" else pairs_first[: len(present[0])]


def made(hand, request, cards):
    for card in cards if request["stage"] != "deal" else ():
        hand.remove(card)


assert os.environ["USER"] == "root"
given = json.loads(input())
*earlier, request = given["requests"]
assert len(earlier) == len(given["responses"])
assert given["time_limit"] == 10 and given["memory_limit"] == 256
lasting = given["globaldata"] + "x" * (not earlier)
if len(sys.argv) > 2 and not earlier:
    print(request["playerpos"], lasting, file=open(sys.argv[2], "a"))  # noqa: SIM115
hand = json.loads(given["data"] or "[]")
for each, cards in zip(earlier, given["responses"], strict=True) if way != "data" else ():
    heard(hand, each)
    made(hand, each, cards)
while True:
    heard(hand, request)
    made(hand, request, cards := decided(hand, request))
    answer = {"response": "nonsense" if way == "rubbish" else cards, "data": json.dumps(hand) * (way == "data")}
    print(json.dumps(answer | {"globaldata": lasting}, indent=1))
    if way not in ("running", "thrower"):
        break
    print(">>>BOTZONE_REQUEST_KEEP_RUNNING<<<", flush=True)
    request = json.loads(input())
