"""From words to motion on a rig."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..body.body import FPS, LEG_METRES, BodyMotion
from ..body.placing import root_track, starting_at, travel_removed
from ..body.retarget_to_body import to_body
from ..body.rig import Rig
from ..common import Array, PhrasebookError, Span
from ..index.index import Index
from ..language.limits import MAX_FRAMES
from ..motion.motion import Motion
from ..plan.plan import Step
from .crediting import notes_on, sources_of, symbols_of
from .finishing import eased_from, on_rig
from .marks import Mark, onto_mark, to_the_end
from .method import METHOD, Method
from .performing import Performer
from .planting import planted
from .repertoire import Repertoire
from .results import Generated
from .scheduling import Schedule
from .settings import Shot
from .steering import Path, along_path
from .tasks import single_steps
from .track import Track
from .understanding import plan_of

_CONTEXT = 3  # Body frames of the motion on either side, from which its speed is read
_PLAUSIBLE = (0.15, 3.0)  # metres of thigh and shin


def generate(index: Index, text: str, rig: Rig, seed: int, shot: Shot, method: Method = METHOD) -> Generated:
    fps, repertoire = shot.fps or FPS, Repertoire.of(index, method)
    plan = plan_of(index, text, fps).strictly()
    steps = single_steps(plan.steps)
    _check(shot, steps, rig)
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
    made, heading = performance.made, heading + performance.sway
    length = len(made.track) - 1
    _check_frames(length / FPS, fps)

    # Of three turns of a loop, the middle one is planted as if it had no ends.
    body = (Track.chained([made.track[:-1]] * 3) if shot.loop else made.track).performed(heading, position)
    body = planted(along_path(body, path) if path else body, rig)
    if shot.in_place:
        body = replace(body, root=body.root + travel_removed(body.root, FPS))
    times, edges = _sampling(made.spans, length, steps, pins, fps)
    motion, bones = on_rig(body, rig, times + length * shot.loop, fps)
    if shot.loop:
        motion = _closed(starting_at(motion, rig, heading, position), rig, shot.in_place)
    if shot.after is not None and not path:
        motion = eased_from(motion, shot.after[-1:])
    return Generated(
        motion,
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
    )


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


def _check(shot: Shot, steps: Sequence[Step], rig: Rig) -> None:
    planned = sum(step.seconds or 0 for step in steps)
    _check_frames(shot.seconds or (shot.starts[-1] if shot.starts else planned), shot.fps or FPS)
    if shot.starts and len(shot.starts) != len(steps):
        raise PhrasebookError(f"There are {len(shot.starts)} start times for {len(steps)} moves: give one for each.")
    if shot.seconds and shot.seconds * FPS < 5 * len(steps):
        raise PhrasebookError(f"{shot.seconds:g} seconds are too few for these moves: allow more time.")
    if shot.after is not None and not (len(shot.after) and shot.after.skeleton.names == rig.shape.skeleton.names):
        raise PhrasebookError("The motion to carry on from is not on the rig's skeleton: give one that is.")


def _sampling(
    spans: Array, length: int, steps: Sequence[Step], pins: dict[int, float], fps: float
) -> tuple[Array, Array]:
    """The Body's frame for each of the result's, and the spans in those. Every time that was asked for is exact."""
    old = np.r_[0, spans.ravel(), length]
    sizes = np.round(np.diff(old) * fps / FPS)
    for number, step in enumerate(steps):
        if (
            step.seconds
            and abs(sizes[2 * number + 1] - (asked := round((step.seconds + (step.hold or 0)) * fps))) <= fps / FPS + 1
        ):
            sizes[2 * number + 1] = asked
    new = np.r_[0, sizes.cumsum()]
    pinned = {0: 0} | {2 * number + 1: round(second * fps) for number, second in pins.items() if number}
    beyond = new[-1] + 1
    new = np.interp(
        new, [*new[list(pinned)], beyond], [*pinned.values(), beyond + [*pinned.values()][-1] - new[max(pinned)]]
    ).round()
    edges = new[1:-1].reshape(-1, 2).astype(int)
    edges[-1, 1] += edges[-1, 1] == new[-1] and not steps[-1].seconds
    return np.interp(np.arange(max(new[-1], 1) + 1), new, old), edges


def _closed(motion: Motion, rig: Rig, stays: bool) -> Motion:
    """With the last frame exactly the first, but for where it stands."""
    (first, last), positions = root_track(motion.picked([0, -1]), rig)
    heading = first if np.cos(last - first) > np.cos(0.1) else last
    return eased_from(motion, starting_at(motion[:1], rig, heading, positions[0 if stays else 1]), at_end=True)
