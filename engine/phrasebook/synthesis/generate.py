"""From words to motion on a rig."""

from dataclasses import replace

import numpy as np

from ..body.body import FPS, BodyMotion
from ..body.placing import root_track, starting_at, travel_removed
from ..body.retarget_to_body import to_body
from ..body.rig import Rig
from ..common import PhrasebookError, Span
from ..index.index import Index
from ..language.limits import MAX_FRAMES, MAX_SECONDS
from ..motion.motion import Motion
from .finishing import eased_from, on_rig
from .planning import Plan
from .planting import grounded, planted
from .results import Generated
from .sequence import Sequence
from .settings import Shot
from .steering import Path, along_path, distance_travelled
from .track import TURN, Track

_CONTEXT = 3  # Body frames of the motion on either side, from which its speed is read


def generate(index: Index, text: str, rig: Rig, seed: int, shot: Shot) -> Generated:
    plan, fps = Plan.of(index, text, seed, shot.variety, shot.loop), shot.fps or FPS
    _check(shot, plan, rig)
    starts = {move: round(second * FPS) for move, second in enumerate(shot.starts or ())}
    frames = None if shot.seconds is None else round(shot.seconds * FPS) + (not shot.loop)
    before = None if shot.after is None else edge_of(shot.after, rig, at_end=True)
    heading, position = (rig.facing, np.zeros(3)) if before is None else (before.heading[-1], before.root[-1])
    lead = None if before is None else Track.of(before)

    sequence = plan.sequence(starts, frames, shot.loop, lead)
    path = None if shot.path is None else Path(rig.upright_places(np.asarray(shot.path, float)))
    if path and frames is None:
        sequence = _covering(plan, sequence, path, rig, starts, lead)
    count = len(sequence.track)
    _check_frames(count / FPS, fps)
    track = _repeated(sequence.track) if shot.loop else sequence.track
    body = grounded(track.performed(heading, position), rig)
    body = planted(along_path(body, path) if path else body, rig)
    if shot.in_place:
        body = replace(body, root=body.root + travel_removed(body.root, FPS))

    length = count - (not shot.loop)
    intervals = max(round((shot.seconds or length / FPS) * fps), 1)
    exact = shot.loop or shot.seconds is not None
    times = (
        np.linspace(0, length, intervals + 1) if exact else np.arange(int(length * fps / FPS + 1e-6) + 1) * FPS / fps
    )
    motion, bones = on_rig(body, rig, times + count * shot.loop, fps)
    if shot.loop:
        motion = _closed(starting_at(motion, rig, heading, position), rig, shot.in_place)
    if shot.after is not None and not path:
        motion = eased_from(motion, shot.after[-1:])
    spans = _pinned(plan.spans(sequence, times), [round(second * fps) for second in shot.starts or ()], len(motion))
    phrases = tuple(" ".join([request.move.word, *request.move.modifiers]) for request in plan.requests)
    symbols = [symbol for performer in plan.performers for symbol in performer.symbols]
    return Generated(motion, spans, phrases, bones, seed, tuple(plan.notes), shot.in_place, shot.loop, symbols)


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


def _check(shot: Shot, plan: Plan, rig: Rig) -> None:
    planned = sum(fixed or performer.natural for fixed, performer in zip(plan.fixed, plan.performers)) / FPS
    _check_frames(shot.seconds or (shot.starts[-1] if shot.starts else planned), shot.fps or FPS)
    if shot.starts and len(shot.starts) != len(plan.moves):
        raise PhrasebookError(
            f"There are {len(shot.starts)} start times for {len(plan.moves)} moves: give one for each."
        )
    if shot.seconds and shot.seconds * FPS < 5 * len(plan.performers):
        raise PhrasebookError(f"{shot.seconds:g} seconds are too few for these moves: allow more time.")
    if shot.after is not None and not (len(shot.after) and shot.after.skeleton.names == rig.shape.skeleton.names):
        raise PhrasebookError("The motion to carry on from is not on the rig's skeleton: give one that is.")


def _pinned(spans: list[Span], starts: list[int], frames: int) -> list[Span]:
    """With each move after the first on the very frame that was asked for, if one was."""
    starts = [starts[move] if move and starts else span.start for move, span in enumerate(spans)]
    return [Span(span.word, a, min(span.end, b)) for span, a, b in zip(spans, starts, [*starts[1:], frames])]


def _covering(
    plan: Plan, sequence: Sequence, path: Path, rig: Rig, starts: dict[int, int], lead: Track | None
) -> Sequence:
    """With the moves that travel going on until the path ends, unless the prompt or the markers time them."""
    free = [n for n in plan.moves if plan.fixed[n] is None and plan.performers[n].cycles and not starts]
    speeds = {n: performance.speed for n in free if (performance := plan.performers[n].perform()).travels}
    for n in speeds:
        plan.fixed[n] = plan.performers[n].natural
    for _ in range(3 if speeds else 0):
        short = path.length - distance_travelled(grounded(sequence.track.performed(0, np.zeros(3)), rig))
        if abs(short) < 0.02 * path.length:
            break
        for n in speeds:
            plan.fixed[n] = max((plan.fixed[n] or 0) + round(short / sum(speeds.values()) * FPS), round(0.3 * FPS))
        if sum(frames or 0 for frames in plan.fixed) > MAX_SECONDS * FPS:
            raise PhrasebookError(
                f"The path would take more than the limit of {MAX_SECONDS // 60} minutes: shorten it."
            )
        sequence = plan.sequence(starts, None, False, lead)
    return sequence


def _repeated(track: Track) -> Track:
    """Three turns of a loop, of which the middle one is planted as if it had no ends. A slight curve is taken out."""
    turn = track.root[:, TURN].mean()
    if abs(turn) * len(track) / FPS < np.radians(45):
        track = replace(track, root=track.root - np.eye(4)[TURN] * turn)
    return Track.chained([track] * 3)


def _closed(motion: Motion, rig: Rig, stays: bool) -> Motion:
    """With the last frame exactly the first, but for where it stands."""
    (first, last), positions = root_track(motion.picked([0, -1]), rig)
    heading = first if np.cos(last - first) > np.cos(0.1) else last
    return eased_from(motion, starting_at(motion[:1], rig, heading, positions[0 if stays else 1]), at_end=True)
