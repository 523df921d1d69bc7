"""Batches of labelled crops, varied as other performers, rigs and animators would vary them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from phrasebook.body.features import AHEAD, HEIGHT, PITCH, ROLL, SIDEWAYS, TURN, mirrored_vector
from phrasebook.body.human import HUMAN
from phrasebook.common import Array
from phrasebook.meaning.evidence import PLAIN
from phrasebook.meaning.figure import ELBOWS, FEET, HANDS, HEAD, KNEES, POINT_COUNT, Figure, X, Y, averaged
from phrasebook.meaning.lexicon import lexicon, lineage
from phrasebook.meaning.network import WINDOW, inputs
from phrasebook.motion import quaternions as quat

from .labels import ANYTHING, Take

NO, YES, UNSURE, UNLIKELY = range(4)
_ALWAYS_PLACED = (*PLAIN, "jump", "squat", "bend over", "raise arm", "raise leg", "spread arms", "balance", "spin")


@dataclass(frozen=True)
class Variety:
    crops: int = 64
    windows: int = 28  # of a crop
    balance: float = 0.35  # a move is drawn in proportion to this power of its length: 0 is evenly
    anywhere: float = 0.25  # the share of crops that are drawn with no regard to their moves
    cut_short: float = 0.3  # the share that are cut to a few windows, as a game's clips are
    retiming: float = 0.24  # the spread of the logarithm of the speed
    build: float = 1.0  # how far proportions and calibration are varied; 1 is about as rigs differ
    on_the_spot: float = 0.12  # the share whose travel is lessened or taken out
    no_bounce: float = 0.15  # the share whose hips glide
    fidget: float = 0.1  # how much of another crop's movement is added
    other_arms: float = 0.22  # the share that take the arms of another crop


def answers(take: Take, moves: Sequence[str]) -> Array:
    """(frames, moves): NO, YES, UNSURE or UNLIKELY. A move is also each broader one."""
    table = np.full((len(take.vector), len(moves)), NO, np.uint8)
    if ANYTHING in take.labels.unsure:
        table[:, [move not in _ALWAYS_PLACED for move in moves]] = UNLIKELY
    for answer, masks in ((UNSURE, take.labels.unsure), (YES, take.labels.sure)):
        for move, mask in masks.items():
            for name in set(lineage(move) if move != ANYTHING else ()) & set(moves):
                table[mask, moves.index(name)] = answer
    return table


class Batches:
    def __init__(self, takes: Sequence[Take], moves: Sequence[str], variety: Variety, seed: int) -> None:
        self.variety, self.random = variety, np.random.default_rng(seed)
        self.vector = np.concatenate([take.vector for take in takes])
        self.answers = np.concatenate([answers(take, moves) for take in takes])
        self.edges = np.cumsum([0, *(len(take.vector) for take in takes)])
        self.parts = np.array([lexicon()[move].part for move in moves])
        self.standing = np.array([move == "stand" for move in moves])
        self.jumping = np.array([move == "jump" for move in moves])
        self.chances = np.cumsum(self._chances(takes))

    def _chances(self, takes: Sequence[Take]) -> Array:
        """Rare moves are drawn oftener than they happen, and no performer speaks for a move by sheer length."""
        numbers: dict[str, int] = defaultdict(lambda: len(numbers))
        performers = np.repeat([numbers["" if take.staged else take.performer] for take in takes], np.diff(self.edges))
        chances = np.zeros(len(self.vector))
        for move in self.answers.T:
            frames = np.flatnonzero(move == YES)
            shares = np.bincount(performers[frames])[performers[frames]] ** -0.6
            chances[frames] += shares / max(shares.sum(), 1e-9) * len(frames) ** self.variety.balance
        real = np.repeat([not take.staged for take in takes], np.diff(self.edges))
        return np.asarray(
            (1 - self.variety.anywhere) * chances / chances.sum() + self.variety.anywhere * real / real.sum()
        )

    def draw(self) -> tuple[Array, Array, Array]:
        """The inputs, the answers and whether each window is inside its take, all (crops, windows, ...)."""
        variety, random, crops = self.variety, self.random, self.variety.crops
        centres = np.searchsorted(self.chances, random.random(crops) * self.chances[-1])
        take = np.searchsorted(self.edges, centres, "right")
        speed = np.exp(random.normal(0, variety.retiming, (crops, 1)))
        cut = np.where(random.random((crops, 1)) < variety.cut_short, random.uniform(8, 50, (crops, 2)), 1e6) * speed
        first = np.maximum(self.edges[take - 1], centres - cut[:, 0])[:, None]
        last = np.minimum(self.edges[take] - 1, centres + cut[:, 1])[:, None]
        # A window is added at each end, so that rates of change never reach into the next crop.
        steps = np.arange((variety.windows + 2) * WINDOW)
        times = centres[:, None] + (steps - len(steps) * random.uniform(0.3, 0.7, (crops, 1))) * speed
        inside = ((times >= first) & (times <= last))[:, WINDOW // 2 :: WINDOW]
        times = np.clip(times, first, last)
        whole, share = times.astype(int), (times % 1).astype(np.float32)[..., None]
        vector = self.vector[whole] * (1 - share) + self.vector[np.ceil(times).astype(int)] * share
        vector[..., [SIDEWAYS, AHEAD, TURN]] *= speed[..., None]
        told = self.answers[whole[:, WINDOW // 2 :: WINDOW]]
        flat = vector.reshape(-1, vector.shape[-1])
        flat[: len(flat) // 2] = mirrored_vector(HUMAN, flat[: len(flat) // 2])
        points = Figure(flat).points.reshape(crops, len(steps), POINT_COUNT, 3)  # a view
        self._lend_arms(points, told, inside)
        self._vary_build(vector, points)
        self._vary_travel(vector, told)
        read = inputs(Figure(flat))
        return read.reshape(crops, -1, *read.shape[1:])[:, 1:-1], told[:, 1:-1], inside[:, 1:-1]

    def _lend_arms(self, points: Array, told: Array, inside: Array) -> None:
        """Whatever the arms do, a walk is a walk, and a wave is a wave whatever the legs do."""
        whole = (self.parts == "whole") & ~self.standing
        plain = ~(told[..., whole] == YES).any((1, 2)) & (points[:, :, HEAD, Y].min(1) > 0.6)
        arms, limbs = self.parts == "arms", [*ELBOWS, *HANDS]
        takers = plain & ~(told[..., arms] == YES).any((1, 2))
        givers = np.flatnonzero((points[:, :, HEAD, Y].min(1) > 0.6) & ~takers)
        for taker in np.flatnonzero(takers)[: round(self.variety.other_arms * len(points)) if len(givers) else 0]:
            giver = self.random.choice(givers)
            shift = 0.75 * (points[taker, :, HEAD] - points[giver, :, HEAD])
            points[taker][:, limbs] = points[giver][:, limbs] + shift[:, None]
            told[taker][:, arms] = np.where(inside[giver, :, None], told[giver][:, arms], UNSURE)
            doubtful = (self.parts == "whole") & ((told[giver] != NO) | (told[taker] != NO))
            told[taker][doubtful] = UNSURE

    def _vary_build(self, vector: Array, points: Array) -> None:
        random, crops, build = self.random, len(vector), self.variety.build

        def normal(spread: float | tuple[float, ...], *shape: int) -> Array:
            return np.asarray(random.normal(0, 1, (crops, 1, *shape)) * np.array(spread) * build, np.float32)

        larger = normal(0.13, 1, 1) - 0.03
        shifts = -larger * points[:, ::WINDOW].mean(1, keepdims=True)  # movements grow about the mean pose
        for pair, spread in (
            (HANDS, (0.025, 0.05, 0.05)),
            (ELBOWS, (0.02, 0.025, 0.025)),
            (KNEES, (0.015, 0.01, 0.03)),
            (FEET, (0.025, 0.012, 0.035)),
        ):
            shift = normal(spread, 1, 3).repeat(2, 2)
            shift[:, :, 1, X] *= -1
            shifts[:, :, pair] += shift + normal(0.012, 2, 3)
        shifts[:, :, [HEAD, *ELBOWS, *HANDS]] += normal((0.015, 0.02, 0.035), 1, 3)
        others = np.roll(points, 1, 0)
        upper = np.ones((POINT_COUNT, 1), np.float32)
        upper[[*KNEES, *FEET]] = 0.3
        fidgets = others - others[:, ::WINDOW].mean(1, keepdims=True)
        shifts = shifts + fidgets * (upper * normal(self.variety.fidget, 1, 1))
        askew = quat.exp(normal((0.04, 0.1, 0.025), 3)[:, 0])
        axes = np.stack([quat.rotate(askew, axis) for axis in np.eye(3, dtype=np.float32)], 1)
        points[:] = ((points * (1 + larger) + shifts).reshape(crops, -1, 3) @ axes).reshape(points.shape)
        vector[..., [ROLL, PITCH]] += normal((0.03, 0.12), 2)
        vector[..., HEIGHT] += normal(0.035)

    def _vary_travel(self, vector: Array, told: Array) -> None:
        """An animator's hips may bounce more or less than gravity has them, and may stay on the spot."""
        random, shape = self.random, (len(vector), 1)
        flat = (random.random(shape) < self.variety.no_bounce) & (told[..., self.jumping] != YES).all(1)
        height = vector[..., HEIGHT]
        height += (height - averaged(height.T, 0.4).T) * np.where(flat, -1, random.normal(0, 0.35, shape))
        lessened = random.random(shape) < self.variety.on_the_spot
        scale = np.where(lessened, random.uniform(-0.3, 0.8, shape).clip(0), random.normal(1, 0.1, shape))
        vector[..., [SIDEWAYS, AHEAD]] *= scale[..., None]
