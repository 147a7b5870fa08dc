"""A bot as a program: it never bids, and makes the first legal move, which has the lowest cards.

shuangsheng evaluate "cmd:python examples/bots/lowest_card.py" random
"""

import json
import sys

from shuangsheng.agents import legal_moves

for line in sys.stdin:
    try:
        view = json.loads(line)
        answer = {"cards": next(legal_moves(view))}  # a pass comes first, and then the lowest cards
    except ValueError as error:
        answer = {"error": str(error)}
    print(json.dumps(answer), flush=True)  # without the flush, the answer would wait in a buffer
