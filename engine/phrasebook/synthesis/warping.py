"""The small remainder: a track's travel, bent and stretched until each angle, bearing and distance is exact.

Only the root is changed. Planting then keeps each foot where it came down, so the steps change and nothing slides.
"""

import itertools
from dataclasses import replace

import numpy as np

from ..body.body import FORWARD as AHEAD
from ..body.body import FPS
from ..common import Array
from ..meaning.states import State
from ..motion import quaternions as quat
from ..motion.sampling import ease, smoothed
from .assembly import Assembly
from .beats import beat_of
from .excerpts import ASKEW
from .fitting import Piece
from .track import FORWARD, SIDEWAYS, TURN, Track

_EASING = 0.12 * FPS
_ON_THE_GROUND = 0.15  # the share of a jump's lengthening that its take-off and landing get
_LEAP = 0.5  # leg lengths: a jump that goes further has a bearing
_RIGHTING = 0.5 * FPS
_GRAVITY, _LEANING = 11.5, 0.7  # leg lengths a second squared, and the share of the lean that would balance a curve
_SWAY = 0.35 * FPS


def warped(made: Assembly, track: Track) -> tuple[Track, dict[int, float]]:
    """And for each piece that has a distance, the factor by which its steps were lengthened."""
    root = track.root.copy()
    root[:, TURN] += (steered := _turn_remainders(made, track) * ~made.drawn) + _drawn_turns(made)
    velocity = (root[:, FORWARD] + 1j * root[:, SIDEWAYS]) * np.exp(1j * _bearing_remainders(made, root))
    headings, factors = np.exp(1j * (root[:, TURN].cumsum() - root[:, TURN]) / FPS), dict[int, float]()
    measured = [(n, piece.task) for n, piece in enumerate(made.pieces) if piece.task and piece.task.distance]
    for (number, task), _ in itertools.product(measured, range(2)):
        start, end = made.travel(number)
        steps, pliable = (velocity * headings)[start:end] / FPS, np.ones(end - start)
        if not task.travels and (flying := track.standing[start:end].sum(1) == 0).any():
            pliable = smoothed(np.where(flying, 1, _ON_THE_GROUND), 1)
        if task.angle and task.travels:
            along = np.abs(smoothed(steps.real, _SWAY) + 1j * smoothed(steps.imag, _SWAY)) * 1.01
        else:
            along = (steps * np.exp(-1j * np.angle(steps.sum()))).real
        more = ((task.distance or 0) - along.sum()) / max((along * pliable).sum(), 1e-6)
        factors[number] = factors.get(number, 1) * (1 + more)
        velocity[start:end] *= np.clip(1 + more * pliable, 0.1, 3)
    for piece, (start, end) in zip(made.pieces, made.ranges.tolist()):
        if (loose := _adrift(piece, track.standing[start:end])).sum() > 1:
            drift = (velocity * headings)[start:end].sum() / FPS
            drift *= min(2 * _LEAP / max(abs(drift), 1e-6), 1)
            velocity[start:end] -= drift * FPS * loose / loose.sum() / headings[start:end]
    root[:, FORWARD], root[:, SIDEWAYS] = velocity.real, velocity.imag
    return leaning(replace(track, root=root), steered), factors


def leaning(track: Track, steered: Array) -> Track:
    """Into the curves that it has been steered round, by so many radians a second."""
    lean = _LEANING * np.arctan(smoothed(steered * track.root[:, FORWARD], _SWAY) / _GRAVITY)
    pose = track.pose.copy()
    pose[:, 0] = quat.multiply(quat.about(AHEAD, -lean), pose[:, 0])
    return replace(track, pose=pose)


def _adrift(piece: Piece, standing: Array) -> Array:
    """A jump or a turn that was not asked to go anywhere ends where it began. The frames in which it is put right."""
    want = piece.task.want if piece.task and not piece.excerpt.literal else None
    if want and not (want.before.travels or want.reach or want.step.bearing is not None):
        if want.way == "turn":
            return smoothed(1.0 - standing.min(1), _EASING)
        if beat_of(want.step.move) == "jump" and not piece.excerpt.own:
            return smoothed(1.0 - standing.max(1), 1)
    return np.zeros(1)


def sway_of(piece: Piece, frame: int) -> float:
    """Radians by which the hips of a stride are turned from its mean heading."""
    if drawing := piece.excerpt.drawing:
        return drawing.sway(piece.clock.start if piece.clock and frame == piece.entry else frame * drawing.tick)
    if not piece.excerpt.steady:
        return 0
    turned = piece.excerpt.footage.turned
    swaying = (turned - np.linspace(0, turned[-1], len(turned)))[:-1]
    return float(swaying[frame % len(swaying)] - swaying.mean())


def _drawn_turns(made: Assembly) -> Array:
    """A drawing is turned as a whole, as a game turns its character, by whatever it lacks of its angle."""
    rates = np.zeros(len(made.track))
    for piece, (start, end) in zip(made.pieces, made.ranges.tolist()):
        if (drawing := piece.excerpt.drawing) and piece.task and piece.task.angle and end > start:
            frames = np.arange(end - start) + 0.5
            weights = ease(np.minimum(frames, frames[::-1]) / _EASING)
            own = 0 if piece.excerpt.steady else piece.excerpt.angle
            rates[start:end] = (piece.task.angle - (drawing.turn or own)) * FPS * weights / weights.sum()
    return rates


def _turn_remainders(made: Assembly, track: Track) -> Array:
    """Between each two frames whose facing is plain, the heading changes by what was asked for and no more."""
    anchors = {0: 0.0, len(track) - 1: 0.0}  # with the sway of the hips there
    for piece, (start, end) in zip(made.pieces, made.ranges.tolist()):
        for frame, own in ((start, piece.entry), (end, piece.exit)):
            if piece.excerpt.drawing:
                anchors[frame] = 0.0
            elif piece.excerpt.steady:
                anchors[frame] = sway_of(piece, own)
            elif piece.task and (
                piece.excerpt.literal or piece.excerpt.footage.states[own] not in (State.WALKING, State.RUNNING)
            ):
                anchors.setdefault(frame, 0.0)
    rates, remainders = track.root[:, TURN], np.zeros(len(track))
    stepping = smoothed(1.0 - track.standing.min(1, initial=True), _EASING) + 0.3 * np.hypot(
        *track.root[:, [SIDEWAYS, FORWARD]].T
    )
    owed = 0.0  # the turn of moves on planted feet, which the next stride puts right
    turning, middles = smoothed(rates, _EASING), made.ranges.mean(1)
    drawn = made.drawn
    for start, end in itertools.pairwise(sorted(anchors)):
        if drawn[start:end].any():
            continue
        inside = [made.pieces[n] for n in range(*np.searchsorted(middles, [start, end]))]
        asked = [piece.task.angle for piece in inside if piece.task and piece.task.angle]
        missing = sum(asked) - (rates[start:end].sum() / FPS - anchors[end] + anchors[start])
        if any(piece.excerpt.steady for piece in inside):
            weights = np.ones(end - start)
            if inside[0].task and inside[0].task.travels:
                fading = np.exp(-np.arange(end - start) / _RIGHTING)
                remainders[start:end], owed = owed * FPS * fading / fading.sum(), 0
        elif asked:
            weights = np.maximum(turning[start:end] * np.sign(sum(asked)), 0) + 0.1 * stepping[start:end] + 1e-3
        elif any(piece.excerpt.literal or piece.excerpt.tumbles for piece in inside):
            continue
        elif (flying := 1.0 - track.standing[start:end].max(1, initial=False)).sum() > 0.2 * FPS and abs(
            missing
        ) < 2.5 * ASKEW:
            weights = smoothed(flying, 2) + 1e-3
        elif abs(missing) > ASKEW * min(stepping[start:end].sum() / (0.5 * FPS), 1):
            owed += missing * (abs(owed + missing) < 2 * ASKEW)
            continue
        else:
            weights = stepping[start:end] + 1e-3
        remainders[start:end] += missing * FPS * weights / weights.sum()
    return smoothed(remainders, _EASING / 2)


def _bearing_remainders(made: Assembly, root: Array) -> Array:
    remainders = np.zeros(len(root))
    for number, piece in enumerate(made.pieces):
        if not (task := piece.task) or piece.excerpt.drawing:
            continue
        step, offset = task.want.step, piece.excerpt.offset
        start, end = made.ranges[number]
        if task.travels and (laps := (end - start) // (len(piece.excerpt) / piece.excerpt.tempo)):
            whole = round(laps * (len(piece.excerpt) - 1) / piece.excerpt.tempo)  # in which the sway evens out
            offset = complex(*root[start : start + whole, [FORWARD, SIDEWAYS]].sum(0)) or offset
        bearing = 0 if step.bearing is None and not piece.excerpt.literal else step.bearing
        if bearing is not None and (task.travels or (beat_of(step.move) == "jump" and abs(offset) > _LEAP)):
            astray = np.angle(np.exp(1j * np.radians([bearing, -bearing][: 1 + step.either_side])) / offset)
            if np.abs(astray).min() < np.pi / 3:
                remainders[slice(*made.extent(number))] = astray[np.abs(astray).argmin()]
    return smoothed(remainders, _EASING)
