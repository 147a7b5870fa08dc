"""A deal as a picture."""

import textwrap
from functools import cache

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
SMOOTHING = 4  # cards are drawn this much larger, and then scaled down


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
        pen.text((left, top + CARD_HEIGHT + 4), textwrap.shorten(place.note, 40, placeholder=" ..."), CHALK, _font(14))
    top = ROWS_TOP + 4 * ROW_HEIGHT
    pen.text((MARGIN, top + 20), "kitty", CHALK, _font(18))
    lay(scene.kitty, MARGIN + NAMES_WIDTH, top)
    return np.array(image)


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


@cache
def _card(name: str, is_trump: bool) -> Image.Image:
    """A card's face, readable from the strip that the next card leaves uncovered."""
    width, height, centre = CARD_WIDTH * SMOOTHING, CARD_HEIGHT * SMOOTHING, (CARD_STEP + 1) * SMOOTHING // 2
    image = Image.new("RGBA", (width, height))
    pen = ImageDraw.Draw(image)
    face = TRUMP_FACE if is_trump else FACE
    pen.rounded_rectangle((0, 0, width - 1, height - 1), 4 * SMOOTHING, face, "#555555", SMOOTHING)
    is_joker = name in ("LJ", "BJ")
    ink = RED if name == "BJ" or name[0] in "HD" else BLACK
    pen.text((centre, 13 * SMOOTHING), name if is_joker else name[1:], ink, _font(16 * SMOOTHING), "mm")
    _draw_pip(pen, "star" if is_joker else name[0], centre, 34 * SMOOTHING, 8 * SMOOTHING, ink)
    return image.resize((CARD_WIDTH, CARD_HEIGHT), Image.Resampling.LANCZOS)


# Pillow's own font has no suit signs, so each is polygons and discs (x, y, radius) in a square from -1 to 1.
_STEM = [(0, 0.1), (0.35, 1), (-0.35, 1)]
_STAR = [(r * np.sin(turn * np.pi / 5), -r * np.cos(turn * np.pi / 5)) for turn, r in enumerate([1, 0.4] * 5)]
_PIPS: dict[str, tuple[list, list]] = {
    "S": ([[(0, -1), (0.8, -0.05), (0, 0.4), (-0.8, -0.05)], _STEM], [(-0.45, 0.22, 0.44), (0.45, 0.22, 0.44)]),
    "H": ([[(0, 1), (0.85, -0.12), (0, -0.5), (-0.85, -0.12)]], [(-0.46, -0.42, 0.49), (0.46, -0.42, 0.49)]),
    "C": ([_STEM], [(0, -0.55, 0.42), (-0.52, 0.2, 0.42), (0.52, 0.2, 0.42), (0, 0, 0.22)]),
    "D": ([[(0, -1), (0.8, 0), (0, 1), (-0.8, 0)]], []),
    "star": ([_STAR], []),
}


def _draw_pip(pen: ImageDraw.ImageDraw, pip: str, x: float, y: float, size: float, ink: str) -> None:
    polygons, discs = _PIPS[pip]
    for polygon in polygons:
        pen.polygon([(x + size * dx, y + size * dy) for dx, dy in polygon], ink)
    for dx, dy, r in discs:
        pen.ellipse((x + size * (dx - r), y + size * (dy - r), x + size * (dx + r), y + size * (dy + r)), ink)
