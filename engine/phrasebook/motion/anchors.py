"""Anchor: how motion lay on a timeline when something was noted about it. Trace: where that motion is now."""

import base64
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ..common import Array
from .landmarks import SETTINGS, FoundAgain, Line


class Strip(NamedTuple):
    """An action's frames from `first` to `last`, played from `start` to `end`. With no name, all play as they are."""

    action: str
    name: str = ""
    first: float = 0
    last: float = 1
    start: float = 0
    end: float = 1

    @property
    def line(self) -> Line:
        return Line.through((self.first, self.last), (self.start, self.end))

    def covers(self, frames: Array) -> Array:
        return np.asarray(((self.start - 1e-3 <= frames) & (frames <= self.end + 1e-3)) | (not self.name))


@dataclass(frozen=True)
class Anchor:
    strips: tuple[Strip, ...]  # a later one hides an earlier one
    landmarks: dict[str, dict[str, Array]]  # by action and curve

    def to_record(self) -> dict[str, Any]:
        """Plain values for JSON. This layout is stored in .blend files."""
        landmarks = {
            action: {curve: base64.b64encode(keys.astype("<f4").tobytes()).decode() for curve, keys in curves.items()}
            for action, curves in self.landmarks.items()
        }
        return {"strips": self.strips, "landmarks": landmarks}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Anchor":
        landmarks = {
            action: {name: np.frombuffer(base64.b64decode(text), "<f4").reshape(-1, 2) for name, text in curves.items()}
            for action, curves in record["landmarks"].items()
        }
        return cls(tuple(Strip(*strip) for strip in record["strips"]), landmarks)


class Trace:
    """`keys_of(action, curve)` gives the present keys, or none."""

    def __init__(self, anchor: Anchor, strips: Sequence[Strip], keys_of: Callable[[str, str], Array]) -> None:
        @cache
        def found(old: str, new: str) -> FoundAgain:
            curves = anchor.landmarks.get(old, {})
            return FoundAgain(list(curves.values()), [keys_of(new, curve) for curve in curves])

        self._old, self._new, self._found = anchor.strips, strips, found
        self.line = self._one_line()  # None, unless the motion has only been moved, scaled or trimmed as a whole

    def origins(self, frames: Array) -> Array:
        """The old frame of the motion that is now at each of these ascending frames, or NaN."""
        if self.line:
            return self.line.old(frames)
        origins = np.full(len(frames), np.nan)
        old_actions, new_actions = ({strip.action for strip in strips} for strips in (self._old, self._new))
        for new in self._new:
            rows = np.flatnonzero(new.covers(frames))
            origins[rows] = np.nan
            for action in [new.action] if new.action in old_actions else sorted(old_actions - new_actions):  # renamed
                in_action = self._found(action, new.action).origins(new.line.old(frames[rows]))
                then = self._shown_at(action, in_action, new.name)
                origins[rows] = np.where(np.isnan(then), origins[rows], then)
        return origins

    def stretch(self, first: float, last: float) -> float | None:
        """How many times longer most of the motion between these frames has become, if any of it is known."""
        if self.line:
            return self.line.scale
        frames, step = np.linspace(first, last, 1000, retstep=True)
        steps = np.diff(self.origins(frames))
        return round(float(step / np.median(steps[steps > 0])), 6) if (steps > 0).any() else None

    def _shown_at(self, action: str, frames: Array, name: str) -> Array:
        """Where an action's frames were seen on the old timeline; if twice, then in the strip of this name."""
        shown, known = np.full(len(frames), np.nan), frames[~np.isnan(frames)]
        low, high = known.min(initial=np.inf), known.max(initial=-np.inf)
        for number, old in enumerate(self._old):
            apart = old.name and (max(old.first, old.last) < low or min(old.first, old.last) > high)
            if old.action != action or apart:
                continue
            at = old.line.new(frames)
            seen = old.covers(at) & (np.isnan(shown) | (old.name == name))
            for above in self._old[number + 1 :]:
                if above.name and above.start < old.end and above.end > old.start:
                    seen &= ~above.covers(at)
            shown[seen] = at[seen]
        return shown

    def _one_line(self) -> Line | None:
        if len(self._old) != len(self._new) or not self._old:
            return None
        lines = []
        for old, new in zip(self._old, self._new):
            if not (keys := self._found(old.action, new.action).line):
                return None
            lines.append(old.line.inverse().then(keys).then(new.line))
        line, (scales, offsets) = lines[-1], np.array(lines).T[..., None]
        before, now = (np.array([(s.start, s.end) for s in strips], float) for strips in (self._old, self._new))
        bounded = np.array([bool(strip.name) for strip in self._old])
        # The stack's two ends may have been trimmed. Any other end that has moved leaves a gap, or hides something.
        inner = (before > before[bounded].min(initial=np.inf)) & (before < before[bounded].max(initial=-np.inf))
        misses = np.r_[
            (scales * before + offsets - line.new(before)).ravel(), (now - line.new(before))[inner & bounded[:, None]]
        ]
        return line if line.scale > 0 and np.abs(misses).max() <= SETTINGS.snap else None
