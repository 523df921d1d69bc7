"""Library: clips with words, in one file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import wraps
from numbers import Integral
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar

import numpy as np

from ..body.body import FPS
from ..body.features import mirrored_vector, recognition_vector
from ..body.retarget_to_body import to_body
from ..body.rigging import BoneMaps
from ..common import Array, PhrasebookError, Progress, Span, silent
from ..game.casting import Cast
from ..game.clips import LocomotionSet
from ..game.generating import generate_loop
from ..game.locomotion import locomotion_set
from ..game.revising import revise_loop
from ..index.index import Index
from ..index.occurrences import in_take
from ..index.parts import Part, PartName
from ..language.labels import read_label
from ..language.vocabulary import Vocabulary
from ..language.words import other_side_words
from ..motion.motion import Motion, Skeleton, skeleton_of
from ..pictures.thumbnails import thumbnail
from ..published.decoding import decode_words
from ..published.matching import containing
from ..published.picture import draw_symbols
from ..published.sampling import sample_motion
from ..search.by_example import search_by_example
from ..search.by_text import search_by_text
from ..search.guessing import open_guesses
from ..search.ranking import Hit
from ..search.text import read_text
from ..search.unnamed import unnamed_kinds
from ..symbols.observations import gestures
from ..synthesis.edits import redoing
from ..synthesis.generate import generate
from ..synthesis.leading import lead_into
from ..synthesis.results import Cue, Generated, Understanding
from ..synthesis.revising import revise
from ..synthesis.settings import Shot
from ..synthesis.understanding import understand
from .analysis import analyse, rig_for, stored_body
from .indexing import build_index, train
from .intake import Batch, Importer, with_words
from .labelling import relabelled, with_correction, with_rejection, with_span
from .migrations import migrate
from .moves import held_moves, name_take
from .results import ClipInfo, HeldMove, Intake, LibraryInfo, Match, Take, UnnamedKind
from .salvage import salvage
from .store import FORMAT, ClipRow, DamageError, Store
from .takes import stored_take

_STALE_SHARE = 0.2  # of the motion: once this much is newer than the symbols, training again helps
P = ParamSpec("P")
T = TypeVar("T")


def _mending(method: "Callable[Concatenate[Library, P], T]") -> "Callable[Concatenate[Library, P], T]":
    """A method that meets damage mends the file, and tells the user what became of it."""

    @wraps(method)
    def guarded(library: "Library", /, *arguments: P.args, **options: P.kwargs) -> T:
        try:
            return method(library, *arguments, **options)
        except DamageError as damage:
            library.close()
            raise salvage(library.path, damage) from damage

    return guarded


class Library:
    """The file is made if it is absent. Every change is saved at once, whole or not at all."""

    def __init__(self, path: str | Path, progress: Progress = silent) -> None:
        """`progress` is told when the index has to be brought up to date, as after an upgrade."""
        self.path, self.progress = Path(path).absolute(), progress
        self.bone_maps: BoneMaps = {}  # corrected maps by Skeleton.signature, for the takes that are added
        self._opened: Store | None = None
        self._indexed: tuple[int, Index] | None = None
        self._open()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._opened:
            self._opened.close()
        self._opened = self._indexed = None

    @_mending
    def add(self, take: str | Path | Motion, words: str = "", spans: Sequence[Span] = (), name: str = "") -> str:
        """Gives the clip's name. A file that is there already is brought up to date."""
        with self._batch(overwrite_labels=bool(words or spans)) as batch:
            if isinstance(take, Motion):
                batch.take(Take(name or "take", take, words, spans))
            else:
                batch.bvh(Path(take), words, spans, name)
        return (batch.report.added + batch.report.updated + batch.report.unchanged)[0]

    @_mending
    def add_files(self, paths: Iterable[str | Path], words: str | None = None) -> Intake:
        """BVH files, with the words of their names unless others are given, and folders of them."""
        with self._batch(overwrite_labels=words is not None) as batch:
            batch.paths([Path(path) for path in paths], words)
        return batch.report

    @_mending
    def add_takes(self, takes: Iterable[Take], overwrite_labels: bool = False, from_names: bool = False) -> Intake:
        """With `from_names`, a take that has no words gets those of its name."""
        with self._batch(overwrite_labels) as batch:
            for take in takes:
                with batch.noting(take.name):
                    batch.take(with_words(take, take.name) if from_names else take)
        return batch.report

    @_mending
    def add_folder(self, folder: str | Path, progress: Progress = silent, importer: Importer | None = None) -> Intake:
        """With its subfolders. Words come from labels.csv, else from the files' names."""
        with self._batch(overwrite_labels=False) as batch:
            batch.folder(Path(folder), importer, progress)
        return batch.report

    @_mending
    def train(self, progress: Progress = silent) -> None:
        train(self._store, progress)

    @_mending
    def info(self) -> LibraryInfo:
        with self._store.reading():
            rows, body, newest = self._store.clips(), stored_body(self._store), self._store.meta("trained")
        labels = [read_label(text) for row in rows for text in (row.words, *(span.word for span in row.timed))]
        seconds, trained = sum(row.frames / row.fps for row in rows), isinstance(newest, int) and bool(rows)
        newer = sum(row.frames / row.fps for row in rows if not trained or row.id > newest)
        return LibraryInfo(
            clips=tuple(ClipInfo(row.name, row.frames, row.fps, row.words, row.timed, row.source) for row in rows),
            seconds=seconds,
            body=body.name.partition(" ")[0] if body and rows else "",
            vocabulary=Vocabulary([(move, label.tags) for label in labels for move in label.moves]).counts,
            trained=trained,
            needs_training=newer > _STALE_SHARE * seconds,
        )

    @_mending
    def motion(self, clip: str, start: int = 0, end: int | None = None) -> Motion:
        """The take as it was added, on its own skeleton."""
        return stored_take(self._store, self._row(clip).id)[0][start:end]

    def thumbnails(self, ranges: Iterable[Match | UnnamedKind]) -> list[Array]:
        return [thumbnail(self.motion(found.clip, found.start, found.end)) for found in ranges]

    @_mending
    def spans(self, clip: str) -> list[Span]:
        """Where the clip's words happen. Timed words keep their frames."""
        index, number = self._index_of(clip)
        start, end = index.starts[number : number + 2].tolist()
        return in_take(index.within(start, end), start, index.clock(number), self._row(clip).timed)

    @_mending
    def symbols(self, clip: str) -> list[int]:
        """The clip's proto-symbols: one for each of its gestures, in order."""
        index, number = self._index_of(clip)
        return list(index.gestures_in(*index.starts[number : number + 2])[0].tolist())

    @_mending
    def draw_symbols(self, path: str | Path, clip: str | None = None) -> None:
        """An SVG of the symbol space, with its clusters and words, and of a clip's symbols along its time."""
        index, number = (self._index(), None) if clip is None else self._index_of(clip)
        draw_symbols(index, number, path)

    @_mending
    def describe(self, take: Motion) -> list[Span]:
        """The moves of a motion, in the library's words and the built-in ones. What is unsure is left unnamed."""
        return name_take(take, self._index() if self._indexed or self._store.clips() else None)

    @_mending
    def moves(self) -> list[HeldMove]:
        """What the library holds, by the user's words and by guesses, the longest first."""
        return held_moves(self._index()) if self._store.clips() else []

    @_mending
    def guesses(self, clip: str) -> list[Span]:
        """What the built-in recogniser sees in a clip, beyond what the user has said. `correct` settles one."""
        index, number = self._index_of(clip)
        return [Span(guess.name, *index.in_take(guess.start, guess.end)[1:]) for guess in open_guesses(index, [number])]

    @_mending
    def caveats(self, words: str) -> tuple[str, ...]:
        """What the user should be told of how `search` reads the words."""
        return read_text(self._index(), words).caveats

    @_mending
    def search(
        self,
        query: str | Motion,
        top: int = 10,
        per_clip: int = 1,
        mirrored: bool = False,
        part: PartName = "whole",
        published: bool = False,
        analogy: bool = True,
    ) -> list[Match]:
        """By words or by example, best first. `mirrored` also finds mirror images; `part` narrows what is compared.

        `published` is the database paper's method, with or without its `analogy`.
        """
        if not all(isinstance(count, Integral) and count > 0 for count in (top, per_clip)):
            raise PhrasebookError("The number of results must be a whole number from 1 up: correct it.")
        index = self._index()
        compared = Part.of(index.body, part)
        if published and (mirrored or part != "whole"):
            raise PhrasebookError("The published method has no mirror images or parts of the body: turn them off.")
        if mirrored and not index.body.mirror:
            raise PhrasebookError("This body has no left and right: search without mirror images.")
        if published:
            hits = containing(index, _as_symbols(index, query, analogy), top, per_clip, whole=isinstance(query, str))
        elif isinstance(query, str):
            hits = search_by_text(index, compared, read_text(index, query), mirrored, top, per_clip)
        else:
            vector = recognition_vector(to_body(_motion(query), rig_for(query.skeleton, index.body)))
            examples = [vector, mirrored_vector(index.body, vector)] if mirrored else [vector]
            hits = search_by_example(index, compared, examples, top, per_clip)
        return [_match(index, hit) for hit in hits]

    @_mending
    def unnamed(self, top: int = 10) -> list[UnnamedKind]:
        """The kinds of motion that no word covers, the most common first. `label` names one."""
        index = self._index()
        return [UnnamedKind(*index.in_take(k.start, k.end), k.seconds, k.clips) for k in unnamed_kinds(index, top)]

    @_mending
    def understand(
        self, words: str, fps: float = FPS, props: Sequence[str] = (), first_frame: float = 0
    ) -> Understanding:
        """How `generate` would read the words, and what the library lacks for them."""
        return understand(self._index(), words, fps, props, first_frame)

    @_mending
    def generate(
        self,
        words: str,
        rig: Motion | Skeleton,
        seed: int | None = None,
        shot: Shot | None = None,
        published: bool = False,
        analogy: bool = True,
    ) -> Generated:
        """New motion on the rig's own joints. With no seed, each call gives another performance."""
        index, shot = self._index(), shot or Shot()
        shot = replace(shot, fps=shot.fps or (rig.fps if isinstance(rig, Motion) else FPS))
        target = rig_for(skeleton_of(rig), index.body)
        if published:
            return sample_motion(index, decode_words(index, words, analogy), target, _seed(seed), shot)
        if shot.before is not None:
            return lead_into(index, words, target, _seed(seed), shot)
        return (generate_loop if shot.loop else generate)(index, words, target, _seed(seed), shot)

    @_mending
    def locomotion_set(
        self,
        rig: Motion | Skeleton,
        seed: int = 0,
        fps: float | None = None,
        in_place: bool = False,
        metre: float | None = None,
        progress: Progress = silent,
    ) -> LocomotionSet:
        """A game's clips for getting about. Seed 0 gives the typical performances, and any other gives varied ones."""
        index = self._index()
        fps = (rig.fps if isinstance(rig, Motion) else FPS) if fps is None else fps
        shot = Shot(fps, Shot.variety * bool(seed), in_place=in_place, metre=metre)
        cast = Cast(index, rig_for(skeleton_of(rig), index.body), _seed(seed), shot)
        return locomotion_set(cast, progress)

    @_mending
    def revise(self, made: Generated, cues: Sequence[Cue], shot: Shot | None = None) -> Generated:
        """The motion with these cues for its moves. Only those that change, or no longer fit, are performed anew."""
        shot = shot or Shot(metre=made.metre)
        rig = rig_for(made.motion.skeleton, self._index().body)
        return (revise_loop if made.loop else revise)(self._index(), made, cues, rig, shot)

    def regenerate(
        self,
        made: Generated,
        index: int,
        seed: int | None = None,
        variety: float = Shot.variety,
        shot: Shot | None = None,
    ) -> Generated:
        """The same motion, with another performance of one of its moves in the same frames."""
        old, cues = redoing(made, index, seed := _seed(seed))
        return replace(self.revise(old, cues, replace(shot or Shot(metre=made.metre), variety=variety)), seed=seed)

    @_mending
    def relabel(self, clip: str, words: str, spans: Sequence[Span] | None = None) -> None:
        """Timed words are kept unless `spans` gives others."""
        self._change(clip, lambda row: relabelled(row, words, row.timed if spans is None else spans))

    @_mending
    def label(self, clip: str, span: Span) -> None:
        """Says that a word happens in a range. Earlier timed words make room for it."""
        self._change(clip, lambda row: with_span(row, span))

    @_mending
    def judge(self, clip: str, span: Span, right: bool, mirrored: bool = False) -> None:
        """Accepts or rejects a result of a search for the span's word. Later searches rank such motion accordingly."""
        span = replace(span, word=other_side_words(span.word)) if mirrored else span
        self._change(clip, lambda row: (with_span if right else with_rejection)(row, span))

    @_mending
    def correct(self, clip: str, guess: Span, word: str) -> None:
        """Puts the user's word, or none, in the place of a guess. Motion like it is guessed accordingly from now on."""
        self._change(clip, lambda row: with_correction(row, guess, word))

    @_mending
    def rename(self, clip: str, name: str) -> None:
        with self._store.writing():
            row, name = self._row(clip), name.strip()
            if not name or (name != clip and self._store.clips(name=name)):
                raise PhrasebookError(
                    f'A clip cannot be called "{name}", which is empty or taken: choose another name.'
                )
            self._store.put_clip(replace(row, name=name))

    @_mending
    def remove(self, clip: str) -> None:
        with self._store.writing():
            self._store.remove_clip(self._row(clip).id)
            if not self._store.clips():
                for key in ("body", "symbols", "trained"):
                    self._store.set_meta(key, None)

    @property
    def _store(self) -> Store:
        return self._opened or self._open()

    @_mending
    def _open(self) -> Store:
        self._opened = store = Store(self.path)
        try:
            if store.format < FORMAT:
                migrate(store)
        except BaseException:
            self.close()
            raise
        return store

    def _index(self) -> Index:
        revision = self._store.meta("revision")
        if not self._indexed or self._indexed[0] != revision:
            self._indexed = None  # so that two are never in memory
            self._indexed = revision, build_index(self._store, lambda share, doing: self.progress(share, doing))
        return self._indexed[1]

    def _index_of(self, clip: str) -> tuple[Index, int]:
        """And the clip's number in it."""
        name, index = self._row(clip).name, self._index()
        return index, index.names.index(name)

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


def _as_symbols(index: Index, query: str | Motion, analogy: bool) -> list[int]:
    if isinstance(query, str):
        return decode_words(index, query, analogy).symbols
    seen = analyse(_motion(query), index.body)
    return list(index.symbols().hmms.recognise(gestures(seen.signals.vector, seen.edges)).tolist())


def _match(index: Index, hit: Hit) -> Match:
    words = hit.guess or " ".join(index.words_over(hit.start, hit.end))
    return Match(*index.in_take(hit.start, hit.end), hit.score, words, hit.mirrored, bool(hit.guess), hit.missing)
