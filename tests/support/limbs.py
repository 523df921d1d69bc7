"""Measures of limbs from joint positions alone, so that they share nothing with the calibration that they judge."""

import itertools

import numpy as np

LIMBS = [
    tuple(f"{side}_{bone}" for bone in limb)
    for side in ("left", "right")
    for limb in (("upper_arm", "forearm", "hand"), ("thigh", "shin", "foot"))
]


def _unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def _degrees(a, b):
    return np.degrees(np.arccos(np.clip((_unit(a) * _unit(b)).sum(-1), -1, 1)))


def _facing_alike(points, up):
    """With the first frame's hips along X."""
    across = points["left_thigh"][0] - points["right_thigh"][0]
    x = _unit(across - up * (across @ up))
    return {role: places @ np.array([x, up, np.cross(x, up)]).T for role, places in points.items()}


def direction_errors(ours, theirs, our_up, their_up):
    """The mean degrees between each limb segment of two performances, given as role -> (frames, 3)."""
    ours, theirs = _facing_alike(ours, np.array(our_up)), _facing_alike(theirs, np.array(their_up))
    return {
        a: _degrees(ours[b] - ours[a], theirs[b] - theirs[a]).mean()
        for limb in LIMBS
        for a, b in itertools.pairwise(limb)
    }


def hinge_in_bone(points, turns, limb, bone, least=25):
    """The axis about which a limb is bent, in one bone's own axes, on the frames where it is clearly bent."""
    upper, lower, end = (points[role] for role in limb)
    bent = _degrees(lower - upper, end - lower) > least
    return np.einsum("tji,tj->ti", turns[bone][bent], _unit(np.cross(lower - upper, end - lower)[bent]))


def twist_error(carried, own):
    """The mean degrees by which a carried limb bends about another axis than the rig's own."""
    return _degrees(carried, own).mean()


def foot_slide(feet, fps):
    """The mean ground speed of the stillest of (frames, points, 3), with Y up, while one is near the floor."""
    speeds = np.linalg.norm(np.diff(feet[..., ::2], axis=0), axis=2).min(1) * fps
    lowest = feet[1:, :, 1].min(1)
    return speeds[lowest < np.percentile(lowest, 10) + 0.02 * np.ptp(feet[..., 1]).clip(1)].mean()
