"""The capture rate and the step that are noted on an action or a stack of strips, as retiming has left them."""

from typing import NamedTuple

import bpy

from .anchors import frame_range, remembered, trace
from .curves import live_strips, slots_in
from .notes import read_notes

RATE_NOTES = ("rate", "likely_rate", "offered_rate", "step")


class NotedTiming(NamedTuple):
    rate: float | None = None  # rows a second, when it was noted
    first_step: float | None = None  # frames from row to row, then
    stretch: float = 1  # how many times longer the motion has been made since

    @property
    def step(self) -> float:
        """The rows stay on the keys that they were on."""
        step = self.first_step * self.stretch if self.first_step else 1
        return 1 if abs(step - 1) < 1e-4 else step

    def rate_in(self, scene_rate: float) -> float:
        """A take that played at its true speed is taken as it plays now. One that did not keeps its rate."""
        if self.rate and self.first_step and abs(self.rate * self.first_step / scene_rate - 1) > 1e-4:
            return self.rate
        return self.rate if self.rate and self.stretch == 1 else scene_rate / self.step


def anchored_slot(holder: bpy.types.ID) -> str:
    """An action has one rate, whichever of its slots plays."""
    return next(iter(slots_in(holder)), "") if isinstance(holder, bpy.types.Action) else ""


@remembered
def noted_timing(holder: bpy.types.ID) -> NotedTiming:
    notes, slot = read_notes(holder), anchored_slot(holder)
    rate, stretch = notes.get("rate") or notes.get("likely_rate"), None
    if "anchor" not in notes:
        stretch = 1.0
    elif ends := frame_range(holder, slot):
        stretch = trace(notes["anchor"], holder, slot).stretch(*ends)
    if isinstance(holder, bpy.types.Object) and not (rate and stretch):
        return _of_strips(holder)
    return NotedTiming(rate, notes.get("step", 1 if rate else None), stretch or 1)


def _of_strips(obj: bpy.types.Object) -> NotedTiming:
    """What their actions agree on."""
    timings = set()
    for action, scale in {(strip.action, round(strip.scale, 4)) for strip in live_strips(obj) if strip.action}:
        timing = noted_timing(action)
        timings.add(timing._replace(stretch=timing.stretch * scale))
    return timings.pop() if len(timings) == 1 else NotedTiming()
