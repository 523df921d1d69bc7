"""Eq. 7 by A* search: the symbols that make P(symbols) P(words | symbols) largest."""

import heapq

import numpy as np

from ..common import Array, PhrasebookError

_MOST_STEPS = 50_000  # A* is exact, and so can take exponential time


def decode(translation: Array, alignment: Array, bigram: Array, priors: Array) -> list[int] | None:
    """The best sequence, or None if every one is impossible.

    `translation` is t(word | symbol) for the sentence's words, (m, symbols); `alignment` is a(i | j), (m, length).
    `priors`, (length, symbols), weighs each symbol at each place; its first row is the chance of starting with it.
    """
    length = alignment.shape[1]
    with np.errstate(divide="ignore"):
        log_bigram, log_priors = np.log(bigram), np.log(priors)
    # What is still to come can give each word, and the bigram, no more than its best: the estimate is a bound.
    best_word = np.stack([(translation * (row > 0)).max(1) for row in priors], axis=1) * alignment
    words_to_come = np.cumsum(best_word[:, ::-1], axis=1)[:, ::-1] - best_word
    path_to_come = np.zeros_like(log_priors)
    for place in range(length - 2, -1, -1):
        path_to_come[place] = (log_bigram + log_priors[place + 1] + path_to_come[place + 1]).max(1)

    queue: list[tuple[float, tuple[int, ...], float]] = [(0.0, (), 0.0)]  # estimate negated, symbols, log P(symbols)
    for _ in range(_MOST_STEPS):
        if not queue:
            return None
        _, symbols, log_path = heapq.heappop(queue)
        place = len(symbols)
        if place == length:
            return list(symbols)
        paths = log_path + log_priors[place] + (log_bigram[symbols[-1]] if symbols else 0)
        so_far = (translation[:, symbols] * alignment[:, :place]).sum(1) + words_to_come[:, place]
        with np.errstate(divide="ignore"):
            estimates = (
                paths + path_to_come[place] + np.log(so_far[:, None] + translation * alignment[:, [place]]).sum(0)
            )
        for symbol in np.flatnonzero(estimates > -np.inf).tolist():
            heapq.heappush(queue, (-estimates[symbol], (*symbols, symbol), paths[symbol]))
    raise PhrasebookError("The sentence has too many readings for the published method: use fewer words.")
