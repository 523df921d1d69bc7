"""A loop from any range of a take."""

from dataclasses import replace

import numpy as np

from ..body.body import FPS
from ..body.features import recognition_vector
from ..body.retarget_to_body import to_body
from ..body.rig import Rig
from ..body.rigging import rig_of
from ..body.root_motion import root_stilled, travel_on_root
from ..common import Array, PhrasebookError
from ..index.ends import ends_of
from ..language.limits import MAX_FRAMES, MAX_SECONDS
from ..meaning.states import State
from ..motion import quaternions as quat
from ..motion.motion import Motion
from ..synthesis.excerpts import STILL
from ..synthesis.footage import Footage
from ..synthesis.production import metre_of
from ..synthesis.results import Source
from ..synthesis.settings import Shot
from .clips import GameClip
from .closing import closed, has_a_kink, in_a_step, met, miss, replanted, returning, turning_by, unkinked
from .contacts import clip_facts
from .laps import Lap
from .naming import game_name
from .periods import Reading, best_stride
from .settings import LOOPING
from .strides import Stride, check_frames, cut, is_final, nearest_bearing, timed, under_way

_RUNNING = 0.4  # of the time: a foot that is down for less is a runner's
_LONGEST_IDLE = 30  # seconds
_BRISK = 1.0  # seconds: and so is a cycle that is shorter


def make_loop(
    take: Motion,
    fps: float | None = None,
    seconds: float | None = None,
    in_place: bool = False,
    metre: float | None = None,
) -> GameClip:
    """The best cycle of a gait, or else all of the take, as a loop on its own bones.

    With `seconds`, it goes round a whole number of times in that time. `metre` is in the take's units.
    """
    if not isinstance(take, Motion):
        raise PhrasebookError("What is to loop must be a Motion: read the file with read_bvh first.")
    fps = Shot(take.fps if fps is None else fps, seconds=seconds, metre=metre).fps or FPS
    _check(take, fps, seconds)
    rig = rig_of(take.skeleton)
    # An animator's cycle may start with a snap, which is no leap from a calibration pose.
    first = 0 if is_final(Lap.of(take.picked([0, -1]), rig)) else take.first_live_frame
    _check(take := take[first:], fps, seconds)
    start, lap, strides, drawn = _best_lap(take, rig)
    source = Source("", first + start, first + min(start + round(lap.seconds * take.fps) + 1, len(take)))
    lap = unkinked(met(lap)) if drawn and has_a_kink(met(lap)) else lap
    if strides:
        made, notes = Stride.of(lap, drawn=drawn).played(fps, seconds), tuple[str, ...]()
    else:
        lap, notes = _as_a_whole(lap, drawn)
        made = timed(lap, fps, seconds)
    clip = loop_clip(made, metre_of(rig, metre), in_place, even=strides)
    name = game_name(
        move := _move_in(made, strides and clip.speed > 0), True, clip.bearing if move and clip.speed else None
    )
    return replace(clip, name=name, sources=(source,), notes=notes)


def loop_clip(lap: Lap, metre: float, in_place: bool, even: bool = True) -> GameClip:
    """`metre` is in leg lengths. An `even` lap goes in a straight line at one pace."""
    rig, travels = lap.rig, abs(lap.way) > LOOPING.same
    bearing = round(float(np.angle(lap.way * np.exp(-1j * rig.facing), deg=True)), 1) if travels else 0
    kept, strays = lap, np.abs(lap.places - lap.places[0]).max() > LOOPING.stays
    if in_place and rig.root is None and (travels or strays):
        kept = lap.going(0) if even else lap.staying()
    motion = travel_on_root(kept.motion(), rig, loop=True)
    return GameClip(
        "",
        root_stilled(motion, rig) if in_place and rig.root is not None else motion,
        lap.poses.skeleton.names,
        loop=True,
        speed=abs(lap.way) / lap.seconds / metre * travels,
        bearing=180.0 if bearing == -180 else bearing + 0.0,
        turn=round(float(np.degrees(lap.turn)), 1) + 0.0,
        in_place=in_place,
    )


def brought_round(lap: Lap, turn: float, travels: bool, drawn: bool = False) -> Lap:
    """Closed, with exactly that turn. Unless it travels, it ends where it starts."""
    check_frames(lap.frames, lap.poses.fps)
    if drawn or (is_final(lap) and not turn and (travels or abs(lap.way) < LOOPING.same)):
        lap = (met if drawn else closed)(turning_by(lap, 0, np.ones(lap.frames)))
        return lap if travels else lap.going(0)
    pliable = _stepping(lap)
    steered = turning_by(lap, turn, pliable)
    steered = steered if travels else returning(steered, pliable)
    slips = np.abs(np.abs(np.diff(steered.places)) - np.abs(np.diff(lap.places))).max() * lap.poses.fps
    spins = np.abs(np.diff(steered.headings - lap.headings)).max() * lap.poses.fps
    return replanted(closed(steered), everywhere=bool(slips + spins / 4 > LOOPING.creep))


def from_the_origin(lap: Lap) -> Lap:
    """Facing as the rest pose does, and if it travels without turning, along the nearest of the eight bearings."""
    lap = replace(lap, places=lap.places - lap.places[0])
    if abs(lap.way) < LOOPING.stays or lap.veers:
        return lap.turned(lap.rig.facing - lap.headings[0])
    going = float(np.angle(lap.way))
    return lap.turned(lap.rig.facing + nearest_bearing(going - lap.headings[0]) - going)


def _move_in(lap: Lap, strides: bool) -> str:
    """Walk, run or idle, if it plainly is one of those."""
    if not lap.rig.body.is_human or (lap.seconds > _LONGEST_IDLE and not strides):
        return ""
    footage = Footage.of(lap.rig.body, recognition_vector(lap.about_its_seam(min(lap.seconds, _LONGEST_IDLE) / 2)[0]))
    if not strides:
        still = footage.bustle.mean() < 2 * STILL and footage.measures["arms"].max() < 3 * STILL
        return "idle" if still and (footage.states == State.STANDING).all() else ""
    down = sum(contact.up - contact.down for contact in clip_facts(lap.motion(), loop=True).contacts) / 2
    state = State(int(np.bincount(footage.states).argmax()))
    return "" if not state.travels else "run" if down < _RUNNING * lap.frames and lap.seconds < _BRISK else "walk"


def _stepping(lap: Lap) -> Array:
    return in_a_step(lap, to_body(lap.motion(), lap.rig, whole=True))


def _check(take: Motion, fps: float, seconds: float | None) -> None:
    lasts = (len(take) - 1) / take.fps
    if not (np.isfinite(take.rotations).all() and np.isfinite(take.translations).all()):
        raise PhrasebookError("The motion holds values that are not numbers: mend or remove those keys.")
    if lasts < LOOPING.shortest or len(take) < 5:
        raise PhrasebookError(f"A loop needs {LOOPING.shortest} seconds and 5 frames at least: choose a longer range.")
    if lasts > MAX_SECONDS or max(lasts, seconds or 0) * fps > MAX_FRAMES:
        raise PhrasebookError(
            f"A loop has limits of {MAX_SECONDS // 60} minutes and {MAX_FRAMES:,} frames: choose a shorter range."
        )


def _best_lap(take: Motion, rig: Rig) -> tuple[int, Lap, bool, bool]:
    """Its first frame; the lap; whether it is a gait's cycle; and whether it was drawn to go round."""
    ends, found = ends_of(take, rig), best_stride(Reading.of(take, rig)) if rig.body.legs else None
    whole, only_one = Lap.of(take, rig), not found or found[1] > len(take) / 1.5
    if ends["beyond"] > 0 and (ends["closes"] or (only_one and not has_a_kink(_with_its_first_frame(whole)))):
        whole = _with_its_first_frame(whole)
    on_the_spot = found and max(abs(whole.way), miss(whole)) < LOOPING.nearly
    drawn = bool(ends["closes"] or on_the_spot or is_final(whole)) and not whole.veers
    if found:
        lap = cut(take, rig, *found)
        if (is_final(lap) and not only_one) or not (drawn or (only_one and miss(whole) < miss(lap))):
            return found[0], lap, True, drawn and is_final(lap)
    # A range of one cycle, or a little less, does not come round within itself.
    one_cycle = whole.seconds < LOOPING.longest_cycle + drawn and miss(whole) < LOOPING.alike
    return 0, whole, bool(found) or (one_cycle and _is_a_stride(whole)), drawn


def _with_its_first_frame(lap: Lap) -> Lap:
    """For a cycle whose last frame leads into its first, and does not repeat it."""
    onward = np.diff(lap.places[[0, 1, -2, -1]])[::2].mean()
    poses, headings = lap.poses.picked(np.r_[: lap.frames + 1, 0]), np.r_[lap.headings, lap.headings[-1]]
    return Lap.of(Lap(lap.rig, poses, headings, np.r_[lap.places, lap.places[-1] + onward]).motion(), lap.rig)


def _is_a_stride(lap: Lap) -> bool:
    if not lap.rig.body.legs:
        return False
    frames = max(round(lap.seconds * FPS), 4)
    twice = under_way(closed(lap)).at(np.arange(2 * frames + 1) / frames, FPS)
    return bool(Reading.of(twice, lap.rig).are_strides(np.array([frames // 2]), np.array([frames]))[0])


def _as_a_whole(lap: Lap, drawn: bool) -> tuple[Lap, tuple[str, ...]]:
    if drawn and abs(lap.way) < LOOPING.stays:
        lap = brought_round(lap, 0, False, drawn)
        at_home = lap.is_at_home and np.cos(lap.headings[0] - lap.rig.facing) > 0
        return (lap if at_home else from_the_origin(lap)), ()
    travels = abs(lap.way) > max(LOOPING.stays, LOOPING.slowest * lap.seconds)
    heights = to_body(lap.poses.picked([0, -1]), lap.rig, frames=np.arange(2)).root[:, 1]
    if np.ptp(heights) > LOOPING.level:
        raise PhrasebookError(
            "The range ends in another posture or at another height than it starts: choose one that comes back."
        )
    if miss(lap) > LOOPING.alike:
        advice = (
            "choose one that is all one gait, with a whole cycle in it"
            if travels
            else "choose one that ends as it starts"
        )
        raise PhrasebookError(f"The range ends in a pose that is too unlike its first to loop: {advice}.")
    twist = abs(float(quat.wrapped(np.asarray(lap.turn))))
    if twist > LOOPING.twist and twist > LOOPING.twist + LOOPING.twist_rate * _stepping(lap).mean() * lap.seconds:
        raise PhrasebookError(
            f"The range turns by {np.degrees(twist):.0f}°, which its steps cannot undo: "
            "choose one that ends facing as it starts."
        )
    notes = [f"The range turns by {np.degrees(twist):.0f}°, which is taken out."] * (twist > LOOPING.twist)
    return from_the_origin(brought_round(lap, 0, travels, drawn)), tuple(notes)
