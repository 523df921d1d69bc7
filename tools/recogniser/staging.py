"""Plays the key poses of staged.txt over real capture, each time in another manner."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.interpolate import PchipInterpolator

from phrasebook.body.body import FPS
from phrasebook.common import Array
from phrasebook.meaning.figure import ELBOWS, HANDS, HEAD, Figure, averaged
from phrasebook.meaning.lexicon import lexicon
from phrasebook.motion.sampling import ease, runs

from .labels import Take, label
from .masks import frames
from .posing import Controls, chest_axes, posed, reaching, shoulders

_STAGED = Path(__file__).with_name("staged.txt")
_SCALARS = ("pitch", "roll", "yaw", "bend", "side", "twist", "flare", "pace")
_AT = {name: slice(n, n + 1) for n, name in enumerate(_SCALARS)} | {
    name: slice(8 + 3 * n, 11 + 3 * n) for n, name in enumerate("lrLR")
}
_REST = np.array([0, 0, 0, 0, 0, 0, 0.25, 0, *[0.05, -0.57, 0.13] * 2, *[4, 10, 2] * 2])
_SPREAD = np.array([4, 2, 4, 5, 2, 5, 0.15, 0.04, *[0.03, 0.045, 0.04] * 2, *[4, 6, 3] * 2])  # between performances
_LEAD = 0.8  # seconds of real capture at each end

Key = tuple[float, Array, str]  # the seconds that it takes, the controls, and the move


def scripts() -> list[list[str]]:
    lines = _STAGED.read_text(encoding="utf-8").splitlines()
    return [[part.strip() for part in line.split("|")] for line in lines if not line.startswith("#")]


def staged(takes: Sequence[Take], each: int, random: np.random.Generator) -> Iterator[Take]:
    """`each` performances of every script, and some aimless ones, so that being staged is no sign of any move."""
    grounds: dict[str, list[tuple[str, Array]]] = {"stand": [], "sit": [], "walk": []}
    for take in takes:
        found = take.labels
        for move, least in (("stand", 1.3), ("sit", 2), ("walk", 8)):
            if move in found.sure and (move != "walk" or set(found.sure) <= {"walk", "turn", "stand", "stop", "step"}):
                grounds[move] += [
                    (take.performer, take.vector[a:b]) for a, b in runs(found.sure[move]) if b - a > frames(least)
                ]
    for move, over, script in [*scripts() * each, *(_aimless(random) for _ in range(8 * each))]:
        keys = _keys(move, script, random)
        under = str(random.choice(over.replace("whole", "stand").replace("stand", "stand stand").split()))
        performer, ground = grounds[under][random.integers(len(grounds[under]))]
        vector, times = _perform(keys, ground, over, script, random)
        said = [f"{key[2]} {a:.2f}-{b:.2f}" for key, a, b in zip(keys[1:], times, times[1:]) if key[2]]
        yield Take(performer, vector, label(vector, [*said, *["sit 0-99"] * (under == "sit")]), staged=True)


def _aimless(random: np.random.Generator) -> list[str]:
    def key() -> str:
        hand = ",".join(f"{value:.2f}" for value in random.uniform([-0.2, -0.55, 0], [0.4, 0.15, 0.45]))
        trunk = f"bend={random.normal(5, 10):.0f} twist={random.normal(0, 15):.0f} flare={random.random():.1f}"
        return f"{random.uniform(0.3, 1):.2f} {random.choice(list('rla'))}={hand} {trunk}"

    return ["", str(random.choice(["whole", "stand sit walk"])), "; ".join(key() for _ in range(random.integers(2, 7)))]


def _keys(move: str, script: str, random: np.random.Generator) -> list[Key]:
    script = re.sub(r"\((.*?)\)", lambda loop: "; ".join([loop[1]] * random.integers(2, 7)), script)
    tempo, manner = np.exp(random.normal(0, 0.2)), random.normal(0, 1.2 * _SPREAD)
    size = np.where(_SPREAD > 1, random.uniform(0.9, 1.05), random.uniform(0.85, 1.08))
    if move and lexicon()[move].kind == "one-off" and "[" not in script:  # one may be slight, and still be the move
        size *= random.uniform(0.72, 1)
    keys, pose = [(0.0, _REST, "")], _REST.copy()
    for key in script.split(";"):
        if switch := re.search(r"\[(.*)\]", key):
            move, key = switch[1], key[switch.end() :]
        seconds, *changes = key.split()
        for name, _, text in (change.partition("=") for change in changes):
            if name == "rest":
                pose = _REST.copy()
                continue
            values = np.array(text.split(","), float)
            if name == "j":
                pose[_AT["r"]], pose[_AT["l"]] = values - [0.17, 0, 0], values * [-1, 1, 1] - [0.17, 0, 0]
            for target in {"a": "lr", "B": "LR", "j": ""}.get(name, [name]):
                pose[_AT[target]] = values
        varied = _REST + (pose - _REST) * size + manner + random.normal(0, 0.3 * _SPREAD)
        keys.append((float(seconds) * tempo * np.exp(random.normal(0, 0.12)), varied, move))
    return [*keys, (0.25 * tempo, (keys[-1][1] + _REST) / 2, move), (0.35 * tempo, _REST, "")]


def _perform(
    keys: list[Key], ground: Array, over: str, script: str, random: np.random.Generator
) -> tuple[Array, Array]:
    times = _LEAD + np.cumsum([key[0] for key in keys])
    clock = np.arange(frames(times[-1] + _LEAD)) / FPS
    curves = PchipInterpolator(times, [key[1] for key in keys])(np.clip(clock, times[0], times[-1]))
    tremor = averaged(averaged(random.normal(0, 1, curves.shape), 0.4), 0.3) * _SPREAD * random.uniform(0.2, 1)
    curves = averaged(curves, 0.07) + tremor
    hands, legs = curves[:, 8:14].reshape(-1, 2, 3), curves[:, 14:].reshape(-1, 2, 3)
    real = np.pad(ground, ((0, max(len(clock) - len(ground), 0)), (0, 0)), "reflect")[: len(clock)].copy()
    share = np.minimum(ease((clock - times[0]) / keys[1][0]), ease((times[-1] - clock) / 0.5))[:, None]
    if over == "whole":
        played = posed(Controls(curves[:, :3], curves[:, 3:6], hands, curves[:, 6], legs, curves[:, 7]))
        return real + share.astype(np.float32) * (played - real.mean(0)), times
    points = Figure(real).points  # a view
    arms = reaching(shoulders(points[:, HEAD]), chest_axes(points[:, HEAD]), hands, curves[:, 6])
    for side, names in enumerate(("laj", "raj")):
        if re.search(rf"\b[{names}]=", script):
            for part, places in zip((ELBOWS, HANDS), arms):
                points[:, part[side]] += share * (places[:, side] - points[:, part[side]])
    return real, times
