"""A set of left-to-right Gaussian HMMs, and recognition against all of them at once (Eq. 3)."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..common import Array

_CELLS = 60_000  # sequences times states in one batch: a step's arrays then stay in the processor's cache
_NEVER = -1e30  # a log probability of zero that float32 can add and subtract


@dataclass(frozen=True, eq=False)
class Hmms:
    """Each starts in its first state, and at each frame stays or moves to the next."""

    means: Array  # (models, states, dimensions)
    variances: Array
    stay: Array  # (models, states): the chance of staying, which is 1 in the last state

    def __len__(self) -> int:
        return len(self.means)

    @property
    def _batch_size(self) -> int:
        return max(1, _CELLS // self.stay.size)

    @cached_property
    def _quadratic(self) -> Array:
        """(2 * dimensions + 1, states * models): a frame's log densities are [x * x, x, 1] times this."""
        means, variances = (
            np.swapaxes(a, 0, 1).reshape(-1, a.shape[2]).astype(float) for a in (self.means, self.variances)
        )
        constant = -0.5 * (np.log(2 * np.pi * variances) + means**2 / variances).sum(1)
        return np.column_stack([-0.5 / variances, means / variances, constant]).T.astype(np.float32, order="C")

    @cached_property
    def _log_transitions(self) -> tuple[Array, Array]:
        stay = np.ascontiguousarray(self.stay.T)
        return np.log(stay).astype(np.float32), np.log1p(-stay[:-1]).astype(np.float32)

    def log_likelihoods(self, sequences: Sequence[Array]) -> Array:
        """(sequences, models): the forward algorithm, on a whole batch of sequences at once."""
        order = np.argsort([-len(sequence) for sequence in sequences], kind="stable")
        scores = np.empty((len(sequences), len(self)))
        for start in range(0, len(order), self._batch_size):
            batch = order[start : start + self._batch_size]
            scores[batch] = self._forward([sequences[index] for index in batch])
        return scores

    def recognise(self, sequences: Sequence[Array]) -> Array:
        return np.asarray(self.log_likelihoods(sequences).argmax(1))

    def state_edges(self, model: int, frames: Array) -> Array:
        """Where each state begins, and the last ends, on the likeliest path that visits them all."""
        states = self.stay.shape[1]
        if len(frames) < states:
            return np.linspace(0, len(frames), states + 1).astype(int)
        means, variances = self.means[model], self.variances[model]
        densities = -0.5 * ((frames[:, None] - means) ** 2 / variances + np.log(variances)).sum(2)
        sums = np.vstack([np.zeros(states), (densities + np.log(self.stay[model])).cumsum(0)])
        best, entries = sums[:, 0].copy(), []  # best[t]: the states so far take up the first t frames
        for state in range(1, states):
            entries.append(np.where(np.arange(len(best)) >= state, best - sums[:, state], -np.inf))
            best = np.r_[-np.inf, np.maximum.accumulate(entries[-1])[:-1]] + sums[:, state]
        edges = [len(frames)]
        for entry in reversed(entries):
            edges.append(int(entry[: edges[-1]].argmax()))
        return np.array([0, *reversed(edges)])

    def _forward(self, sequences: list[Array]) -> Array:
        """The sequences come longest first, so those still running at any frame are the first few."""
        stay, move = self._log_transitions
        steps = self._log_densities(sequences)
        alpha = np.full((len(sequences), *stay.shape), _NEVER, np.float32)
        alpha[:, 0] = next(steps)[:, 0]
        for densities in steps:
            running = alpha[: len(densities)]
            moved = running[:, :-1] + move
            running += stay
            _add_logs(running[:, 1:], moved)
            running += densities
        top = alpha.max(1)
        return np.asarray(top + np.log(np.exp(np.maximum(alpha - top[:, None], -50)).sum(1)))

    def _log_densities(self, sequences: list[Array]) -> Iterator[Array]:
        """For each frame, (running sequences, states, models). Where they are few, frames share one product."""
        lengths = np.array([len(sequence) for sequence in sequences])
        times, running = np.nonzero(np.arange(lengths[0])[:, None] < lengths)
        frames = np.concatenate(sequences, dtype=np.float32)[(lengths.cumsum() - lengths)[running] + times]
        terms = np.column_stack([frames * frames, frames, np.ones(len(frames), np.float32)])
        edges, together = [0, *np.bincount(times).cumsum().tolist()], max(1, self._batch_size // len(sequences))
        for first in range(0, lengths[0], together):
            block = edges[first : first + together + 1]
            densities = (terms[block[0] : block[-1]] @ self._quadratic).reshape(-1, *self.stay.T.shape)
            yield from (densities[a - block[0] : b - block[0]] for a, b in itertools.pairwise(block))


def _add_logs(total: Array, other: Array) -> None:
    """numpy.logaddexp into `total`, out of the operations that numpy runs several lanes wide."""
    larger = np.maximum(total, other)
    gap = np.minimum(total, other, out=other)
    gap -= larger
    np.exp(np.maximum(gap, -20, out=gap), out=gap)
    gap += 1
    np.add(larger, np.log(gap, out=gap), out=total)
