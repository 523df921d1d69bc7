"""Contact sheets: rows of stick figures, by which labels are made and checked."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw  # type: ignore[import-not-found]

from phrasebook.body.body import FPS
from phrasebook.body.features import HEIGHT, TURN
from phrasebook.common import Array
from phrasebook.meaning.figure import ELBOWS, FEET, HANDS, HEAD, KNEES, Figure, X, Y, Z

from .posing import shoulders

_SCALE, _ROW, _CELL = 40, 118, 56  # pixels: a leg length, a row's height, a figure's width
_VIEW = np.radians(50)  # from the front, so that a figure faces the right of the page
_SIDES = ("#1560d0", "#d02818")

Strip = tuple[str, Array, Sequence[float]]  # a caption, a recognition vector, and the seconds to draw


def draw_sheet(path: Path, strips: Sequence[Strip], columns: int = 1) -> None:
    """Left limbs are blue and right ones red. Under each figure are its time and how far it has turned."""
    width = _CELL * max(len(times) for *_, times in strips) + 24
    image = Image.new("RGB", (width * columns, _ROW * -(-len(strips) // columns)), "white")
    pen = ImageDraw.Draw(image)
    for place, (caption, vector, times) in enumerate(strips):
        left, top = place % columns * width, place // columns * _ROW
        floor, figure = top + _ROW - 16, Figure(vector)
        frames = np.minimum(np.round(np.array(times) * FPS).astype(int), len(vector) - 1)
        turned = np.degrees(np.cumsum(vector[:, TURN]) / FPS)
        pen.line([(left, floor), (left + width - 24, floor)], "#bbbbbb")
        ground = min(max(figure.heights[frames].min(), 0), 9)
        for cell, frame in enumerate(frames):
            x = left + _CELL * (cell + 0.5)
            _draw_figure(pen, figure.points[frame], x, floor - (vector[frame, HEIGHT] - ground) * _SCALE)
            angle = round(turned[frame] - turned[frames[0]], -1)
            pen.text((x - 22, floor + 2), f"{frame / FPS:.1f}" + (f" {angle:+.0f}" if abs(angle) > 35 else ""), "black")
        pen.text((left + 2, top), caption, "#006000", font_size=13)
    image.save(path)


def _draw_figure(pen: ImageDraw.ImageDraw, points: Array, x: float, y: float) -> None:
    def seen(*chain: Array) -> list[tuple[float, float]]:
        return [(x + (p[X] * np.cos(_VIEW) + p[Z] * np.sin(_VIEW)) * _SCALE, y - p[Y] * _SCALE) for p in chain]

    head, tops = points[HEAD], shoulders(points[None, HEAD])[0]
    for side in (0, 1):
        hip = np.array([0.11 - 0.22 * side, 0, 0])
        pen.line(seen(np.zeros(3), hip, points[KNEES[side]], points[FEET[side]]), _SIDES[side], 2)
        pen.line(seen(tops.mean(0), tops[side], points[ELBOWS[side]], points[HANDS[side]]), _SIDES[side], 2)
    pen.line(seen(np.zeros(3), head), "black", 2)
    pen.circle(seen(head * 1.08)[0], 4, outline="black")
