"""A deal as a picture."""

import textwrap
from functools import cache

import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..game import Game
from ..match import Match
from .scene import scene_of

WIDTH, HEIGHT = 1200, 640  # multiples of 16, as video encoders like
MARGIN, NAMES_WIDTH, HEADLINE_HEIGHT, ROWS_TOP, ROW_HEIGHT = 20, 110, 26, 104, 104
CARD_WIDTH, CARD_HEIGHT, CARD_STEP = 44, 64, 22
MIDDLE = 900  # where the bids and the trick start, while the hands leave no more room
FELT, ACTIVE_FELT, CHALK = "#1b5e3a", "#27784c", "#f4f1e6"
FACE, TRUMP_FACE, RED, BLACK = "#ffffff", "#fff0b8", "#c62828", "#1a1a1a"
SUIT_SIGNS = {"S": "♠", "H": "♥", "C": "♣", "D": "♦"}


def deal_picture(game: Game, match: Match | None = None) -> np.ndarray:
    """The deal as a spectator sees it, `uint8[HEIGHT, WIDTH, 3]`: a row for each seat, with trumps tinted."""
    scene, slots = scene_of(game, match), game.slots
    image = Image.new("RGB", (WIDTH, HEIGHT), FELT)
    pen = ImageDraw.Draw(image)

    def lay(cards: list[str], left: int, top: int) -> None:
        for index, name in enumerate(cards):
            face = _card(name, slots.suit_of(name) == "T")
            image.paste(face, (left + index * CARD_STEP, top), face)

    for index, line in enumerate(scene.headlines):
        pen.text((MARGIN, 14 + index * HEADLINE_HEIGHT), line, CHALK, _font(18))
    # A long throw needs more room, and the hands are shorter by as many cards.
    longest = max(len(place.shown) for place in scene.places)
    middle = min(MIDDLE, WIDTH - MARGIN - CARD_WIDTH - longest * CARD_STEP)
    for seat, place in enumerate(scene.places):
        top = ROWS_TOP + seat * ROW_HEIGHT
        if place.to_act:
            pen.rectangle((0, top - 8, WIDTH, top + ROW_HEIGHT - 12), ACTIVE_FELT)
        pen.text((MARGIN, top + 10), f"player_{seat}\n{place.role}", CHALK, _font(18))
        lay(place.hand, MARGIN + NAMES_WIDTH, top)
        left = max(middle, MARGIN + NAMES_WIDTH + len(place.hand) * CARD_STEP + CARD_WIDTH)
        lay(place.shown, left, top)
        pen.text((left, top + CARD_HEIGHT + 4), textwrap.shorten(place.note, 36, placeholder=" ..."), CHALK, _font(14))
    top = ROWS_TOP + 4 * ROW_HEIGHT
    pen.text((MARGIN, top + 20), "kitty", CHALK, _font(18))
    lay(scene.kitty, MARGIN + NAMES_WIDTH, top)
    return np.array(image)


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    """Matplotlib's font, since Pillow's own has no suit signs."""
    return ImageFont.truetype(f"{matplotlib.get_data_path()}/fonts/ttf/DejaVuSans.ttf", size)


@cache
def _card(name: str, is_trump: bool) -> Image.Image:
    """A card's face, readable from the strip that the next card leaves uncovered."""
    image, centre = Image.new("RGBA", (CARD_WIDTH + 1, CARD_HEIGHT + 1)), CARD_STEP // 2 + 1
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((0, 0, CARD_WIDTH, CARD_HEIGHT), 4, TRUMP_FACE if is_trump else FACE, "#555555")
    ink = RED if name == "BJ" or name[0] in "HD" else BLACK
    rank, sign = (name[1:], SUIT_SIGNS[name[0]]) if name[0] in SUIT_SIGNS else (name, "★")
    pen.text((centre, 13), rank, ink, _font(15), "mm")
    pen.text((centre, 34), sign, ink, _font(21), "mm")
    return image
