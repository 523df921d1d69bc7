"""Local boundaries as published: Boundary-Selection Algorithms I and II, and GPR 6' between them."""

import numpy as np

from ..common import Array
from .parallelism import counterpart_classes

DROPPED, LATENT, SURFACE = 0, 1, 2


def selection_one(candidates: Array, beats_next: Array) -> Array:
    """Fig. 10: the standing of each transition once no two neighbours are both on the surface (GPR 1')."""
    conflict = candidates[:-1] & candidates[1:]
    lost_left, lost_right = np.r_[False, conflict & beats_next], np.r_[conflict & ~beats_next, False]
    won = np.r_[False, conflict & ~beats_next] | np.r_[conflict & beats_next, False]
    standing = np.where(candidates & ~lost_left & ~lost_right, SURFACE, DROPPED)
    # A winner that also lost did so on one side only, and takes the standing that its victor lacks.
    for step, beaten in ((1, won & lost_left), (-1, won & lost_right)):
        for transition in np.flatnonzero(beaten)[::step]:
            standing[transition] = LATENT if standing[transition - step] == SURFACE else SURFACE
    return standing


def local_boundaries(candidates: Array, beats_next: Array, pairs: Array) -> Array:
    """Whether each edge is a local boundary. `pairs` are the edges that correspond in common motions."""
    standing = selection_one(candidates, beats_next)
    if not len(pairs):
        return np.asarray(standing == SURFACE)
    last, both_ways = len(candidates) - 1, np.vstack([pairs, pairs[:, ::-1]])
    candidates = np.where(np.isin(np.arange(last + 1), pairs), standing != DROPPED, candidates)
    # Fig. 13: the beginning and the completion are boundaries, so their counterparts beat both neighbours.
    anchors = both_ways[np.isin(both_ways[:, 0], (0, last)), 1]
    anchors = anchors[(anchors > 1) & (anchors < last - 1)]
    beats_next = beats_next.copy()
    candidates[anchors], beats_next[anchors], beats_next[anchors - 1] = True, True, False
    # Fig. 14: a candidate whose counterpart is none is dropped.
    inner = both_ways[~np.isin(both_ways, (0, last)).any(1)]
    candidates[np.setdiff1d(inner[~candidates[inner[:, 1]], 0], anchors)] = False
    classes = counterpart_classes(inner[candidates[inner].all(1)], last + 1)
    return selection_two(selection_one(candidates, beats_next), classes)


def selection_two(standing: Array, classes: Array) -> Array:
    """Fig. 15: counterparts come to agree, by whichever way takes fewer boundaries off the surface."""
    surface = standing == SURFACE
    for label in np.flatnonzero(np.bincount(classes) > 1):
        members = np.flatnonzero(classes == label)
        if surface[members].all() or not surface[members].any():
            continue
        neighbours = np.concatenate([members - 1, members + 1])
        rivals = surface & np.isin(classes, classes[neighbours[surface[neighbours]]])
        if rivals.sum() < surface[members].sum() and not np.isin(neighbours, members).any():
            surface[rivals], surface[members] = False, True
        else:
            surface[members] = False
    return np.asarray(surface)
