"""Putting takes into the store: a whole batch or none of it, and only what has changed."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from ..body.body import Body
from ..body.rigging import BoneMaps, with_remembered_roles
from ..common import PhrasebookError, Progress, Span, silent
from ..language.file_names import words_from_name
from ..motion.bvh_reader import MAX_BYTES, read_bvh
from ..motion.motion import Skeleton
from ..motion.versions import FrameMap
from .analysis import analyse, clip_data, rig_for, store_body, stored_body
from .folders import BLENDER_SUFFIXES, list_folder
from .identity import Identity, Recogniser
from .labelling import as_given, relabelled, with_users_labels
from .labels_file import Labels
from .results import Intake, Take
from .store import ClipRow, Store

# Reads files that need Blender. For each in turn, it gives its takes or the reason that there are none.
Importer = Callable[[list[Path]], Iterator[list[Take] | str]]


def with_words(take: Take, name: str) -> Take:
    """Without markers such as F_01 that say nothing, and with the words of `name` if it then has none."""
    spans = [span for span in take.spans if words_from_name(span.word)]
    return replace(take, spans=spans, words=take.words or ("" if spans else words_from_name(name)))


@dataclass(frozen=True)
class _Entry:
    row: ClipRow
    listed: bool  # whether its labels are from a labels.csv
    identity: Identity | None = None  # None for a clip whose file has not changed, and so has no staged data


@dataclass(frozen=True)
class _Kind:
    """The entries of one Body."""

    body: Body
    skeleton: Skeleton
    numbers: list[int]


class Batch:
    """Gathers takes outside the library, and then commits them in one short transaction."""

    def __init__(self, store: Store, bone_maps: BoneMaps, overwrite_labels: bool) -> None:
        self.store, self.bone_maps, self.overwrite_labels = store, bone_maps, overwrite_labels
        self.body, self.report, self.recogniser = stored_body(store), Intake(), Recogniser(store)
        self.entries: list[_Entry] = []
        self.kinds: list[_Kind] = []
        self.claimed: dict[int, str] = {}  # the clips that this batch has put, and the labels that each came with

    def take(self, take: Take, digest: str = "", listed: bool = False) -> None:
        """`digest` is that of its file, if it was read from one."""
        motion, open_action = with_remembered_roles(take.motion, self.bone_maps), bool(take.part and not digest)
        if not digest:
            described = repr((motion.fps, motion.skeleton.names, motion.skeleton.roles, list(take.cuts))).encode()
            digest = hashlib.sha256(described + motion.rotations.tobytes() + motion.translations.tobytes()).hexdigest()
        analysis = analyse(motion, self.body, take.cuts)
        first = analysis.clock.first
        row = ClipRow(0, take.name, take.name, take.source, take.part, digest, motion.fps, first, len(motion))
        identity = self.recogniser.identify(row, motion, open_action)
        row = self._as_given(row, take.words, take.spans, [old for old, _ in self.recogniser.earlier(row, identity)])
        self.store.stage(len(self.entries), clip_data(motion, analysis))
        body = analysis.signals.motion.body
        if not any(kind.body.same_kind(body) for kind in self.kinds):
            self.kinds.append(_Kind(body, motion.skeleton, []))
        next(kind for kind in self.kinds if kind.body.same_kind(body)).numbers.append(len(self.entries))
        self.entries.append(_Entry(row, listed, identity))

    def bvh(self, path: Path, words: str, spans: Sequence[Span], name: str = "", labels: Labels | None = None) -> None:
        """`labels` take the place of the words and spans."""
        source, digest = str(path.resolve()), _digest(path)
        if known := self.store.clips(source=source, digest=digest):
            self._known(known[0], words, spans, labels)
        else:
            take = Take(name or path.stem, read_bvh(path), words, spans, source=source)
            self.take(_labelled(take, labels), digest, bool(labels))

    def paths(self, paths: Sequence[Path], words: str | None) -> None:
        """BVH files and folders."""
        for path in paths:
            with self.noting(str(path)):
                if path.is_dir():
                    self.folder(path, None, silent)
                else:
                    self.bvh(path, words_from_name(path.stem) if words is None else words, ())

    def folder(self, folder: Path, importer: Importer | None, progress: Progress) -> None:
        listing, foreign = list_folder(folder), dict[Path, str]()
        self.report.failed += listing.strays
        for done, (path, labels) in enumerate(listing.files.items()):
            progress((done - len(foreign)) / len(listing.files), f"Adding {path.name}")
            with self.noting(str(path)):
                if path.suffix.lower() not in BLENDER_SUFFIXES:
                    self.bvh(path, words_from_name(path.stem), (), labels=labels)
                elif known := self.store.clips(source=str(path.resolve()), digest=(digest := _digest(path))):
                    for row, own in zip(known, self._shared_out(labels, path, [row.part for row in known])):
                        with self.noting(str(path)):
                            self._known(row, "", (), own)
                elif importer:
                    foreign[path] = digest
                else:
                    raise PhrasebookError(
                        f"{path.name} can be read only by Blender: add the folder from Blender's Library page."
                    )
        for done, (path, takes) in enumerate(zip(foreign, importer(list(foreign)) if importer and foreign else ())):
            progress(1 - (len(foreign) - done) / len(listing.files), f"Adding {path.name}")
            if isinstance(takes, str):
                self.report.failed.append((str(path), takes))
                continue
            for take, own in zip(takes, self._shared_out(listing.files[path], path, [take.part for take in takes])):
                with self.noting(str(path)):
                    self.take(_labelled(_from_file(take, path, alone=len(takes) == 1), own), foreign[path], bool(own))

    def commit(self) -> None:
        body, others = self._settle_body()
        with self.store.writing():
            held = stored_body(self.store)
            if held and body and not held.same_kind(body):
                raise PhrasebookError(
                    "Another program has put motion of another body in the library: use a new library."
                )
            if body and not held:
                store_body(self.store, body)
            rows = (entry.row for entry in self.entries)
            placed = [bool(row.part and self.store.clips(source=row.source, part=row.part)) for row in rows]
            for number in sorted(
                range(len(placed)), key=lambda n: not placed[n]
            ):  # before a copy can claim their clips
                if number not in others:
                    self._put(number, self.entries[number])

    def _known(self, row: ClipRow, words: str, spans: Sequence[Span], labels: Labels | None) -> None:
        words, spans = labels.at(row.fps, row.frames) if labels else (words, spans)
        self.entries.append(_Entry(self._as_given(row, words, spans, [row]), bool(labels)))

    def _as_given(self, row: ClipRow, words: str, spans: Sequence[Span], earlier: list[ClipRow]) -> ClipRow:
        return as_given(row, words, spans, [] if self.overwrite_labels else earlier[:1])

    def _shared_out(self, labels: Labels | None, path: Path, actions: list[str]) -> Sequence[Labels | None]:
        if not labels:
            return [None] * len(actions)
        shares, faults = labels.by_action(actions)
        self.report.failed += [(str(path), fault) for fault in faults]
        return shares

    def _settle_body(self) -> tuple[Body | None, set[int]]:
        """A new library is for the Body that most takes have, so a prop cannot claim it. Also gives those left out."""
        if not self.kinds:
            return self.body, set()
        chosen, others = max(self.kinds, key=lambda kind: (len(kind.numbers), kind.body.is_human)), set[int]()
        for kind in self.kinds:
            for number in () if kind is chosen else kind.numbers:
                row = self.entries[number].row
                with self.noting(row.source or row.name):
                    rig_for(kind.skeleton, self.body or chosen.body)
                    continue
                others.add(number)
        return self.body or chosen.body, others

    def _put(self, number: int, entry: _Entry) -> None:
        row, candidates = entry.row, self._earlier(entry)
        for old, frames in candidates:
            merged, whole = with_users_labels(entry.row, old, frames, self.overwrite_labels, entry.listed)
            if whole:
                merged = replace(merged, id=old.id, name=old.name)
                if old.id in self.claimed:  # a copy of a take of this same batch
                    merged = old
                elif merged.digest != old.digest:
                    self.store.remove_clip(old.id)
                    self._adopt(number, entry, merged)
                else:
                    self.claimed[self.store.put_clip(merged)] = entry.row.given
                (self.report.unchanged if merged == old else self.report.updated).append(old.name)
                return
            row = merged if old is candidates[0][0] else row  # the old clip stays, and lends what still holds
        if entry.identity:
            with self.noting(row.source or row.name):
                names = (row.stem if n == 1 else f"{row.stem} ({n})" for n in count(1))
                row = replace(row, name=next(name for name in names if not self.store.clips(name=name)))
                self._adopt(number, entry, relabelled(row, row.words, row.timed))
                self.report.added.append(row.name)

    def _earlier(self, entry: _Entry) -> list[tuple[ClipRow, FrameMap]]:
        """A clip stands for one take of a batch, and for copies of it that say the same."""
        row, identity = entry.row, entry.identity
        if identity is None:
            return [(old, FrameMap.unchanged(old.frames)) for old in self.store.clips(id=row.id)]
        return [
            (old, frames)
            for old, frames in self.recogniser.earlier(row, identity)
            if old.id not in self.claimed or (self.claimed[old.id] == row.given and old.id not in identity.versions)
        ]

    def _adopt(self, number: int, entry: _Entry, row: ClipRow) -> None:
        clip = self.store.put_clip(replace(row, id=0))
        self.store.adopt(number, clip)
        self.claimed[clip] = entry.row.given

    @contextmanager
    def noting(self, source: str) -> Iterator[None]:
        """A bad file is listed, and the rest go on. A fault of the library itself stops them all."""
        try:
            yield
        except PhrasebookError as error:
            if isinstance(error.__cause__, sqlite3.Error):
                raise
            self.report.failed.append((source, error.about(Path(source).name)))


def _from_file(take: Take, path: Path, alone: bool) -> Take:
    """A file's only take has the file's name. Each of several has its action's."""
    take = with_words(take, path.stem if alone and words_from_name(path.stem) else take.name)
    return replace(take, name=path.stem if alone else take.name, source=str(path.resolve()))


def _labelled(take: Take, labels: Labels | None) -> Take:
    words, spans = labels.at(take.motion.fps, len(take.motion)) if labels else (take.words, take.spans)
    return replace(take, words=words, spans=spans)


def _digest(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise PhrasebookError(f"{path.name} is larger than the limit of {MAX_BYTES // 10**9} GB: split the take.")
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise PhrasebookError(f"Cannot read {path} ({error.strerror}): check the path.") from error
