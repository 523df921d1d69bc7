"""From a sentence to its plan."""

from dataclasses import replace

from ..common import PhrasebookError
from ..language.labels import check_length
from ..language.prompts import read_prompt
from ..language.vocabulary import Vocabulary
from ..meaning import queries
from ..meaning.sayings import words_of
from .plan import Plan, Step, Unused

_BEARINGS = {"forward": 0.0, "left": 90.0, "sideways": 90.0, "right": -90.0, "backward": 180.0}


def read_plan(text: str, vocabulary: Vocabulary | None = None, fps: float = 30.0, may_mirror: bool = True) -> Plan:
    """Raises PhrasebookError if the text names no move, contradicts itself or is past a limit."""
    check_length(text)
    reader, vocabulary = queries._Reader(words_of(text)), vocabulary or Vocabulary([])
    steps: list[Step] = []
    for mention in reader.mentions:
        said = queries.Step(mention.move, **mention.given)
        if reader.negated(mention):
            steps[-1:] = [replace(step, avoid=(said.move,)) for step in steps[-1:]]
        elif said.meanwhile and steps:
            steps[-1] = replace(steps[-1], meanwhile=_step(said))
        else:
            steps.append(_step(said))
    if not steps:
        for request in read_prompt(text, vocabulary):
            word, own = request.move.word, vocabulary.meaning(request.move, may_mirror)
            steps.append(
                Step("", word, word, request.move, own, count=request.count, seconds=request.seconds, line=word)
            )
        return Plan(tuple(steps))
    if fps <= 0:
        raise PhrasebookError("The frame rate must be above 0: give another.")
    return Plan(tuple(steps), tuple(Unused(word, f'"{word}" is not known: leave it out.') for word in reader.unused()))


def _step(said: queries.Step) -> Step:
    usual = 360 if said.path == "circle" or said.move == "spin" else 90 if said.move == "turn" or said.turning else 0
    angle = (said.angle or usual) * (-1 if said.turning == "right" else 1)
    return Step(
        said.move,
        said.move,
        said.move,
        side=said.side,
        count=int(said.count) or None,
        seconds=said.seconds or None,
        distance=said.distance or None,
        steps=int(said.steps) or None,
        angle=angle or None,
        either_way=bool(angle) and not said.turning,
        usual_angle=bool(angle) and not said.angle,
        bearing=_BEARINGS.get(said.bearing),
        either_side=said.bearing == "sideways",
        path=said.path.replace("in place", "spot"),
        pace=said.pace,
        size=said.size,
        line=said.move,
    )
