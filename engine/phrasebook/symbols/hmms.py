"""A set of left-to-right Gaussian HMMs, and recognition against all of them at once (Eq. 3)."""

from collections.abc import Sequence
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

    @cached_property
    def _quadratic(self) -> Array:
        """(2 * dimensions + 1, states * models): a frame's log densities are [x * x, x, 1] times this."""
        means, variances = (
            np.swapaxes(a, 0, 1).reshape(-1, a.shape[2]).astype(float) for a in (self.means, self.variances)
        )
        constant = -0.5 * (np.log(2 * np.pi * variances) + means**2 / variances).sum(1)
        return np.column_stack([-0.5 / variances, means / variances, constant]).T.astype(np.float32)

    @cached_property
    def _log_transitions(self) -> tuple[Array, Array]:
        return np.log(self.stay.T).astype(np.float32), np.log1p(-self.stay.T[:-1]).astype(np.float32)

    def log_likelihoods(self, sequences: Sequence[Array]) -> Array:
        """(sequences, models): the forward algorithm, with one matrix product a frame for a whole batch."""
        order = np.argsort([-len(sequence) for sequence in sequences], kind="stable")
        size = max(1, _CELLS // self.stay.size)
        scores = np.empty((len(sequences), len(self)))
        for start in range(0, len(order), size):
            batch = order[start : start + size]
            scores[batch] = self._forward([sequences[index] for index in batch])
        return scores

    def recognise(self, sequences: Sequence[Array]) -> Array:
        return np.asarray(self.log_likelihoods(sequences).argmax(1))

    def state_edges(self, model: int, frames: Array) -> Array:
        """Where each state begins, and the last ends, on the likeliest path that visits them all."""
        states = self.stay.shape[1]
        if len(frames) < states:
            return np.linspace(0, len(frames), states + 1).astype(int)
        densities = -0.5 * (
            (frames[:, None] - self.means[model]) ** 2 / self.variances[model] + np.log(self.variances[model])
        ).sum(2)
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
        lengths = np.array([len(sequence) for sequence in sequences])
        frames = np.concatenate(sequences).astype(np.float32)
        terms = np.column_stack([frames * frames, frames, np.ones(len(frames), np.float32)])
        starts, (stay, move) = np.cumsum(lengths) - lengths, self._log_transitions
        alpha = np.full((len(sequences), *stay.shape), _NEVER, np.float32)
        alpha[:, 0] = (terms[starts] @ self._quadratic)[:, : len(self)]
        for frame in range(1, lengths[0]):
            count = int(np.count_nonzero(lengths > frame))
            running = alpha[:count]
            moved = running[:, :-1] + move
            running += stay
            _add_logs(running[:, 1:], moved)
            running += (terms[starts[:count] + frame] @ self._quadratic).reshape(running.shape)
        top = alpha.max(1)
        return np.asarray(top + np.log(np.exp(np.maximum(alpha - top[:, None], -50)).sum(1)))


def _add_logs(total: Array, other: Array) -> None:
    """numpy.logaddexp into `total`, out of the operations that numpy runs several lanes wide."""
    larger = np.maximum(total, other)
    gap = np.minimum(total, other, out=other)
    gap -= larger
    np.exp(np.maximum(gap, -20, out=gap), out=gap)
    gap += 1
    np.add(larger, np.log(gap, out=gap), out=total)
