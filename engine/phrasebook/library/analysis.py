"""What the library derives from a take. All of it can be made again from the take itself."""

import json
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np

from ..body.body import Body, Limb
from ..body.features import POSTURE
from ..body.retarget_to_body import Clock, to_body
from ..body.rig import Rig
from ..body.rigging import rig_of
from ..common import Array, PhrasebookError
from ..grouping.analysis import find_cuts
from ..grouping.scatter import KernelScatter
from ..grouping.settings import DEFAULT
from ..grouping.signals import Signals
from ..index.ends import ends_of
from ..index.index import EDGE
from ..index.parts import Part
from ..index.windows import sketched_windows
from ..meaning.naming import name_moves
from ..motion.motion import Motion, Skeleton
from ..packing import pack, unpack
from .seals import sealed, unsealed
from .store import Store
from .takes import packed_take, stored_take


@dataclass(frozen=True)
class Analysis:
    signals: Signals
    clock: Clock
    cuts: tuple[int, ...]  # frames of the take at which the user has parted activities
    edges: Array  # of the gestures
    changes: Array  # for each edge, the strength of the change of activity there, or 0

    @property
    def activity_edges(self) -> Array:
        return np.union1d(self.edges[[0, -1]], self.edges[self.changes > 0])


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
    return analysis_of(signals_of(motion, body), Clock.of(motion), cuts)


def signals_of(motion: Motion, body: Body | None) -> Signals:
    return Signals(to_body(motion, rig_for(motion.skeleton, body)))


def analysis_of(signals: Signals, clock: Clock, cuts: tuple[int, ...] = ()) -> Analysis:
    found = find_cuts(signals, DEFAULT)
    marked = [frame for frame in map(clock.in_body, cuts) if 0 < frame < len(signals)]
    edges = np.unique(np.r_[0, found.local.frames, marked, len(signals)].astype(int))
    changes = np.zeros(len(edges), np.float32)
    changes[np.searchsorted(edges, marked or found.local.frames)] = 1 if marked else found.changes
    return Analysis(signals, clock, cuts, edges, changes)


def clip_data(motion: Motion, analysis: Analysis) -> dict[str, bytes]:
    return {"motion": packed_take(motion, analysis.cuts), **derived_data(motion, analysis)}


def derived_data(motion: Motion, analysis: Analysis) -> dict[str, bytes]:
    signals, frames = analysis.signals, analysis.edges
    mixedness, edges = KernelScatter.of(signals.kind, frames, analysis.changes), np.empty(len(frames), EDGE)
    edges["frame"], edges["change"] = frames, analysis.changes
    edges["take_frame"] = [analysis.clock.in_take(frame) for frame in frames.tolist()]
    edges["postures"] = signals.vector[:, POSTURE].take(np.column_stack([frames - 1, frames]), axis=0, mode="clip")
    windows = sketched_windows(signals.vector, analysis.activity_edges, Part.of(signals.motion.body, "whole"))
    evidence = signals.evidence
    guesses = name_moves(evidence, len(signals)) if evidence.size else []
    return {
        "evidence": sealed(evidence.T.tobytes()),
        "guesses": sealed(json.dumps([astuple(guess) for guess in guesses]).encode()),
        "ends": sealed(ends_of(motion, rig_of(motion.skeleton)).tobytes()),
        "edges": sealed(edges.tobytes()),
        "vector": sealed(signals.vector.tobytes()),
        "mixedness": sealed(pack([mixedness.places, mixedness.sums])),
        "windows whole": sealed(windows.tobytes()),
    }


def store_body(store: Store, body: Body) -> None:
    store.set_meta("body", _sealed_body(body))


def stored_body(store: Store) -> Body | None:
    """That of the first clip, if there is one."""
    if data := unsealed(store.meta("body")):
        fields: dict[str, Any] = unpack(data)
        fields |= {field: tuple(fields[field]) for field in ("joints", "parents", "watched", "mirror")}
        fields["grouped"] = tuple(map(tuple, fields["grouped"]))
        fields["legs"] = tuple(Limb(upper, lower, end, tuple(hinge)) for upper, lower, end, hinge in fields["legs"])
        return Body(**fields)
    if not (rows := store.clips()):
        return None
    body = rig_of(stored_take(store, rows[0].id)[0].skeleton).body
    store.keep(body=_sealed_body(body))
    return body


def _sealed_body(body: Body) -> bytes:
    return sealed(pack({field: getattr(body, field) for field in Body.__dataclass_fields__}))
