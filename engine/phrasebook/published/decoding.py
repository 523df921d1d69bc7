"""From words to symbols (sections III-A to III-C)."""

import itertools
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..common import Array, PhrasebookError
from ..index.index import Index
from ..language.bigram import analogy_bigram, pair_counts, plain_bigram
from ..language.decoder import decode
from ..language.ibm import IbmModel, diagonal_alignment, train_ibm
from ..plan.by_labels import labelled_only
from ..plan.plan import Step
from ..plan.reading import read_plan

MAX_MOVES = 12


@dataclass(frozen=True)
class DecodingSettings:
    """tools/tuning/search.py chooses them."""

    model_1_steps: int = 3  # of EM. With many, one symbol of a clip takes all of its word, and the rest mean nothing
    model_2_steps: int = 2
    least_share: float = 0.2  # of a word's highest association, below which a symbol does not stand for it
    symbols_a_word: int = 3  # at most


DECODING = DecodingSettings()


@dataclass(frozen=True, eq=False)
class LanguageModel:
    """Its words are the vocabulary's wordings."""

    ibm: IbmModel  # the symbols-words model
    pairs: Array  # the counts of the symbols-emergence model


@dataclass(frozen=True)
class Decoded:
    steps: list[Step]  # one for each move
    symbols: list[int]
    owners: list[int]  # the move that each symbol stands for


@lru_cache(maxsize=1)
def language_model(index: Index, settings: DecodingSettings = DECODING) -> LanguageModel:
    """Each label is a sentence. Where its words happen is not used: only the symbols over all of it."""
    symbols, count, clips = index.gesture_symbols(), len(index.symbols()), index.clip_at(index.word_ranges[:, 0])
    sentences: dict[tuple[int, int], list[int]] = {}
    for use, (clip, found) in enumerate(zip(clips.tolist(), index.occurrences)):
        sentences.setdefault((clip, found.label), []).append(use)
    wordings, (starts, ends) = index.vocabulary.wordings, index.word_ranges.T
    pairs = [(wordings[uses], index.gestures_in(starts[uses[0]], ends[uses[-1]])[0]) for uses in sentences.values()]
    return LanguageModel(
        train_ibm(pairs, wordings.max(initial=-1) + 1, count, (settings.model_1_steps, settings.model_2_steps)),
        pair_counts(np.split(symbols, np.flatnonzero(np.diff(index.gesture_clips)) + 1), count),
    )


def decode_words(index: Index, text: str, analogy: bool, settings: DecodingSettings = DECODING) -> Decoded:
    """Eq. 7, for the shortest sequence that is possible. The analogy is tried where Eq. 6 allows none."""
    model, plan = language_model(index, settings), read_plan(text, index.vocabulary).strictly()
    steps = [step for step in plan.steps for _ in range(step.count or 1)]
    if len(steps) > MAX_MOVES:
        raise PhrasebookError(f"The published method has a limit of {MAX_MOVES} moves: ask for fewer.")
    translation = np.array([model.ibm.translation[_wordings(index, step)].sum(0) for step in steps])
    fitting, moves = translation >= settings.least_share * translation.max(1, keepdims=True), len(steps)
    bigrams = [plain_bigram(model.pairs), *([analogy_bigram(model.pairs, index.symbols().clusters)] * analogy)]
    for bigram, length in itertools.product(bigrams, range(moves, settings.symbols_a_word * moves + 1)):
        owners = ((np.arange(length) + 0.5) * moves / length).astype(int)
        alignment = (model.ibm.alignment(moves, length) + diagonal_alignment(moves, length)) / 2
        if symbols := decode(translation, alignment, bigram, fitting[owners].astype(float)):
            return Decoded(steps, symbols, owners.tolist())
    raise PhrasebookError(
        f"The library has never seen these moves{', or any like them,' * analogy} follow each other: add a take in "
        f"which they do{', or allow the analogy' * (not analogy)}."
    )


def _wordings(index: Index, step: Step) -> Array:
    meaning = step.own or labelled_only(step, index.vocabulary)
    amounts = step.seconds or step.hold or step.distance or step.speed or step.meanwhile or step.avoid
    if amounts or meaning.unmet or meaning.mirrored or meaning.pace != 1:
        raise PhrasebookError(
            f'The published method has no durations, and knows "{step.word}" only as it is labelled: '
            "use the labels' own words, or the default method."
        )
    return np.unique(index.vocabulary.wordings[list(labelled_only(step, index.vocabulary).uses)])
