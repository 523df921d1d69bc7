"""An SVG of a grouping over the take's speed."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from ..body.body import FPS
from ..files import SVG, replacing
from ..grouping.levels import NAMED_LEVELS, Level
from ..grouping.segment import read_signals
from ..grouping.tree import Grouping
from ..motion.motion import Motion
from .colours import letter_colour

_LEFT, _TOP, _ROW, _CURVE = 70, 30, 20, 110  # pixels
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_svg(take: Motion, tree: Grouping, path: str | Path, title: str = "") -> None:
    levels: list[Level] = [*NAMED_LEVELS, *range(1, tree.depth + 1)]
    seconds = len(take) / take.fps
    width, floor = int(np.clip(24 * seconds, 900, 20_000)), _TOP + _ROW * len(levels) + _CURVE + 16
    size = {"width": str(_LEFT + width + 20), "height": str(floor + 30), "font-family": "sans-serif", "font-size": "11"}
    svg = Element("svg", size, xmlns="http://www.w3.org/2000/svg")

    def add(tag: str, text: str = "", **attributes: object) -> None:
        values = {
            key.replace("_", "-"): f"{v:.1f}" if isinstance(v, float) else str(v) for key, v in attributes.items()
        }
        SubElement(svg, tag, values).text = _NOT_XML.sub("", text)

    def across(frame: float) -> float:
        return _LEFT + width * frame / len(take)

    add("rect", width="100%", height="100%", fill="white")
    add("text", title, x=_LEFT, y=18, font_size=14)
    for row, level in enumerate(levels):
        top = _TOP + _ROW * row + 6 * (row >= len(NAMED_LEVELS))
        add("text", level if isinstance(level, str) else f"level {level}", x=_LEFT - 6, y=top + 13, text_anchor="end")
        for group in tree.groups(level):
            left, span = across(group.start), across(group.end) - across(group.start)
            colour = "#" + bytes(round(255 * value) for value in letter_colour(group.letter)).hex()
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
    step = next((step for step in (0.5, 1, 2, 5, 10, 30, 60) if step * width / seconds >= 50), 300)
    for second in np.arange(0, seconds, step):
        add("text", f"{second:g} s", x=across(second * take.fps), y=floor + 16)
    with replacing(Path(path), SVG) as file:
        file.write(tostring(svg, encoding="unicode"))
