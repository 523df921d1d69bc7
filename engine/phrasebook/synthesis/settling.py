"""A performance's course over the floor: bent along a route, and by a small remainder onto its mark."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import scipy

from ..body.body import FPS
from ..common import Array, PhrasebookError
from ..motion.quaternions import length, wrapped
from ..motion.sampling import ease, smoothed, smoothed_line
from .marks import FACING, THERE, Mark
from .performing import Performance
from .steering import Path
from .surfaces import as_points, on_floor
from .track import FORWARD, SIDEWAYS, TURN
from .warping import leaning

_MOST_STRETCHED = 0.35
_MOST_CURVED = np.radians(120)  # a second
_TWISTED = np.radians(15)  # that may be added even where there are no steps to curve
_SWAY = 0.4 * FPS
_CORNERING, _ROUNDING = 0.3, (0.25, 0.8)  # seconds, and the least and most leg lengths


class Stance(NamedTuple):
    place: complex
    heading: float


@dataclass(frozen=True, eq=False)
class Course:
    performance: Performance
    start: Stance

    @property
    def root(self) -> Array:
        return self.performance.made.track.root

    @property
    def end(self) -> Stance:
        places, headings = self.traced()
        return Stance(complex(places[-1]), float(headings[-1]))

    def traced(self, root: Array | None = None) -> tuple[Array, Array]:
        """The place and the heading of each frame."""
        root = self.root if root is None else root
        headings = self.start.heading + self.performance.sway + np.r_[0, root[:-1, TURN].cumsum()] / FPS
        steps = (root[:, FORWARD] + 1j * root[:, SIDEWAYS]) * np.exp(1j * headings) / FPS
        return self.start.place + np.r_[0, steps[:-1].cumsum()], headings

    def sharpest(self, first: int, last: int) -> float:
        """Radians a second."""
        return float(np.abs(smoothed(self.root[:, TURN], 0.1 * FPS)[first:last]).max(initial=0))

    def rounding(self, first: int, last: int) -> float:
        """Leg lengths over which a corner is taken, at the pace between two frames."""
        return float(np.clip(_CORNERING * length(self.root[first:last, [FORWARD, SIDEWAYS]]).mean(), *_ROUNDING))

    def bent(self, route: Array, first: int, last: int) -> tuple["Course", float]:
        """Keeping to a route between two frames; and the factor by which its steps had to grow for that."""
        path, root = Path(as_points(route), self.rounding(first, last)), self.root.copy()
        line = smoothed_line(as_points(self.traced()[0][first : last + 1]), _SWAY, round(3 * _SWAY))
        way, along = (np.r_[0, length(np.diff(points, axis=0)).cumsum()] for points in (line, path.points))
        factor, velocities = along[-1] / max(way[-1], 1e-6), on_floor(np.gradient(line, axis=0))
        going = np.flatnonzero(np.abs(velocities) >= np.abs(velocities).max() / 3)
        own = np.interp(np.arange(len(way)), going, np.unwrap(np.angle(velocities[going])))
        turns = path.at(np.interp(way * factor, along, path.marks))[1] - own
        turns += wrapped(turns[0]) * ease(way / _ROUNDING[0] / 2) - turns[0]
        root[first:last, TURN] += np.diff(turns) * FPS
        root[first:last, [FORWARD, SIDEWAYS]] *= np.clip(factor, 1 - _MOST_STRETCHED / 2, 1 + _MOST_STRETCHED / 2)
        return self._with(root), float(factor)

    def shortened(self, place: complex, first: int, last: int, shortest: float) -> "Course":
        """If it is no longer than a start and a stop, and still too long: with the steps between two frames shorter."""
        places, root = self.traced()[0], self.root.copy()
        gone = abs(places[last] - places[first])
        share = abs(place - (places[-1] - places[last]) - places[first]) / max(gone, THERE)
        if gone > 1.2 * shortest or share > 1:
            return self
        root[first:last, [FORWARD, SIDEWAYS]] *= share
        return self._with(root)

    def settled(self, mark: Mark, first: int) -> "Course":
        """With a little more turning early and late, and longer or shorter steps, so that it ends just on the mark.

        Nothing before the frame `first` changes.
        """
        track, root = self.performance.made.track, self.root
        free = np.arange(len(root)) >= first
        speeds = smoothed(np.hypot(root[:, FORWARD], root[:, SIDEWAYS]), 0.2 * FPS) * free
        stepping = smoothed(1.0 - track.standing.min(1, initial=True), 0.1 * FPS) + (not track.body.legs)
        effort = ((speeds + np.abs(smoothed(root[:, TURN], 0.2 * FPS))) * np.minimum(2 * stepping, 1) + 1e-4) * free
        done = speeds.cumsum() / FPS
        soon = max(done[-1] / 5, 1e-6)
        early, late = (effort * np.exp(-way / soon) for way in (done, done[-1] - done))
        early, late = (weights * FPS / max(weights[:-1].sum(), 1e-9) for weights in (early, late))

        def changed(amounts: Array) -> Array:
            new = root.copy()
            new[:, TURN] += amounts[0] * early + amounts[1] * late
            new[:, [FORWARD, SIDEWAYS]] *= 1 + amounts[2] * np.minimum(speeds, 1)[:, None]
            return new

        def misses(amounts: Array) -> Array:
            places, headings = self.traced(changed(amounts))
            away, heading = 0j if mark.place is None else places[-1] - mark.place, mark.heading_at(places[-1])
            askew = 0 if heading is None else wrapped(headings[-1] - heading)
            return np.array([away.real, away.imag, askew, *(amounts * 1e-2)])

        most = min(_MOST_CURVED / max(early.max(), late.max()), np.pi) + _TWISTED
        limits = np.array([most, most, _MOST_STRETCHED])
        solved = scipy.optimize.least_squares(misses, np.zeros(3), bounds=(-limits, limits))
        if np.hypot(*solved.fun[:2]) > THERE or abs(solved.fun[2]) > FACING:
            raise PhrasebookError(
                f"These moves cannot end on {mark.name} with real steps: move it, or leave out their distances."
            )
        return self._with(changed(solved.x))

    def _with(self, root: Array) -> "Course":
        made = self.performance.made
        track = leaning(replace(made.track, root=root), (root - self.root)[:, TURN])
        return replace(self, performance=replace(self.performance, made=replace(made, track=track)))
