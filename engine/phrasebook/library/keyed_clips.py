"""Telling an animator's finished moves from capture: by their own ends, and by the clips that they came with."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..common import Array
from ..index.ends import SAME
from ..index.index import Keyed
from ..index.titles import Title, names_a_reference_pose, title_of
from ..language.file_names import words_from_name
from ..language.labels import read_label
from .labelling import is_from_name
from .starter_clips import from_starter
from .store import ClipRow

_LONGEST_FELLOW = 12  # seconds: a longer take is not keyed merely because those beside it are
_VOUCHING = 0.25  # the share of the clips of a file or a folder that make it a pack
_WHOLE = 0.8  # the share of a clip from which a timed label is of all of it


def keyed_clips(rows: Sequence[ClipRow], ends: Array) -> tuple[dict[int, Keyed], frozenset[int]]:
    """By number: those that are keyed and have words; and the poses, in which no motion is to be looked for."""
    suspects = [n for n, row in enumerate(rows) if "pose" in (row.stem + row.part + row.words).casefold()]
    references = {n for n in suspects if names_a_reference_pose(_name(rows[n]), ends["still"][n])}
    wordless = {n for n in np.flatnonzero(ends["still"]).tolist() if not (rows[n].words or rows[n].timed)}
    poses, keyed = frozenset(references | wordless), {}
    starters = from_starter(rows) if ends["closes"].any() else ()
    for n in np.flatnonzero(_are_keyed(rows, ends)).tolist():
        beyond = None if ends["beyond"][n] < 0 else int(ends["beyond"][n])
        # A walk that does not come round is better searched for a stride.
        titles = [
            one for one in _titles(rows[n]) if beyond is not None or one.part not in ("", "middle") or not one.is_a_gait
        ]
        if titles and n not in references and rows[n].id not in starters:
            keyed[n] = Keyed(tuple(titles), beyond)
    return keyed, poses


def has_its_names_words(row: ClipRow) -> bool:
    return bool(row.words and is_from_name(row) and title_of(_name(row)))


def _are_keyed(rows: Sequence[ClipRow], ends: Array) -> Array:
    """It closes; or it begins or ends on the pose of one that does; or enough of those that it came with are so."""
    sure = ends["closes"].copy()
    if not sure.any():
        return np.asarray(sure)
    short = np.array([row.frames <= _LONGEST_FELLOW * row.fps for row in rows])
    for skeleton in set(ends["skeleton"][sure].tolist()):
        its = ends["skeleton"] == skeleton
        shared = np.unique(ends["poses"][its & ends["closes"], 0].round(4), axis=0)
        for n in np.flatnonzero(its & short & ~sure):
            sure[n] = np.linalg.norm(ends["poses"][n][:, None] - shared, axis=2).min() < SAME
    takes = Counter(row.source for row in rows)
    homes = [
        (r.source if takes[r.source] > 1 else str(Path(r.source).parent), s) for r, s in zip(rows, ends["skeleton"])
    ]
    moving, vouching = (Counter(homes[n] for n in np.flatnonzero(mask & ~ends["still"])) for mask in (short, sure))
    packs = {home for home, count in vouching.items() if count >= max(2, _VOUCHING * moving[home])}
    return np.asarray(sure | (short & [home in packs for home in homes]))


def _name(row: ClipRow) -> str:
    """What its words come from."""
    if not is_from_name(row):
        return row.words
    return row.part if row.part and words_from_name(row.stem) != row.words else row.stem


def _titles(row: ClipRow) -> list[Title]:
    """A label of the user's that tells of several moves in turn is no title."""
    labels = [span.word for span in row.timed if span.end - span.start >= _WHOLE * row.frames]
    named = [title_of(_name(row))] if has_its_names_words(row) else []
    typed = ((title_of(label.replace("/", " ")), label) for label in ([] if named else [row.words]) + labels)
    named += [title for title, label in typed if title and len(read_label(label).moves) <= 1 + len(title.marks)]
    return [title for title in named if title]
