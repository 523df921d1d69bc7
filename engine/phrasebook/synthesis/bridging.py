"""A bridge: motion that leads from the last frame of one animation into the first frame of another."""

from dataclasses import replace

import numpy as np

from ..body.body import FPS, LEG_METRES, BodyMotion
from ..body.features import HEIGHT, PITCH, recognition_vector
from ..body.placing import FLAT
from ..body.rig import Rig
from ..body.root_motion import travel_on_root
from ..common import Array, PhrasebookError
from ..index.index import Index
from .crediting import source_of
from .excerpts import FAR
from .footage import Footage
from .joins import spliced
from .matching import LOW, MATCHING, Course, Matching, Run, matched
from .planting import grounded
from .results import Generated
from .scenery import Scenery
from .seams import Side, between, turn_between
from .settings import Shot
from .surfaces import on_floor
from .track import Track

MAX_SECONDS = 30
_WALKING, _SHORTEST, _TURNING = 1.3, 0.7, 2.0  # leg lengths a second, seconds, radians a second
_STILL, _RISING = 0.3, 5.0  # leg lengths a second, and seconds for each leg length
_INSISTING = 8
_SOFTENING = 0.025 * FPS  # frames, over which the library's capture noise is smoothed
_TIPPED = 0.6  # the sine of the hips' lean, by which a low posture differs from one that it cannot blend into
_HEEDED = 1.0 * FPS  # frames for which each side's velocity shapes the course
_MOST_STRETCH, _SHUFFLE = 0.4, 0.3  # the share of its way, and the leg lengths besides, by which real travel may change


def bridge(index: Index, rig: Rig, seed: int, shot: Shot, settings: Matching = MATCHING) -> Generated:
    """With no words: whatever real motion fits the two sides best."""
    if shot.after is None or shot.before is None:
        raise PhrasebookError("With no words, there must be motion on both sides to bridge: give both, or type a move.")
    fps, ground = shot.fps or FPS, Scenery.of(shot, rig).ground
    first, second = Side.of(shot.after, rig, True, ground), Side.of(shot.before, rig, False, ground)
    if (seconds := shot.seconds or _natural_seconds(first.motion, second.motion)) > MAX_SECONDS:
        raise PhrasebookError(f"A bridge with no words has a limit of {MAX_SECONDS} seconds: say what happens in it.")
    count = max(round(seconds * fps), 1)
    frames = max(round((count + 1) / fps * FPS), 2)
    before, after = (Footage.of(side.motion.body, recognition_vector(side.motion)) for side in (first, second))
    course = _course(first.motion, second.motion, frames, max(round(frames / FPS / settings.run), 1))

    def attempt(settings: Matching) -> tuple[list[Run], BodyMotion]:
        runs = matched(index, (before, after), course, seed % 2**64, shot.variety, settings)
        track = _played(index, runs).softened(_SOFTENING).lasting(frames + 1)
        body = grounded(track.performed(first.motion.heading[-1], first.motion.root[-1]), rig)
        ends = index.frames[np.ravel([run[:2] for run in runs])]
        _check(body, first, second, np.vstack([before.vector[-1], ends, after.vector[0]]))
        return runs, body

    try:
        runs, body = attempt(settings)
    except PhrasebookError:  # motion that is less like the sides may still arrive
        travel, floating = _INSISTING * settings.travel, _INSISTING * settings.floating
        runs, body = attempt(replace(settings, travel=travel, floating=floating))
    motion, bones = between(body, rig, first, second, count, fps, ground, settings.coasting)
    motion = travel_on_root(motion, rig, after=shot.after, before=shot.before)
    sources = tuple(source_of(index, *run) for run in runs)
    return Generated(motion, [], (), bones, seed, sources=(sources,), metre=shot.metre)


def _pace(side: BodyMotion) -> float:
    return float(np.linalg.norm((side.root[-1] - side.root[0]) * FLAT) / (len(side) - 1) * FPS)


def _rising_seconds(height: float) -> float:
    """From hips at that height to standing, or back."""
    return _RISING * (1 - height) * (height < LOW)


def _natural_seconds(first: BodyMotion, second: BodyMotion) -> float:
    paces, heights = (_pace(first), _pace(second)), (first.root[-1, 1], second.root[0, 1])
    way = float(np.linalg.norm((second.root[0] - first.root[-1]) * FLAT))
    travelling = way / max(sum(paces) / 2, _WALKING) + sum(pace < _STILL for pace in paces) * min(way, 0.5)
    rising = sum(map(_rising_seconds, heights)) * (way > _SHUFFLE or abs(heights[0] - heights[1]) > FAR)
    turning = abs(turn_between(first, second)) / _TURNING
    return float(max(travelling + turning / 2, turning, _SHORTEST) + rising)


def _course(first: BodyMotion, second: BodyMotion, frames: int, runs: int) -> Course:
    """A curve that leaves and arrives as each side moves. Between them, a body that travels faces its way."""
    # It does not travel while it gets up or down, and it spends time that it has to spare where it is still.
    start, end = (_rising_seconds(height) * FPS for height in (first.root[-1, 1], second.root[0, 1]))
    spare = max(frames - _natural_seconds(first, second) * FPS * 1.2, 0)
    end += spare * (_pace(second) < _STILL)
    start += spare * (_pace(first) < _STILL <= _pace(second))
    moving, each = max(frames - start - end, frames / runs), frames / runs
    times, near = np.clip(np.linspace(0, frames, runs + 1) - min(start, frames - moving), 0, moving), round(0.2 * FPS)
    ground = [on_floor(side.root) for side in (first, second)]
    velocities = [np.diff(its).mean() for its in (ground[0][-near:], ground[1][:near])]
    rates = [np.diff(its).mean() for its in (first.heading[-near:], second.heading[:near])]
    way, heeded = ground[1][0] - ground[0][-1], min(moving, 2 * _HEEDED)

    def curve(whole: complex, speeds: list[complex]) -> Array:
        """Hermite's over a short time. Over a long one, its two ends with an even pace between."""
        leaving, arriving = (np.minimum(its / heeded, 1) for its in (times, moving - times))
        extra = (speeds[0] - whole / moving) * leaving * (1 - leaving) ** 2
        extra -= (speeds[1] - whole / moving) * arriving * (1 - arriving) ** 2
        return np.asarray(whole * times / moving + heeded * extra)

    turn = turn_between(first, second, float(np.mean(rates)) * min(moving, _HEEDED))
    places, turned = ground[0][-1] + curve(way, velocities), first.heading[-1] + curve(turn, rates).real
    if runs > 2 and abs(way) > _WALKING:
        tangents = np.angle((places[2:] - places[:-2]) * np.exp(-1j * turned[1:-1]))
        turned[1:-1] += np.unwrap(tangents) * ((times > 0) & (times < moving))[1:-1]
    return Course(places, turned, each)


def _played(index: Index, runs: list[Run]) -> Track:
    """Each run's last frame gives way to the next one's first."""
    motions = (index.body_motion(run.start, run.last + 1) for run in runs)
    tracks = [Track.of(motion.mirrored() if run.mirrored else motion) for motion, run in zip(motions, runs)]
    ends = np.cumsum([len(track) for track in tracks])
    return spliced(Track.chained(tracks), np.delete(np.arange(ends[-1]), ends[:-1] - 1))


def _check(body: BodyMotion, leaving: Side, arriving: Side, joins: Array) -> None:
    """The real motion must nearly arrive by itself, so that nothing is dragged or floated into place.

    `joins` are the recognition vectors on both sides of each join, in turn.
    """
    first, second = leaving.motion, arriving.motion
    heights, leans = (joins[:, column].reshape(-1, 2) for column in (HEIGHT, PITCH))
    if (((np.ptp(heights, axis=1) > FAR) | (np.ptp(leans, axis=1) > _TIPPED)) & (heights.min(1) < LOW)).any():
        raise PhrasebookError(
            "The library has no motion that leads from the one posture to the other in that time: "
            "allow more time, or add a clip that does."
        )
    if abs(leaving.level - arriving.level) > np.linalg.norm((second.root[0] - first.root[-1]) * FLAT) + FAR:
        raise PhrasebookError("The two sides stand at heights that no steps can join: move one nearer to the other's.")
    real, wanted = (np.linalg.norm((end - first.root[-1]) * FLAT) for end in (body.root[-1], second.root[0]))
    if real - wanted > _MOST_STRETCH * real + _SHUFFLE:
        raise PhrasebookError(
            "The two sides are too near to each other for the speed at which they move: part them, or allow less time."
        )
    if wanted - real > _MOST_STRETCH * real + _SHUFFLE:
        seconds = (len(body) - 1) / FPS
        needed = max(_natural_seconds(first, second), seconds * wanted / max(real, wanted / 3))
        raise PhrasebookError(
            f"The library has no motion that covers {wanted * LEG_METRES:.1f} m in {seconds:.1f} seconds from there: "
            f"allow about {needed:.1f}."
        )
