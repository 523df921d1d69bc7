"""How often the two guesses are right: a take's capture rate, and its words. Both need the reference data."""

import csv
import random
from dataclasses import replace

import numpy as np

from .inputs import DATA, clips, part, pb


def run(scratch, options):
    if not DATA.exists():
        return
    print("\n| Guess | Input | Right |\n|---|---|---|")
    for rate in (24, 30, 60, 120):
        right, alone, wrong = _rates_right(rate)
        shares = f"{right:.0%}; changed unasked, {alone:.1%} rightly and {wrong:.1%} wrongly"
        print(f"| Capture rate | CMU at {rate} fps, in a 24 fps scene | {shares} |", flush=True)
    for number, (title, (known, new)) in enumerate(_naming_trials().items()):
        with pb.Library(scratch / f"naming{number}.phrasebook") as library:
            library.add_takes(pb.Take(str(n), motion, words) for n, (motion, words) in enumerate(known))
            library.train()
            right, named = _names_right(library, known, new)
        print(f"| Name This Take | {title} | {right:.0%} of what is named; {named:.0%} of what it knows |", flush=True)


def _rates_right(rate):
    """Rates within a factor of 1.3 count as one, since no motion can tell them apart."""
    resampled = part("engine.motion.sampling").resampled
    takes = [replace(resampled(motion[motion.first_live_frame :], rate), fps=24) for motion, _ in clips()]
    guesses = [pb.guess_rate(take) for take in takes]
    right = np.array([abs(np.log(guess.rate / rate)) < np.log(1.3) for guess in guesses])
    changed = np.array([guess.sure and guess.rate != 24 for guess in guesses])
    return right.mean(), (changed & right).mean(), (changed & ~right).mean()


def _naming_trials():
    """By title: the labelled clips of a library, and the clips to name, as (motion, words)."""
    shuffled = random.Random(0).sample(clips(), len(clips()))
    marked = [
        (pb.read_bvh(DATA / "takes" / file)[int(start) : int(end)], words)
        for file, start, end, words in _table("takes/segments.csv")
    ]
    trials = {"200 CMU clips name the other 99": (shuffled[:200], shuffled[200:])}
    trials["All CMU clips name the long takes' activities"] = (clips(), marked)
    for folder in ("hdm05", "bandai"):
        rows = random.Random(0).sample(table := _table(f"{folder}/clips.csv"), len(table))
        half = sorted({row[1] for row in rows})[::2]
        known = [row for row in rows if "library" in row and row[1] in half][:40]
        new = [row for row in rows if "library" not in row][:100]
        trials[f"Half of {folder}'s words name other performances"] = tuple(
            [(pb.read_bvh(DATA / folder / row[0]), row[1]) for row in side] for side in (known, new)
        )
    return trials


def _names_right(library, known, new):
    """The time under a word of the clip's own label: over all named time, and over the time that has a known word."""
    vocabulary = set().union(*(_stems(words) for _, words in known))
    shares = np.zeros(2)
    for motion, words in new:
        for span in library.describe(motion):
            shares[int(_stems(span.word).isdisjoint(_stems(words)))] += (span.end - span.start) / len(motion)
    return shares[0] / shares.sum(), shares[0] / sum(not vocabulary.isdisjoint(_stems(words)) for _, words in new)


def _stems(words):
    moves = part("engine.language.labels").read_label(words).moves
    return {"run" if stem == "jog" else stem for move in moves for key in move.keys for stem in key.split("_")}


def _table(name):
    with (DATA / name).open(encoding="utf-8") as file:
        return list(csv.reader(file))[1:]
