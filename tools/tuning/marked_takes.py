"""Takes whose activities are known: those that people marked, and more that are made from one performer's motion."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np

from phrasebook.body.body import FPS, UP, BodyMotion
from phrasebook.body.retarget_to_body import Clock
from phrasebook.common import Span
from phrasebook.motion import quaternions as quat
from phrasebook.motion.bvh_reader import read_bvh
from phrasebook.motion.sampling import ease

from .reference import body_of, live, marked_trials, table

# The corpus's words that name what the whole body keeps doing.
SUSTAINED = {
    "bend", "bow", "cartwheel", "crawl", "dance", "drink", "flap", "golf", "hit_or_punch", "jump_or_hop_or_leap",
    "kick", "limp", "lunge", "play_instrument", "run_or_jog", "sit", "sneak", "stand",
    "stretch_or_yoga_or_exercise_training", "telephone_call", "throw", "twist", "walk",
}  # fmt: skip
GUISES = ((0.75, 1.0), (1.25, 1.0), (1.0, 0.7))  # the pace and the size of movement that another performer might have
BLEND = round(0.6 * FPS)
SECONDS = (4, 9)  # of an activity
ACTIVITIES = 6  # in a joined take, at most
WHOLE = round(20 * FPS)  # frames of a take of one activity, at most
TAKES = 5  # for each performer
SHORTEST, PAUSE = 2 * FPS, 1 * FPS  # of an activity among the corpus's marks, and the most between two that meet
MARKED, VARIED, TRIALS, HDM05, JOINED = (
    "long takes",
    "long takes, slower, faster or smaller",
    "CMU test trials",
    "joined from HDM05 clips",
    "joined from CMU test trials",
)


@dataclass(frozen=True)
class MarkedTake:
    source: str
    performer: str
    motion: BodyMotion
    marks: list[float]  # frames
    known: tuple[tuple[float, float], ...] = ((0, np.inf),)  # the frames in which a cut without a mark is wrong


def marked_takes(data: Path) -> list[MarkedTake]:
    hdm, cmu = (defaultdict[str, dict[str, list[BodyMotion]]](lambda: defaultdict(list)) for _ in range(2))
    for row in table(data / "hdm05" / "clips.csv"):
        hdm[row["file"].split("_")[1]][row["words"]].append(body_of(live(data / "hdm05" / row["file"])))
    trials = []
    for subject, motion, marks in marked_trials(data):
        body, clock = body_of(motion), Clock.of(motion)
        spans = [Span(mark.word, clock.in_body(mark.start), clock.in_body(mark.end)) for mark in marks]
        trials.append(_trial(subject, body, spans))
        for span in _sustained(spans):
            cmu[subject][span.word].append(body[span.start : span.end])
    random = np.random.default_rng(0)
    joined = [
        MarkedTake(source, performer, *_routine(list(clips.values()), random))
        for source, performers in ((HDM05, hdm), (JOINED, cmu))
        for performer, clips in performers.items()
        for _ in range(TAKES if len(clips) > 2 else 0)
    ]
    # Joined takes change so often that they reward cutting. Takes of one activity are the counterweight.
    whole = [
        MarkedTake(JOINED, performer, longest[:WHOLE], [])
        for performer, kinds in cmu.items()
        for clips in kinds.values()
        if len(longest := max(clips, key=len)) > WHOLE / 2
    ]
    return [*_long_takes(data / "takes"), *(trial for trial in trials if trial.marks), *joined, *whole]


def _long_takes(folder: Path) -> Iterator[MarkedTake]:
    for name, rows in groupby(table(folder / "segments.csv"), lambda row: row["file"]):
        motion, ends = read_bvh(folder / name), [int(row["end"]) for row in rows][:-1]
        for source, (pace, size) in ((MARKED, (1.0, 1.0)), *((VARIED, guise) for guise in GUISES)):
            paced = replace(motion, fps=motion.fps * pace)
            marks: list[float] = [*map(Clock.of(paced).in_body, ends)]
            yield MarkedTake(source, name.split("_")[0], _shrunk(body_of(paced), size), marks)


def _shrunk(motion: BodyMotion, size: float) -> BodyMotion:
    """Every bone is drawn towards its mean direction."""
    if size == 1:
        return motion
    faced = quat.multiply(motion.unturn[:, None], motion.rotations)
    mean = quat.unit((faced * np.sign(quat.dot(faced, faced[:1]))[..., None]).mean(0))
    drawn = quat.slerp(np.broadcast_to(mean, faced.shape), faced, np.array(size))
    rotations = quat.multiply(quat.about(UP, motion.heading)[:, None], drawn).astype(np.float32)
    return BodyMotion(motion.body, rotations, size * motion.root + (1 - size) * motion.root.mean(0), motion.covered)


def _sustained(spans: list[Span]) -> list[Span]:
    """Those of three seconds or more in which nothing else of the kind goes on."""
    spans = [span for span in spans if span.word in SUSTAINED]
    return [
        one
        for one in spans
        if one.end - one.start >= 3 * FPS
        and all(its.word == one.word or min(one.end, its.end) - max(one.start, its.start) <= FPS / 2 for its in spans)
    ]


def _trial(subject: str, motion: BodyMotion, spans: list[Span]) -> MarkedTake:
    """The corpus's marks overlap and leave gaps. An activity is a run of one word that lies in no longer one."""
    runs: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.word, span.start)):
        if runs and runs[-1].word == span.word and span.start - runs[-1].end <= 2 * PAUSE:
            span = Span(span.word, runs[-1].start, max(runs.pop().end, span.end))
        runs.append(span)
    activities: list[tuple[int, int]] = []
    for run in sorted(runs, key=lambda run: run.start - run.end):
        inside = any(start - PAUSE / 2 <= run.start and run.end <= end + PAUSE / 2 for start, end in activities)
        if run.end - run.start >= SHORTEST and not inside:
            activities.append((run.start, run.end))
    marks = [(end + start) / 2 for (_, end), (start, _) in pairwise(sorted(activities)) if abs(start - end) <= PAUSE]
    known = [*((start + PAUSE, end - PAUSE) for start, end in activities), *((m - PAUSE, m + PAUSE) for m in marks)]
    return MarkedTake(TRIALS, subject, motion, marks, tuple(known))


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
