"""What the database has learnt (Fig. 5): the symbol space with its clusters and words, and a clip's symbols in time."""

from pathlib import Path

import numpy as np

from ..body.body import FPS
from ..common import Array
from ..grouping.levels import letter
from ..index.index import Index
from ..motion.warping import distances
from ..pictures.colours import letter_colour
from ..pictures.svg import Picture, hex_colour
from .decoding import language_model

_WIDTH, _HEIGHT, _MARGIN, _ROW = 1400, 900, 50, 22  # pixels
_ROOM = np.array([120, 26])  # that a symbol and its words take up
_LIKELY = 0.2  # the association below which a word is not shown


def draw_symbols(index: Index, clip: int | None, path: str | Path) -> None:
    symbols, model = index.symbols(), language_model(index)
    colours = [hex_colour(letter_colour(letter(cluster))) for cluster in symbols.clusters.tolist()]
    picture, points = Picture(_WIDTH, _HEIGHT + 130 * (clip is not None)), _laid_out(symbols.places)
    title = f"{len(symbols)} symbols in {symbols.clusters.max() + 1} clusters, each with its likeliest words"
    picture.add("text", title, x=_MARGIN, y=22, font_size=14)
    for (x, y), cluster, colour in zip(points.tolist(), symbols.clusters, colours):
        x2, y2 = points[symbols.clusters == cluster].mean(0).tolist()
        picture.add("line", x1=x, y1=y, x2=x2, y2=y2, stroke=colour)
    said = {w: " ".join([f.move.word, *f.move.modifiers]) for w, f in zip(index.vocabulary.wordings, index.occurrences)}
    for symbol, ((x, y), chances) in enumerate(zip(points.tolist(), model.ibm.translation.T)):
        picture.add("circle", cx=x, cy=y, r=10, fill=colours[symbol])
        picture.add("text", str(symbol), x=x, y=y + 3, text_anchor="middle", font_size=9)
        likeliest = [word for word in np.argsort(-chances)[:2] if chances[word] >= _LIKELY]
        for line, word in enumerate(likeliest):
            text, top = f"{said[word][:18]} {chances[word]:.0%}", y + 8 - 5 * len(likeliest)
            picture.add("text", text, x=x + 13, y=top + 10 * line, font_size=9)
    if clip is not None:
        _add_clip(picture, index, clip, colours)
    picture.write(path)


def _add_clip(picture: Picture, index: Index, clip: int, colours: list[str]) -> None:
    (start, end), width, top = index.starts[clip : clip + 2].tolist(), _WIDTH - 2 * _MARGIN, _HEIGHT + 30
    symbols, edges = index.gestures_in(start, end)
    rows = [
        [(str(s), a, b, colours[s]) for s, a, b in zip(symbols.tolist(), edges.tolist(), edges[1:].tolist())],
        [(found.move.word, found.start, found.end, "#ddd") for found in index.within(start, end)],
    ]
    picture.add("text", f"{index.names[clip]}: its symbols, and its words", x=_MARGIN, y=top - 10, font_size=14)
    for row, blocks in enumerate(rows):
        for text, first, last, colour in blocks:
            left, span = _MARGIN + width * (first - start) / (end - start), width * (last - first) / (end - start)
            picture.add("rect", x=left, y=top + _ROW * row, width=span, height=_ROW - 2, fill=colour, stroke="white")
            if span > 5 * len(text) + 1:
                picture.add("text", text, x=left + 1, y=top + _ROW * row + 14, font_size=9)
    picture.add_seconds((end - start) / FPS, _MARGIN, width, top + 2 * _ROW + 14)


def _laid_out(places: Array) -> Array:
    """The two main axes of the space, in pixels, with symbols that would cover each other pushed apart."""
    centred = np.pad(places - places.mean(0), ((0, 0), (0, 2)))
    flat = centred @ np.linalg.eigh(centred.T @ centred)[1][:, [-1, -2]]
    size = (np.array([_WIDTH - _ROOM[0], _HEIGHT]) - 2 * _MARGIN) / _ROOM
    points = (flat - flat.min(0)) / (np.ptp(flat, axis=0) + 1e-9) * size
    for _ in range(200):
        apart = distances(points, points)[..., None] + 1e-6
        points = (points + 0.4 * ((points[:, None] - points) / apart * np.maximum(1.1 - apart, 0)).sum(1)).clip(0, size)
    return np.asarray(_MARGIN + points * _ROOM)
