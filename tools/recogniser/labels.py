"""Timed labels: made from the rules and described.txt, and kept in labels.csv."""

import csv
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from phrasebook.body.body import FPS
from phrasebook.common import Array
from phrasebook.meaning.figure import Figure
from phrasebook.meaning.lexicon import lexicon, lineage
from phrasebook.motion.sampling import runs

from .masks import frames, lasting, mask_of
from .rules import Cues, described_moves, plain_moves

ANYTHING = "*"  # in place of a move: the trial may hold moves that nothing has placed
LABELS = Path(__file__).with_name("labels.csv")
_DESCRIBED = Path(__file__).with_name("described.txt")
# What a trial that may hold anything is likely enough to hold by chance.
_CHANCE = ("kick", "wave", "clap", "point", "flap arms", "punch", "throw", "bow", "talk", "reach", "sit", "sit down",
           "stand up", "pick up", "put down", "cross arms", "hands on hips", "crouch walk", "look around")  # fmt: skip
# Where the first happens, the others are only a part of it.
_OVERRULES = {
    "run": ("walk", "step"),
    "jump": ("walk", "step", "run", "squat"),
    "kick": ("walk", "step", "stop", "raise leg"),
    "walk": ("step",),
    "lunge": ("step", "walk"),
    "wave": ("touch head",),
    "drink": ("touch head", "raise arm"),
    **dict.fromkeys(("golf swing", "bat swing", "twist"), ("turn", "lean", "step", "raise arm", "bend over")),
    **dict.fromkeys(
        ("sit", "kneel", "lie", "fall", "get off floor", "crawl", "push up", "sit up"),
        ("squat", "step", "walk", "stop", "lunge", "bend over", "touch head", "raise leg"),
    ),
    **dict.fromkeys(
        ("punch", "throw", "slash", "arm circles", "block", "wipe", "shoot basket", "climb", "hang"), ("raise arm",)
    ),
    **dict.fromkeys(("flip", "cartwheel", "roll"), ("raise arm", "turn", "spin", "bend over", "lean", "step")),
}


@dataclass(frozen=True)
class Labels:
    """Masks over a trial's frames, by move."""

    sure: dict[str, Array]
    unsure: dict[str, Array]


@dataclass(frozen=True)
class Take:
    performer: str
    vector: Array
    labels: Labels
    staged: bool = False


def described() -> dict[str, list[str]]:
    """What described.txt says of each trial."""
    said: dict[str, list[str]] = defaultdict(list)
    for line in _DESCRIBED.read_text(encoding="utf-8").splitlines():
        trials, _, moves = line.partition("#")[0].partition(":")
        for subject, first, last in re.findall(r"(\d+)_(\d+)(?:-(\d+))?", trials):
            for number in range(int(first), int(last or first) + 1):
                said[f"{subject}_{number:02}"] += [move.strip() for move in moves.split(",")]
    return dict(said)


def label(vector: Array, said: list[str]) -> Labels:
    cues = Cues(Figure(vector))
    sure, placed, nowhere = plain_moves(cues), described_moves(cues), np.zeros(len(vector), bool)
    unsure: dict[str, Array] = {}
    chances = [f"?{move}" for move in _CHANCE if ANYTHING in said and not any(words.startswith(move) for words in said)]
    for words in said + chances:
        sign, move, times = re.findall(r"([-?]?)([a-z *-]*[a-z*])(.*)", words)[0]
        if move == ANYTHING:
            continue
        if times:
            seen = [[frames(float(time)) for time in pair.split("-")] for pair in times.split()]
            sure[move] = sure.get(move, nowhere) | mask_of(seen, len(vector))
        elif sign == "?":
            unsure[move] = placed.get(move, sure.get(move, cues.active)) | sure.pop(move, nowhere)
        elif sign == "-":
            sure.pop(move, None)
        else:
            sure[move] = sure.get(move, nowhere) | placed.get(move, nowhere if move in sure else cues.active)
    if {"pick up", "put down"} & {*sure, *unsure}:  # with nothing in the hands, the two look much alike
        unsure["pick up"] = unsure["put down"] = cues.stooping
    if ANYTHING in said:
        unsure[ANYTHING] = ~nowhere
    for move, parts in _OVERRULES.items():
        whole = np.any([nowhere, *(mask for name, mask in sure.items() if move in lineage(name))], axis=0)
        for name in sure:
            if move not in lineage(name) and set(parts) & {name, lexicon()[name].broader}:
                sure[name] = lasting(sure[name] & ~whole, 0.25)
    busy = [mask for move, mask in sure.items() if move not in ("stand", "stop", "look around", "laugh", "skate")]
    sure["stand"] = lasting(sure.get("stand", nowhere) & ~np.any([nowhere, *busy], axis=0), 0.25)
    return Labels(*({move: mask for move, mask in masks.items() if mask.any()} for masks in (sure, unsure)))


def write_labels(labels: Mapping[str, Labels]) -> None:
    with LABELS.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["trial", "move", "sure", "seconds"])
        for trial, found in labels.items():
            for sure, masks in (("yes", found.sure), ("no", found.unsure)):
                for move, mask in masks.items():
                    writer.writerow([trial, move, sure, " ".join(f"{a:.1f}-{b:.1f}" for a, b in runs(mask) / FPS)])


def read_labels(vectors: Mapping[str, Array]) -> dict[str, Labels]:
    labels = {trial: Labels({}, {}) for trial in vectors}
    with LABELS.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            if found := labels.get(row["trial"]):
                ranges = [[frames(float(time)) for time in pair.split("-")] for pair in row["seconds"].split()]
                masks = found.sure if row["sure"] == "yes" else found.unsure
                masks[row["move"]] = mask_of(ranges, len(vectors[row["trial"]]))
    return labels
