"""Generation (Fig. 4): the decoded HMMs in series, sampled many times over and averaged."""

from dataclasses import replace

import numpy as np

from ..body.body import FPS
from ..body.features import AHEAD, HEIGHT, POINTS, POSTURE, SIDEWAYS, TURN
from ..body.placing import travel_removed
from ..body.rig import Rig
from ..common import Array, PhrasebookError, Span
from ..index.index import Index
from ..motion.sampling import frames_at_rate
from ..symbols.hmms import Hmms
from ..symbols.observations import vector_of
from ..synthesis.finishing import on_rig
from ..synthesis.production import with_root_motion
from ..synthesis.results import Generated
from ..synthesis.settings import Shot
from ..synthesis.track import Track
from .decoding import Decoded

_SAMPLES = (400, 20)  # that are averaged, at no variety and at the most
_SMOOTHING = 0.04 * FPS  # of what noise the mean still has
_MEMBERS = 24  # gestures of a symbol that its inverse kinematics are fitted to
_RIDGE = 0.03  # leg lengths


def sample_motion(index: Index, decoded: Decoded, rig: Rig, seed: int, shot: Shot) -> Generated:
    options = (shot.seconds, shot.starts, shot.after, shot.before, shot.path, shot.to, shot.facing, shot.ground)
    if shot.loop or shot.props or any(given is not None for given in options):
        raise PhrasebookError(
            "The published method has no timing, paths, loops, marks, ground or starting pose: turn them off."
        )
    random, fps = np.random.default_rng(seed % 2**64 * (shot.variety > 0)), shot.fps or FPS
    count = round(_SAMPLES[0] ** (1 - shot.variety) * _SAMPLES[1] ** shot.variety)
    hmms = index.symbols().hmms
    pieces = [_posed(index, symbol, vector_of(mean_sample(hmms, symbol, count, random))) for symbol in decoded.symbols]
    body = Track.chained(pieces).softened(_SMOOTHING).performed(rig.facing, np.zeros(3))
    body = (
        replace(body, root=body.root + travel_removed(body.root, FPS)) if shot.in_place and rig.root is None else body
    )
    times = frames_at_rate(len(body), FPS, fps)
    motion, bones = on_rig(body, rig, times, fps)
    edges = [0, *np.searchsorted(times, np.bincount(decoded.owners, [*map(len, pieces)]).cumsum()).tolist()]
    spans = [Span(step.word, a, max(b, a + 1)) for step, a, b in zip(decoded.steps, edges, edges[1:])]
    phrases = tuple(" ".join([step.word, *(step.label.modifiers if step.label else ())]) for step in decoded.steps)
    made = Generated(motion, spans, phrases, bones, seed, in_place=shot.in_place, symbols=decoded.symbols)
    return with_root_motion(made, rig, shot)


def mean_sample(hmms: Hmms, model: int, count: int, random: np.random.Generator) -> Array:
    """The mean of `count` walks through one model, each stretched to their mean length."""
    stay = hmms.stay[model, :-1]
    # The last state has no way out of its own, and lasts as the others do.
    ends = random.geometric(1 - np.r_[stay, np.median(stay)], (count, len(stay) + 1)).cumsum(1)
    length = round(ends[:, -1].mean())
    states = ((np.arange(length)[:, None, None] + 0.5) / length * ends[:, -1:] > ends).sum(2)
    return np.asarray(random.normal(hmms.means[model, states], np.sqrt(hmms.variances[model, states])).mean(1))


def _posed(index: Index, symbol: int, vectors: Array) -> Track:
    """The models hold positions. Ridge regression over the symbol's own gestures gives the joints' angles for them."""
    members = np.flatnonzero(index.gesture_symbols() == symbol)
    members = members[:: -(-len(members) // _MEMBERS)]
    ranges = np.column_stack([index.gesture_edges[members], index.gesture_edges[members + 1]]).tolist()
    real = Track.chained([Track.of(index.body_motion(*frames)) for frames in ranges])
    seen = np.vstack([index.frames[a:b] for a, b in ranges])
    known, wanted = (
        np.hstack([(v - seen.mean(0))[:, POSTURE], (v - seen.mean(0))[:, POINTS]]) for v in (seen, vectors)
    )
    gram = known.T @ known / len(known) + _RIDGE**2 * np.eye(known.shape[1])
    made = real.vector.mean(0) + wanted @ np.linalg.solve(gram, known.T @ real.vector / len(known))
    track = real[np.full(len(vectors), np.linalg.norm(known, axis=1).argmin())].towards(made)
    return replace(track, root=vectors[:, [SIDEWAYS, AHEAD, TURN, HEIGHT]].astype(float))
