"""An SVG picture, in which users' text stays text."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from ..files import SVG, replacing

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Picture:
    def __init__(self, width: int, height: int) -> None:
        size = {"width": str(width), "height": str(height), "font-family": "sans-serif", "font-size": "11"}
        self._root = Element("svg", size, xmlns="http://www.w3.org/2000/svg")
        self.add("rect", width="100%", height="100%", fill="white")

    def add(self, tag: str, text: str = "", **attributes: object) -> None:
        values = {
            key.replace("_", "-"): f"{v:.1f}" if isinstance(v, float) else str(v) for key, v in attributes.items()
        }
        SubElement(self._root, tag, values).text = _NOT_XML.sub("", text)

    def add_seconds(self, seconds: float, left: int, width: int, y: int) -> None:
        step = next((step for step in (0.5, 1, 2, 5, 10, 30, 60) if step * width / seconds >= 50), 300)
        for count in range(int(seconds / step - 1e-9) + 1):
            self.add("text", f"{count * step:g} s", x=left + width * count * step / seconds, y=y)

    def write(self, path: str | Path) -> None:
        with replacing(Path(path), SVG) as file:
            file.write(tostring(self._root, encoding="unicode"))


def hex_colour(colour: tuple[float, float, float]) -> str:
    return "#" + bytes(round(255 * value) for value in colour).hex()
