"""What the library derives from a take. All of it can be made again from the take itself."""

from dataclasses import dataclass

import numpy as np

from ..body.body import Body
from ..body.retarget_to_body import Clock, to_body
from ..body.rig import Rig
from ..body.rigging import rig_of
from ..common import Array, PhrasebookError
from ..grouping.analysis import find_cuts
from ..grouping.scatter import KernelScatter
from ..grouping.settings import DEFAULT
from ..grouping.signals import Signals
from ..motion.motion import Motion, Skeleton
from ..motion.records import motion_record
from ..packing import pack
from .readings import stored


@dataclass(frozen=True)
class Analysis:
    signals: Signals
    clock: Clock
    edges: Array  # of the gestures
    changes: Array  # for each edge, the strength of the change of activity there, or 0


def rig_for(skeleton: Skeleton, body: Body | None) -> Rig:
    """The skeleton's rig, if it is of the kind that the library holds."""
    rig = rig_of(skeleton)
    if body and not body.same_kind(rig.body):
        held = "human motion" if body.is_human else "a creature's motion"
        this = "is a human's" if rig.body.is_human else "is not a human's" if body.is_human else "has other bones"
        raise PhrasebookError(
            f"The library holds {held}, and this skeleton {this}: give it a library of its own, "
            "or correct its bone map."
        )
    return rig


def analyse(motion: Motion, body: Body | None, cuts: tuple[int, ...] = ()) -> Analysis:
    """`cuts` are frames of the take at which the user has parted activities."""
    signals, clock = Signals(to_body(motion, rig_for(motion.skeleton, body))), Clock.of(motion)
    found = find_cuts(signals, DEFAULT)
    marked = [frame for frame in map(clock.in_body, cuts) if 0 < frame < len(signals)]
    edges = np.unique(np.r_[0, found.local.frames, marked, len(signals)].astype(int))
    changes = np.zeros(len(edges), np.float32)
    changes[np.searchsorted(edges, marked or found.local.frames)] = 1 if marked else found.changes
    return Analysis(signals, clock, edges, changes)


def clip_data(motion: Motion, analysis: Analysis) -> dict[str, bytes]:
    mixedness = KernelScatter.of(analysis.signals.kind, analysis.edges, analysis.changes)
    return {
        "motion": pack(motion_record(motion)),
        "vector": stored("vector", analysis.signals.vector),
        "edges": stored("edges", analysis.edges),
        "changes": stored("changes", analysis.changes),
        "mixedness": pack([mixedness.places, mixedness.sums]),
    }
