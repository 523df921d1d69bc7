"""A sentence for what goes by labels alone, and measures nothing: search by words, and the published method."""

from contextlib import suppress

from ..common import PhrasebookError
from ..language.labels import read_label
from ..language.vocabulary import Meaning, Vocabulary
from ..language.words import key_of, stem
from .plan import Step
from .reading import read_plan


def meanings_of(text: str, vocabulary: Vocabulary, may_mirror: bool) -> list[Meaning]:
    """One for each time that a move is asked for. Any words of a label find it, though they make no sentence."""
    try:
        steps = read_plan(text, vocabulary, may_mirror=may_mirror).strictly().steps
    except PhrasebookError:
        with suppress(PhrasebookError):
            meanings = [vocabulary.meaning(move, may_mirror) for move in read_label(text).moves]
            if meanings and not any(meaning.unmet for meaning in meanings):
                return meanings
        raise
    each = [one for step in steps for one in (step, step.meanwhile) if one]
    return [meaning for one in each for meaning in [labelled_only(one, vocabulary)] * (one.count or 1)]


def labelled_only(step: Step, vocabulary: Vocabulary) -> Meaning:
    """For what goes by labels alone. Raises PhrasebookError if they do not say all of the step."""
    if not step.own:
        near = [vocabulary.spelling[part] for part in key_of(step.word).split("_") if part in vocabulary.moves]
        way_out = f"try {' or '.join(near)}" if near else "label a clip with it"
        raise PhrasebookError(f'The library does not know "{step.word}": {way_out}.')
    if unmet := step.own.unmet[:1] or ([step.path] if step.path == "circle" and not _has(step, "circle") else []):
        raise PhrasebookError(
            f'The library has no "{step.word}" that is labelled "{unmet[0]}": leave out "{unmet[0]}", or label one.'
        )
    return step.own


def _has(step: Step, word: str) -> bool:
    return step.label is not None and stem(word) in map(stem, step.label.modifiers)
