"""Shots in rooms that are laid out at random: how many are performed, how near they come, and how long they take."""

import time
from dataclasses import replace
from functools import partial

import numpy as np

from .inputs import clips, part, pb
from .measuring import command, row, seconds

ROOMS = 90
SENTENCES = (
    "walk to Door",
    "run to Door",
    "walk to Door, turn to Chair, wave",
    "sit on Chair",
    "walk round Table to Chair, sit, stand up, run to Door",
    "walk to Table, walk to Door",
    "run round Table to Door",
    "walk to Door by frame {frame}",
    "walk to Chair by frame {frame}, sit",
)
_FACES = [(0, 1, 3), (0, 3, 2), (4, 5, 7), (4, 7, 6), (2, 3, 7), (2, 7, 6), (0, 2, 6), (0, 6, 4)]


def run(scratch, _):
    rig = clips()[0][0]
    metre = part("engine.body.rigging").rig_of(rig.skeleton).leg_length / 0.85
    with pb.Library(scratch / "shots.phrasebook") as library:
        library.add_takes(pb.Take(f"take_{n}", motion, "") for n, (motion, _) in enumerate(clips()))
        library.train()
        library.generate("walk, turn left, run, sit, wave, stand up", rig, 0)
        misses, times, updates = [], [], []
        for seed in range(ROOMS):
            random = np.random.default_rng(seed)
            room = _room(random, metre)
            words = SENTENCES[seed % len(SENTENCES)]
            way = np.linalg.norm(room["Door" if "Door" in words else "Chair"].place) / metre
            words = words.format(frame=round(24 * (way / random.uniform(0.6, 1.2) + 3.5)))
            shot, start = pb.Shot(24, props=room), time.process_time()
            try:
                made = library.generate(words, rig, seed, shot)
                times.append(time.process_time() - start)
                misses.append(_miss(made, room, metre))
                name = "Door" if "Door" in words else "Chair"
                moved = replace(shot, props=room | {name: _moved(room[name], np.array([0.3, 0, 0.3]) * metre)})
                start = time.process_time()
                misses.append(_miss(library.revise(made, made.cues, moved), moved.props, metre))
                updates.append(time.process_time() - start)
            except pb.PhrasebookError as error:
                print(f"Room {seed} is refused: {error}")
        for feature, taken in (("Generate to marks", times), ("Update for a moved mark", updates)):
            for size, share in (("median", 50), ("nine in ten", 90)):
                row(feature, "API", f"{len(taken)} of {ROOMS} rooms, {size}", np.percentile(taken, share))
        print(f"The hips end within {np.percentile(misses, 90):.1f} cm in nine of ten, and {max(misses):.1f} at worst.")
        for step in (1, 0.04):
            ground = _hills(step) * metre
            walking = partial(library.generate, "walk 12 m", rig, 1, pb.Shot(24, ground=ground))
            flat = "the flat floor", seconds(partial(library.generate, "walk 12 m", rig, 1, pb.Shot(24)), 3)
            row("Walk over ground", "API", f"{len(ground):,} triangles", seconds(walking, 3), peer=flat)
    marked = ("walk to Door, wave", "--mark", "Door", 3 * metre, 0, 4 * metre, "-o", scratch / "out.bvh")
    row("Generate to marks", "command", "one mark", *command("generate", library.path, *marked))


def _room(random, metre):
    while True:
        places = np.r_[random.uniform(-6, 6, (3, 3)) * [1, 0, 1], np.zeros((1, 3))]
        if (np.linalg.norm(places[:, None] - places, axis=2) + 9 * np.eye(4)).min() > 1.8:
            break
    sizes = {"Door": None, "Table": (1.6, 0.75, 0.9), "Chair": (0.45, random.uniform(0.38, 0.55), 0.45)}
    room, corners = {}, np.indices((2, 2, 2)).reshape(3, -1).T - [0.5, 0, 0.5]
    for (name, size), place, angle in zip(sizes.items(), places, random.uniform(0, 2 * np.pi, 3)):
        axes = np.array([[np.cos(angle), 0, -np.sin(angle)], [0, 1, 0], [np.sin(angle), 0, np.cos(angle)]])
        room[name] = pb.Prop(place * metre, axes[2], size and ((corners * size)[_FACES] @ axes + place) * metre)
    return room


def _moved(prop, shift):
    return pb.Prop(prop.place + shift, prop.front, None if prop.surface is None else prop.surface + shift)


def _miss(made, room, metre):
    """In cm, of the worst among the moves that end on the door's place or the chair's."""
    rig = part("engine.body.rigging").rig_of(made.motion.skeleton)
    hips = part("engine.body.placing").root_track(made.motion, rig)[1] * rig.leg_length
    ends = ((cue, hips[min(span.end, len(hips) - 1)]) for cue, span in zip(made.cues, made.spans))
    aimed = ((room[cue.mark], at) for cue, at in ends if cue.words.endswith(("to Door", "on Chair")))
    return max(100 * np.linalg.norm((at - prop.place)[::2]) / metre for prop, at in aimed)


def _hills(step):
    x, z = np.meshgrid(*[np.arange(-15, 15, step)] * 2)
    points = np.stack([x, 0.4 * np.sin(z / 2) * np.cos(x / 3), z], axis=-1)
    a, b, c, d = points[:-1, :-1], points[1:, :-1], points[1:, 1:], points[:-1, 1:]
    return np.concatenate([np.stack(corners, axis=2).reshape(-1, 3, 3) for corners in ((a, b, c), (a, c, d))])
