"""On the rig that a clip was drawn on, every bone of it: the Body's motion says only where it stands and when."""

from dataclasses import replace

import numpy as np

from ..body.body import FPS, UP, BodyMotion, twist
from ..body.placing import FLAT, moved, root_track
from ..body.rig import Rig
from ..body.root_motion import travel_on_root
from ..common import Array
from ..motion import quaternions as quat
from ..motion.kinematics import in_world, with_joints_at
from ..motion.motion import Motion
from ..motion.sampling import ease
from .assembly import Assembly
from .drawings import Drawing
from .drawn_pieces import running_on
from .fitting import Piece

_EASING = 0.2  # seconds, in which motion that is not drawn takes up the bones that the Body lacks
_GOES_SOMEWHERE = 1.0  # leg lengths


def own_bones(piece: Piece, rig: Rig) -> Array | None:
    """If the piece is to be played bone for bone, the rig's joint for each of its drawing's."""
    drawing = piece.excerpt.drawing
    return drawing.bones_in(rig) if drawing and not (piece.task and piece.task.meanwhile) else None


def is_all_drawn(made: Assembly, rig: Rig) -> bool:
    return all(own_bones(piece, rig) is not None for piece in made.pieces)


def as_drawn(
    under: Motion | None,
    made: Assembly,
    body: BodyMotion,
    rig: Rig,
    times: Array,
    fps: float,
    spot: Array | None,
    loop: bool,
) -> tuple[Motion, set[int]]:
    """The drawn pieces, over the motion that the Body gives, if any frame needs that. Also the joints that they move.

    `times` are the Body's frames for the result's. With a `spot`, clips that were drawn on the spot stay on that one.
    """
    count, skeleton = len(times), rig.shape.skeleton
    ranges = np.interp(made.ranges, times, np.arange(count)).round().astype(int)
    rows = [*zip(made.pieces, running_on(made.pieces, ranges, fps))]
    starts, edges = made.ranges[:, 0].tolist(), ranges.tolist()
    if loop:
        rows, starts, edges = [*rows, rows[0]], [*starts, len(body) - 1], [*edges, [count - 1] * 2]
    bones, driven = [own_bones(piece, rig) for piece, _ in rows], set[int]()
    under = travel_on_root(under, rig) if under else skeleton.at_rest(count, fps)
    rotations, translations = under.rotations.astype(float), under.translations.astype(float)
    for number, ((piece, clock), its, (first, last)) in enumerate(zip(rows, bones, edges)):
        if its is None or not (clock and piece.clock and (drawing := piece.excerpt.drawing)):
            continue
        # It fades in over what is there, and the next drawn piece fades in over it.
        follows, leads = (
            number and bones[number - 1] is not None,
            number + 1 < len(rows) and bones[number + 1] is not None,
        )
        before, after = (
            edges[number - 1][1] if number else 0,
            edges[number + 1][0] if number + 1 < len(rows) else count - 1,
        )
        before = before if follows else max(min(before, first - round(_EASING * fps)), 0)
        after = after if leads else min(max(after, last + round(_EASING * fps)), count - 1)
        frames = np.arange(before, after + 1)
        weights = ease((frames - before) / (first - before)) if before < first else np.ones(len(frames))
        weights *= ease((after - frames) / (after - last)) if last < after and not leads else 1
        near = np.arange(int(times[before]), min(int(times[after]) + 2, len(body)))
        turns, shifts = _placing(drawing, piece.clock.at((near - starts[number]) / FPS), body, near, times[frames])
        if spot is not None and not _goes_somewhere(piece):
            shifts = np.tile(spot * FLAT, (len(frames), 1))
        drawn = _on(rig, its, drawing, clock.at((frames - first) / fps), under.picked(frames))
        drawn = moved(drawn, rig, _carriers(rig), quat.about(UP, turns), shifts)
        rotations[frames] = quat.slerp(rotations[frames], drawn.rotations, weights[:, None])
        translations[frames] += (drawn.translations - translations[frames]) * weights[:, None, None]
        driven.update(its[its >= 0].tolist())
    return Motion(skeleton, fps, rotations, translations), driven


def as_it_stood(motion: Motion, made: Assembly, rig: Rig, heading: float, position: Array) -> Motion:
    """With its first clip's origin on the position, where other motion has its hips."""
    drawing = made.pieces[0].excerpt.drawing
    assert drawing
    hips = position + quat.rotate(quat.about(UP, heading - drawing.rig.facing), drawing.body.root[0])
    return moved(motion, rig, _carriers(rig), quat.IDENTITY, (hips - root_track(motion[:1], rig)[1]) * FLAT)


def changed_alike(motion: Motion, rig: Rig, old: Motion, new: Motion) -> Motion:
    """By all that makes `new` differ from `old`, as a slope does that bends the legs and raises the hips."""
    rotations = quat.multiply(quat.multiply(new.rotations, quat.inverse(old.rotations)), motion.rotations)
    hips, poses = [line[-1] for line in rig.carriers], {}
    for joint in hips:
        (turn, place), (old_turn, old_place), (new_turn, new_place) = (
            in_world(its, joint) for its in (motion, old, new)
        )
        poses[joint] = (
            quat.multiply(quat.multiply(new_turn, quat.inverse(old_turn)), turn),
            place + new_place - old_place,
        )
    return with_joints_at(replace(motion, rotations=rotations), poses)


def _carriers(rig: Rig) -> list[int]:
    return [line[0] for line in rig.carriers] if rig.root is None else [rig.root]


def _goes_somewhere(piece: Piece) -> bool:
    return not (piece.excerpt.steady or piece.excerpt.closing.is_down) and abs(piece.excerpt.offset) > _GOES_SOMEWHERE


def _placing(drawing: Drawing, seconds: Array, body: BodyMotion, frames: Array, times: Array) -> tuple[Array, Array]:
    """The turns and the shifts that take the drawing's hips to the Body's at its `frames`, read at `times`."""
    drawn = drawing.body_at(seconds, travelling=False)
    turns = twist(quat.multiply(body.rotations[frames, 0], quat.inverse(drawn.rotations[:, 0])), 0)
    shifts = (body.root[frames] - quat.rotate(quat.about(UP, turns), drawn.root)) * FLAT
    return np.interp(times, frames, turns), np.column_stack([np.interp(times, frames, axis) for axis in shifts.T])


def _on(rig: Rig, bones: Array, drawing: Drawing, seconds: Array, others: Motion) -> Motion:
    """On the rig's own joints. Those that the drawing lacks are as in `others`."""
    take, shared, skeleton = drawing.take_at(seconds), bones >= 0, rig.shape.skeleton
    rotations, offsets = others.rotations.astype(float), others.offsets().astype(float)
    rotations[:, bones[shared]] = take.rotations[:, shared]
    offsets[:, bones[shared]] = take.offsets()[:, shared] * rig.leg_length / drawing.rig.leg_length
    return Motion(skeleton, others.fps, rotations, offsets[:, skeleton.sliding])
