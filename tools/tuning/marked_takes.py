"""Takes whose activities are known: those that people marked, and more that are joined from one performer's clips."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from phrasebook.body.body import FPS, UP, BodyMotion
from phrasebook.body.retarget_to_body import Clock, to_body
from phrasebook.body.rigging import rig_of
from phrasebook.motion import quaternions as quat
from phrasebook.motion.bvh_reader import read_bvh
from phrasebook.motion.motion import Motion
from phrasebook.motion.sampling import ease

from .reference import corpus, live, table

# What a CMU trial keeps doing, if its description has just one of these and no comma.
SUSTAINED = (
    "walk|march", r"\brun", "box(ing)?$|punch", "kick", "wash", "sweep|mop", "^drink", "laugh", "dribble", "sword",
    "squats", "jacks", "dance", "cartwheel", "lunge", "wav(e|ing)", "hop |jump(?!ing j)", "blocks", "reach_", "throw",
)  # fmt: skip
BLEND = round(0.6 * FPS)
SECONDS = (4, 9)  # of an activity
ACTIVITIES = 6  # in a joined take, at most
WHOLE = round(20 * FPS)  # frames of a take of one activity, at most
TAKES = 4  # for each performer


@dataclass(frozen=True)
class MarkedTake:
    source: str
    performer: str
    motion: BodyMotion
    marks: list[float]  # frames


def marked_takes(data: Path) -> list[MarkedTake]:
    hdm, cmu = (defaultdict[str, dict[str, list[BodyMotion]]](lambda: defaultdict(list)) for _ in range(2))
    for row in table(data / "hdm05" / "clips.csv"):
        hdm[row["file"].split("_")[1]][row["words"]].append(_body(live(data / "hdm05" / row["file"])))
    for row, motion in corpus(data):
        kinds = [kind for kind in SUSTAINED if re.search(kind, row["description"].lower())]
        if (
            row["role"] == "train"
            and len(kinds) == 1
            and "," not in row["description"]
            and len(motion) > 3 * motion.fps
        ):
            cmu[row["subject"]][kinds[0]].append(_body(motion))
    random = np.random.default_rng(0)
    joined = [
        MarkedTake(source, performer, *_routine(list(clips.values()), random))
        for source, performers in (("HDM05", hdm), ("CMU", cmu))
        for performer, clips in performers.items()
        for _ in range(TAKES if len(clips) > 2 else 0)
    ]
    # Joined takes change so often that they reward cutting. Takes of one activity are the counterweight.
    whole = [
        MarkedTake("CMU", performer, longest[:WHOLE], [])
        for performer, kinds in cmu.items()
        for clips in kinds.values()
        if len(longest := max(clips, key=len)) > WHOLE / 2
    ]
    return [*_marked_by_people(data / "takes"), *joined, *whole]


def _marked_by_people(folder: Path) -> Iterator[MarkedTake]:
    rows = table(folder / "segments.csv")
    for name in dict.fromkeys(row["file"] for row in rows):
        motion, ends = read_bvh(folder / name), [int(row["end"]) for row in rows if row["file"] == name]
        yield MarkedTake("marked", name.split("_")[0], _body(motion), [Clock.of(motion).in_body(e) for e in ends[:-1]])


def _body(motion: Motion) -> BodyMotion:
    return to_body(motion, rig_of(motion.skeleton))


def _routine(kinds: list[list[BodyMotion]], random: np.random.Generator) -> tuple[BodyMotion, list[float]]:
    """Each activity is the middle of a long clip, or short clips one after another."""
    activities = []
    for kind in random.permutation(len(kinds))[:ACTIVITIES]:
        wanted, clips = round(random.uniform(*SECONDS) * FPS), [clip for clip in kinds[kind] if len(clip) > BLEND]
        activity = clips[random.integers(len(clips))]
        spare = max(len(activity) - wanted, 0) // 2
        activity = activity[spare : len(activity) - spare]
        while len(activity) < min(wanted, SECONDS[0] * FPS):
            activity = _blended(activity, clips[random.integers(len(clips))], BLEND // 2)
        activities.append(activity)
    take, marks = activities[0], []
    for activity in activities[1:]:
        marks.append(len(take) - BLEND / 2)
        take = _blended(take, activity, BLEND)
    return take, marks


def _blended(first: BodyMotion, second: BodyMotion, frames: int) -> BodyMotion:
    """The second starts where and as the first faces, and fades in over the first's last frames."""
    turn, share = quat.about(UP, first.heading[-frames] - second.heading[0]), ease(np.linspace(0, 1, frames))[:, None]
    rotations = quat.multiply(turn, second.rotations).astype(np.float32)
    root = quat.rotate(turn, second.root - second.root[0] * (1 - UP)) + first.root[-frames] * (1 - UP)
    rotations[:frames] = quat.slerp(first.rotations[-frames:], rotations[:frames], share)
    root[:frames] += (first.root[-frames:] - root[:frames]) * (1 - share)
    rotations, root = np.concatenate([first.rotations[:-frames], rotations]), np.vstack([first.root[:-frames], root])
    return BodyMotion(first.body, rotations, root.astype(np.float32), first.covered)
