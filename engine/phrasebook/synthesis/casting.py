"""Choosing the real performances that guide each move of a sentence."""

from dataclasses import dataclass

import numpy as np

from ..body.body import FPS
from ..body.features import HEIGHT_COLUMN, ROOT_COLUMNS, point_columns
from ..common import Array
from ..language.vocabulary import Meaning
from ..motion.sampling import rate_of_change, smoothed
from ..symbols.corpus import Corpus
from ..symbols.occurrences import Occurrence
from ..symbols.word_model import WordModel
from .bridges import FAR, posture_gap

_MOST_EXAMPLES = 60
_SAME_SPEED = 0.5  # leg lengths a second
_IDLE_KEPT = round(0.3 * FPS)  # of the waiting before and after a move
_LONGEST, _EXCERPT = round(10 * FPS), round(7 * FPS)  # a longer occurrence gives an excerpt


@dataclass(frozen=True)
class Casting:
    """Ranges of the corpus's timeline."""

    guide: tuple[int, int]
    partner: tuple[int, int] | None  # a second performance, which the guide is drawn towards
    mirrored: bool


def cast(
    words: WordModel, meanings: list[Meaning], variety: float, randoms: list[np.random.Generator]
) -> list[Casting]:
    """A* picks a key symbol for each move, and the move is then a run of that word's symbols that holds it."""
    pools = {meaning: _Pool(words, meaning) for meaning in set(meanings)}
    speeds = [None, *(float(np.median(pools[meaning].speeds)) for meaning in meanings)]
    chances = [
        pools[meaning].chances(variety, random, speed) for meaning, random, speed in zip(meanings, randoms, speeds)
    ]
    priors = np.array([chance @ pools[meaning].shares for meaning, chance in zip(meanings, chances)])
    castings: list[Casting] = []
    for meaning, chance, key, random in zip(meanings, chances, words.key_symbols(meanings, priors), randoms):
        pool = pools[meaning]
        fit = np.log(chance + 1e-300) + np.where(pool.shares[:, key] > 0, 0, -np.inf)
        if castings:  # of runs that are about as good, one that starts as the last move ended
            frames = words.corpus.frames
            fit -= 8 * np.maximum(
                posture_gap(frames[words.starts[pool.uses]], frames[castings[-1].guide[1] - 1]) - FAR / 2, 0
            )
        guide = int(fit.argmax())
        others = np.where(np.arange(len(pool.uses)) == guide, -1, pool.chances(variety, random, pool.speeds[guide]))
        partner = _range(words, pool.uses[int(others.argmax())], key) if len(pool.uses) > 1 else None
        castings.append(Casting(_range(words, pool.uses[guide], key), partner, meaning.mirrored))
    return castings


class _Pool:
    """The plainest occurrences of a move: for "walk", those that say nothing else, if there are any."""

    def __init__(self, words: WordModel, meaning: Meaning) -> None:
        found = [words.occurrences[use] for use in meaning.uses]
        extras = np.array([_extras(words.corpus, occurrence) for occurrence in found])
        uses = np.array(meaning.uses)[extras == extras.min()]
        self.uses = uses[:: -(-len(uses) // _MOST_EXAMPLES)].tolist()
        self.speeds = np.array(
            [np.hypot(*words.corpus.frames[words.starts[use] : words.ends[use], :2].T).mean() for use in self.uses]
        )
        self.shares = words.symbol_shares(self.uses)
        lengths = np.log(words.ends[self.uses] - words.starts[self.uses])
        apart = self.shares @ words.corpus.symbols.unlikeness @ self.shares.mean(0)
        self.oddness = apart / (apart.mean() + 1e-6) * 2 + np.abs(lengths - np.median(lengths))

    def chances(self, variety: float, random: np.random.Generator, speed: float | None) -> Array:
        """Weights that peak at one occurrence: the most typical, or with more variety any of them.

        Those at about `speed` come first, so that a turn after a walk is a walking turn.
        """
        unlike = 0 if speed is None else 4 * np.maximum(np.abs(self.speeds - speed) - _SAME_SPEED, 0)
        merits = 5 * (2 * variety * random.gumbel(size=len(self.uses)) - self.oddness - unlike)
        weights = np.exp(merits - merits.max())
        return np.asarray(weights / weights.sum())


def _extras(corpus: Corpus, occurrence: Occurrence) -> int:
    """How much there is to an occurrence besides its word. One on a ladder or a frame would float in an empty scene."""
    frames, body = corpus.frames[occurrence.start : occurrence.end], corpus.body
    feet = [point_columns(body, leg.end)[1] for leg in body.legs if leg.end in body.watched]
    aloft = bool(feet) and np.percentile(frames[:, HEIGHT_COLUMN] + frames[:, feet].min(1), 20) > FAR
    modifiers = sum(not word[0].isdecimal() for word in occurrence.move.modifiers)
    return int(2 * modifiers + (len(occurrence.sentence.label.moves) > 1) + 9 * aloft + 9 * (len(frames) < 0.3 * FPS))


def _range(words: WordModel, use: int, key: int) -> tuple[int, int]:
    corpus = words.corpus
    start, end = _without_idling(corpus, int(words.starts[use]), int(words.ends[use]))
    if end - start <= _LONGEST:
        return start, end
    symbols, edges = corpus.gestures_in(start, end)
    # It starts as near before the key symbol as it can, in the posture that the occurrence starts in.
    openings = edges[:-1][posture_gap(corpus.frames[edges[:-1]], corpus.frames[start]) < FAR / 2]
    start = int(openings[openings <= min(edges[(symbols == key).argmax()], end - _EXCERPT)].max())
    last = int(edges[np.abs(edges - start - _EXCERPT).argmin()])
    return start, last if _EXCERPT / 2 < last - start < _LONGEST else start + _EXCERPT


def _without_idling(corpus: Corpus, start: int, end: int) -> tuple[int, int]:
    frames = corpus.frames[start:end]
    limbs = np.sqrt((rate_of_change(frames[:, ROOT_COLUMNS:]) ** 2).mean(1) * 3)
    rise = np.abs(rate_of_change(frames[:, HEIGHT_COLUMN]))
    speed = smoothed((limbs + rise) * FPS + np.hypot(frames[:, 0], frames[:, 1]), 0.1 * FPS)
    busy = np.flatnonzero(speed >= min(0.15 * np.percentile(speed, 90), 0.15))
    return start + max(int(busy[0]) - _IDLE_KEPT, 0), min(start + int(busy[-1]) + 1 + _IDLE_KEPT, end)
