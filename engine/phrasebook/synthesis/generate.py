"""From words to motion on a rig."""

from collections.abc import Sequence

import numpy as np

from ..body.body import FPS, LEG_METRES, BodyMotion
from ..body.retarget_to_body import to_body
from ..body.rig import Rig
from ..body.root_motion import root_stilled, travel_on_root
from ..common import PhrasebookError, Span
from ..index.index import Index
from ..language.limits import MAX_FRAMES
from ..motion.motion import Motion
from ..plan.plan import Plan, Step
from .crediting import notes_on, sources_of, symbols_of
from .finishing import eased_from
from .marks import Mark, onto_mark, to_the_end
from .method import METHOD, Method
from .performing import Performer
from .realising import Staging, realised
from .repertoire import Repertoire
from .results import Cue, Generated
from .scheduling import Schedule
from .settings import Shot
from .steering import Path
from .tasks import single_steps
from .understanding import plan_of

_CONTEXT = 3  # Body frames of the motion on either side, from which its speed is read
_PLAUSIBLE = (0.15, 3.0)  # metres of thigh and shin


def generate(index: Index, text: str, rig: Rig, seed: int, shot: Shot, method: Method = METHOD) -> Generated:
    return perform_plan(index, plan_of(index, text, shot.fps or FPS).strictly(), rig, seed, shot, method)


def perform_plan(index: Index, plan: Plan, rig: Rig, seed: int, shot: Shot, method: Method = METHOD) -> Generated:
    fps, repertoire = shot.fps or FPS, Repertoire.of(index, method)
    steps = single_steps(plan.steps)
    check_shot(shot, steps, rig)
    before = None if shot.after is None else edge_of(shot.after, rig, at_end=True)
    # With no variety there is one performance, whatever the seed.
    luck = seed % 2**64 * (shot.variety > 0)
    performer = Performer(repertoire, rig, metre_of(rig, shot.metre), shot.variety, luck, before, loop=shot.loop)
    pins = dict(enumerate(shot.starts or ())) | ({} if shot.seconds is None else {len(steps): shot.seconds})
    schedule = Schedule({number: round(second * FPS) for number, second in pins.items()})
    heading, position = (rig.facing, np.zeros(3)) if before is None else (before.heading[-1], before.root[-1])
    path = None if shot.path is None else Path(rig.upright_places(np.asarray(shot.path, float)))
    if shot.to is not None or shot.facing is not None:
        performance = onto_mark(performer, steps, schedule, Mark.of(shot, rig, heading, position))
    else:
        performance = to_the_end(performer, steps, schedule, path) if path else performer.perform(steps, schedule)
    _check_frames((len(performance.made.track) - 1) / FPS, fps)
    staging = Staging(heading, position, fps, pins, shot.in_place and rig.root is None, path)
    motion, bones, edges = realised(performer, performance, steps, staging)
    if shot.after is not None and not path:
        motion = eased_from(motion, shot.after[-1:])
    return Generated(
        with_root_motion(motion, rig, shot),
        [Span(step.word, start, max(end, start + 1)) for step, (start, end) in zip(steps, edges.tolist())],
        tuple(step.line for step in steps),
        bones,
        seed,
        (*plan.doubts, *notes_on(repertoire, performance)),
        shot.in_place,
        shot.loop,
        symbols_of(repertoire, performance),
        sources_of(repertoire, performance),
        shot.metre,
        tuple(step.gist for step in steps),
        tuple(Cue(step.line, seed=seed, number=number) for number, step in enumerate(steps)),
    )


def with_root_motion(motion: Motion, rig: Rig, shot: Shot, before: Motion | None = None) -> Motion:
    """A root bone carries the travel, or in place, stays still."""
    motion = travel_on_root(motion, rig, shot.loop, shot.after, before)
    return root_stilled(motion, rig) if shot.in_place and rig.root is not None else motion


def metre_of(rig: Rig, metre: float | None) -> float:
    """In leg lengths."""
    plausible = metre and _PLAUSIBLE[0] <= rig.leg_length / metre <= _PLAUSIBLE[1]
    return metre / rig.leg_length if metre and plausible else 1 / LEG_METRES


def edge_of(motion: Motion, rig: Rig, at_end: bool) -> BodyMotion:
    """The few Body frames at one end of a motion."""
    frames = np.arange(_CONTEXT) * motion.fps / FPS
    frames = len(motion) - 1 - frames[::-1] if at_end else frames
    return to_body(motion, rig, whole=True, frames=frames.clip(0, len(motion) - 1))


def _check_frames(seconds: float, fps: float) -> None:
    if seconds * fps > MAX_FRAMES:
        raise PhrasebookError(
            f"{seconds:.0f} seconds at {fps:g} fps are past the limit of {MAX_FRAMES:,} frames: "
            "lower the frame rate, or ask for less."
        )


def check_shot(shot: Shot, steps: Sequence[Step], rig: Rig) -> None:
    planned = sum(step.seconds or 0 for step in steps)
    _check_frames(shot.seconds or (shot.starts[-1] if shot.starts else planned), shot.fps or FPS)
    if shot.starts and len(shot.starts) != len(steps):
        raise PhrasebookError(f"There are {len(shot.starts)} start times for {len(steps)} moves: give one for each.")
    if shot.seconds and shot.seconds * FPS < 5 * len(steps):
        raise PhrasebookError(f"{shot.seconds:g} seconds are too few for these moves: allow more time.")
    if shot.after is not None and not (len(shot.after) and shot.after.skeleton.names == rig.shape.skeleton.names):
        raise PhrasebookError("The motion to carry on from is not on the rig's skeleton: give one that is.")
