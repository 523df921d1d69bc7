"""Draws each timed word of a library on contact sheets, with what is measured in it.

PYTHONPATH=engine python -m tools.starter LIBRARY FOLDER
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from phrasebook import Library
from phrasebook.body.body import FPS
from phrasebook.body.features import recognition_vector
from phrasebook.body.retarget_to_body import Clock, to_body
from phrasebook.body.rigging import rig_of
from phrasebook.index.occurrences import body_range
from phrasebook.meaning.measures import measure

from ..recogniser.sheets import Strip, draw_sheet

_FIGURES, _COLUMNS, _ROWS = 7, 3, 8


def strips(library: Library) -> Iterator[tuple[str, Strip]]:
    """Each with its words."""
    for clip in library.info().clips:
        motion = library.motion(clip.name)
        vector = recognition_vector(to_body(motion, rig_of(motion.skeleton)))
        for span in clip.spans:
            start, end = body_range(Clock.of(motion), span)
            seen = measure(vector[start:end])
            caption = f"{clip.name} {span.word}: {seen.pace:.1f} m/s at {seen.bearing:.0f}, turns {seen.turn:.0f}"
            yield span.word, (caption, vector, np.linspace(start / FPS, (end - 1) / FPS, _FIGURES).tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    if not arguments.library.is_file():
        parser.error(f"{arguments.library} is not there")
    with Library(arguments.library) as library:  # like beside like, so that a wrong one stands out
        ordered = [strip for _, strip in sorted(strips(library), key=lambda pair: pair[0])]
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for page, first in enumerate(range(0, len(ordered), _COLUMNS * _ROWS), 1):
        draw_sheet(arguments.folder / f"{page:02}.png", ordered[first : first + _COLUMNS * _ROWS], _COLUMNS)


if __name__ == "__main__":
    main()
