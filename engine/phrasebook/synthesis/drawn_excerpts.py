"""A drawing as an excerpt, and what may be done to one so that it suits a step: little, as its keys are final."""

from dataclasses import replace

import numpy as np

from ..body.body import FPS, UP
from ..body.features import GROUND_SPEED, recognition_vector
from ..body.human import SIDES
from ..index.titles import DIRECTIONS
from ..language.vocabulary import PACES
from ..language.words import other_side, stem
from ..meaning.lexicon import lexicon
from ..meaning.states import State
from ..motion import quaternions as quat
from ..plan.plan import Step
from .acts import side_of
from .drawings import Drawing
from .excerpts import ASKEW, Excerpt
from .footage import Footage
from .wants import Want

_PADDING = round(0.6 * FPS)  # frames that are measured on either side
_POSTURES = {"sit": State.SITTING, "kneel": State.KNEELING, "lie": State.LYING, "die": State.LYING}
_GOES_SOMEWHERE = 0.5  # leg lengths
_ASTRAY = np.radians(25)
_TURNS = np.radians(20)  # a turn that shows less is left to the game, which turns the whole character
_TEMPOS = (0.5, 2)
_ALTERED = 0.5  # the cost of a mirror image, or of another tempo


def excerpt_of(drawing: Drawing, first: int, last: int) -> Excerpt:
    """`first` and `last` are its clip's frames on the timeline."""
    frames = np.arange(-_PADDING, drawing.frames + 1 + _PADDING)
    motion = drawing.body_at(frames * drawing.tick)
    vector, (left, _, ahead) = (
        recognition_vector(motion),
        quat.rotate(quat.about(UP, -drawing.rig.facing), drawing.velocity),
    )
    if drawing.closes and not np.ptp(drawing.body.root[[0, -1], ::2], axis=0).max() > _GOES_SOMEWHERE:
        vector[:, GROUND_SPEED] = left, ahead  # a lunge goes nowhere
    footage = Footage.of(motion.body, vector, (frames + last - drawing.frames).clip(first, last))[_PADDING:-_PADDING]
    footage = replace(footage, states=_states(drawing, footage, complex(ahead, left)), mirrored=drawing.mirrored)
    whole, cycle = (0, drawing.frames), drawing.beyond is not None
    return Excerpt(
        footage,
        whole,
        cycle=whole if cycle else None,
        steady=cycle,
        vouched=True,
        own=True,
        literal=True,
        handover={"enter": 0, "exit": drawing.frames}.get(drawing.title.part) if drawing.title.is_a_gait else None,
        drawing=drawing,
    )


def redrawn(excerpt: Excerpt, drawing: Drawing) -> Excerpt:
    """For another form of its drawing."""
    frames = excerpt.footage.frames
    return replace(excerpt_of(drawing, int(frames[0]), int(frames[-1])), cost=excerpt.cost, tempo=excerpt.tempo)


def held(excerpt: Excerpt) -> Excerpt:
    """Its last pose, for any length."""
    assert excerpt.drawing
    still = redrawn(excerpt, excerpt.drawing.frozen())
    return replace(still, footage=replace(still.footage, states=np.full_like(still.footage.states, excerpt.closing)))


def suited(excerpt: Excerpt, want: Want) -> Excerpt | None:
    """As it is, else mirrored, else a stride played backwards. None if it is not what was asked for."""
    drawing, step = excerpt.drawing, want.step
    assert drawing
    if step.path == "spot" and drawing.travels:
        excerpt = redrawn(excerpt, drawing := replace(drawing, velocity=np.zeros(3)))
    if _suits(excerpt, want):
        return _paced(excerpt, want)
    sided = step.side in ("left", "right") or step.angle or abs(step.bearing or 0) % 180
    if sided and drawing.body.body.mirror and _suits(other := redrawn(excerpt, drawing.mirror_image()), want):
        return _paced(other.costing(_ALTERED), want)
    if (
        drawing.travels
        and abs(step.bearing or 0) > 120
        and _suits(other := redrawn(excerpt, drawing.played_backwards()), want)
    ):
        note = f'The library has no "{step.word}" backwards, so one is played backwards: add a clip of it.'
        return _paced(replace(other, shortfall=note), want)
    return None


def _states(drawing: Drawing, footage: Footage, velocity: complex) -> np.ndarray:
    """Its name says more than its measures do, on a body of any proportions."""
    states, title = footage.states.copy(), drawing.title
    gait = State.RUNNING if "run" in title.broad_moves else State.WALKING
    if drawing.travels:
        across = abs(velocity.imag) > 1.2 * abs(velocity.real)
        return np.full_like(states, State.SIDESTEPPING if across else State.BACKING if velocity.real < 0 else gait)
    if title.is_a_gait and title.part in ("enter", "exit"):
        under_way = (np.arange(len(states)) > len(states) / 2) == (title.part == "enter")
        return np.where(under_way, gait, State.STANDING).astype(states.dtype)
    if title.part != "between":
        states[np.isin(states, [state for state in State if state.travels or state == State.ALOFT])] = State.STANDING
    posture = next((_POSTURES[move] for move in _POSTURES if move in title.broad_moves), None)
    if posture is not None and (drawing.beyond is not None or not drawing.closes):
        half = len(states) // 2
        down = slice(None) if drawing.beyond is not None else slice(half) if title.part == "exit" else slice(half, None)
        if title.part or posture == State.LYING:
            states[down] = np.where(footage.down[down] & (posture != State.LYING), states[down], posture)
    return states


def _suits(excerpt: Excerpt, want: Want) -> bool:
    drawing, step = excerpt.drawing, want.step
    assert drawing
    terms = {other_side(term) if drawing.mirrored else term for term in drawing.title.terms}
    if want.way == "gait" and not drawing.travels:
        return False
    if step.side and drawing.body.body.is_human:
        side = next(iter(terms & {"left", "right", "both"}), "")
        if step.side != (side or _acting_side(excerpt, step)):
            return False
    if step.angle and not drawing.travels and not _turns_so(excerpt, want, terms):
        return False
    return _goes_so(excerpt, want, terms)


def _acting_side(excerpt: Excerpt, step: Step) -> str:
    """A fighter's other arm is never still, so only a step that asks for both is told so."""
    part = lexicon()[step.move].part if step.move else ""
    if step.side == "both":
        return side_of(excerpt, part)
    return SIDES[excerpt.footage.measures["legs" if part == "legs" else "arms"].max(0).argmax()]


def _turns_so(excerpt: Excerpt, want: Want, terms: set[str]) -> bool:
    step, own = want.step, excerpt.angle
    asked = np.radians(step.angle or 0)
    if abs(own) < _TURNS:
        return want.way == "turn" and (step.either_way or ("left" if asked > 0 else "right") in terms)
    ratio = abs(asked / own) if step.either_way else asked / own
    return bool(ratio > 0 if step.usual_angle else 0.6 < ratio < 1.5 or abs(asked - own) < ASKEW / 2)


def _goes_so(excerpt: Excerpt, want: Want, terms: set[str]) -> bool:
    assert excerpt.drawing
    step, offset = want.step, excerpt.offset
    if excerpt.drawing.travels or abs(offset) > _GOES_SOMEWHERE:
        bearing = 0 if step.bearing is None and want.way == "gait" and step.move else step.bearing
        ways = [] if bearing is None else [bearing, -bearing][: 1 + step.either_side]
        return not ways or min(abs(np.angle(offset / np.exp(1j * np.radians(way)))) for way in ways) < _ASTRAY
    if step.distance or step.steps or step.speed:
        return False
    if step.bearing is None:
        return True
    # On the spot, only its name can say which way it is meant to go.
    named = {0: {"forward"}, 90: {"left"}, -90: {"right"}, 180: {"backward", "back"}}.get(round(step.bearing), set())
    said = step.label and any(stem(word) not in DIRECTIONS for word in step.label.modifiers)
    ahead = (
        step.bearing == 0
        and not terms & {*DIRECTIONS, "idl"}
        and (said or "jump" not in excerpt.drawing.title.broad_moves)
    )
    return bool(terms & (named | ({"right"} if step.either_side else set())) or ahead)


def _paced(excerpt: Excerpt, want: Want) -> Excerpt | None:
    """A pace that its name or the step's own word has already is not applied again."""
    assert excerpt.drawing
    step, title, tempo = want.step, excerpt.drawing.title, 1.0
    moves = [*title.moves, *filter(None, [step.move])]
    if want.speed:
        tempo = want.speed / max(excerpt.speed, 1e-3)
    elif step.pace and step.pace not in {*title.terms, *(lexicon()[move].manner for move in moves)}:
        tempo = PACES[step.pace]
    if not _TEMPOS[0] < tempo < _TEMPOS[1]:
        return None
    return replace(excerpt, tempo=tempo).costing((_ALTERED + 3 * abs(np.log(tempo))) * (tempo != 1))
