"""Chooses when a guess at the capture rate is sure, leaving each CMU subject out in turn."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import product

import numpy as np

from phrasebook.body.capture_rate import RateSettings, judged, rate_costs
from phrasebook.common import Array
from phrasebook.motion.motion import Motion
from phrasebook.motion.sampling import resampled

from .reference import corpus, data_folder, live

# (the true rate, the scene's)
TIMED = [(24, 24), (25, 25), (30, 30), (50, 50), (60, 60), (120, 120)]
MISTIMED = [(120, 24), (120, 30), (120, 60), (60, 24), (60, 30)]
CASES = TIMED + MISTIMED
MOST_OVERRULED = 0.0007  # of the takes that are chosen on; a third of the 0.2% that other performers may meet
CANDIDATES = [RateSettings(*values) for values in product(range(0, 65, 5), (0, 0.5, 1, 2, 3), (0, 2, 4, 8))]
CORRECTED, OFFERED, MISCORRECTED, MISOFFERED, KEPT = range(5)


def outcomes(motions: Iterable[Motion]) -> Array:
    """(takes, CASES, CANDIDATES)"""
    rows = []
    for motion in motions:
        for true, scene in CASES:
            costs = rate_costs(replace(resampled(motion, true), fps=scene))
            guesses = [judged(costs, scene, settings) for settings in CANDIDATES]
            rows.append([KEPT if g.rate == scene else 2 * (g.rate != true) + (not g.sure) for g in guesses])
    return np.array(rows, np.int8).reshape(-1, len(CASES), len(CANDIDATES))


def chosen(results: Array) -> int:
    """Of the candidates that are safe at every scene rate, the one that does the most good to mistimed takes."""
    timed, mistimed = results[:, : len(TIMED)], results[:, len(TIMED) :]
    safe = (timed == MISCORRECTED).mean(0).max(0) <= MOST_OVERRULED
    good = (mistimed == CORRECTED).mean((0, 1)) - 3 * (mistimed == MISCORRECTED).mean((0, 1))
    return int(np.where(safe, good, -np.inf).argmax())


def report(title: str, results: Array) -> None:
    print(f"\n{title}: {len(results)} takes\n")
    print("| True rate | Scene | Corrected | Offered | Changed wrongly | Offered wrongly | Kept |\n" + "|---" * 7 + "|")
    for (true, scene), column in zip(CASES, results.T):
        shares = " | ".join(f"{share:.2%}" for share in np.bincount(column, minlength=5) / len(column))
        print(f"| {true} | {scene} | {shares} |", flush=True)


def main() -> None:
    data = data_folder(__doc__)
    trials = [(row["subject"], outcomes([motion])[0]) for row, motion in corpus(data)]
    subjects, results = (np.array(column) for column in zip(*trials))
    left_out = [results[subjects == one, :, chosen(results[subjects != one])] for one in np.unique(subjects)]
    report("CMU, each subject left out", np.vstack(left_out))
    best = chosen(results)
    print(f"\nChosen on all subjects: {CANDIDATES[best]}")
    for folder in ("hdm05", "bandai"):
        report(f"{folder}, never chosen on", outcomes(map(live, sorted((data / folder).glob("*.bvh"))))[..., best])


if __name__ == "__main__":
    main()
