"""The words of a generated action, where their motion is now."""

import bpy

from .. import engine
from ..arrays import np
from ..engine import bridge
from .anchors import Record, remembered
from .groupings import line_of
from .notes import read_notes
from .rates import capture_rate
from .source import rows_of

WORDS_OUT_OF_DATE = "The keys have been rearranged since they were generated, so the words' places are out of date"


def generated_line(made: Record, action: bpy.types.Action, slot: str) -> "bridge.Line | None":
    rows = made["spans"][-1][2]
    return line_of(made, rows / capture_rate(action), rows * made.get("step", 1), action, slot)


def generated_spans(action: bpy.types.Action | None, slot: str) -> list["engine.Span"] | None:
    """The moves, in the action's rows. One that is trimmed away is empty. None if they are out of date."""
    return _followed(action, slot) if action and "generated" in read_notes(action) else []


def span_at(spans: list["engine.Span"], row: float) -> int:
    """The number of the last one that has begun."""
    return max(sum(span.start <= row for span in spans) - 1, 0)


def sources_at(action: bpy.types.Action, slot: str, frame: int) -> str:
    """In words, the clips that the move at a frame was made from."""
    spans, sources = generated_spans(action, slot), read_notes(action)["generated"].get("sources")
    if not (spans and sources):
        return ""
    start, step, _ = rows_of(action, slot)
    number = span_at(spans, (frame - start) / step)
    clips = dict.fromkeys(clip + " (starter)" * starter for clip, _, _, _, starter in sources[number])
    return f'"{spans[number].word}" is from {", ".join(clips)}' if clips else ""


@remembered
def _followed(action: bpy.types.Action, slot: str) -> list["engine.Span"] | None:
    made, (start, step, rows) = read_notes(action)["generated"], rows_of(action, slot)
    if not (line := generated_line(made, action, slot)):
        return None
    frames = line.new(made["start"] + made.get("step", 1) * np.array([ends for _, *ends in made["spans"]]))
    edges = ((frames - start) / step).round().clip(0, rows).astype(int).tolist()
    labels = made.get("labels", made["phrases"])  # in Phrasebook 0.1, a phrase had no counts or distances
    return [engine.Span(label, *ends) for label, ends in zip(labels, edges)]
