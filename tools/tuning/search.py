"""Chooses the settings of search, leaving out in turn each performer of HDM05 and of the long takes, and each style."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, is_dataclass, replace
from itertools import chain, groupby
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from phrasebook.body.features import recognition_vector
from phrasebook.body.retarget_to_body import to_body
from phrasebook.body.rigging import rig_of
from phrasebook.common import Array, Span
from phrasebook.index.index import Index
from phrasebook.index.parts import Part
from phrasebook.library.library import Library
from phrasebook.library.results import Take
from phrasebook.motion.bvh_reader import read_bvh
from phrasebook.motion.motion import Motion
from phrasebook.published.decoding import DECODING, DecodingSettings, decode_words
from phrasebook.published.matching import containing
from phrasebook.search.by_example import search_by_example
from phrasebook.search.by_words import meanings_to_find, search_by_words
from phrasebook.search.naming import name_motion
from phrasebook.search.ranking import Hit
from phrasebook.search.settings import EXAMPLES, NAMING, WORDS, ExampleSettings, NamingSettings, WordSettings

from .reference import data_folder, table

S = TypeVar("S")
FACTORS = (0.6, 1.5)  # by which each number is tried lower and higher
WORTH = 0.002  # the least mean gain for which a number is changed
TOP, PER_STYLE = 20, 4


@dataclass(frozen=True)
class Recording:
    performer: str
    motion: Motion
    marks: list[Span]


@dataclass(frozen=True)
class Fold:
    """One performer, and three libraries: the others unlabelled; all, with two labels a word; the others labelled."""

    name: str
    examples: list[tuple[str, Array]]
    marks: dict[str, list[Span]]  # of every clip, by its name
    unlabelled: Index
    two_labels: Index
    labelled: Index

    def word_at(self, index: Index, hit: Hit) -> str:
        name, start, end = index.in_take(hit.start, hit.end)
        return next((mark.word for mark in self.marks[name] if mark.start <= (start + end) / 2 < mark.end), "")

    def holding(self, word: str, own: bool) -> int:
        names = [name for name in self.marks if name.startswith(f"{self.name} ") == own]
        return sum(any(mark.word == word for mark in self.marks[name]) for name in names)


def recordings(data: Path) -> Iterator[list[Recording]]:
    """Of each collection."""
    for folder, most in (("hdm05", None), ("bandai", PER_STYLE)):
        rows = sorted(
            (row["file"].split("_")[1], row["words"], row["file"]) for row in table(data / folder / "clips.csv")
        )
        kept = [row for _, alike in groupby(rows, lambda row: row[:2]) for row in list(alike)[:most]]
        motions = [read_bvh(data / folder / file) for *_, file in kept]
        yield [Recording(who, m, [Span(word, 0, len(m))]) for (who, word, _), m in zip(kept, motions)]
    yield [  # two performers share few activities, so here it is a take that is left out
        Recording(
            file, read_bvh(data / "takes" / file), [Span(r["words"], int(r["start"]), int(r["end"])) for r in rows]
        )
        for file, rows in groupby(table(data / "takes" / "segments.csv"), lambda row: row["file"])
    ]


def folds(data: Path, scratch: Path) -> Iterator[Fold]:
    def indexed(name: str, takes: list[Take], trained: bool = False) -> Index:
        library = Library(scratch / name)
        if not library.info().clips:
            library.add_takes(takes)
            if trained:
                library.train()
        return library._index()

    for collection in recordings(data):
        named = {f"{one.performer} {number}": one for number, one in enumerate(collection)}
        for who in dict.fromkeys(one.performer for one in collection):
            own = [one for one in collection if one.performer == who]
            others = [Take(name, one.motion, spans=one.marks) for name, one in named.items() if one.performer != who]
            strangers = [Take(name, one.motion) for name, one in named.items() if one.performer == who]
            few = [
                take
                for _, alike in groupby(sorted(others, key=_word), _word)
                for take in [*alike][:: 1 + len(others) // 20]
            ]
            yield Fold(
                who,
                [(mark.word, vector_of(_excerpt(one, mark))) for one in own for mark in one.marks],
                {name: one.marks for name, one in named.items()},
                indexed(f"{who} unlabelled", [replace(take, spans=()) for take in others]),
                indexed(f"{who} two labels", [*few, *strangers]),
                indexed(f"{who} labelled", [*others, *strangers], trained=True),
            )


def _word(take: Take) -> str:
    return take.spans[0].word


def _excerpt(one: Recording, mark: Span) -> Motion:
    """A clip whole, or the middle three seconds of an activity."""
    margin = max(mark.end - mark.start - round(3 * one.motion.fps), 0) // 2 * (len(one.marks) > 1)
    return one.motion[mark.start + margin : mark.end - margin]


def vector_of(motion: Motion) -> Array:
    return recognition_vector(to_body(motion, rig_of(motion.skeleton)))


def average_precision(right: list[bool], total: int) -> float:
    ranks = np.flatnonzero(right)
    return float(((np.arange(len(ranks)) + 1) / (ranks + 1)).sum() / total)


def by_example(fold: Fold, settings: ExampleSettings) -> list[float]:
    index, scores = fold.unlabelled, []
    for word, vector in fold.examples:
        if total := min(fold.holding(word, own=False), TOP):
            hits = search_by_example(index, Part.of(index.body, "whole"), [vector], TOP, 1, settings)
            scores.append(average_precision([fold.word_at(index, hit) == word for hit in hits], total))
    return scores


def _known(fold: Fold, index: Index) -> set[str]:
    return {word for word, _ in fold.examples} & {found.move.word for found in index.occurrences}


def _own_hits(fold: Fold, index: Index, hits: list[Hit]) -> list[str]:
    return [fold.word_at(index, hit) for hit in hits if index.in_take(*hit[:2])[0].startswith(f"{fold.name} ")]


def by_words(fold: Fold, settings: WordSettings) -> list[float]:
    index, scores = fold.two_labels, []
    for word in _known(fold, index):
        part, meanings = Part.of(index.body, "whole"), meanings_to_find(index, word)
        found = _own_hits(fold, index, search_by_words(index, part, meanings, False, len(index.names), 1, settings))
        scores.append(average_precision([its == word for its in found], fold.holding(word, own=True)))
    return scores


def naming(fold: Fold, settings: NamingSettings) -> list[float]:
    """For each mark: 1 for its own word, 0 for another, and a half for none unless the library lacks its word."""
    index, scores = fold.two_labels, []
    for clip in (clip for clip, name in enumerate(index.names) if name.startswith(f"{fold.name} ")):
        start, end = index.starts[clip : clip + 2].tolist()
        edges = [its[(its >= start) & (its <= end)] - start for its in (index.gesture_edges, index.activity_edges)]
        named = name_motion(index, index.frames[start:end], edges[0], edges[1], settings)
        for mark in fold.marks[index.names[clip]]:
            middle = index.clock(clip).in_body((mark.start + mark.end) // 2)
            word = next((span.word for span in named if span.start <= middle < span.end), "")
            scores.append(float(word == mark.word) if word else 1 - (mark.word in _known(fold, index)) / 2)
    return scores


def published(fold: Fold, settings: DecodingSettings) -> list[float]:
    """Whether each hit in the performer's unlabelled clips is right."""
    index, scores = fold.labelled, []
    for word in _known(fold, index):
        hits = containing(index, decode_words(index, word, False, settings).symbols, len(index.names), 1, whole=True)
        scores += [float(found == word) for found in _own_hits(fold, index, hits)]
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


def tune(title: str, score: Callable[[Fold, S], list[float]], start: S, every: list[Fold]) -> None:
    """Makes each change that helps on its own. A fold is scored with the changes that the other folds ask for."""
    now, tried = [score(fold, start) for fold in every], list(changes(start))
    counts = np.array([*map(len, now)])
    gains = np.array(
        [
            [np.mean(score(f, changed(start, *c)) or [0]) - np.mean(its or [0]) for f, its in zip(every, now)]
            for c in tried
        ]
    )

    def chosen(weights: Array) -> S:
        settings, gain = start, gains @ weights / weights.sum()
        for number in np.argsort(gain):
            settings = changed(settings, *tried[number]) if gain[number] > WORTH else settings
        return settings

    left_out = [score(fold, chosen(counts * (np.arange(len(every)) != n))) for n, fold in enumerate(every)]
    print(f"\n{title}\n\n| Left out | Cases | As set | Chosen without it |\n|---|---|---|---|")
    rows = [*zip((fold.name for fold in every), now, left_out), ("all", [*chain(*now)], [*chain(*left_out)])]
    for name, before, after in rows:
        print(f"| {name} | {len(before)} | {np.mean(before or [np.nan]):.3f} | {np.mean(after or [np.nan]):.3f} |")
    print(f"\nChosen on all: {chosen(counts)}", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        every = list(folds(data_folder(__doc__), Path(scratch)))
        tune("By example: mean average precision", by_example, EXAMPLES, every)
        tune("By words: mean average precision", by_words, WORDS, every)
        tune("Naming", naming, NAMING, every)
        tune("The published method, by words: share of hits that are right", published, DECODING, every)


if __name__ == "__main__":
    main()
