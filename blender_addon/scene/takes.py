"""Actions as takes for a library, with the words and the cuts that the user has given them."""

import bpy

from .. import engine
from ..engine import bridge
from .curves import name_of
from .footfalls import word_markers
from .generated import WORDS_OUT_OF_DATE, generated_spans
from .groupings import OUT_OF_DATE, grouping_of, is_out_of_date, stored_record
from .markers import users_markers
from .notes import read_notes
from .source import Source


def as_take(
    source: Source, motion: "engine.Motion", words: str = "", scene: bpy.types.Scene | None = None
) -> "engine.Take":
    """Timed words come from named groups, else generated words, else markers: the scene's too, if one is given."""
    placed, made = grouping_of(source.holder, source.slot), generated_spans(source.action, source.slot)
    spans, cuts = list["engine.Span"](), list[int]()
    if placed:
        shift = source.row(placed.start)
        spans = [
            engine.Span(span.word, span.start + shift, span.end + shift) for span in bridge.users_spans(placed.tree)
        ]
        cuts = [row + shift for row in bridge.users_cuts(placed.tree)]
    if made and not spans:
        spans = [span for span in made if span.end > span.start]
    if not spans and not words:
        markers = word_markers(source.action) if source.action else []
        markers = markers or (users_markers(scene, source.holder) if scene else [])
        starts = {source.row(marker.frame): marker.name for marker in markers if not marker.camera}
        edges = sorted(row for row in starts if 0 <= row < source.rows)
        spans = [engine.Span(starts[a], a, b) for a, b in zip(edges, [*edges[1:], source.rows])]
    spans = [
        engine.Span(s.word, max(s.start, 0), min(s.end, source.rows))
        for s in spans
        if s.start < source.rows and s.end > 0
    ]
    name = name_of(source.action, source.slot) if source.action else source.obj.name
    return engine.Take(name, motion, words, spans, tuple(cuts), bpy.data.filepath, name)


def has_guessed_name(source: Source) -> bool:
    """Whether the action is still called what Phrasebook called it, after a guess. That is not the user's word."""
    return read_notes(source.holder).get("guessed_name") == source.holder.name


def stale_words(source: Source) -> str | None:
    """Why the words that the source has been given cannot be used."""
    record = stored_record(source.holder, source.slot)
    is_stale = is_out_of_date(source.holder, source.slot)
    if record and is_stale and bridge.users_spans(engine.Grouping.from_record(record["tree"])):
        return f"{OUT_OF_DATE}: press Segment, which keeps their names, or type the words."
    if generated_spans(source.action, source.slot) is None:
        return f"{WORDS_OUT_OF_DATE}: name its groups, or type the words."
    return None
