"""A Motion as plain values and arrays, for packing. This layout is part of the library's file format."""

from dataclasses import replace
from typing import Any

from .model import Motion, Skeleton


def motion_record(motion: Motion) -> dict[str, Any]:
    skeleton = motion.skeleton
    habits = skeleton.habits
    return {
        "names": skeleton.names,
        "parents": skeleton.parents,
        "offsets": skeleton.offsets,
        "channels": skeleton.channels,
        "tips": list(skeleton.tips.items()),
        "habits": [habits.rotations, habits.translations] if habits else None,
        "roles": skeleton.roles,
        "fps": motion.fps,
        "rotations": motion.rotations,
        "translations": motion.translations,
    }


def motion_from_record(record: dict[str, Any]) -> Motion:
    skeleton = Skeleton(
        tuple(record["names"]),
        tuple(record["parents"]),
        record["offsets"],
        tuple(map(tuple, record["channels"])),
        {joint: tuple(tip) for joint, tip in record["tips"]},
        roles=record["roles"],
    )
    if record["habits"]:
        skeleton = replace(skeleton, habits=Motion(skeleton, record["fps"], *record["habits"]))
    return Motion(skeleton, record["fps"], record["rotations"], record["translations"])
