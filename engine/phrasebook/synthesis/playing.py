"""A piece as a track: drawn from its symbols' HMMs, and lingering where it rests."""

from dataclasses import replace

import numpy as np

from ..body.body import FPS
from ..body.retarget_to_body import foot_contacts
from ..common import Array
from ..index.index import Index
from ..meaning.figure import FEET, Figure, Y
from ..meaning.states import State
from ..motion.sampling import smoothed
from .chain import JITTER, build_chain, perform
from .drawn_pieces import played_as_drawn
from .excerpts import Excerpt
from .fitting import Piece
from .footage import Footage
from .joins import spliced
from .track import FORWARD, HEIGHT, SIDEWAYS, TURN, Track

_PUSHING = 3  # frames on either side of a flight in which the feet leave and land
_JOGGING, _LOW = 1.2, 0.2  # leg lengths a second, and from the floor to an ankle whose toes are down
_PARTNERS = 6  # the best of a pool, towards one of which a performance is drawn
_SLOWING = 0.1 * FPS  # frames over which a move comes to rest and leaves it


def played(index: Index, piece: Piece, variety: float, random: np.random.Generator, hmms: bool) -> tuple[Track, Array]:
    """And how long each of its frames should last, in frames."""
    excerpt = piece.excerpt
    if excerpt.drawing:
        return (drawn := played_as_drawn(piece)), np.ones(len(drawn))
    guide, first = source_track(index, excerpt), int(excerpt.footage.frames.min())
    sources = excerpt.footage.frames[piece.frames] - first
    sources = len(guide) - 1 - sources if excerpt.footage.backwards else sources
    if excerpt.steady:  # a slight curve in the capture would become a circle
        guide = replace(guide, root=guide.root - np.eye(4)[TURN] * guide.root[:-1, TURN].mean())
    if (
        excerpt.steady
        and np.hypot(*guide.root[:, [SIDEWAYS, FORWARD]].mean(0)) < excerpt.speed / 3
        and excerpt.opening.travels
    ):
        guide = _under_way(guide, excerpt.offset * FPS / (len(excerpt) - 1))
    track, durations = _on_its_feet(spliced(guide, sources), excerpt.footage[piece.frames]), np.ones(len(sources))
    if excerpt.tumbles:
        return track, durations / excerpt.tempo
    if hmms and variety and piece.task and len(track) > 3 and not excerpt.footage.backwards:
        others = [one for one in piece.task.pool[:_PARTNERS] if _is_a_partner(one, excerpt)]
        partner = source_track(index, others[random.integers(len(others))]) if others else None
        track, durations = perform(build_chain(index, first, guide, partner), track, sources, variety, random)
    else:
        track = track.softened(JITTER)
    if piece.linger >= 1 and excerpt.rest:
        return _lingering(track, guide, piece), np.full(len(track) + round(piece.linger), 1 / excerpt.tempo)
    return track, durations / excerpt.tempo


def source_track(index: Index, excerpt: Excerpt) -> Track:
    motion = index.body_motion(int(excerpt.footage.frames.min()), int(excerpt.footage.frames.max()) + 1)
    motion = motion[::-1] if excerpt.footage.backwards else motion
    return Track.of(motion.mirrored() if excerpt.footage.mirrored else motion)


def _under_way(cycle: Track, velocity: complex) -> Track:
    """A cycle that was keyed on the spot travels as fast as its standing foot slides back."""
    root = cycle.root.copy()
    root[:, FORWARD] += velocity.real
    root[:, SIDEWAYS] += velocity.imag
    motion = replace(cycle, root=root).performed(0, np.zeros(3))
    ankles = motion.points[:, [leg.end for leg in cycle.body.legs]] + motion.root[:, None]
    return replace(cycle, root=root, contacts=foot_contacts(ankles[:, :, None].repeat(2, 2), motion.root))


def _on_its_feet(track: Track, footage: Footage) -> Track:
    """A human who neither runs nor jumps stands on the lower foot, even where the capture has it slip."""
    loose = (
        (footage.states <= State.CROUCHING)
        & (footage.measures["speed"][:, 0] < _JOGGING)
        & (track.standing.sum(1) == 0)
    )
    if not (footage.body.is_human and loose.any()):
        return track
    for beat in footage.beats["jump"]:
        loose[max(beat.start - _PUSHING, 0) : beat.end + _PUSHING] = False
    heights = Figure(footage.vector).points[:, FEET, Y] + track.root[:, [HEIGHT]]
    frames, contacts = np.flatnonzero(loose & (heights.min(1) < _LOW)), track.contacts.copy()
    contacts[frames, heights[frames].argmin(1), 1] = True
    return replace(track, contacts=contacts)


def _is_a_partner(other: Excerpt, excerpt: Excerpt) -> bool:
    alike = (other.side, other.opening, other.closing, other.steady) == (
        excerpt.side,
        excerpt.opening,
        excerpt.closing,
        excerpt.steady,
    )
    return (
        alike
        and other.key != excerpt.key
        and len(other) > 3
        and not (other.footage.backwards or excerpt.holds or excerpt.closing.is_down)
    )


def _lingering(track: Track, guide: Track, piece: Piece) -> Track:
    """It sways to and fro over the frames in which it rests, never faster than they were captured."""
    assert piece.excerpt.rest
    (start, end), frames = piece.excerpt.rest, round(piece.linger)
    at, reach = min(max(start - piece.entry, 0), len(track) - 1), min(end - start, frames / np.pi)
    rounds = max(int(frames / (np.pi * max(reach, FPS / 2))), 1)
    sway = reach * (1 - np.cos(2 * np.pi * rounds * np.arange(frames) / frames)) / 2
    times = np.r_[:at, at + sway, at : len(track)]
    # Where it rests for longer than it is played, the capture goes on from its exit.
    beyond = np.arange(piece.exit, max(end, piece.exit) + 1)
    longer = Track.chained([track[:-1], guide[beyond].softened(JITTER).moved_to(track[-1:])])
    pad = round(3 * _SLOWING)
    return longer.at(smoothed(np.pad(times, pad, "reflect", reflect_type="odd"), _SLOWING)[pad:-pad].clip(0))
