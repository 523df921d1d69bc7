"""An SVG of a grouping over the take's speed."""

from pathlib import Path

import numpy as np

from ..body.body import FPS
from ..grouping.levels import NAMED_LEVELS, Level
from ..grouping.segment import read_signals
from ..grouping.tree import Grouping
from ..motion.motion import Motion
from .colours import letter_colour
from .svg import Picture, hex_colour

_LEFT, _TOP, _ROW, _CURVE = 70, 30, 20, 110  # pixels


def write_svg(take: Motion, tree: Grouping, path: str | Path, title: str = "") -> None:
    levels: list[Level] = [*NAMED_LEVELS, *range(1, tree.depth + 1)]
    seconds = len(take) / take.fps
    width, floor = int(np.clip(24 * seconds, 900, 20_000)), _TOP + _ROW * len(levels) + _CURVE + 16
    picture = Picture(_LEFT + width + 20, floor + 30)
    add = picture.add

    def across(frame: float) -> float:
        return _LEFT + width * frame / len(take)

    add("text", title, x=_LEFT, y=18, font_size=14)
    for row, level in enumerate(levels):
        top = _TOP + _ROW * row + 6 * (row >= len(NAMED_LEVELS))
        add("text", level if isinstance(level, str) else f"level {level}", x=_LEFT - 6, y=top + 13, text_anchor="end")
        for group in tree.groups(level):
            left, span = across(group.start), across(group.end) - across(group.start)
            colour = hex_colour(letter_colour(group.letter))
            add("rect", x=left, y=top, width=span, height=_ROW - 2, fill=colour, stroke="white")
            if span > 7 * len(group.label) + 2:
                add("text", group.label, x=left + 3, y=top + 13)
    for cut in tree.cuts():
        weight = ("1.5", "0.8", "0.3")[NAMED_LEVELS.index(cut.kind)]
        x = across(cut.frame)
        add("line", x1=x, x2=x, y1=floor - _CURVE, y2=floor, stroke="#888", stroke_width=weight)
    signals, clock = read_signals(take)
    speed = signals.limb_speed / (signals.limb_speed.max() + 1e-9)
    points = " ".join(
        f"{across(clock.first + n * take.fps / FPS):.1f},{floor - _CURVE * value:.1f}" for n, value in enumerate(speed)
    )
    add("polyline", points=points, fill="none", stroke="black")
    add("text", "speed", x=_LEFT - 6, y=floor - _CURVE // 2, text_anchor="end")
    picture.add_seconds(seconds, _LEFT, width, floor + 16)
    picture.write(path)
