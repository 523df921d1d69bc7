"""From steps to a Body's motion: search, play, time, warp and check, and after a miss search again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np

from ..body.body import FPS, BodyMotion
from ..body.features import recognition_vector
from ..body.rig import Rig
from ..common import Array, PhrasebookError
from ..language.limits import MAX_SECONDS
from ..meaning.states import State
from ..plan.plan import Step
from .as_drawn import is_all_drawn, own_bones
from .assembly import Assembly, assembled
from .checking import Check, Fault, blended_postures
from .drawn_pieces import fitted
from .excerpts import Excerpt, Key
from .fitting import Piece
from .footage import Footage
from .joins import SETTLING
from .layering import layer_pieces, layered
from .planning import Planner
from .planting import grounded
from .playing import played
from .repertoire import LackError, Repertoire
from .scheduling import Schedule
from .search import Search
from .tasks import Task
from .track import Track
from .warping import sway_of, warped


@dataclass(frozen=True, eq=False)
class Performance:
    made: Assembly  # whose track meets every amount, on the rig's own legs
    layers: Mapping[int, list[Piece]]  # by span
    notes: tuple[str, ...]
    carries_on: bool  # from a pose that is given

    @property
    def sway(self) -> float:
        """Of the hips at the first frame, from the way that the body faces."""
        return 0 if self.carries_on else sway_of(self.made.pieces[0], self.made.pieces[0].entry)


@dataclass(frozen=True, eq=False)
class Performer:
    repertoire: Repertoire
    rig: Rig
    metre: float  # in leg lengths
    variety: float
    seed: int
    opening: BodyMotion | None = None  # the last frames of the motion that it carries on from
    close: BodyMotion | None = None  # the first frames of the motion that it leads into
    loop: bool = False
    failed: set[Key] = field(default_factory=set)

    def perform(self, steps: Sequence[Step], schedule: Schedule) -> Performance:
        faults: list[Fault] = []
        steps = [Planner(self.repertoire, self.metre).with_its_stay(step) for step in steps]
        if self.loop or self.close:
            steps = [replace(step, stays_down=False) for step in steps]

        for _ in range(self.repertoire.method.tries):
            try:
                performance, found = self._attempt(steps, schedule)
            except LackError:
                if not faults:
                    raise
                break
            if not found:
                return performance
            faults = faults or found
            self.failed.update(fault.excerpt.key for fault in found)
        raise PhrasebookError(faults[0].message)

    def tasks(self, steps: Sequence[Step]) -> list[Task]:
        return Planner(self.repertoire, self.metre, self.failed).tasks(steps, state_at(self.opening, -1))

    def _attempt(self, steps: Sequence[Step], schedule: Schedule) -> tuple[Performance, list[Fault]]:
        made = self._assembled(steps)
        for _ in range(2 if schedule.pins else 0):  # how long the links take is known only once there is a path
            made = self._assembled(schedule.shared_out(steps, made))
        notes = self._blends(made)
        lengths, gaps = schedule.lengths(steps, made)
        tempos = {span: length / max(made.lengths[2 * span + 1], 1) for span, length in enumerate(lengths) if length}
        made, layers = self._with_layers(made.timed(lengths, gaps).redrawn(*self._beside, self.loop))
        track, stretches = warped(made, self._grounded(made))
        made = replace(made, track=track)
        inside = slice(SETTLING if self.opening else None, -SETTLING if self.close else None)
        return Performance(made, layers, notes, bool(self.opening)), list(
            Check(made, stretches, tempos, inside).faults()
        )

    @cached_property
    def _search(self) -> Search:
        """One for all its performances, since those on the way to a mark differ little."""
        return Search(self.repertoire, self.repertoire.method, self.variety, self.seed, self.failed)

    @cached_property
    def _tracks(self) -> dict[object, tuple[Track, Array]]:
        return {}

    @cached_property
    def _beside(self) -> tuple[Track | None, Track | None]:
        return (Track.of(self.opening) if self.opening else None, Track.of(self.close) if self.close else None)

    def _grounded(self, made: Assembly) -> Track:
        """On its own rig, a drawing's hips are where they were drawn."""
        if is_all_drawn(made, self.rig):
            return made.track
        track = Track.of(grounded(made.track.performed(0, np.zeros(3)), self.rig))
        for piece, (start, end) in zip(made.pieces, made.ranges.tolist()):
            if own_bones(piece, self.rig) is not None:
                track.root[start:end], track.pose[start:end] = made.track.root[start:end], made.track.pose[start:end]
        return track

    def _assembled(self, steps: Sequence[Step]) -> Assembly:
        opening, close = (_moment(motion, end) for motion, end in ((self.opening, -1), (self.close, 0)))
        check_length(tasks := self.tasks(steps))
        pieces = (search := self._search).path(tasks, opening, close)
        if self.loop:  # again, from where it began and back to there
            first = pieces[0].excerpt
            pieces = search.path([replace(tasks[0], pool=[first]), *tasks[1:]], *[first.moment(pieces[0].entry)] * 2)
        pieces = fitted(pieces, opens=not opening, closes=not close)
        tracks = [self._played(piece, number) for number, piece in enumerate(pieces)]
        return assembled(pieces, tracks, *self._beside, self.loop)

    def _played(self, piece: Piece, number: int) -> tuple[Track, Array]:
        key = (
            piece.excerpt,
            piece.entry,
            piece.exit,
            piece.laps,
            piece.linger,
            number,
            piece.task and (*piece.task.pool,),
        )
        if key not in self._tracks:
            random = np.random.default_rng([self.seed, number])
            self._tracks[key] = played(self.repertoire.index, piece, self.variety, random, self.repertoire.method.hmms)
        return self._tracks[key]

    def _with_layers(self, made: Assembly) -> tuple[Assembly, dict[int, list[Piece]]]:
        layers, track = {}, made.track
        for number, piece in enumerate(made.pieces):
            if piece.task and (layer := piece.task.meanwhile):
                start, end = (made.spans[piece.task.span] if piece.task.travels else made.ranges[number]).tolist()
                random = np.random.default_rng([self.seed, number])
                layers[piece.task.span] = layer_pieces(layer, end - start, self.variety, random, self.repertoire.method)
                edges = np.linspace(start, end, len(layers[piece.task.span]) + 1).astype(int).tolist()
                for one, first, last in zip(layers[piece.task.span], edges, edges[1:]):
                    over, durations = self._played(one, number)
                    track = layered(track, first, last, over.lasting(max(round(durations.sum()), 2)), one)
        return replace(made, track=track), layers

    def _blends(self, made: Assembly) -> tuple[str, ...]:
        """A human never floats from one posture to another. What a creature's postures are is less sure."""
        notes = []
        for before, after in blended_postures(made):
            goal = after.words + " another way" * (before == after)
            notes.append(f"The library has no motion that leads from {before.words} to {goal}")
            if self.repertoire.survey.human:
                raise PhrasebookError(f"{notes[0]}: add a clip that does.")
        return tuple(f"{note}, so they are only blended: add a clip that does." for note in notes)


def state_at(motion: BodyMotion | None, frame: int) -> State | None:
    return moment.closing if (moment := _moment(motion, frame)) else None


@lru_cache(maxsize=4)
def _moment(motion: BodyMotion | None, frame: int) -> Excerpt | None:
    if motion is None:
        return None
    return Excerpt.of(Footage.of(motion.body, recognition_vector(motion))).moment(frame % len(motion))


def check_length(tasks: Sequence[Task]) -> None:
    def frames(task: Task) -> float:
        best = task.pool[0]
        by_way = (task.distance or 0) / max(best.speed * best.tempo, 0.1) * FPS * task.travels
        return task.frames or by_way or (task.count or 0) * FPS / 2 or task.usual + task.hold + task.natural

    if sum(map(frames, tasks)) > 1.1 * MAX_SECONDS * FPS:
        raise PhrasebookError(f"The motion would last past the limit of {MAX_SECONDS // 60} minutes: ask for less.")
