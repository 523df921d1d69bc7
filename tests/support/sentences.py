"""The table of sentences, and vocabularies to read them with."""

import csv
from importlib.resources import files
from pathlib import Path

from phrasebook import PhrasebookError
from phrasebook.language.labels import read_label
from phrasebook.language.vocabulary import Vocabulary
from phrasebook.plan.reading import read_plan

_LINES = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
SENTENCES = [tuple(line.split(" => ")) for line in _LINES if line and not line.startswith("#")]


def vocabulary_of(labels, clips=()):
    return Vocabulary([(move, label.tags) for label in map(read_label, labels) for move in label.moves], clips)


def starter_vocabulary():
    rows = csv.DictReader(files("phrasebook.library").joinpath("starter.csv").read_text("utf-8").splitlines())
    return vocabulary_of(span.strip().partition(" ")[2] for row in rows for span in row["words"].split(";"))


def reading_of(text, vocabulary=None):
    """As the table has it."""
    try:
        plan = read_plan(text, vocabulary)
    except PhrasebookError as error:
        return f"error: {str(error).partition(':')[0]}"
    unused = [f"unused: {', '.join(one.word for one in plan.unused)}"] if plan.unused else []
    return " | ".join([*plan.lines, *unused, *(["doubtful"] if plan.doubts else [])])
