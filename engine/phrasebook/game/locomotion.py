"""The locomotion set: all the clips with which a game's character gets about."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from ..common import PhrasebookError, Progress
from ..synthesis.results import Generated
from . import jumps, transitions
from .casting import Cast
from .clips import GameClip, LocomotionSet
from .directions import WAYS, Gait, diagonal, in_step, real_gait
from .idles import idle
from .laps import Lap
from .loops import loop_clip
from .naming import game_name

GAITS, TURNS = ("walk", "run"), (90, -90, 180, -180)
_IDLE = game_name("idle", loop=True)
_LEADS = {"Start": transitions.start, "Stop": transitions.stop}


def _lead_name(gait: str, part: str) -> str:
    return f"{game_name(gait, bearing=0)}_{part}"


def _turn_name(degrees: int) -> str:
    return game_name(f"turn {'left' if degrees > 0 else 'right'} {abs(degrees)}")


NAMES = (
    _IDLE,
    *(game_name(gait, True, bearing) for gait in GAITS for bearing in WAYS),
    *(_lead_name(gait, part) for gait in GAITS for part in _LEADS),
    *map(_turn_name, TURNS),
    *jumps.NAMES,
)


def locomotion_set(cast: Cast, progress: Progress) -> LocomotionSet:
    if not cast.rig.body.is_human:
        raise PhrasebookError("A locomotion set is for a human: generate a creature's clips one by one, as loops.")
    cast.index.symbols()  # an untrained library is refused once, and not for every clip
    making = _Making(cast, progress)
    making.add_idle()
    for gait in GAITS:
        making.add_gait(gait)
    for degrees in TURNS:
        making.add_turn(degrees)
    making.add_jump()
    notes = dict.fromkeys(note for clip in making.clips for note in clip.notes)
    return LocomotionSet(tuple(making.clips), making.lacking, tuple(notes))


class _Making:
    def __init__(self, cast: Cast, progress: Progress) -> None:
        self.cast, self.progress = cast, progress
        self.clips: list[GameClip] = []
        self.lacking: dict[str, str] = {}
        self._laps: dict[str, Lap] = {}

    def add_idle(self) -> None:
        with self._trying(_IDLE):
            self._add_loop(_IDLE, *idle(self.cast))

    def add_gait(self, gait: str) -> None:
        found, forward = dict[int, Gait](), game_name(gait, True, 0)
        for bearing in WAYS:
            with self._trying(name := game_name(gait, True, bearing)):
                found[bearing] = self._gait(gait, bearing, found)
                lead = self._laps.get(forward)
                lap, made = in_step(found[bearing].stride, self.cast.fps, lead), found[bearing].made
                if lead and lap.frames != lead.frames:
                    note = f"{name} keeps its own length, which is far from {forward}'s: blend them by phase."
                    made = replace(made, notes=(*made.notes, note))
                self._add_loop(name, lap, made)
        for part, lead_between in _LEADS.items():
            with self._trying(name := _lead_name(gait, part)):
                laps = self._lap(_IDLE), self._lap(forward)
                self._add(name, lead_between(self.cast, gait, found[0].excerpt, *laps))

    def add_turn(self, degrees: int) -> None:
        with self._trying(name := _turn_name(degrees)):
            self._add(name, transitions.turn(self.cast, degrees, self._lap(_IDLE)))

    def add_jump(self) -> None:
        with self._trying(*jumps.NAMES):
            self.clips += jumps.drawn_jump(self.cast) or jumps.cut_jump(self.cast, self._lap(_IDLE))

    def _gait(self, gait: str, bearing: int, found: dict[int, Gait]) -> Gait:
        try:
            return real_gait(self.cast, gait, bearing, found.get(0))
        except PhrasebookError as lack:
            straight = 0 if abs(bearing) < 90 else 180
            if bearing % 90 and straight in found:
                return diagonal(found[straight], bearing)
            reason = self.lacking[game_name(gait, True, straight)] if bearing % 90 else str(lack)
            raise PhrasebookError(reason) from lack

    def _lap(self, name: str) -> Lap:
        if name not in self._laps:
            raise PhrasebookError(f"It needs {name}. {self.lacking[name]}")
        return self._laps[name]

    def _add_loop(self, name: str, lap: Lap, made: Generated) -> None:
        clip, self._laps[name] = loop_clip(lap, self.cast.metre, self.cast.shot.in_place), lap
        self.clips.append(replace(clip, name=name, bones=made.bones, sources=made.sources[0], notes=made.notes))

    def _add(self, name: str, made: transitions.Transition) -> None:
        cast, motion = self.cast, transitions.on_its_root(self.cast, made)
        speed, turn = abs(made.way) / cast.metre * cast.fps / (len(motion) - 1), round(np.degrees(made.turn), 1)
        bones = tuple(dict.fromkeys((*made.bones, *self.clips[0].bones)))
        self.clips.append(
            GameClip(name, motion, bones, False, speed, 0, float(turn), cast.shot.in_place, made.sources, made.notes)
        )

    @contextmanager
    def _trying(self, *names: str) -> Iterator[None]:
        self.progress((len(self.clips) + len(self.lacking)) / len(NAMES), f"Making {names[0]}")
        try:
            yield
        except PhrasebookError as lack:
            self.lacking |= dict.fromkeys(names, str(lack))
