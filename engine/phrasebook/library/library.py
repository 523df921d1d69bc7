"""Library: clips with words, in one file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Self

import numpy as np

from ..body.body import FPS
from ..body.features import mirrored_vector
from ..body.retarget_to_body import to_body
from ..body.rigging import BoneMaps
from ..common import Array, PhrasebookError, Progress, Span, silent
from ..grouping.local import quick_gesture_edges
from ..grouping.signals import Signals
from ..language.labels import read_label
from ..language.vocabulary import Vocabulary
from ..language.words import other_side_words
from ..motion.motion import Motion, Skeleton, skeleton_of
from ..pictures.thumbnails import thumbnail
from ..search.by_words import meanings_to_find, search_by_words
from ..search.hits import Hit
from ..search.naming import name_motion
from ..search.parts import PartName
from ..search.unnamed import unnamed_kinds
from ..synthesis.generate import generate
from ..synthesis.planning import understand
from ..synthesis.regenerate import regenerate
from ..synthesis.results import Generated, Understanding
from ..synthesis.settings import Shot
from .analysis import analyse, rig_for
from .body_record import stored_body
from .contents import Contents, Snapshot
from .intake import Batch, Importer, with_words
from .labelling import relabelled, with_rejection, with_span
from .results import ClipInfo, Intake, LibraryInfo, Match, Take, UnnamedKind
from .store import ClipRow, Store
from .training import train

_STALE_SHARE = 0.2  # of the motion: once this much is newer than the symbols, training again helps


class Library:
    """The file is made if it is absent. Every change is saved at once, whole or not at all."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).absolute()
        self.bone_maps: BoneMaps = {}  # corrected maps by Skeleton.signature, for the takes that are added
        self._store = Store(self.path)
        self._contents = Contents(self._store)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def add(self, take: str | Path | Motion, words: str = "", spans: Sequence[Span] = (), name: str = "") -> str:
        """Gives the clip's name. A file that is there already is brought up to date."""
        with self._batch(overwrite_labels=bool(words or spans)) as batch:
            if isinstance(take, Motion):
                batch.take(Take(name or "take", take, words, spans))
            else:
                batch.bvh(Path(take), words, spans, name)
        return (batch.report.added + batch.report.updated + batch.report.unchanged)[0]

    def add_files(self, paths: Iterable[str | Path], words: str | None = None) -> Intake:
        """BVH files, with the words of their names unless others are given, and folders of them."""
        with self._batch(overwrite_labels=words is not None) as batch:
            batch.paths([Path(path) for path in paths], words)
        return batch.report

    def add_takes(self, takes: Iterable[Take], overwrite_labels: bool = False, from_names: bool = False) -> Intake:
        """With `from_names`, a take that has no words gets those of its name."""
        with self._batch(overwrite_labels) as batch:
            for take in takes:
                with batch.noting(take.name):
                    batch.take(with_words(take, take.name) if from_names else take)
        return batch.report

    def add_folder(self, folder: str | Path, progress: Progress = silent, importer: Importer | None = None) -> Intake:
        """With its subfolders. Words come from labels.csv, else from the files' names."""
        with self._batch(overwrite_labels=False) as batch:
            batch.folder(Path(folder), importer, progress)
        return batch.report

    def train(self, progress: Progress = silent) -> None:
        progress(0, "Reading the library")
        train(self._store, self._contents.readings(), progress)

    def info(self) -> LibraryInfo:
        with self._store.reading():
            rows, body = self._store.clips(), stored_body(self._store)
            known, trained = dict(self._store.all_data("symbols")), self._store.meta("symbols") is not None
        labels = [read_label(text) for row in rows for text in (row.words, *(span.word for span in row.timed))]
        seconds = sum(row.frames / row.fps for row in rows)
        return LibraryInfo(
            clips=tuple(ClipInfo(row.name, row.frames, row.fps, row.words, row.timed, row.source) for row in rows),
            seconds=seconds,
            body=body.name.partition(" ")[0] if body and rows else "",
            vocabulary=Vocabulary([(move, label.tags) for label in labels for move in label.moves]).counts,
            trained=trained and bool(rows),
            needs_training=sum(row.frames / row.fps for row in rows if row.id not in known) > _STALE_SHARE * seconds,
        )

    def motion(self, clip: str, start: int = 0, end: int | None = None) -> Motion:
        """The take as it was added, on its own skeleton."""
        return self._contents.motion(self._row(clip).id)[start:end]

    def thumbnails(self, ranges: Iterable[Match | UnnamedKind]) -> list[Array]:
        return [thumbnail(self.motion(found.clip, found.start, found.end)) for found in ranges]

    def spans(self, clip: str) -> list[Span]:
        """Where the clip's words happen. Timed words keep their frames."""
        name, snapshot = self._row(clip).name, self._contents.snapshot()
        return snapshot.words.spans_in([held.name for held in snapshot.corpus.clips].index(name))

    def describe(self, take: Motion) -> list[Span]:
        """The library's words for a motion. What it does not know is left unnamed."""
        snapshot = self._contents.snapshot()
        seen = analyse(_motion(take), snapshot.corpus.body)
        named = name_motion(snapshot.windows("whole"), seen.signals.vector, seen.edges, seen.changes)
        spans = [Span(span.word, seen.clock.in_take(span.start), seen.clock.in_take(span.end)) for span in named]
        return [span for span in spans if span.end > span.start]

    def search(
        self, query: str | Motion, top: int = 10, per_clip: int = 1, mirrored: bool = False, part: PartName = "whole"
    ) -> list[Match]:
        """By words or by example, best first. `mirrored` also finds mirror images; `part` narrows what is compared."""
        if not all(isinstance(count, Integral) and count > 0 for count in (top, per_clip)):
            raise PhrasebookError("The number of results must be a whole number from 1 up: correct it.")
        snapshot = self._contents.snapshot()
        corpus = snapshot.corpus
        if mirrored and not corpus.body.mirror:
            raise PhrasebookError("This body has no left and right: search without mirror images.")
        if isinstance(query, str):
            meanings = meanings_to_find(snapshot.words, query)
            hits = search_by_words(snapshot.windows(part), meanings, mirrored, top, per_clip)
        else:
            signals = Signals(to_body(_motion(query), rig_for(query.skeleton, corpus.body)))
            examples = [signals.vector, *([mirrored_vector(corpus.body, signals.vector)] if mirrored else [])]
            hits = snapshot.by_example(part).hits(examples, quick_gesture_edges(signals), top, per_clip)
        return [_match(snapshot, hit) for hit in hits]

    def unnamed(self, top: int = 10) -> list[UnnamedKind]:
        """The kinds of motion that no word covers, the most common first. `label` names one."""
        snapshot = self._contents.snapshot()
        kinds = unnamed_kinds(snapshot.windows("whole"), top)
        places = [snapshot.corpus.in_take(kind.start, kind.end) for kind in kinds]
        return [UnnamedKind(clip.name, a, b, kind.seconds, kind.clips) for (clip, a, b), kind in zip(places, kinds)]

    def understand(self, words: str) -> Understanding:
        """How `generate` would read the words."""
        return understand(self._contents.snapshot().words, words)

    def generate(
        self, words: str, rig: Motion | Skeleton, seed: int | None = None, shot: Shot | None = None
    ) -> Generated:
        """New motion on the rig's own joints. With no seed, each call gives another performance."""
        snapshot, shot = self._contents.snapshot(), shot or Shot()
        shot = replace(shot, fps=shot.fps or (rig.fps if isinstance(rig, Motion) else FPS))
        target = rig_for(skeleton_of(rig), snapshot.corpus.body)
        return generate(snapshot.words, words, target, _seed(seed), shot)

    def regenerate(
        self, made: Generated, index: int, seed: int | None = None, variety: float = Shot.variety
    ) -> Generated:
        """The same motion, with another performance of one of its moves in the same frames."""
        snapshot = self._contents.snapshot()
        rig = rig_for(made.motion.skeleton, snapshot.corpus.body)
        return regenerate(snapshot.words, made, index, rig, _seed(seed), variety)

    def relabel(self, clip: str, words: str, spans: Sequence[Span] | None = None) -> None:
        """Timed words are kept unless `spans` gives others."""
        self._change(clip, lambda row: relabelled(row, words, row.timed if spans is None else spans))

    def label(self, clip: str, span: Span) -> None:
        """Says that a word happens in a range. Earlier timed words make room for it."""
        self._change(clip, lambda row: with_span(row, span))

    def judge(self, clip: str, span: Span, right: bool, mirrored: bool = False) -> None:
        """Accepts or rejects a result of a search for the span's word. Later searches rank such motion accordingly."""
        span = replace(span, word=other_side_words(span.word)) if mirrored else span
        self._change(clip, lambda row: (with_span if right else with_rejection)(row, span))

    def rename(self, clip: str, name: str) -> None:
        with self._store.writing():
            row, name = self._row(clip), name.strip()
            if not name or (name != clip and self._store.clips(name=name)):
                raise PhrasebookError(
                    f'A clip cannot be called "{name}", which is empty or taken: choose another name.'
                )
            self._store.put_clip(replace(row, name=name))

    def remove(self, clip: str) -> None:
        with self._store.writing():
            self._store.remove_clip(self._row(clip).id)
            if not self._store.clips():
                self._store.set_meta("body", None)
                self._store.set_meta("symbols", None)

    @contextmanager
    def _batch(self, overwrite_labels: bool) -> Iterator[Batch]:
        with self._store.staging():
            batch = Batch(self._store, self.bone_maps, overwrite_labels)
            yield batch
            batch.commit()

    def _change(self, clip: str, changed: Callable[[ClipRow], ClipRow]) -> None:
        with self._store.writing():
            self._store.put_clip(changed(self._row(clip)))

    def _row(self, clip: str) -> ClipRow:
        if rows := self._store.clips(name=str(clip)):
            return rows[0]
        raise PhrasebookError(f'The library has no clip called "{clip}": use a name from its list of clips.')


def _motion(take: object) -> Motion:
    if not isinstance(take, Motion):
        raise PhrasebookError("An example must be a Motion: read the file with read_bvh first.")
    return take


def _seed(seed: int | None) -> int:
    if seed is not None and not isinstance(seed, Integral):
        raise PhrasebookError("The seed must be a whole number: correct it.")
    return int(np.random.default_rng().integers(2**31)) if seed is None else int(seed)


def _match(snapshot: Snapshot, hit: Hit) -> Match:
    clip, start, end = snapshot.corpus.in_take(int(hit.start), int(hit.end))
    words = " ".join(snapshot.words.words_over(hit.start, hit.end))
    return Match(clip.name, start, end, hit.score, words, hit.mirrored)
