"""Putting takes into the store: a whole batch or none of it, and only what has changed."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path

from ..body.rigging import BoneMaps, with_remembered_roles
from ..common import PhrasebookError, Progress, Span
from ..language.file_names import words_from_name
from ..motion.bvh_reader import MAX_BYTES, read_bvh
from .analysis import analyse, clip_data
from .body_record import store_body, stored_body
from .folders import BLENDER_SUFFIXES, list_folder
from .labelling import as_given, with_users_labels
from .labels_file import Labels
from .results import Intake, Take
from .store import ClipRow, Store

# Reads files that need Blender. For each in turn, it gives its takes or the reason that there are none.
Importer = Callable[[list[Path]], Iterator[list[Take] | str]]


def with_words(take: Take, name: str) -> Take:
    """Without markers such as F_01 that say nothing, and with the words of `name` if it then has none."""
    spans = [span for span in take.spans if words_from_name(span.word)]
    return replace(take, spans=spans, words=take.words or ("" if spans else words_from_name(name)))


class Batch:
    """Gathers takes outside the library, and then commits them in one short transaction."""

    def __init__(self, store: Store, bone_maps: BoneMaps, overwrite_labels: bool) -> None:
        self.store, self.bone_maps, self.overwrite_labels = store, bone_maps, overwrite_labels
        self.body, self.report = stored_body(store), Intake()
        self.rows: list[tuple[ClipRow, bool]] = []  # and whether its data is staged

    def take(self, take: Take, digest: str = "") -> None:
        motion = with_remembered_roles(take.motion, self.bone_maps)
        if not digest:
            described = repr((motion.fps, motion.skeleton.names, motion.skeleton.roles, list(take.cuts))).encode()
            digest = hashlib.sha256(described + motion.rotations.tobytes() + motion.translations.tobytes()).hexdigest()
        row = ClipRow(0, take.name, take.name, take.source, take.part, digest, motion.fps, 0, len(motion))
        row = as_given(row, take.words, take.spans)
        analysis = analyse(motion, self.body, take.cuts)
        self.body = self.body or analysis.signals.motion.body
        self.store.stage(len(self.rows), clip_data(motion, analysis))
        self.rows.append((replace(row, first=analysis.clock.first), True))

    def bvh(self, path: Path, words: str, spans: Sequence[Span], name: str = "") -> None:
        source, digest = str(path.resolve()), _digest(path)
        if known := self.store.clips(source=source, digest=digest):
            self.rows.append((as_given(known[0], words, spans), False))
        else:
            self.take(Take(name or path.stem, read_bvh(path), words, spans, source=source), digest)

    def folder(self, folder: Path, importer: Importer | None, progress: Progress) -> None:
        listing, foreign = list_folder(folder), dict[Path, str]()
        self.report.failed += listing.strays
        for done, (path, labels) in enumerate(listing.files.items()):
            progress((done - len(foreign)) / len(listing.files), f"Adding {path.name}")
            with self.noting(str(path)):
                if path.suffix.lower() not in BLENDER_SUFFIXES:
                    self.bvh(path, *_words(labels, path.stem))
                elif known := self.store.clips(source=str(path.resolve()), digest=(digest := _digest(path))):
                    self.rows += [(as_given(row, *_words(labels)) if labels else row, False) for row in known]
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
            for take in takes:
                with self.noting(str(path)):
                    self.take(_from_file(take, path, listing.files[path], alone=len(takes) == 1), foreign[path])

    def commit(self) -> None:
        with self.store.writing():
            held = stored_body(self.store)
            if held and self.body and not held.same_kind(self.body):
                raise PhrasebookError(
                    "Another program has put motion of another body in the library: use a new library."
                )
            if self.body and not held:
                store_body(self.store, self.body)
            for number, (row, staged) in enumerate(self.rows):
                self._put(number, row, staged)

    def _put(self, number: int, row: ClipRow, staged: bool) -> None:
        old = self._earlier(row)
        if old is None:
            if staged:
                names = (row.stem if n == 1 else f"{row.stem} ({n})" for n in count(1))
                row = replace(row, name=next(name for name in names if not self.store.clips(name=name)))
                self.store.adopt(number, self.store.put_clip(row))
                self.report.added.append(row.name)
            return
        row = with_users_labels(replace(row, id=old.id, name=old.name), old, self.overwrite_labels)
        if staged and row.digest != old.digest:
            self.store.remove_clip(old.id)
            self.store.adopt(number, self.store.put_clip(replace(row, id=0)))
        else:
            self.store.put_clip(row)
        (self.report.unchanged if row == old else self.report.updated).append(row.name)

    def _earlier(self, row: ClipRow) -> ClipRow | None:
        """This clip as it was before: from the same place, or the same motion from a place that is gone."""
        if row.source and (same_place := self.store.clips(source=row.source, part=row.part)):
            return same_place[0]
        twins = self.store.clips(digest=row.digest, stem=row.stem, part=row.part)
        return next((twin for twin in twins if not (twin.source and Path(twin.source).exists())), None)

    @contextmanager
    def noting(self, source: str) -> Iterator[None]:
        """A bad file is listed, and the rest go on. A fault of the library itself stops them all."""
        try:
            yield
        except PhrasebookError as error:
            if isinstance(error.__cause__, sqlite3.Error):
                raise
            self.report.failed.append((source, error.about(Path(source).name)))


def _from_file(take: Take, path: Path, labels: Labels | None, alone: bool) -> Take:
    """A file's only take has the file's name. Each of several has its action's."""
    if labels:
        words, spans = _words(labels)
        take = replace(take, words=words, spans=spans)
    else:
        take = with_words(take, path.stem if alone and words_from_name(path.stem) else take.name)
    return replace(take, name=path.stem if alone else take.name, source=str(path.resolve()))


def _words(labels: Labels | None, name: str = "") -> tuple[str, Sequence[Span]]:
    return (", ".join(labels.words), labels.spans) if labels else (words_from_name(name), ())


def _digest(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise PhrasebookError(f"{path.name} is larger than the limit of {MAX_BYTES // 10**9} GB: split the take.")
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise PhrasebookError(f"Cannot read {path} ({error.strerror}): check the path.") from error
