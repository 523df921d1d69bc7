"""Actions as takes for a library, with the words and the cuts that the user has given them."""

import bpy

from .. import engine
from .curves import name_of
from .groupings import grouping_of
from .markers import users_markers
from .notes import read_notes
from .source import Source


def as_take(
    source: Source, motion: "engine.Motion", words: str = "", scene: bpy.types.Scene | None = None
) -> "engine.Take":
    """Timed words come from named groups, else generated words, else markers: the scene's too, if one is given."""
    placed, made = grouping_of(source.holder, source.slot), read_notes(source.holder).get("generated")
    spans, cuts = list["engine.Span"](), list[int]()
    if placed:
        shift = source.row(placed.start)
        spans = [engine.Span(span.word, span.start + shift, span.end + shift) for span in placed.tree.named_spans()]
        cuts = [row + shift for row in placed.tree.boundaries("activity")] if placed.tree.edits else []
    if made and not spans:
        spans = [engine.Span(phrase, start, end) for phrase, (_, start, end) in zip(made["phrases"], made["spans"])]
    if not spans and not words:
        markers = list(source.action.pose_markers) if source.action else []
        starts = {
            source.row(m.frame): m.name for m in markers or (users_markers(scene) if scene else []) if not m.camera
        }
        edges = sorted(row for row in starts if 0 <= row < source.rows)
        spans = [engine.Span(starts[a], a, b) for a, b in zip(edges, [*edges[1:], source.rows])]
    spans = [
        engine.Span(s.word, max(s.start, 0), min(s.end, source.rows))
        for s in spans
        if s.start < source.rows and s.end > 0
    ]
    name = name_of(source.action, source.slot) if source.action else source.obj.name
    return engine.Take(name, motion, words, spans, tuple(cuts), bpy.data.filepath, name)
