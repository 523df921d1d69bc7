"""How like a plain, full-size performance of a move an excerpt is, and whether it is one at all."""

import numpy as np

from ..body.body import FPS
from ..common import Array
from ..meaning.figure import FEET, HANDS, Figure, X, Z
from ..meaning.lexicon import lexicon, lineage
from ..meaning.states import State
from ..motion.sampling import runs
from .beats import LEVELS, is_plain, unasked_in
from .excerpts import ASKEW, Excerpt
from .places import Places, Survey, evidence_name

NOT_IT = 6.0  # the cost from which an excerpt that no label vouches for is not the move
ARM_RAISED = 0.25  # leg lengths above the hips
_STRIKE = {"arms": 3.5, "legs": 5.0}  # leg lengths a second, of the hand in a punch and the foot in a kick
_EXTENDED = 0.75  # leg lengths over the ground from the hips, of a foot that kicks
_SWING, _SWINGS = 0.06, 5  # leg lengths from side to side, and how often, in a wave
_SLIPPING = 0.15  # leg lengths a second, of the foot that is stood on
_LEVEL = 0.06  # leg lengths between two heights of a foot on one floor
_BOUNCE = 0.7  # of a full jump
_GUARD = 0.1  # leg lengths ahead of the hips, at least, of both hands in a punch
_SLOWEST_SWING = 0.7 * FPS


def oddness(survey: Survey, act: Excerpt, move: str) -> float:
    entry, middle, unasked = lexicon()[move], act.middle, unasked_in(move)
    cost = 1.5 * survey.foreign(move, middle) + 3 * (act.opening.is_down and entry.kind != "posture")
    if is_plain(move):
        ends = act.footage[np.array([0, -1])]
        cost += 2 * len(middle.beats.within(unasked))
        cost += sum(3 * max(middle.measures[name].max() / LEVELS[name].least - 0.5, 0) for name in unasked)
        slipping = middle.measures["legs"].min(1)[middle.measures["jump"][:, 0] == 0]
        cost += 5 * max(slipping.mean() - _SLIPPING, 0) * (not act.opening.travels) if len(slipping) else 0
        cost += 2 * max(np.ptp(middle.turned) - abs(act.angle) - ASKEW, 0)
        cost += 0.4 * ends.bustle.min() + 1.5 * max(ends.measures["squat"].mean() - 0.08, 0)
    if entry.part == "legs":
        cost += 2 * np.maximum(middle.measures["raise"].max(1) - ARM_RAISED, 0).mean()
    return float(cost)


def doubt(survey: Survey, act: Excerpt, move: str) -> float:
    """What its own shape says against its being the move."""
    family, middle = lineage(move), act.middle
    if "wave" in family and move != "beckon":
        low = max(LEVELS["raise"].full - float(np.percentile(middle.measures["raise"].max(1), 70)), 0)
        return 2.5 * max(_SWINGS - _swings(act), 0) + 12 * low
    if "jump" in family:  # it is more than a bounce, and lands on the level that it left
        slight = 30 * max((_BOUNCE / 2 if move == "hop" else _BOUNCE) - act.size, 0)
        return slight + (
            40
            * max(float(np.ptp(Figure(middle.vector[[0, -1]]).heights[:, FEET].min(1))) - _LEVEL, 0)
            * (act.opening != State.RUNNING)
        )
    if not ({"kick", "punch"} & {*family} and act.rest):
        return 0
    limbs, peak = "legs" if "kick" in family else "arms", act.footage[act.rest[0] : act.rest[0] + 1]
    cost = 16 * max(1 - float(middle.measures[limbs].max()) / _STRIKE[limbs], 0)
    if name := evidence_name(move):
        cost += 3 * (1 - survey.likelihood(name, Places.of(peak))[0])
    if limbs == "arms":  # it goes ahead, and the other hand stays by the chest
        hand = Figure(peak.vector).points[0, HANDS[act.side == "right"]]
        cost += 15 * max(_GUARD - Figure(middle.vector).points[:, HANDS, Z].mean(0).min(), 0)
        cost += 8 * max(abs(np.arctan2(hand[X], hand[Z])) - ASKEW, 0)
        return float(cost + 15 * max(act.footage.measures["punch"].max(0).min() - LEVELS["punch"].rest, 0))
    figure = Figure(middle.vector)
    reach, standing = np.hypot(*figure.points[:, FEET][..., [X, Z]].T).max(), figure.heights[:, FEET].min(1).max()
    return float(
        cost + 15 * max(_EXTENDED - reach, 0) + 30 * max(standing - 0.12, 0) + max(figure.tilt.max() - 55, 0) / 5
    )


def _swings(act: Excerpt) -> int:
    """How often in a row a hand that is held up goes briskly to or fro."""
    middle = act.middle
    hands, raised = Figure(middle.vector).points[:, HANDS], middle.measures["raise"] > LEVELS["raise"].least
    held = [hands[a:b, side] for side in range(2) for a, b in runs(raised[:, side]) if b - a > FPS / 2]
    return max((_reversals(axis) for hand in held for axis in hand.T), default=0)


def _reversals(values: Array) -> int:
    count, way, extreme, last = 0, 0.0, float(values[0]), 0
    for frame, value in enumerate(values.tolist()):
        if (value - extreme) * way > 0:
            extreme = value
        elif abs(value - extreme) > _SWING:
            count += bool(way) and frame - last < _SLOWEST_SWING
            way, extreme, last = np.sign(value - extreme), value, frame
    return count + 1
