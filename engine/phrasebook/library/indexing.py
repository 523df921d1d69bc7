"""Building a library's Index from what is stored, and making whatever of that is absent, out of date or damaged."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import Any

import numpy as np

from ..body.body import Body, BodyMotion
from ..body.features import vector_width
from ..body.retarget_to_body import Clock, to_body
from ..body.rigging import rig_of
from ..common import Array, PhrasebookError, Progress
from ..grouping.scatter import KernelScatter
from ..index.descriptors import describe_ranges
from ..index.ends import ENDS
from ..index.frames import Frames
from ..index.gists import Gists
from ..index.index import EDGE, Examples, Index
from ..index.occurrences import Occurrence, body_range, find_occurrences
from ..index.parts import Part, PartName
from ..index.windows import WINDOW, Windows, example_ranges, sketched_windows
from ..language.labels import read_label
from ..language.vocabulary import Vocabulary
from ..meaning.evidence import Evidence, rows
from ..meaning.naming import Named
from ..meaning.states import window_states
from ..packing import pack, unpack
from ..symbols.observations import gestures
from ..symbols.proto_symbols import Symbols, SymbolSettings
from .analysis import analyse, derived_data, stored_body
from .keyed_clips import has_its_names_words, keyed_clips
from .seals import sealed, unsealed
from .starter_clips import from_starter
from .store import Store
from .takes import stored_take

_CLIPS_AT_ONCE = 128  # that are made and stored together, so that a job which is stopped carries on from there
Maker = Callable[[list[int]], list[bytes]]  # for the numbers of some clips, one kind of their data


def build_index(store: Store, progress: Progress) -> Index:
    return _Builder(store, progress).index


def train(store: Store, progress: Progress) -> None:
    """Learns the symbols anew, and leaves nothing for the next search to make."""
    builder = _Builder(store, progress)
    builder.examples("whole")
    builder.states()
    record = builder.learnt_symbols()
    found = builder.recognised(record)(builder.all)
    with store.writing():
        store.set_meta("symbols", record)
        store.set_meta("trained", builder.rows[-1].id)
        store.put_data((row.id, "symbols", sealed(its, record[:4].hex())) for row, its in zip(builder.rows, found))


class _Builder:
    """Clips are numbered in the order of adding. A clip's id is never used again, and its take never changes."""

    def __init__(self, store: Store, progress: Progress) -> None:
        self.store, self.progress, self.rows, body = store, progress, store.clips(), stored_body(store)
        if not self.rows or body is None:
            raise PhrasebookError("The library is empty: add some clips first.")
        self.body: Body = body
        self.all = list(range(len(self.rows)))
        self.edges, self.first_edges = _joined(self._each("edges", self.all, self._analysed("edges")), EDGE)
        self.starts = np.r_[0, self.edges["frame"][self.first_edges[1:] - 1].cumsum(dtype=np.int64)]
        ends = np.frombuffer(b"".join(self._each("ends", self.all, self._analysed("ends"))), ENDS)
        self.keyed, self.poses = keyed_clips(self.rows, ends)
        labelled = [(n, row) for n, row in enumerate(self.rows) if row.words or row.timed]
        self.labels = {n: ascii((row.words, row.timed, n in self.keyed and row.stem)) for n, row in labelled}
        self.symbols_record = cache(self._symbols_record)
        self.index = self._index()

    def _index(self) -> Index:
        frames = self.edges["frame"] + self.starts[:-1].repeat(np.diff(self.first_edges))
        opens = np.r_[np.diff(frames) > 0, False]  # a clip's last edge is the next one's first
        records = json.loads(b"[%b]" % b",".join(self._each("words", list(self.labels), self._words, self.labels)))
        occurrences = [
            Occurrence.from_record(record, origin)
            for origin, its in zip(self.starts[list(self.labels)].tolist(), records)
            for record in its
        ]
        return Index(
            body=self.body,
            names=[row.name for row in self.rows],
            of_starter=cache(lambda: np.isin([row.id for row in self.rows], list(from_starter(self.rows)))),
            clock=self._clock,
            starts=self.starts,
            gesture_edges=np.r_[frames[opens], self.starts[-1]],
            activity_edges=np.sort(np.r_[self.starts, frames[self.edges["change"] > 0]]),
            postures=np.stack([self.edges["postures"][opens, 1], self.edges["postures"][np.roll(opens, 1), 0]], 1),
            occurrences=occurrences,
            rejections=list(self._rejections()),
            vocabulary=Vocabulary([(found.move, found.tags) for found in occurrences], [row.name for row in self.rows]),
            keyed=self.keyed,
            poses=self.poses,
            take=lambda clip: stored_take(self.store, self.rows[clip].id)[0],
            frames=Frames(self.starts, vector_width(self.body), self._vector),
            motion=lru_cache(maxsize=128)(self._motion),
            windows=cache(self._windows),
            examples=cache(self.examples),
            evidence=cache(self._evidence),
            guesses=self._guesses,
            gists=cache(lambda: Gists(self.starts, self._clip_evidence)),
            symbols=cache(lambda: Symbols.from_record(unpack(self.symbols_record()[4:]))),
            gesture_symbols=cache(self._gesture_symbols),
            states=cache(self.states),
        )

    def _each(self, kind: str, clips: list[int], make: Maker, inputs: dict[int, str] | None = None) -> list[bytes]:
        """One kind of data for these clips. What does not open is made, and stored for the next time."""
        ids, inputs = [self.rows[clip].id for clip in clips], inputs or {}
        stored = self.store.all_data(kind) if len(ids) > 1 else {id_: self.store.data(id_, kind) for id_ in ids}
        found = {clip: unsealed(stored.pop(id_, None), inputs.get(clip, "")) for clip, id_ in zip(clips, ids)}
        lacking = [clip for clip, data in found.items() if data is None]
        for done in range(0, len(lacking), _CLIPS_AT_ONCE):
            self.progress(done / len(lacking), "Bringing the index up to date")
            found.update(zip(batch := lacking[done : done + _CLIPS_AT_ONCE], made := make(batch)))
            self.store.keep((self.rows[n].id, kind, sealed(data, inputs.get(n, ""))) for n, data in zip(batch, made))
        return [data or b"" for data in found.values()]

    def _analysed(self, kind: str) -> Maker:
        """One analysis gives several kinds, and all are kept."""

        def of(clip: int) -> dict[str, bytes]:
            motion, cuts = stored_take(self.store, self.rows[clip].id)
            try:
                return derived_data(motion, analyse(motion, self.body, cuts))
            except PhrasebookError as error:
                raise PhrasebookError(f'The clip "{self.rows[clip].name}" must be removed. {error}') from error

        def make(clips: list[int]) -> list[bytes]:
            made = [of(clip) for clip in clips]
            self.store.keep((self.rows[n].id, *item) for n, its in zip(clips, made) for item in its.items())
            return [its[kind][4:] for its in made]

        return make

    def _one(self, kind: str, clip: int) -> bytes:
        return self._each(kind, [clip], self._analysed(kind))[0]

    def _clock(self, clip: int) -> Clock:
        return Clock(self.rows[clip].fps, int(self.edges["take_frame"][self.first_edges[clip]]), self.rows[clip].frames)

    def _vector(self, clip: int) -> Array:
        return np.frombuffer(self._one("vector", clip), np.float32).reshape(-1, vector_width(self.body))

    def _clip_evidence(self, clip: int) -> Array:
        return np.frombuffer(self._one("evidence", clip), np.uint8).reshape(-1, len(rows())).T

    def _motion(self, clip: int) -> BodyMotion:
        motion, _ = stored_take(self.store, self.rows[clip].id)
        return to_body(motion, rig_of(motion.skeleton), whole=True)

    def _words(self, clips: list[int]) -> list[bytes]:
        def of(clip: int) -> bytes:
            row, mixedness = self.rows[clip], cache(lambda: KernelScatter(*unpack(self._one("mixedness", clip))))
            move = self.keyed[clip].titles[0].as_label() if clip in self.keyed and has_its_names_words(row) else None
            found = find_occurrences(self._clock(clip), move or row.words, row.timed, mixedness)
            return json.dumps([one.to_record() for one in found]).encode()

        return [of(clip) for clip in clips]

    def _rejections(self) -> Iterator[Occurrence]:
        for clip, row in enumerate(self.rows):
            for span in row.rejected:
                start, end = (int(self.starts[clip]) + frame for frame in body_range(self._clock(clip), span))
                yield from (Occurrence(start, end, move, (), 0, 1) for move in read_label(span.word).moves)

    def _windows(self, name: PartName) -> Windows:
        part = Part.of(self.body, name)

        def of(clip: int) -> bytes:
            first, last = np.searchsorted(self.index.activity_edges, self.starts[clip : clip + 2])
            edges = self.index.activity_edges[first : last + 1] - self.starts[clip]
            return sketched_windows(self._vector(clip), edges, part).tobytes()

        records, firsts = _joined(self._each(f"windows {name}", self.all, lambda clips: [*map(of, clips)]), WINDOW)
        origins = self.starts[:-1].repeat(np.diff(firsts))
        return Windows(origins + records["start"], origins + records["end"], records)

    def examples(self, name: PartName) -> Examples:
        part, (ranges, uses) = Part.of(self.body, name), example_ranges(*self.index.word_ranges.T)
        owners = self.index.clip_at(ranges[:, 0])

        def of(clip: int) -> bytes:
            its = ranges[slice(*np.searchsorted(owners, [clip, clip + 1]))] - self.starts[clip]
            return describe_ranges(self._vector(clip), its[:, 0], its[:, 1], part).astype(np.float16).tobytes()

        data = b"".join(self._each(f"examples {name}", list(self.labels), lambda c: [*map(of, c)], self.labels))
        descriptors = np.frombuffer(data, np.float16).reshape(len(ranges), -1) if data else np.empty((0, 0))
        return Examples(ranges, uses, descriptors).thinned(self.index.vocabulary.wordings)

    def _evidence(self) -> Evidence:
        window = np.dtype((np.uint8, len(rows())))
        table, firsts = _joined(self._each("evidence", self.all, self._analysed("evidence")), window)
        return Evidence(table.T, firsts[:-1])

    def _guesses(self, clips: Sequence[int]) -> list[Named]:
        records = json.loads(b"[%b]" % b",".join(self._each("guesses", list(clips), self._analysed("guesses"))))
        return [
            Named(name, move, origin + start, origin + end, *rest)
            for origin, its in zip(self.starts[list(clips)].tolist(), records)
            for name, move, start, end, *rest in its
        ]

    def states(self) -> Array:
        def of(clip: int) -> bytes:
            return window_states(self.body, self._vector(clip)).tobytes()

        return np.frombuffer(b"".join(self._each("states", self.all, lambda clips: [*map(of, clips)])), np.uint8)

    def _gestures(self, clip: int) -> list[Array]:
        return gestures(self._vector(clip), self.edges["frame"][self.first_edges[clip] : self.first_edges[clip + 1]])

    def learnt_symbols(self) -> bytes:
        from ..symbols.learning import train_symbols  # hmmlearn and scikit-learn take long to import

        self.progress(0, "Learning symbols")
        settings, counts = SymbolSettings(), np.diff(self.first_edges) - 1
        chosen = np.random.default_rng(0).permutation(counts.sum()) < settings.most_gestures
        sample = [
            gesture.copy()
            for clip, wanted in enumerate(np.split(chosen, counts.cumsum()))
            if wanted.any()
            for gesture, keep in zip(self._gestures(clip), wanted)
            if keep
        ]
        return sealed(pack(train_symbols(sample, settings, self.progress).to_record()))

    def recognised(self, record: bytes) -> Maker:
        hmms = Symbols.from_record(unpack(record[4:])).hmms

        def make(clips: list[int]) -> list[bytes]:
            found = []
            for done in range(0, len(clips), _CLIPS_AT_ONCE):
                self.progress(done / len(clips), "Recognising gestures")
                each = [self._gestures(clip) for clip in clips[done : done + _CLIPS_AT_ONCE]]
                symbols = iter(hmms.recognise([gesture for its in each for gesture in its]).tolist())
                found += [bytes(islice(symbols, len(its))) for its in each]
            return found

        return make

    def _symbols_record(self) -> bytes:
        if self.store.meta("trained") is None:
            raise PhrasebookError("The library has not been trained yet: train it first.")
        if not unsealed(record := self.store.meta("symbols")):
            self.store.keep(symbols=(record := self.learnt_symbols()))
        return bytes(record)

    def _gesture_symbols(self) -> Array:
        record = self.symbols_record()
        found = self._each("symbols", self.all, self.recognised(record), dict.fromkeys(self.all, record[:4].hex()))
        return np.frombuffer(b"".join(found), np.uint8).astype(int)


def _joined(parts: Sequence[bytes], record: np.dtype[Any]) -> tuple[Array, Array]:
    """All their records, and where those of each part start, and the last ends."""
    return np.frombuffer(b"".join(parts), record), np.cumsum([0, *map(len, parts)]) // record.itemsize
