"""Motion that leads into an animation: the sentence, if there is one, and then a bridge."""

from dataclasses import replace

import numpy as np

from ..body.body import FORWARD, FPS, UP
from ..body.placing import FLAT, passing_through
from ..body.rig import Rig
from ..body.root_motion import travel_on_root
from ..common import Array, Span
from ..index.index import Index
from ..language.labels import check_length
from ..meaning.lexicon import lexicon
from ..motion import quaternions as quat
from ..motion.motion import Motion
from ..plan.plan import Step
from .bridging import bridge
from .generate import generate
from .results import Generated
from .seams import Side
from .settings import Shot
from .understanding import plan_for

_LAST = 0.8  # seconds after the sentence, in which the body comes into step with the other side


def lead_into(index: Index, text: str, rig: Rig, seed: int, shot: Shot) -> Generated:
    check_length(text)
    if not text.strip():
        return bridge(index, rig, seed, shot)
    assert shot.before is not None
    fps, side = shot.fps or FPS, Side.of(shot.before, rig, at_end=False).motion
    last = min(_LAST, shot.seconds / 3) if shot.seconds else _LAST
    velocity = (side.root[-1] - side.root[0]) * FLAT / (len(side) - 1) * FPS
    heading, place = side.heading[0], side.root[0] - velocity * last
    # Moves that stay where they are take their own time, and leave the way to the bridge.
    steps = plan_for(index, text, shot).steps
    travels = any(map(_goes_on, steps[max((n + 1 for n, step in enumerate(steps) if step.places), default=0) :]))
    said = replace(shot, before=None, seconds=shot.seconds - last if shot.seconds and travels else None)
    if travels and shot.after is not None:
        facing = quat.rotate(quat.about(UP, heading), FORWARD)
        said = replace(said, to=_in_world(place, rig), facing=_in_world(facing, rig))
    made = generate(index, text, rig, seed, said)
    if shot.seconds and len(made.motion) / fps > shot.seconds - last / 2:
        made = generate(index, text, rig, seed, replace(said, seconds=shot.seconds - last))
    repeated = int(shot.after is not None)  # a sentence starts on the pose that it carries on from
    motion = made.motion[1:] if repeated else passing_through(made.motion, rig, len(made.motion) - 1, heading, place)
    left = last if travels or not repeated else None
    left = (round(shot.seconds * fps) - len(motion)) / fps if shot.seconds else left
    rest = bridge(index, rig, seed, replace(shot, after=motion, seconds=left, starts=None))
    return replace(
        made,
        motion=travel_on_root(Motion.joined([motion, rest.motion]), rig, after=shot.after, before=shot.before),
        spans=[Span(span.word, max(span.start - repeated, 0), max(span.end - repeated, 1)) for span in made.spans],
        bones=tuple(dict.fromkeys((*made.bones, *rest.bones))),
        sources=(*made.sources[:-1], (*made.sources[-1], *rest.sources[0])),
    )


def _goes_on(step: Step) -> bool:
    """Whether it travels, as far as need be."""
    return bool(step.move and "steps" in lexicon()[step.move].takes and not (step.distance or step.steps))


def _in_world(places: Array, rig: Rig) -> Array:
    return np.asarray(quat.rotate(quat.inverse(rig.upright), places * rig.leg_length))
