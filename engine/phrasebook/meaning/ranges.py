"""From a move's likelihood in each window to the ranges in which it happens."""

from dataclasses import dataclass, field

import numpy as np

from ..common import Array
from .evidence import Evidence
from .lexicon import lexicon, lineage
from .network import RATE


@dataclass(frozen=True)
class Cutting:
    shoulder: float = 0.55  # a range ends where the likelihood falls to this share of the highest nearby
    nearby: int = 4  # windows
    valley: float = 0.7  # one-offs part where the likelihood dips to this share of the lower of the peaks beside it
    settling: float = 0.5  # seconds: a cycle or posture that lasts this long gets 63% of its likelihood as its score
    glimpse: float = 0.2  # the same for a one-off
    # One-offs that follow without a pause part midway between the times at which a track passes a level.
    beats: dict[str, tuple[str, float]] = field(
        default_factory=lambda: {
            "jump": ("flight", 0.3),
            "kick": ("leg_lift", 0.3),
            "raise leg": ("leg_lift", 0.25),
            "punch": ("reach", 0.6),
            "squat": ("crouch", 0.33),
        }
    )


CUTTING = Cutting()


@dataclass(frozen=True, eq=False)
class Ranges:
    """In order, in windows of the evidence. None crosses from one clip to the next."""

    starts: Array
    ends: Array
    scores: Array


def ranges_of(move: str, evidence: Evidence, windows: Array, likelihoods: Array) -> Ranges:
    """`windows` are those in which the move is at all likely, in order."""
    if not len(windows):
        return Ranges(windows, windows, likelihoods)
    once, opens = lexicon()[move].happens_once, np.zeros(len(evidence.table[0]) + 1, bool)
    opens[evidence.starts] = True
    fresh = np.r_[True, np.diff(windows) > 1] | opens[windows]
    before, after = _highest_beside(likelihoods, np.cumsum(fresh, dtype=np.int32))
    kept = likelihoods >= CUTTING.shoulder * np.maximum(before, after)
    if once:
        dips = np.r_[False, np.diff(likelihoods) <= 0] & np.r_[np.diff(likelihoods) > 0, False]
        fresh |= dips & (likelihoods < CUTTING.valley * np.minimum(before, after))
    fresh[1:] |= ~kept[:-1]
    windows, likelihoods, fresh = windows[kept], likelihoods[kept], fresh[kept]
    if beat := next((CUTTING.beats[name] for name in lineage(move) if name in CUTTING.beats), None):
        beats, runs = np.flatnonzero(evidence.track(beat[0], windows) > beat[1]), np.cumsum(fresh)
        parted = (np.diff(beats) > 1) & (np.diff(runs[beats]) == 0)
        fresh[(beats[:-1] + beats[1:] + 1)[parted] // 2] = True
    firsts = np.flatnonzero(fresh)
    counts = np.diff(firsts, append=len(windows))
    heights = (np.add.reduceat(likelihoods, firsts) / counts + np.maximum.reduceat(likelihoods, firsts)) / 2
    starts = windows[firsts]
    # A range that fills its clip is as long as it can be.
    filling = opens[starts] & (opens[starts + counts] | (starts + counts == len(opens) - 1))
    lasting = 1 - np.exp(-counts * (1 + filling) / RATE / (CUTTING.glimpse if once else CUTTING.settling))
    return Ranges(starts, starts + counts, heights * lasting)


def _highest_beside(values: Array, runs: Array) -> tuple[Array, Array]:
    """The highest of each value and those shortly before it in its run, and likewise after it."""
    before, after = values.copy(), values.copy()
    for shift in range(1, CUTTING.nearby + 1):
        together = runs[shift:] == runs[:-shift]
        np.maximum(before[shift:], values[:-shift] * together, out=before[shift:])
        np.maximum(after[:-shift], values[shift:] * together, out=after[:-shift])
    return before, after
