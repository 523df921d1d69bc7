"""The table of sentences, and vocabularies to read them with."""

import csv
from importlib.resources import files
from pathlib import Path

from phrasebook import PhrasebookError
from phrasebook.language.labels import read_label
from phrasebook.language.vocabulary import Vocabulary
from phrasebook.plan.reading import read_plan


def _table(suffix):
    lines = Path(__file__).with_suffix(suffix).read_text(encoding="utf-8").splitlines()
    return [tuple(line.split(" => ")) for line in lines if line and not line.startswith("#")]


SENTENCES, IN_A_SCENE = _table(".txt"), _table(".scene.txt")
PROPS = ["Door", "Chair.001", "Table", "Anna", "Bed", "Box", "Mark", "Mark 2", "Lamp", "A", "B", "Camera", "King"]
PROPS += ["Cup", "Empty", "Gate_L", "Gate_R", "Walk", "Left", "Floor", "Circle", "Light", "Дверь", "椅子", "Cube (1)"]
PROPS += ["Front Window"]


def vocabulary_of(labels, clips=()):
    return Vocabulary([(move, label.tags) for label in map(read_label, labels) for move in label.moves], clips)


def starter_vocabulary():
    rows = csv.DictReader(files("phrasebook.library").joinpath("starter.csv").read_text("utf-8").splitlines())
    return vocabulary_of(span.strip().partition(" ")[2] for row in rows for span in row["words"].split(";"))


def reading_of(text, vocabulary=None, **scene):
    """As the table has it."""
    try:
        plan = read_plan(text, vocabulary, **scene)
    except PhrasebookError as error:
        return f"error: {str(error).partition(':')[0]}"
    unused = [f"unused: {', '.join(one.word for one in plan.unused)}"] if plan.unused else []
    return " | ".join([*plan.lines, *unused, *(["doubtful"] if plan.doubts else [])])
