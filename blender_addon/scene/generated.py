"""The words of a generated action, where their motion is now."""

import bpy

from .. import engine
from ..arrays import np
from ..engine import bridge
from .anchors import Record, remembered, trace
from .groupings import line_of
from .notes import read_notes
from .rates import capture_rate
from .source import rows_of

WORDS_OUT_OF_DATE = "The keys have been rearranged since they were generated, so the words' places are out of date"
_SLACK = 0.01  # frames


def generated_line(made: Record, action: bpy.types.Action, slot: str) -> "bridge.Line | None":
    rows = made["spans"][-1][2]
    line = line_of(made, rows / capture_rate(action), rows * made.get("step", 1), action, slot)
    return line or (_line_of_reposed(made, action, slot) if "anchor" in made else None)


def _line_of_reposed(made: Record, action: bpy.types.Action, slot: str) -> "bridge.Line | None":
    """Where a stretch has been posed anew or cleared of keys, the words still lie as the rest of the motion does."""
    start, step, rows = rows_of(action, slot)
    frames = start + step * np.arange(rows)
    shifts = frames - trace(made["anchor"], action, slot).origins(frames)
    shifts = shifts[~np.isnan(shifts)]
    return bridge.Line(1.0, round(float(shifts[0]), 3)) if len(shifts) and np.ptp(shifts) < _SLACK else None


def generated_spans(action: bpy.types.Action | None, slot: str) -> list["engine.Span"] | None:
    """The moves, in the action's rows. One that is trimmed away is empty. None if they are out of date."""
    return _followed(action, slot) if action and "generated" in read_notes(action) else []


def span_at(spans: list["engine.Span"], row: float) -> int:
    """The number of the last one that has begun."""
    return max(len([span for span in spans if span.start <= row]) - 1, 0)


@remembered
def _followed(action: bpy.types.Action, slot: str) -> list["engine.Span"] | None:
    made, (start, step, rows) = read_notes(action)["generated"], rows_of(action, slot)
    if not (line := generated_line(made, action, slot)):
        return None
    frames = line.new(made["start"] + made.get("step", 1) * np.array([ends for _, *ends in made["spans"]]))
    edges = ((frames - start) / step).round().clip(0, rows).astype(int).tolist()
    labels = made.get("labels", made["phrases"])  # in Phrasebook 0.1, a phrase had no counts or distances
    return [engine.Span(label, *ends) for label, ends in zip(labels, edges)]
