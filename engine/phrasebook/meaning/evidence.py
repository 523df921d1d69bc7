"""Evidence: all that search and naming need of a clip, as one byte for each row and window."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ..body.body import BodyMotion
from ..common import Array
from ..motion.quaternions import length
from .figure import Figure
from .glances import glances
from .measures import TRACKS, Stretches, tracks
from .network import RATE, REACH, WINDOW, Network, network

PLAIN = ("walk", "run", "stand", "step", "stop", "turn")  # what people do between the moves that they mean
_BLOCK = 1024  # windows at a time, which bounds the memory that an hour takes
_MARGIN = REACH + 1
_LONGEST_LOOP = 20  # windows
_BREAKING_INTO_A_RUN = (2.2, 2.8)  # leg lengths a second: a Froude number of about a half
_SQUARES = np.asarray((lambda root: root * np.abs(root))(np.arange(-128, 128) / 127), np.float32)


@cache
def rows() -> tuple[str, ...]:
    """The likelihood of each move, that of any move which is not plain, and the tracks of the measures."""
    return (*network().moves, "striking", *(f"/{track}" for track in TRACKS))


def evidence_of(vector: Array, recogniser: Network | None = None) -> Array:
    """(rows, windows) of uint8, for a human's recognition vector. Window n starts at its frame n * WINDOW."""
    figure, count, recogniser = Figure(vector), -(-len(vector) // WINDOW), recogniser or network()
    if period := _period(figure):
        around = np.arange(-_MARGIN * WINDOW, (count + _MARGIN) * WINDOW) % period
        return _evidence(vector[around], recogniser)[:, _MARGIN:-_MARGIN]
    blocks = []
    for start in range(0, count, _BLOCK):
        first = max(start - _MARGIN, 0)
        block = _evidence(vector[first * WINDOW : (start + _BLOCK + _MARGIN) * WINDOW], recogniser)
        blocks.append(block[:, start - first :][:, :_BLOCK])
    return np.concatenate(blocks, 1)


def evidence_of_motion(motion: BodyMotion, vector: Array) -> Array:
    """As `evidence_of`, with the moves that only the joints' turns can show."""
    table, firsts = evidence_of(vector), np.arange(0, len(vector), WINDOW)
    for move, likelihoods in glances(motion, Figure(vector)).items():
        table[rows().index(move)] = 255 * np.add.reduceat(likelihoods, firsts) / np.diff(firsts, append=len(vector))
    return table


def _period(figure: Figure) -> int:
    """The frames of a short clip that loops in full swing, as a game's cycles do, or else 0."""
    if not WINDOW < len(figure) <= _LONGEST_LOOP * WINDOW:
        return 0
    moves = length(np.diff(figure.points, axis=0, append=figure.points[:1])).mean(1)
    usual, seam = moves[:-1].mean(), moves[-1]
    if seam > 1.5 * usual or min(moves[0], moves[-2]) <= 0.4 * usual:
        return 0
    return len(figure) - int(seam < 0.3 * usual)  # the last frame may repeat the first


def _evidence(vector: Array, recogniser: Network) -> Array:
    likelihoods = 0.5 + 0.5 * np.tanh(recogniser.log_odds(vector).T / 2)
    followed, firsts = tracks(Figure(vector)), np.arange(0, len(vector), WINDOW)
    shares = np.array([np.add.reduceat(followed[track], firsts) / most for track, most in TRACKS.items()])
    shares /= np.diff(firsts, append=len(vector))
    # Legs cannot walk past a certain speed, however an animator has made them glide.
    walk, run, ahead = recogniser.moves.index("walk"), recogniser.moves.index("run"), list(TRACKS).index("ahead")
    too_fast = likelihoods[walk] * np.interp(shares[ahead] * TRACKS["ahead"], _BREAKING_INTO_A_RUN, (0, 1))
    likelihoods[walk] -= too_fast
    likelihoods[run] = np.minimum(likelihoods[run] + too_fast, 1)
    striking = likelihoods[[move not in PLAIN for move in recogniser.moves]].max(0)
    # Square roots keep small speeds as exact as large ones.
    coded = 128 + 127 * np.sign(shares) * np.sqrt(np.minimum(np.abs(shares), 1))
    return np.asarray(np.vstack([likelihoods * 255, striking * 255, coded]).round(), np.uint8)


@dataclass(frozen=True, eq=False)
class Evidence:
    """Clips' evidence, laid end to end. Only the rows that are asked for are read, so `table` may be mapped."""

    table: Array
    starts: Array  # the window at which each clip starts, from 0

    def row(self, name: str) -> Array:
        return np.asarray(self.table[rows().index(name)])

    def likelihood(self, move: str, windows: Array) -> Array:
        return np.asarray(self.row(move).take(windows) * np.float32(1 / 255))

    def track(self, name: str, windows: Array) -> Array:
        return np.asarray((_SQUARES * np.float32(TRACKS[name])).take(self.row(f"/{name}").take(windows)))

    def stretches(self, starts: Array, ends: Array) -> Stretches:
        return Stretches(self.track, RATE, starts, ends)

    def clip_of(self, windows: Array) -> Array:
        return np.asarray(np.searchsorted(self.starts, windows, "right") - 1)

    @property
    def ends(self) -> Array:
        return np.append(self.starts[1:], len(self.table[0]))


def embedding(table: Array) -> Array:
    """(windows, moves): what is going on in each window of some evidence, whoever does it.

    Stretches are alike if the means of their rows point the same way.
    """
    return np.asarray(np.sqrt(table[: len(network().moves)].T / np.float32(255)))
