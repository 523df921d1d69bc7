"""How well motion fits the quantities of a step, from 0 to 1."""

from dataclasses import dataclass

import numpy as np

from ..common import Array
from .evidence import PLAIN, Evidence
from .lexicon import lexicon
from .measures import Stretches
from .network import network
from .queries import Step

_BEARINGS = {"forward": 0, "left": 90, "sideways": 90, "right": -90, "backward": 180}


@dataclass(frozen=True)
class Tolerances:
    bearing: float = 50.0  # degrees off, at which the fit is a half
    travelling: float = 0.25  # leg lengths a second: slower than this has no bearing
    leaning: float = 0.15  # leg lengths of the head from the hips: less has no bearing
    veering: float = 30.0  # degrees: "walk left" may be a turn of at least this
    circle: float = 220.0  # degrees of turn at which a path is half a circle's fit
    straight: float = 45.0  # degrees of turn at which a path is no longer straight
    angle: float = 0.35  # the spread of the logarithm of the angle over the one asked for
    amount: float = 0.4  # the same for steps, distance and seconds
    other_amount: float = 0.4  # the fit of any other amount: the move is still the one asked for
    pace: float = 1.15  # times the move's usual pace, at which fast is a half; slow is its inverse
    walking: float = 1.05  # metres a second, with starting and stopping; other moves' usual paces are learnt
    running: float = 3.0
    stride: tuple[float, float] = (0.6, 1.1)  # metres: a step that is neither big nor small, walking and running
    flight: float = 0.4  # seconds: the same for a jump
    one_sided: float = 0.57  # a limb's share of what the two do, at which it is as likely as not the one that acts
    unasked: float = 0.25  # what a plain move loses for a bearing or a striking move that was not asked for


TOLERANCES = Tolerances()


def pace_of(move: str, stretches: Stretches) -> Array:
    """What slow and fast mean for a move: its speed over the ground, or else that of the limbs."""
    return stretches.pace if {"steps", "distance"} <= lexicon()[move].takes else stretches.mean("vigour")


def limb_of(move: str) -> str:
    return "foot" if lexicon()[move].part == "legs" else "hand"


def leftness(move: str, stretches: Stretches) -> Array:
    """From 0 to 1: how far the move is done with, or on, the left limb."""
    share = stretches.leftness(limb_of(move))
    return 1 - share if "support" in lexicon()[move].takes else share


def window_fit(step: Step, evidence: Evidence, windows: Array) -> Array | float:
    """What can change in the course of a cycle, and so says where its range ends."""
    if lexicon()[step.evidence].kind != "cycle" or step.bearing in ("", "left", "right"):
        return 1.0
    return _bearing_fit(step.bearing, evidence.track("sideways", windows), evidence.track("ahead", windows))


def range_fit(step: Step, evidence: Evidence, found: Stretches) -> Array:
    entry, limits, fit = lexicon()[step.evidence], TOLERANCES, np.ones(len(found.starts))
    travels = "distance" in entry.takes
    if step.bearing and (entry.kind != "cycle" or step.bearing in ("left", "right")):
        fit *= _range_bearing_fit(step, found)
    if step.evidence in PLAIN:
        fit *= 1 - limits.unasked * found.total(evidence.likelihood("striking", found.places)) / found.seconds
        if travels and not (step.bearing or step.path == "in place"):
            fit *= 1 - limits.unasked * (1 - _bearing_fit("forward", found.mean("sideways"), found.mean("ahead")))
        if travels and not (step.path or step.turning or step.angle or step.bearing in ("left", "right")):
            fit *= 1 - limits.unasked / 2 * _above(np.abs(found.turn), limits.straight)
    if step.side:
        left = leftness(step.evidence, found)
        sides = {"left": _above(left, limits.one_sided, 14), "right": _above(1 - left, limits.one_sided, 14)}
        fit *= sides.get(step.side, 1 - _above(np.maximum(left, 1 - left), 0.7, 14))
    if step.pace:
        usual = {"walk": limits.walking, "run": limits.running}.get(step.evidence, network().usual_pace(step.evidence))
        ratio = pace_of(step.evidence, found) / usual + 1e-6
        fit *= _above(ratio if step.pace == "fast" else 1 / ratio, limits.pace if step.move == step.evidence else 1)
    if step.size:
        if "steps" in entry.takes:
            ratio = found.distance / np.maximum(found.steps, 1) / limits.stride[step.evidence == "run"] + 1e-6
        else:
            ratio = found.mean("flight") * found.seconds / limits.flight + 1e-6
        fit *= _above(ratio if step.size == "big" else 1 / ratio, 1)
    if step.turning:
        fit *= _above(found.turn * (1 if step.turning == "left" else -1), limits.veering)
    if step.angle:
        fit *= _near(np.abs(found.turn), step.angle, limits.angle)
    if step.path == "circle" and not step.angle:
        fit *= _above(np.abs(found.turn), limits.circle, 3)
    if step.path == "straight":
        fit *= 1 - _above(np.abs(found.turn), limits.straight)
    if step.path == "in place":
        fit *= 1 - _above(np.hypot(found.mean("sideways"), found.mean("ahead")), 1.5 * limits.travelling)
    for quantity in ("steps", "distance", "seconds"):
        if wanted := getattr(step, quantity):
            fit *= limits.other_amount + (1 - limits.other_amount) * _near(
                getattr(found, quantity), wanted, limits.amount
            )
    return fit


def _range_bearing_fit(step: Step, found: Stretches) -> Array:
    takes = lexicon()[step.evidence].takes
    if "distance" not in takes:  # a lean or a fall goes the way of the head, and a kick away from it
        scale = TOLERANCES.travelling / TOLERANCES.leaning * (-1 if step.evidence == "kick" else 1)
        if step.evidence == "kick" and step.bearing == "forward":
            return 1 - _above(np.abs(found.mean("lean_left")), TOLERANCES.leaning)
        return _bearing_fit(step.bearing, scale * found.mean("lean_left"), scale * found.mean("lean_ahead"))
    fit = _bearing_fit(step.bearing, found.mean("sideways"), found.mean("ahead"))
    if step.bearing in ("left", "right") and step.move == step.evidence and "steps" in takes:
        return np.maximum(fit, 0.8 * _above(found.turn * np.sign(_BEARINGS[step.bearing]), TOLERANCES.veering))
    return fit


def _bearing_fit(bearing: str, left: Array, ahead: Array) -> Array:
    left, speed = np.abs(left) if bearing == "sideways" else left, np.hypot(left, ahead) + np.float32(1e-6)
    wanted = np.radians(_BEARINGS[bearing])
    along = (left * float(np.sin(wanted)) + ahead * float(np.cos(wanted))) / speed
    return _above(along, float(np.cos(np.radians(TOLERANCES.bearing))), 10) * _above(speed, TOLERANCES.travelling, 4)


def _above(values: Array, level: float, steepness: int = 6) -> Array:
    """A half at the level, and 0 for what is not positive."""
    power = np.clip(values / level, 1e-2, 1e2) ** steepness
    return np.asarray(power / (1 + power))


def _near(values: Array, wanted: float, spread: float) -> Array:
    return np.asarray(np.exp(-0.5 * (np.log(np.maximum(values, 1e-6) / wanted) / spread) ** 2))
