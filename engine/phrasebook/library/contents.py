"""A store's contents in memory, read again only where the file has changed."""

from functools import cache, cached_property, lru_cache, partial

from ..body.body import Body, BodyMotion
from ..body.retarget_to_body import Clock, to_body
from ..body.rigging import rig_of
from ..common import Array, PhrasebookError
from ..grouping.scatter import KernelScatter
from ..motion.motion import Motion
from ..motion.records import motion_from_record
from ..packing import unpack
from ..search.by_example import ExampleSearch
from ..search.parts import Part
from ..search.windows import WordWindows
from ..symbols.corpus import Clip, Corpus
from ..symbols.model import Symbols
from ..symbols.word_model import WordModel
from .body_record import stored_body
from .readings import Readings, read_all
from .store import ClipRow, Store
from .training import recognise


class Snapshot:
    """The library at one revision. Each model is worked out when it is first needed."""

    def __init__(self, revision: object, corpus: Corpus) -> None:
        self.revision, self.corpus = revision, corpus
        self.windows = cache(lambda part: WordWindows(self.words, Part.of(corpus.body, part)))
        self.by_example = cache(lambda part: ExampleSearch(corpus, Part.of(corpus.body, part)))

    @cached_property
    def words(self) -> WordModel:
        return WordModel(self.corpus)


class Contents:
    """A clip's id is never used again, and its data never changes, so what is kept by id cannot go stale."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._readings: Readings | None = None
        self._snapshot: Snapshot | None = None
        self._body_motion = lru_cache(maxsize=128)(self._read_body_motion)

    def motion(self, clip: int) -> Motion:
        return motion_from_record(unpack(self.store.data(clip, "motion")))

    def readings(self) -> Readings:
        with self.store.reading():
            return self._read()[2]

    def snapshot(self) -> Snapshot:
        with self.store.reading():
            revision = self.store.meta("revision")
            if self._snapshot and self._snapshot.revision == revision:
                return self._snapshot
            self._snapshot = None
            rows, body, readings = self._read()
            record, recognised = self.store.meta("symbols"), read_all(self.store, "symbols")
        if not isinstance(record, bytes):
            raise PhrasebookError("The library has not been trained yet: train it first.")
        symbols = Symbols.from_record(unpack(record))
        recognised |= recognise(symbols, readings, [row.id for row in rows if row.id not in recognised])
        clips = [self._clip(row, readings, recognised[row.id]) for row in rows]
        self._snapshot = Snapshot(revision, Corpus(body, symbols, clips, readings.frames))
        return self._snapshot

    def _read(self) -> tuple[list[ClipRow], Body, Readings]:
        rows, body = self.store.clips(), stored_body(self.store)
        if not rows or body is None:
            raise PhrasebookError("The library is empty: add some clips first.")
        if self._readings is None or list(self._readings.edges) != [row.id for row in rows]:
            self._readings = self._snapshot = None  # so that two copies are never in memory
            self._readings = Readings.read(self.store, body)
        return rows, body, self._readings

    def _clip(self, row: ClipRow, readings: Readings, symbols: Array) -> Clip:
        return Clip(
            name=row.name,
            clock=Clock(row.fps, row.first, row.frames),
            edges=readings.edges[row.id],
            changes=readings.changes[row.id],
            symbols=symbols,
            words=row.words,
            timed=row.timed,
            rejected=row.rejected,
            mixedness=partial(self._mixedness, row.id),
            motion=partial(self._body_motion, row.id),
        )

    def _mixedness(self, clip: int) -> KernelScatter:
        return KernelScatter(*unpack(self.store.data(clip, "mixedness")))

    def _read_body_motion(self, clip: int) -> BodyMotion:
        motion = self.motion(clip)
        return to_body(motion, rig_of(motion.skeleton), whole=True)
