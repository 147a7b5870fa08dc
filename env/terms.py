"""The game's names and numbers, so that code that compiles nothing need not import the engine."""

from .engine.cards import CARD_NAMES, FIVES, RANK_NAMES, SLOTS, SUITS, TENS, TRUMP_NAMES, TRUMPS
from .engine.scoring import (
    BAND_POINTS,
    BAND_SCORES,
    SCORE_STEPS,
    SINGLE_DEAL,
    TARGET,
    USUAL_STEP,
    band_of,
    defenders_score,
)
from .engine.state import ACTIONS, BID, BURY, DONE, DRAWN, HAND, HOOK_LEVEL, KITTY, MAX_BIDS, MAX_DECISIONS, NONE, PLAY
