"""Stride: one cycle of a gait, straight along a bearing, which can be played at any rate and for any time."""

from dataclasses import dataclass, replace

import numpy as np

from ..body.rig import Rig
from ..common import Array, PhrasebookError
from ..motion import quaternions as quat
from ..motion.kinematics import forward, rest_positions
from ..motion.motion import Motion
from ..motion.sampling import rotations_at, values_at
from ..synthesis.surfaces import on_floor
from ..synthesis.treadmill import ground_velocity, squared
from .closing import closed, evened, met, miss, replanted, turning_by, unhurried, upright
from .contacts import clip_facts
from .laps import Lap
from .settings import LOOPING

_EIGHTH = np.pi / 4
_FEWEST_FRAMES = 4  # of a cycle


def cut(take: Motion, rig: Rig, start: float, length: float) -> Lap:
    """`length` may end between two frames."""
    count = max(round(length), _FEWEST_FRAMES)
    frames, fps = start + np.linspace(0, length, count + 1), take.fps * count / length
    return Lap.of(
        Motion(take.skeleton, fps, rotations_at(take.rotations, frames), values_at(take.translations, frames)), rig
    )


def is_final(lap: Lap) -> bool:
    """Whether it goes round already, so that its feet need not be planted again."""
    return miss(lap) < LOOPING.same and not lap.veers


def under_way(lap: Lap) -> Lap:
    """A cycle on the spot travels as fast as its standing foot slides back."""
    rig = lap.rig
    if abs(lap.way) > LOOPING.slowest * lap.seconds or not rig.body.legs:
        return lap
    soles = rig.soles(*forward(lap.motion()))
    velocity = complex(on_floor(squared(ground_velocity(soles, lap.poses.fps, sure=not rig.body.is_human))))
    return lap.going(lap.way + velocity * lap.seconds)


def nearest_bearing(angle: float) -> float:
    """Of the eight."""
    angle = float(quat.wrapped(np.asarray(angle)))
    return 0 if abs(angle) < LOOPING.ahead else round(angle / _EIGHTH) * _EIGHTH


def laps_in(seconds: float, lap: Lap) -> int:
    fewer = max(int(seconds / lap.seconds), 1)
    return fewer + int(seconds / lap.seconds > (fewer * (fewer + 1)) ** 0.5)


def check_frames(frames: int, fps: float) -> None:
    if frames < _FEWEST_FRAMES:
        raise PhrasebookError(f"{fps:g} fps leave too few frames for a loop of that time: raise the frame rate.")


def timed(lap: Lap, fps: float, seconds: float | None = None, laps: int | None = None, phase: float = 0) -> Lap:
    """As a whole number of laps in a whole number of frames. With no time, each takes its own."""
    laps = laps or (laps_in(seconds, lap) if seconds else 1)
    frames = round(seconds * fps) if seconds else laps * max(round(lap.seconds * fps), _FEWEST_FRAMES)
    if seconds and not LOOPING.tempos[0] <= laps * lap.seconds / seconds <= LOOPING.tempos[1]:
        raise PhrasebookError(
            f"The loop takes about {laps * lap.seconds:.1f} seconds, and cannot take {seconds:g}: change its time."
        )
    check_frames(frames // laps, fps)
    return lap.through(phase + np.linspace(0, laps, frames + 1), fps)


@dataclass(frozen=True, eq=False)
class Stride:
    lap: Lap
    bearing: float  # radians from the rig's forward axis, positive to the left
    drawn: bool = False  # an animator's keys, which are final

    @classmethod
    def of(cls, lap: Lap, bearing: float | None = None, drawn: bool = False) -> "Stride":
        """With no bearing, it takes the nearest of the eight."""
        final, curves = drawn or is_final(lap), abs(lap.turn) > LOOPING.curving
        lap = turning_by(lap, 0, np.ones(lap.frames))
        lap = natural = under_way(met(lap) if drawn else closed(lap if final else evened(lap)))
        bearing = nearest_bearing(np.angle(lap.way) - lap.facing) if bearing is None else bearing
        if lap.rig.body.is_human and abs(np.cos(bearing)) > 0.5 and abs(lap.way) and not drawn:
            lap = unhurried(upright(lap) if curves else lap)
        if not (final and lap is natural):
            astray = quat.wrapped(np.angle(lap.way) - lap.facing - bearing).clip(-LOOPING.shear, LOOPING.shear)
            lap = replanted(lap.going(lap.way * np.exp(-1j * astray)), natural)
        return cls(lap.turned(lap.rig.facing + bearing - float(np.angle(lap.way))), bearing, drawn)

    def covering(self, length: float) -> "Stride":
        """With steps that make a cycle so many leg lengths long."""
        if abs(length - abs(self.lap.way)) < LOOPING.same:
            return replace(self, lap=self.lap.going(self.lap.way / abs(self.lap.way) * length))
        lap = replanted(self.lap.going(self.lap.way / abs(self.lap.way) * length), self.lap)
        return Stride(lap, self.bearing)

    def touchdowns(self, fps: float) -> Array:
        """The shares of the lap at which the left foot and the right first come down, on whole frames at that rate."""
        lap = timed(self.lap, fps)
        contacts = clip_facts(lap.motion(), loop=True).contacts
        downs = []
        for foot in _feet(lap.rig):
            its = {one.down: one.up for one in contacts if one.foot == foot}
            last = max(its, default=0)
            if last and 0 in its and its[last] == lap.frames:  # one contact, across the seam
                its[last] += its.pop(0)
            longest = max((up - down for down, up in its.items()), default=0)
            downs.append(min((down for down, up in its.items() if up - down > longest / 2), default=0))
        return np.asarray(np.divide(downs or [0, 0], lap.frames))

    def played(self, fps: float, seconds: float | None = None, laps: int | None = None) -> Lap:
        """From the origin, and from the left foot's contact."""
        phase = float(self.touchdowns(fps)[0])
        return self.at_the_origin(timed(self.lap, fps, seconds, laps, phase), phase)

    def at_the_origin(self, lap: Lap, phase: float) -> Lap:
        """For a lap of it that starts at that phase. Hips that were drawn about the origin keep their place."""
        back = replace(lap, places=lap.places - phase * self.lap.way)
        return back if self.drawn and back.is_at_home else lap.centred()


def _feet(rig: Rig) -> list[str]:
    """The left and the right, as contacts name them. A creature's are its hind feet."""
    if rig.body.is_human:
        return ["left", "right"]
    ends = [leg.end for leg in rig.body.legs]
    rest = rest_positions(rig.body.parents, rig.body.offsets)[ends]
    sides = (int((side * np.sign(rest[:, 0]) - 0.1 * rest[:, 2]).argmax()) for side in (1, -1) if ends)
    return [rig.shape.skeleton.names[rig.bones[ends[leg]]] for leg in sides]
