"""What a sentence asks for. Left and right are the character's, and clockwise is as seen from above."""

from dataclasses import dataclass
from typing import Literal

from ..common import PhrasebookError
from ..language.labels import Move
from ..language.vocabulary import Meaning

Relation = Literal["from", "round", "to", "on", "through", "past", "towards", "away from", "facing"]


@dataclass(frozen=True)
class Place:
    """An object of the scene, and what a move has to do with it."""

    relation: Relation
    prop: str  # its name, as the scene spells it


@dataclass(frozen=True)
class Step:
    """One move. What was not asked for is None or empty. Amounts are those of each of its `count` performances."""

    move: str  # its name in the lexicon; empty for a word or an action that only the library knows
    word: str = ""  # what it was called, as typed
    text: str = ""  # all that was said of it, as typed
    label: Move | None = None  # the words by which the library's labels were asked
    own: Meaning | None = None  # the labelled stretches that they mean, which overrule the lexicon
    clip: str = ""  # the clip that was asked for by its name, to be performed whole
    side: str = ""  # left, right or both: the limb that acts, or that is stood on
    count: int | None = None  # performances of a one-off, or cycles of a move such as clapping
    seconds: float | None = None
    distance: float | None = None  # metres
    steps: int | None = None  # footfalls
    angle: float | None = None  # degrees by which the heading changes, positive to the left
    either_way: bool = False  # the angle is positive, and its opposite would do as well: "turn around"
    usual_angle: bool = False  # the angle's size was not given, and is the usual one: 90 for "turn left"
    bearing: float | None = None  # degrees from the heading: 0 ahead, 90 left, -90 right, 180 back
    either_side: bool = False  # the bearing is positive, and its opposite would do as well: "sideways"
    path: str = ""  # straight, circle or spot. A circle's way round and laps are its angle
    radius: float | None = None  # metres, of a circle
    pace: str = ""  # slow or fast
    speed: float | None = None  # metres a second
    size: str = ""  # big or small: of the strides, a jump or a gesture
    hold: float | None = None  # seconds for which its posture is kept, besides `seconds`
    stays_down: bool = False  # of a squat or a duck that ends the whole: it does not come up again
    on_the_move: bool = False  # it comes out of the step before with no stop: "a running jump"
    meanwhile: "Step | None" = None  # what other parts of the body do during it
    avoid: tuple[str, ...] = ()  # moves of the lexicon that must not happen in it, or on the way into it
    places: tuple[Place, ...] = ()
    faces_as_mark: bool = False  # it ends facing as the prop that it goes to does
    arrives: float | None = None  # the second, from the start of the whole, at which it ends
    pin: tuple[int, int, bool] | None = None  # the frames of the library's timeline to perform it from, and if mirrored
    label_words: tuple[str, ...] = ()  # those of its words that only the library's labels give a meaning
    line: str = ""  # all this in plain English, but for `arrives` and `pin`
    gist: str = ""  # the move and its manner alone, which as a label is one move


@dataclass(frozen=True)
class Unused:
    """A word that changes the meaning, and that the plan does not hold."""

    word: str  # as typed
    message: str  # a sentence that names it, and says what to do


@dataclass(frozen=True)
class Plan:
    steps: tuple[Step, ...]
    unused: tuple[Unused, ...] = ()
    ignored: tuple[str, ...] = ()  # subjects and props, as typed: the motion is the same without them
    doubts: tuple[str, ...] = ()  # a sentence for each reading that may not be the one that was meant
    fps: float = 30.0
    first_frame: float = 0.0  # the scene's number for the start of the whole

    @property
    def lines(self) -> tuple[str, ...]:
        return tuple(
            step.line if step.arrives is None else f"{step.line}, by frame {self.frame_at(step.arrives):.8g}"
            for step in self.steps
        )

    def frame_at(self, seconds: float) -> float:
        return round(self.first_frame + seconds * self.fps, 3)

    def strictly(self) -> "Plan":
        """Itself, unless performing it would drop a word that changes the meaning."""
        if self.unused:
            raise PhrasebookError(" ".join(dict.fromkeys(unused.message for unused in self.unused[:3])))
        return self
