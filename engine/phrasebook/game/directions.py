"""A gait's cycles in eight directions, of one length and in step with each other."""

from dataclasses import dataclass, replace

import numpy as np

from ..body.body import UP
from ..body.human import TRUNK
from ..common import PhrasebookError
from ..motion import quaternions as quat
from ..synthesis.excerpts import Excerpt
from ..synthesis.results import Generated
from .casting import Cast
from .closing import reposed
from .cycles import one_cycle
from .idles import is_at_ease
from .laps import Lap
from .settings import LOCOMOTION
from .strides import Stride

WAYS = {
    0: "",
    180: "backwards",
    90: "sideways to the left",
    -90: "sideways to the right",
    45: "diagonally forward to the left",
    -45: "diagonally forward to the right",
    135: "diagonally backward to the left",
    -135: "diagonally backward to the right",
}
TURNED_LEGS = (
    "Diagonals that the library lacks are its forward or backward stride, "
    "with the legs turned under a trunk that faces ahead."
)
_AHEAD = (0.45, 0.63, 0.82, 1, 1, 1)  # the share of the legs' turn that is undone at each joint of the trunk


@dataclass(frozen=True, eq=False)
class Gait:
    stride: Stride
    made: Generated  # what it was cut from
    excerpt: Excerpt


def real_gait(cast: Cast, gait: str, bearing: int, forward: Gait | None) -> Gait:
    """From a stride that was performed in that direction, and that goes with the forward one."""

    def is_real(stride: Excerpt) -> bool:
        astray = abs(np.angle(stride.offset * np.exp(-1j * np.radians(bearing))))
        plain = not forward or stride.own or is_at_ease(stride, forward.excerpt)
        return bool(plain and not stride.shortfall and (astray < LOCOMOTION.astray if stride.steady else not bearing))

    words = f"{gait} {WAYS[bearing]}".strip()
    # Luck may choose a stride that only goes nearly that way, and the typical one is then taken.
    for shot in (cast.shot, replace(cast.shot, variety=0)) * any(map(is_real, cast.pool(words))):
        if (cycle := one_cycle(cast.index, cast.plan(words), cast.rig, cast.seed, shot)) and is_real(cycle.excerpt):
            made, lap, used = cycle
            if not (forward or used.vouched or is_at_ease(used)):
                note = f'The only "{words}" that was found, in "{made.sources[0][0].clip}", is no plain one: add one.'
                made = replace(made, notes=(*made.notes, note))
            return Gait(Stride.of(lap, float(np.radians(bearing)), cycle.drawn), made, used)
    raise PhrasebookError(f'The library has no whole, plain cycle of "{words}": add a clip of it.')


def diagonal(straight: Gait, bearing: int) -> Gait:
    """The legs of a forward or backward stride go that way, and the trunk turns back from the hips up."""
    stride, body = straight.stride, straight.stride.lap.rig.body
    angle = float(quat.wrapped(np.radians(bearing) - stride.bearing))
    undone = np.zeros(len(body))
    undone[: len(TRUNK)] = _AHEAD
    for joint in np.flatnonzero(~body.lower_body)[len(TRUNK) - 1 :].tolist():
        undone[joint] = undone[body.parents[joint]]
    lap = stride.lap.turned(angle)
    turns = np.tile(quat.about(UP, -angle * undone), (lap.frames + 1, 1, 1))
    lap = replace(lap, poses=reposed(lap.poses, lap.rig, turns))
    made = replace(straight.made, notes=(*straight.made.notes, TURNED_LEGS))
    return Gait(Stride(lap, stride.bearing + angle, stride.drawn), made, straight.excerpt)


def in_step(stride: Stride, fps: float, lead: Lap | None) -> Lap:
    """With the left foot down at the start and the right at the middle, and as long as `lead` if that suits it."""
    own = stride.played(fps)
    if stride.drawn:
        return own
    suits = lead and LOCOMOTION.tempos[0] <= own.seconds / lead.seconds <= LOCOMOTION.tempos[1]
    frames = lead.frames if lead and suits else own.frames
    left, right = stride.touchdowns(fps)
    limp = (right - left) % 1 - 0.5
    if not LOCOMOTION.limp < abs(limp) < LOCOMOTION.most_limp:
        limp = 0
    shares = np.linspace(0, 1, frames + 1)
    return stride.lap.through(left + shares + limp * np.sin(np.pi * shares) ** 2, fps).centred()
