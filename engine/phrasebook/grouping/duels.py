"""The paired comparison of two candidates (Fig. 9), and the intensity of GPR 4' that comes of it."""

import numpy as np

from ..common import Array


class Duels:
    """All duels between the transitions of one take, tabulated once for each distinct vector of scores."""

    def __init__(self, scores: Array, priorities: tuple[int, ...]) -> None:
        weights = np.zeros((5, 5), int)
        weights[np.triu_indices(5, 1)] = priorities
        weights -= weights.T
        vectors, kinds = np.unique(scores, axis=0, return_inverse=True)
        mine, theirs = vectors[:, None, :, None], vectors[None, :, None, :]
        wins = np.sign(mine + weights - theirs) * ((mine > 0) & (theirs > 0))
        self.scores, self.kinds, self.outcomes = scores, kinds.ravel(), np.sign(wins.sum((2, 3)))

    def beats_next(self) -> Array:
        """Whether each transition beats the one after it. A draw goes to the higher total, then to the earlier."""
        outcomes, totals = self.outcomes[self.kinds[:-1], self.kinds[1:]], self.scores.sum(1)
        return np.where(outcomes == 0, totals[:-1] >= totals[1:], outcomes > 0)

    def win_shares(self, transitions: Array) -> Array:
        """Each one's share of wins against all the others, a draw counting half."""
        if len(transitions) < 2:
            return np.ones(len(transitions))
        present, kinds, counts = np.unique(self.kinds[transitions], return_inverse=True, return_counts=True)
        balance = self.outcomes[np.ix_(present, present)] @ counts
        return np.asarray((1 + balance[kinds] / (len(transitions) - 1)) / 2)
