"""Lap: once round a loop on a rig's own bones, with its way over the floor set apart from its poses.

Places on the floor are complex numbers, in leg lengths: +Z, and as the imaginary part +X. A heading is then an angle.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..body.body import FPS, UP, BodyMotion
from ..body.ground_track import FOLLOWING
from ..body.placing import placed, root_track, travel_removed
from ..body.retarget_to_body import to_body
from ..body.rig import Rig
from ..body.root_motion import hips_at_rest, with_root
from ..common import Array
from ..motion import quaternions as quat
from ..motion.motion import Motion
from ..motion.sampling import rotations_at, values_at
from ..synthesis.surfaces import as_points, on_floor
from .settings import LOOPING


@dataclass(frozen=True, eq=False)
class Lap:
    """Its last frame is the one at which it has come round."""

    rig: Rig
    poses: Motion  # with the hips over the origin, and with `headings` taken out
    headings: Array  # (frames,): its turning, without the sway
    places: Array  # (frames,): of the hips

    @classmethod
    def of(cls, motion: Motion, rig: Rig) -> "Lap":
        headings, positions = root_track(motion, rig)
        headings, places = np.linspace(headings[0], headings[-1], len(motion)), on_floor(positions)
        if rig.root is not None:  # so that it stands still in the poses, whichever bone has travelled
            motion = with_root(motion, rig, np.column_stack([as_points(places), headings]))
        poses = placed(motion, rig, quat.about(UP, -headings), as_points(-places * np.exp(-1j * headings)))
        return cls(rig, poses, headings, places)

    @property
    def frames(self) -> int:
        return len(self.poses) - 1

    @property
    def seconds(self) -> float:
        return self.frames / self.poses.fps

    @property
    def way(self) -> complex:
        return complex(self.places[-1] - self.places[0])

    @property
    def turn(self) -> float:
        return float(self.headings[-1] - self.headings[0])

    @property
    def veers(self) -> bool:
        """Whether it ends facing another way."""
        return bool(abs(np.sin(self.turn / 2)) > LOOPING.same)

    @property
    def is_at_home(self) -> bool:
        """Whether it starts about the origin, or about where the rig stands at rest."""
        return bool(np.abs(self.places[0] - [0, on_floor(hips_at_rest(self.rig))]).min() < FOLLOWING.leash)

    @property
    def shares(self) -> Array:
        """Of the lap, at each frame."""
        return np.linspace(0, 1, self.frames + 1)

    @cached_property
    def facing(self) -> float:
        """The hips' mean heading."""
        return float(np.angle(np.exp(1j * (root_track(self.poses, self.rig)[0] + self.headings))[:-1].sum()))

    def at(self, laps: Array, fps: float) -> Motion:
        """The frames at these times, which count laps and may lie before or after this one."""
        poses, headings, places = self._sampled(laps, fps)
        return placed(poses, self.rig, quat.about(UP, headings), as_points(places))

    def through(self, laps: Array, fps: float) -> "Lap":
        """Another lap, of the frames at these times. The last is a whole number of laps after the first."""
        return Lap(self.rig, *self._sampled(laps, fps))

    def motion(self) -> Motion:
        return placed(self.poses, self.rig, quat.about(UP, self.headings), as_points(self.places))

    def about_its_seam(self, seconds: float) -> tuple[BodyMotion, float]:
        """So long on each side of it, and the rate. That is about the Body's, with whole frames in a lap."""
        frames = max(round(self.seconds * FPS), 4)
        reach = round(seconds / self.seconds * frames)
        motion = self.at(np.arange(-reach, reach + 1) / frames, FPS)
        return to_body(motion, self.rig, whole=True, frames=np.arange(len(motion))), frames / self.seconds

    def turned(self, angle: float) -> "Lap":
        """As a whole, about the origin."""
        return replace(self, headings=self.headings + angle, places=self.places * np.exp(1j * angle))

    def going(self, way: complex) -> "Lap":
        """With the same sway, about another way."""
        return replace(self, places=self.places + (way - self.way) * self.shares)

    def centred(self) -> "Lap":
        """Swaying about a line that starts at the origin."""
        return replace(self, places=self.places - self.going(0).places[:-1].mean())

    def staying(self) -> "Lap":
        """With only the sway left of a way that is no straight line at an even pace."""
        places = as_points(self._sampled(np.arange(-self.frames, 2 * self.frames + 1) / self.frames, FPS)[2])
        sway = on_floor(places + travel_removed(places, self.poses.fps))[self.frames : 2 * self.frames + 1]
        return replace(self, places=sway).going(0).centred()

    def _sampled(self, laps: Array, fps: float) -> tuple[Motion, Array, Array]:
        whole = np.floor(laps + 1e-9).astype(int)
        frames, near = (laps - whole).clip(0) * self.frames + 1, np.arange(-1, self.frames + 2)
        round_ = self.poses.picked(near % self.frames)
        poses = Motion(
            round_.skeleton, fps, rotations_at(round_.rotations, frames), values_at(round_.translations, frames)
        )
        places = self._laps_on(self.places[near % self.frames], near // self.frames)
        headings = np.interp(frames - 1, near[1:-1], self.headings) + whole * self.turn
        return poses, headings, self._laps_on(on_floor(values_at(as_points(places), frames)), whole)

    def _laps_on(self, places: Array, laps: Array) -> Array:
        """Where these places of this lap are, so many laps later."""
        first = min(int(laps.min()), 0)
        turns = np.exp(1j * self.turn * np.arange(first, max(int(laps.max()), 0) + 1))
        starts = (turns.cumsum() - turns) * self.way
        starts, numbers = starts - starts[-first], laps - first
        return np.asarray(self.places[0] + starts[numbers] + (places - self.places[0]) * turns[numbers])
