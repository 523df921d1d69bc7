"""Choosing the real performances that guide each move of a sentence."""

from dataclasses import dataclass

import numpy as np

from ..body.features import ROOT_COLUMNS
from ..body.model import FPS
from ..common import Array
from ..language.vocabulary import Meaning
from ..motion.sampling import rate_of_change, smoothed
from ..symbols.corpus import Corpus
from ..symbols.word_model import WordModel
from .bridges import FAR, posture_gap

_MOST_EXAMPLES = 60
_IDLE_KEPT = round(0.3 * FPS)  # of the waiting before and after a move
_LONGEST, _EXCERPT = round(10 * FPS), round(7 * FPS)  # a longer occurrence gives an excerpt


@dataclass(frozen=True)
class Casting:
    """Ranges of the corpus's timeline."""

    guide: tuple[int, int]
    partner: tuple[int, int] | None  # a second performance, which the guide is drawn towards
    mirrored: bool


def cast(words: WordModel, meanings: list[Meaning], variety: float, randoms: list[np.random.Generator]) -> list[Casting]:
    """A* picks a key symbol for each move, and the move is then a run of that word's symbols that holds it."""
    pools = {meaning: _Pool(words, meaning) for meaning in set(meanings)}
    chances = [pools[meaning].chances(variety, random) for meaning, random in zip(meanings, randoms)]
    priors = np.array([chance @ pools[meaning].shares for meaning, chance in zip(meanings, chances)])
    castings: list[Casting] = []
    for meaning, chance, key, random in zip(meanings, chances, words.key_symbols(meanings, priors), randoms):
        pool = pools[meaning]
        fit = np.log(chance + 1e-300) + np.where(pool.shares[:, key] > 0, 0, -np.inf)
        if castings:  # of runs that are about as good, one that starts as the last move ended
            frames = words.corpus.frames
            fit -= 8 * np.maximum(posture_gap(frames[words.starts[pool.uses]], frames[castings[-1].guide[1] - 1]) - FAR / 2, 0)
        guide = int(fit.argmax())
        others = pool.chances(variety, random) * (np.arange(len(pool.uses)) != guide)
        partner = _range(words, pool.uses[int(others.argmax())], key) if len(pool.uses) > 1 else None
        castings.append(Casting(_range(words, pool.uses[guide], key), partner, meaning.mirrored))
    return castings


class _Pool:
    """The plainest occurrences of a move: for "walk", those that say nothing else, if there are any."""

    def __init__(self, words: WordModel, meaning: Meaning) -> None:
        found = [words.occurrences[use] for use in meaning.uses]
        extras = np.array([2 * len(o.move.modifiers) + (len(o.sentence.label.moves) > 1) + 9 * (o.end - o.start < 0.3 * FPS) for o in found])
        uses = np.array(meaning.uses)[extras == extras.min()]
        self.uses = uses[:: -(-len(uses) // _MOST_EXAMPLES)].tolist()
        self.shares = words.symbol_shares(self.uses)
        lengths = np.log(words.ends[self.uses] - words.starts[self.uses])
        apart = self.shares @ words.corpus.symbols.unlikeness @ self.shares.mean(0)
        self.oddness = apart / (apart.mean() + 1e-6) * 2 + np.abs(lengths - np.median(lengths))

    def chances(self, variety: float, random: np.random.Generator) -> Array:
        """Weights that peak at one occurrence: the most typical, or with more variety any of them."""
        merits = 5 * (2 * variety * random.gumbel(size=len(self.uses)) - self.oddness)
        weights = np.exp(merits - merits.max())
        return np.asarray(weights / weights.sum())


def _range(words: WordModel, use: int, key: int) -> tuple[int, int]:
    corpus = words.corpus
    start, end = _without_idling(corpus, int(words.starts[use]), int(words.ends[use]))
    if end - start <= _LONGEST:
        return start, end
    symbols, edges = corpus.gestures_in(start, end)
    if posture_gap(corpus.frames[start], corpus.frames[end - 1]) < FAR:  # else the change of posture is the move
        start = int(edges[max(np.searchsorted(edges, min(edges[(symbols == key).argmax()], end - _EXCERPT), "right") - 1, 0)])
    last = int(edges[np.abs(edges - start - _EXCERPT).argmin()])
    return start, last if _EXCERPT / 2 < last - start < _LONGEST else start + _EXCERPT


def _without_idling(corpus: Corpus, start: int, end: int) -> tuple[int, int]:
    frames = corpus.frames[start:end]
    limbs = np.sqrt((rate_of_change(frames[:, ROOT_COLUMNS:]) ** 2).mean(1) * 3) + np.abs(rate_of_change(frames[:, 2]))
    speed = smoothed(limbs * FPS + np.hypot(frames[:, 0], frames[:, 1]), 0.1 * FPS)
    busy = np.flatnonzero(speed >= min(0.15 * np.percentile(speed, 90), 0.15))
    return start + max(int(busy[0]) - _IDLE_KEPT, 0), min(start + int(busy[-1]) + 1 + _IDLE_KEPT, end)
