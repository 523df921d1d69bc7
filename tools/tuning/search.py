"""Chooses the settings of search, leaving out in turn each performer, style or long take."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass, replace
from functools import partial, reduce
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from phrasebook.common import Array
from phrasebook.index.index import Index
from phrasebook.index.parts import Part
from phrasebook.published.decoding import DECODING, DecodingSettings, decode_words
from phrasebook.published.matching import containing
from phrasebook.search.by_example import search_by_example
from phrasebook.search.by_text import search_by_text
from phrasebook.search.by_words import meanings_to_find, search_by_words
from phrasebook.search.naming import name_motion
from phrasebook.search.ranking import Hit
from phrasebook.search.settings import (
    EXAMPLES,
    GUESSES,
    NAMING,
    WORDS,
    ExampleSettings,
    GuessSettings,
    NamingSettings,
    WordSettings,
)
from phrasebook.search.text import read_text

from .folds import CORPUS, Fold, folds
from .peers import by_dtw
from .reference import command_line

S = TypeVar("S")
FACTORS = (0.6, 1.5)  # by which each number is tried lower and higher
WORTH = 0.002  # the least mean gain for which a number is changed
TOP = 20
Scores = Array | list[float]  # a row for each case; the first figure of a row is the one to raise


def average_precision(right: list[bool], total: int) -> float:
    ranks = np.flatnonzero(right)
    return float(((np.arange(len(ranks)) + 1) / (ranks + 1)).sum() / total)


def found_by(fold: Fold, search: Callable[[Array], list[Hit]]) -> Array:
    """(examples, 2): the average precision, and whether the first hit is right."""
    scores = []
    for word, vector in fold.examples:
        if total := min(fold.holding(word, own=False), TOP):
            longest = np.inf if fold.of_clips else 2 * len(vector)  # or it would not say where in a take the move is
            hits = search(vector)[:TOP]
            right = [fold.shows(word, fold.unlabelled, hit) and hit.end - hit.start <= longest for hit in hits]
            scores.append((average_precision(right, total), right[0]))
    return np.array(scores, float).reshape(-1, 2)


def by_example(fold: Fold, settings: ExampleSettings) -> Array:
    index, part = fold.unlabelled, Part.of(fold.unlabelled.body, "whole")
    return found_by(fold, lambda vector: search_by_example(index, part, [vector], TOP, 1, settings))


def _known(fold: Fold, index: Index) -> set[str]:
    return {word for word, _ in fold.examples} & {found.move.word for found in index.occurrences}


def _own_hits(fold: Fold, index: Index, word: str, hits: list[Hit]) -> list[bool]:
    """Whether each of those in the performer's own clips is right."""
    return [fold.shows(word, index, hit) for hit in hits if fold.is_own(index.in_take(hit.start, hit.end)[0])]


def _precisions(fold: Fold, search: Callable[[Index, Part, str, int], list[Hit]]) -> list[float]:
    """For each word, of a search for as many results as there are clips."""
    index, scores = fold.two_labels, []
    for word in _known(fold, index):
        hits = search(index, Part.of(index.body, "whole"), word, len(index.names))
        scores.append(average_precision(_own_hits(fold, index, word, hits), fold.holding(word, own=True)))
    return scores


def by_words(fold: Fold, settings: WordSettings) -> list[float]:
    def search(index: Index, part: Part, word: str, top: int) -> list[Hit]:
        return search_by_words(index, part, meanings_to_find(index, word), False, top, 1, settings)

    return _precisions(fold, search)


def with_guesses(fold: Fold, settings: GuessSettings) -> list[float]:
    def search(index: Index, part: Part, word: str, top: int) -> list[Hit]:
        return search_by_text(index, part, read_text(index, word), False, top, 1, settings)

    return _precisions(fold, search)


def naming(fold: Fold, settings: NamingSettings) -> list[float]:
    """For each mark: 1 for its own word, 0 for another, and a half for none unless the library lacks its word."""
    index, scores = fold.two_labels, []
    for clip in (clip for clip, name in enumerate(index.names) if fold.is_own(name)):
        start, end = index.starts[clip : clip + 2].tolist()
        edges = [its[(its >= start) & (its <= end)] - start for its in (index.gesture_edges, index.activity_edges)]
        named = name_motion(index, index.frames[start:end], edges[0], edges[1], settings)
        for mark in fold.recordings[index.names[clip]].marks:
            middle = index.clock(clip).in_body((mark.start + mark.end) // 2)
            word = next((span.word for span in named if span.start <= middle < span.end), "")
            scores.append(float(word == mark.word) if word else 1 - (mark.word in _known(fold, index)) / 2)
    return scores


def published(fold: Fold, settings: DecodingSettings) -> list[float]:
    """Whether each hit in the performer's unlabelled clips is right."""
    index, scores = fold.labelled, list[float]()
    for word in _known(fold, index):
        hits = containing(index, decode_words(index, word, False, settings).symbols, len(index.names), 1, whole=True)
        scores += map(float, _own_hits(fold, index, word, hits))
    return scores


def changes(settings: Any) -> Iterator[tuple[str, Any]]:
    """Each number, by its path, a little lower and a little higher."""
    for field in fields(settings):
        if is_dataclass(value := getattr(settings, field.name)):
            yield from ((f"{field.name}.{path}", new) for path, new in changes(value))
        else:
            new = [
                round(value * factor, 3) if isinstance(value, float) else round(value * factor) for factor in FACTORS
            ]
            yield from ((field.name, its) for its in new if its != value)


def changed(settings: Any, path: str, value: Any) -> Any:
    name, _, rest = path.partition(".")
    return replace(settings, **{name: changed(getattr(settings, name), rest, value) if rest else value})


def tune(score: Callable[[Fold, S], Scores], start: S, every: list[Fold]) -> None:
    """Makes each change that helps on its own. A fold is scored with the changes that the other folds ask for."""

    def total(scores: Scores) -> float:
        return float(np.c_[scores][:, 0].sum())

    now, tried = [score(fold, start) for fold in every], list(changes(start))
    gains = np.array([[total(score(f, changed(start, *c))) - total(its) for f, its in zip(every, now)] for c in tried])
    counts = np.array([*map(len, now)])

    def helpful(without: int | None) -> list[tuple[str, Any]]:
        others = np.arange(len(every)) != without
        gain = gains[:, others].sum(1) / counts[others].sum()
        return [tried[number] for number in np.argsort(gain) if gain[number] > WORTH]

    asked = [helpful(number) for number in range(len(every))]
    chosen = [reduce(lambda settings, change: changed(settings, *change), its, start) for its in asked]
    report(every, {"As set": now, "Chosen without each": [*map(score, every, chosen)]})
    for path, value in helpful(None):
        print(f"{path} = {value}: asked for in {sum((path, value) in its for its in asked)} of {len(every)} folds")


def report(every: list[Fold], columns: dict[str, list[Scores]]) -> None:
    """Each column has the scores of each fold."""
    print(f"\n| Collection | Folds | Cases | {' | '.join(columns)} |\n" + "|---" * (3 + len(columns)) + "|")
    for collection in dict.fromkeys(fold.collection for fold in every):
        its = [number for number, fold in enumerate(every) if fold.collection == collection]
        pooled = [np.concatenate([np.c_[column[number]] for number in its]) for column in columns.values()]
        figures = (", ".join(f"{mean:.3f}" for mean in scores.mean(0)) for scores in pooled)
        print(f"| {collection} | {len(its)} | {len(pooled[0])} | {' | '.join(figures)} |", flush=True)


def compare(every: list[Fold]) -> None:
    def dtw(fold: Fold, scaled: bool) -> Array:
        return found_by(fold, lambda vector: by_dtw(fold.unlabelled, vector, fold.of_clips, scaled))

    columns: dict[str, list[Scores]] = {
        "As set": [by_example(fold, EXAMPLES) for fold in every],
        "No recogniser": [by_example(fold, replace(EXAMPLES, recogniser=0)) for fold in every],
        "DTW": [dtw(fold, scaled=False) for fold in every],
        "Scaled DTW": [dtw(fold, scaled=True) for fold in every],
    }
    report(every, columns)


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--only", nargs="+", choices=JOBS, default=JOBS, help="the tables to make")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        every = list(folds(arguments.data, Path(scratch)))
        for name in arguments.only:
            title, job = JOBS[name]
            print(f"\n{title}")
            # The corpus's marks overlap and are incomplete, so they cannot stand for a user's labels.
            job([fold for fold in every if fold.collection != CORPUS or name in ("peers", "example")])


JOBS: dict[str, tuple[str, Callable[[list[Fold]], None]]] = {
    "peers": ("By example, beside DTW: mean average precision, and first hits that are right", compare),
    "example": ("By example: the same figures", partial(tune, by_example, EXAMPLES)),
    "words": ("By words: mean average precision", partial(tune, by_words, WORDS)),
    "guesses": ("By words and guesses: mean average precision", partial(tune, with_guesses, GUESSES)),
    "naming": ("Naming", partial(tune, naming, NAMING)),
    "published": ("The published method, by words: share of hits that are right", partial(tune, published, DECODING)),
}

if __name__ == "__main__":
    main()
