"""A store's contents in memory, read again only where the file has changed."""

from functools import cache, cached_property, lru_cache, partial

import numpy as np

from ..body.model import BodyMotion
from ..body.reading import Clock, to_body
from ..body.rigging import rig_of
from ..common import Array, PhrasebookError, Progress, portion
from ..grouping.mixedness import Mixedness
from ..motion.model import Motion
from ..motion.records import motion_from_record
from ..packing import pack, unpack
from ..search.descriptors import Describer, part_columns
from ..search.windows import WordWindows
from ..symbols.corpus import Clip, Corpus
from ..symbols.model import Symbols
from ..symbols.observations import gestures
from ..symbols.word_model import WordModel
from .intake import stored_body
from .store import ClipRow, Store

_TRAINING_GESTURES = 6000  # more add time and nothing else: all the rest are only recognised
_RECOGNITION_BATCH = 4000


class Snapshot:
    """The library at one revision. Each model is worked out when it is first needed."""

    def __init__(self, revision: object, corpus: Corpus) -> None:
        self.revision, self.corpus = revision, corpus
        self.windows = cache(lambda part: WordWindows(self.words, part_columns(corpus.body, part)))
        self.describer = cache(lambda part: Describer(corpus, part_columns(corpus.body, part)))

    @cached_property
    def words(self) -> WordModel:
        return WordModel(self.corpus)


class Contents:
    """A clip's id is never used again, and its data never changes, so what is kept by id cannot go stale."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._readings: dict[int, tuple[Array, Array, Array]] = {}  # vector, edges and changes
        self._snapshot: Snapshot | None = None
        self._body_motion = lru_cache(maxsize=128)(self._read_body_motion)

    def motion(self, clip: int) -> Motion:
        return motion_from_record(unpack(self.store.data(clip, "motion")))

    def snapshot(self) -> Snapshot:
        with self.store.reading():
            revision = self.store.meta("revision")
            if self._snapshot and self._snapshot.revision == revision:
                return self._snapshot
            self._snapshot = None
            rows, body, record = self._rows(), stored_body(self.store), self.store.meta("symbols")
            if body is None or not isinstance(record, bytes):
                raise PhrasebookError("The library has not been trained yet: train it first.")
            labels = {clip: np.frombuffer(data, "<i2") for clip, data in self.store.all_data("symbols").items()}
        symbols = Symbols.from_record(unpack(record))
        labels |= self._recognised(symbols, [row.id for row in rows if row.id not in labels], lambda *_: None)
        clips = [
            Clip(
                row.name,
                Clock(row.fps, row.first, row.frames),
                *self._readings[row.id],
                labels[row.id],
                row.words,
                row.timed,
                row.rejected,
                partial(self._mixedness, row.id),
                partial(self._body_motion, row.id),
            )
            for row in rows
        ]
        self._snapshot = Snapshot(revision, Corpus(body, symbols, clips))
        return self._snapshot

    def train(self, progress: Progress) -> None:
        progress(0, "Reading the library")
        from ..symbols.training import train_symbols  # hmmlearn and scikit-learn take long to import

        with self.store.reading():
            clips = [row.id for row in self._rows()]
        counts = np.array([len(self._readings[clip][1]) - 1 for clip in clips])
        chosen = np.random.default_rng(0).permutation(counts.sum()) < _TRAINING_GESTURES
        sample = [
            gesture.copy()
            for clip, wanted in zip(clips, np.split(chosen, counts.cumsum()))
            if wanted.any()
            for gesture, keep in zip(gestures(*self._readings[clip][:2]), wanted)
            if keep
        ]
        symbols = train_symbols(sample, portion(progress, 0.1, 0.7))
        labels = self._recognised(symbols, clips, portion(progress, 0.7, 1))
        with self.store.writing():
            self.store.set_meta("symbols", pack(symbols.to_record()))
            self.store.replace_data(
                "symbols", ((clip, found.astype("<i2").tobytes()) for clip, found in labels.items())
            )

    def _rows(self) -> list[ClipRow]:
        rows = self.store.clips()
        if not rows:
            raise PhrasebookError("The library is empty: add some clips first.")
        self._readings = {
            row.id: self._readings.get(row.id) or unpack(self.store.data(row.id, "reading")) for row in rows
        }
        return rows

    def _recognised(self, symbols: Symbols, clips: list[int], progress: Progress) -> dict[int, Array]:
        labels: dict[int, Array] = {}
        waiting: dict[int, list[Array]] = {}
        for done, clip in enumerate(clips, 1):
            waiting[clip] = gestures(*self._readings[clip][:2])
            if done == len(clips) or sum(map(len, waiting.values())) >= _RECOGNITION_BATCH:
                found = symbols.hmms.recognise([gesture for batch in waiting.values() for gesture in batch])
                labels |= dict(zip(waiting, np.split(found, np.cumsum([len(batch) for batch in waiting.values()]))))
                waiting = {}
                progress(done / len(clips), "Recognising gestures")
        return labels

    def _mixedness(self, clip: int) -> Mixedness:
        return Mixedness(*unpack(self.store.data(clip, "mixedness")))

    def _read_body_motion(self, clip: int) -> BodyMotion:
        motion = self.motion(clip)
        return to_body(motion, rig_of(motion.skeleton), whole=True)
