"""Giving an action revised motion, while every key that still holds stays as the user left it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Any

import bpy

from ..arrays import Array, np
from ..engine import bridge
from .actions import curves_from, remove_remaining
from .curves import bone_of, curves_of, values_at, write_curves

_PLACING = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale")
_POINTS = ("co", "handle_left", "handle_right")
_SHAPING = {"back": 1.70158, "amplitude": 0.8, "period": 4.1}  # with a new key's values
_KINDS = {"interpolation": 1, "type": 0, "easing": 0, "handle_left_type": 4, "handle_right_type": 4}  # likewise
_PLAIN = ("interpolation", "type")  # while these are a new key's on every key, nothing but the keys' places matters
_STILL = 1e-4  # what reading a channel back and keying it again may add to it
Table = dict[str, Array]  # some properties of a curve's keys


def paths_of(keys: "bridge.Keys") -> set[str]:
    return {path for path, _, _ in curves_from(keys)}


@contextmanager
def bare_copy(action: bpy.types.Action, slot: str, paths: Collection[str]) -> Iterator[bpy.types.Action]:
    """Without what the user has laid over these channels: it stays on the action, and must not be baked in as well."""
    copy: Any = action.copy()
    try:
        copy.use_fake_user = False
        for curve in curves_of(copy, slot):
            if curve.data_path not in paths and curve.data_path.endswith(_PLACING):
                curve.mute = True
                curve.keyframe_points.clear()
            for modifier in curve.modifiers:
                modifier.mute = True
        yield copy
    finally:
        remove_remaining([copy])


def rekey(
    action: bpy.types.Action,
    slot: str,
    frames: Array,
    made_paths: Collection[str],
    keys: "bridge.Keys",
    splice: "bridge.Splice",
) -> None:
    """`frames` and `made_paths` are the old motion's. It does not yield, so that no job can end half way through."""
    curves = {(curve.data_path, curve.array_index): curve for curve in curves_of(action, slot) if not curve.is_empty}
    missing, start = {}, frames[0]
    for path, group in groupby(curves_from(keys).items(), key=lambda item: item[0][0]):
        wanted = dict(group)
        new, found = np.array(list(wanted.values())), [curves.get(name[:2]) for name in wanted]
        if path not in made_paths and any(found):  # the user's own, which a new move must not overwrite
            continue
        old = np.array([_unmodified(curve, frames) if curve else np.full(len(frames), np.nan) for curve in found])
        origins = splice.origins(path.rpartition(".")[2], old, new)
        for name, curve, values in zip(wanted, found, np.where(origins < 0, new, old[:, origins])):
            if curve:
                table = _read(curves.pop(name[:2]))
                _write(curve, table, splice.carried(table["co"][:, 0] - start, origins), start, values)
            else:
                missing[name] = wanted[name]
    for curve in filter(bone_of, curves.values()):
        table = _read(curve)
        _write(curve, table, splice.followed(table["co"][:, 0].astype(float) - start), start, np.empty(0))
    for _ in write_curves(action, "", start + np.arange(len(keys)), missing):
        pass
    action.update_tag()


def _unmodified(curve: bpy.types.FCurve, frames: Array) -> Array:
    live = [modifier for modifier in curve.modifiers if not modifier.mute]
    for modifier in live:
        modifier.mute = True
    values = values_at(curve, frames)
    for modifier in live:
        modifier.mute = False
    return values


def _read(curve: bpy.types.FCurve) -> Table:
    def column(name: str) -> Array:
        values = np.empty((len(points), 1 + (name in _POINTS)), np.int32 if name in _KINDS else np.float32)
        points.foreach_get(name, values.ravel())
        return values

    points: Any = curve.keyframe_points
    table = {name: column(name) for name in _PLAIN}
    if all((table[name] == _KINDS[name]).all() for name in _PLAIN):
        return {"co": column("co"), "interpolation": table["interpolation"]}
    return {name: column(name) for name in (*_KINDS, *_SHAPING, *_POINTS)}


def _write(curve: bpy.types.FCurve, table: Table, carried: "bridge.Carried", start: float, values: Array) -> None:
    """The old keys that are carried over, among new ones from `values`."""
    shifts = start + carried.rows - table["co"][carried.keys, 0]
    if not len(carried.filled) and len(shifts) == len(table["co"]) and not shifts.any():
        return
    places, columns = np.stack([start + carried.filled, values[carried.filled]], axis=1), {}
    for name, old in table.items():
        new = places if name in _POINTS else np.full((len(places), 1), (_KINDS | _SHAPING)[name])
        columns[name] = np.concatenate([old[carried.keys], new])
        if name in _POINTS:
            columns[name][: len(shifts), 0] += shifts
    order = np.argsort(columns["co"][:, 0], kind="stable")
    if len(table["co"]) == 2 and len(places) and np.ptp(columns["co"][:, 1]) < _STILL:
        order = order[[0, -1]]  # a channel that never changes still needs only its ends
    points: Any = curve.keyframe_points
    points.clear()
    points.add(len(order))
    for name, column in columns.items():
        points.foreach_set(name, column[order].astype(table[name].dtype).ravel())
    curve.update()
