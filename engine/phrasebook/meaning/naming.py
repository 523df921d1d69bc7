"""Naming a take, move by move."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ..common import Array
from .evidence import PLAIN, Evidence
from .lexicon import lexicon, lineage
from .measures import Stretches
from .network import RATE, WINDOW, network
from .ranges import ranges_of

MAX_WORDS = 4
_CATEGORIES = ("exercise", "fight", "acrobatics", "clean", "stairs")
# Moves that others are done in the course of, and the parts of the body that those others may need.
_UNDERNEATH = {
    **dict.fromkeys(("run", "walk", "sit", "kneel"), ("arms",)),
    **dict.fromkeys(("bend over", "squat"), ("arms", "whole")),
    **dict.fromkeys(("dance", "stretch", "jump"), ("arms", "legs", "whole")),
}


@dataclass(frozen=True)
class Naming:
    sure: float = 0.2  # the score from which a range is named, if it lasts
    sure_of_brief: float = 0.5  # the same for a brief one, which a passing likeness can give
    lasting: tuple[float, float] = (0.4, 1.2)  # seconds: brief, and lasting
    sure_of_plain: float = 0.3  # the least for walking, standing and the like, of which a doubtful span tells little
    margin: float = 0.4  # seconds by which a span may grow into unnamed frames
    category: float = 0.03  # how telling a word such as "exercise" is, for its rarity
    meanwhile: float = 0.5  # the likelihood from which a name also says what the move is done in the course of
    shortest: float = 0.4  # seconds
    shortest_cycle: float = 0.6  # seconds that it takes to tell a dance, a stretch or a way of walking
    shortest_remnant: float = 1.0  # and what is left of one, such as the guard between two punches
    remnant: float = 0.5  # a one-off is dropped unless more telling moves leave more than this share of it
    one_off: float = 1.5  # a one-off is as telling as a cycle that is this many times rarer
    doubt: float = 3.0  # and a range is less telling by this power of its score
    curve: float = 50.0  # degrees a second: a turn that is gentler than this, on the move, is only a curve
    angle: float = 45.0  # degrees, to which a turn is rounded
    travelling: float = 0.25  # metres a second: slower than this has no bearing


NAMING = Naming()


@dataclass(frozen=True)
class Named:
    name: str  # at most four words: "jump", "walk backward", "turn left 90", "sit and drink"
    move: str  # of the lexicon
    start: int  # frames of the vector
    end: int
    score: float
    during: str = ""  # the move that it is done in the course of, if the name says so


@dataclass(frozen=True)
class _Candidate:
    move: str
    start: int  # windows
    end: int
    score: float


def name_moves(table: Array, frames: int, settings: Naming = NAMING) -> list[Named]:
    """For a clip's evidence and length. The spans are in order and apart, and unsure stretches are left out."""
    evidence = Evidence(table, np.array([0]))
    likely = {move for move, peak in zip(network().moves, table.max(1).tolist()) if peak >= settings.sure * 255}
    candidates = [its for move in network().nameable if move in likely for its in _candidates(move, evidence, settings)]
    candidates.sort(key=lambda candidate: _telling(candidate, settings), reverse=True)
    owners, named = np.full(table.shape[1], -1), []
    for number, candidate in enumerate(candidates):
        claimed = owners[candidate.start : candidate.end]
        for start, end in pairwise(np.flatnonzero(np.diff(claimed, prepend=-2, append=-2)).tolist()):
            left = replace(candidate, start=candidate.start + start, end=candidate.start + end)
            if claimed[start] < 0 and _stands_alone(left, candidate, evidence, settings):
                claimed[start:end] = number
                named.append(_named(left, evidence, settings))
    return _widened(sorted(named, key=lambda span: span.start), frames, settings)


def _widened(named: list[Named], frames: int, settings: Naming) -> list[Named]:
    """The recogniser is sure only of the heart of a move. Its wind-up and recovery are in the unnamed frames beside."""
    margin = round(settings.margin * RATE) * WINDOW
    limits = [0, *((a.end + b.start) // (2 * WINDOW) * WINDOW for a, b in pairwise(named)), frames]
    return [
        replace(span, start=max(span.start - margin, first), end=min(span.end + margin, last))
        for span, (first, last) in zip(named, pairwise(limits))
    ]


def _candidates(move: str, evidence: Evidence, settings: Naming) -> list[_Candidate]:
    sure = settings.sure_of_plain if move in PLAIN else settings.sure
    windows = np.flatnonzero(evidence.row(move) >= int(sure / 2 * 255))
    ranges = ranges_of(move, evidence, windows, evidence.likelihood(move, windows))
    kept = ranges.scores >= np.maximum(_least_score((ranges.ends - ranges.starts) / RATE, settings), sure)
    if move == "turn":
        found = evidence.stretches(ranges.starts, ranges.ends)
        gentle = (np.abs(found.turn) < settings.curve * found.seconds) & (found.pace > 2 * settings.travelling)
        kept &= ~gentle & (np.abs(found.turn) >= 0.75 * settings.angle)
    if move == "look around":  # on the move, how one goes says more
        kept &= evidence.stretches(ranges.starts, ranges.ends).pace < settings.travelling
    return [
        _Candidate(move, int(ranges.starts[n]), int(ranges.ends[n]), float(ranges.scores[n]))
        for n in np.flatnonzero(kept)
    ]


def _least_score(seconds: Array | float, settings: Naming) -> Array:
    return np.asarray(np.interp(seconds, settings.lasting, (settings.sure_of_brief, settings.sure)))


def _telling(candidate: _Candidate, settings: Naming) -> float:
    """Where several moves happen at once, the one that says the most names the stretch."""
    narrowness = 1 + len(lineage(candidate.move)) / 2  # a move says more than a broader one that is never anything else
    once = settings.one_off if lexicon()[candidate.move].happens_once else 1
    commonness = network().commonness("stand" if candidate.move == "look around" else candidate.move)
    once *= settings.category if candidate.move in _CATEGORIES else 1
    return float(candidate.score**settings.doubt * narrowness * once / commonness)


def _stands_alone(left: _Candidate, whole: _Candidate, evidence: Evidence, settings: Naming) -> bool:
    """Whether what more telling moves have left of a range is still that move."""
    entry, windows = lexicon()[left.move], left.end - left.start
    shortest = settings.shortest
    if entry.kind == "cycle" and left.move not in PLAIN:
        shortest = settings.shortest_cycle if left == whole else settings.shortest_remnant
    if windows < min(shortest * RATE, evidence.table.shape[1]):
        return False
    if entry.happens_once and windows <= settings.remnant * (whole.end - whole.start):
        return False
    likelihood = evidence.likelihood(left.move, np.arange(left.start, left.end)).mean()
    return left == whole or bool(likelihood >= _least_score(windows / RATE, settings))


def _named(candidate: _Candidate, evidence: Evidence, settings: Naming) -> Named:
    start, end = candidate.start, candidate.end
    move, span = candidate.move, evidence.stretches(np.array([start]), np.array([end]))
    during = ""
    for other, parts in _UNDERNEATH.items() if move not in (*_UNDERNEATH, *_CATEGORIES) else ():
        apart = lexicon()[move].part in parts and other not in lineage(move) and other not in move
        if apart and evidence.likelihood(other, span.places).mean() >= settings.meanwhile:
            during = other
    names = [f"{during.split()[0]} and {its}" for its in (_qualified(move, span, settings), move) if during]
    name = next((its for its in names if len(its.split()) <= MAX_WORDS), _qualified(move, span, settings))
    return Named(name, move, start * WINDOW, end * WINDOW, candidate.score, during)


def _qualified(move: str, span: Stretches, settings: Naming) -> str:
    if move == "turn":
        angle = max(round(abs(span.turn[0]) / settings.angle), 1) * settings.angle
        return f"turn {'left' if span.turn[0] > 0 else 'right'} {angle:.0f}"
    if ({"bearing", "steps"} <= lexicon()[move].takes or move == "step") and span.pace[0] > settings.travelling:
        off = abs(span.bearing[0])
        return move + (" backward" if off > 125 else " sideways" if off > 55 else "")
    return move
