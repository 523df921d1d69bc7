"""Marked recordings, and the libraries that leave each of their performers out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from pathlib import Path

from phrasebook.body.features import recognition_vector
from phrasebook.common import Array, Span
from phrasebook.index.index import Index
from phrasebook.library.library import Library
from phrasebook.library.results import Take
from phrasebook.motion.bvh_reader import read_bvh
from phrasebook.motion.motion import Motion
from phrasebook.search.ranking import Hit

from .reference import body_of, marked_trials, table

PER_STYLE = 4  # clips of each word
EXAMPLE = (1.5, 3)  # seconds of an example from a longer take, at least and at most
GROUPS, PER_GROUP = 4, 4  # of the corpus's subjects, and their examples of each word
COMMON = 8  # other subjects' trials that must have a word of the corpus: the rare ones are mostly vague
CORPUS = "CMU test trials"


@dataclass(frozen=True)
class Recording:
    performer: str
    motion: Motion
    marks: list[Span]


@dataclass(frozen=True)
class Fold:
    """One performer of a collection. Each library is made when it is first asked for."""

    collection: str
    name: str
    recordings: dict[str, Recording]  # the whole collection, by the names of its clips
    scratch: Path

    @cached_property
    def examples(self) -> list[tuple[str, Array]]:
        """A clip whole, or the middle of a mark in a longer take."""
        found, counts = [], Counter[str]()
        for one in (one for one in self.recordings.values() if one.performer == self.name):
            least, most = (round(seconds * one.motion.fps) for seconds in EXAMPLE)
            for word, start, end in ((mark.word, mark.start, mark.end) for mark in one.marks):
                if self.collection == CORPUS and (
                    end - start < least or counts[word] == PER_GROUP or self.holding(word, own=False) < COMMON
                ):
                    continue
                counts[word] += 1
                margin = 0 if self.of_clips else max(end - start - most, 0) // 2
                found.append((word, recognition_vector(body_of(one.motion[start + margin : end - margin]))))
        return found

    @cached_property
    def of_clips(self) -> bool:
        return all(len(one.marks) == 1 for one in self.recordings.values())

    @cached_property
    def unlabelled(self) -> Index:
        """The other performers."""
        return self._indexed("unlabelled", [replace(take, spans=()) for take in self._others()])

    @cached_property
    def two_labels(self) -> Index:
        """A few labelled clips of the others, and this performer's without labels."""
        others = sorted(self._others(), key=_word)
        few = [take for _, alike in groupby(others, _word) for take in [*alike][:: 1 + len(others) // 20]]
        return self._indexed("two labels", [*few, *self._own()])

    @cached_property
    def labelled(self) -> Index:
        """All the others with labels, and this performer without; trained."""
        return self._indexed("labelled", [*self._others(), *self._own()], trained=True)

    def is_own(self, clip: str) -> bool:
        return self.recordings[clip].performer == self.name

    def shows(self, word: str, index: Index, hit: Hit) -> bool:
        name, start, end = index.in_take(hit.start, hit.end)
        marks = self.recordings[name].marks
        return any(mark.word == word and mark.start <= (start + end) / 2 < mark.end for mark in marks)

    def holding(self, word: str, own: bool) -> int:
        recordings = (one for name, one in self.recordings.items() if self.is_own(name) == own)
        return sum(any(mark.word == word for mark in one.marks) for one in recordings)

    def _own(self) -> list[Take]:
        return [Take(name, one.motion) for name, one in self.recordings.items() if self.is_own(name)]

    def _others(self) -> list[Take]:
        return [
            Take(name, one.motion, spans=one.marks) for name, one in self.recordings.items() if not self.is_own(name)
        ]

    def _indexed(self, kind: str, takes: list[Take], trained: bool = False) -> Index:
        library = Library(self.scratch / f"{self.name} {kind}")
        if not library.info().clips:
            library.add_takes(takes)
            if trained:
                library.train()
        return library._index()


def folds(data: Path, scratch: Path) -> Iterator[Fold]:
    for collection, recordings in _collections(data):
        named = {f"{one.performer} {number}": one for number, one in enumerate(recordings)}
        for performer in dict.fromkeys(one.performer for one in recordings):
            yield Fold(collection, performer, named, scratch)


def _collections(data: Path) -> Iterator[tuple[str, list[Recording]]]:
    for title, folder, most in (("HDM05", "hdm05", None), ("Bandai", "bandai", PER_STYLE)):
        rows = sorted(
            (row["file"].split("_")[1], row["words"], row["file"]) for row in table(data / folder / "clips.csv")
        )
        kept = [row for _, alike in groupby(rows, lambda row: row[:2]) for row in list(alike)[:most]]
        motions = [read_bvh(data / folder / file) for *_, file in kept]
        yield title, [Recording(who, m, [Span(word, 0, len(m))]) for (who, word, _), m in zip(kept, motions)]
    long_takes = [  # two performers share few activities, so here it is a take that is left out
        Recording(
            file, read_bvh(data / "takes" / file), [Span(r["words"], int(r["start"]), int(r["end"])) for r in rows]
        )
        for file, rows in groupby(table(data / "takes" / "segments.csv"), lambda row: row["file"])
    ]
    yield "Long takes", long_takes
    trials = list(marked_trials(data))
    subjects = sorted({subject for subject, *_ in trials})
    yield CORPUS, [Recording(f"group {subjects.index(who) % GROUPS}", motion, marks) for who, motion, marks in trials]


def _word(take: Take) -> str:
    return take.spans[0].word
