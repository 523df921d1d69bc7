"""A Motion as plain values and arrays, for packing. This layout is part of the library's file format."""

from dataclasses import replace
from typing import Any

from .motion import Flesh, Motion, Skeleton


def motion_record(motion: Motion) -> dict[str, Any]:
    skeleton = motion.skeleton
    poses = skeleton.sample_poses
    return {
        "names": skeleton.names,
        "parents": skeleton.parents,
        "offsets": skeleton.offsets,
        "channels": skeleton.channels,
        "tips": list(skeleton.tips.items()),
        "habits": [poses.rotations, poses.translations] if poses else None,  # the stored name of the sample poses
        "roles": skeleton.roles,
        "fps": motion.fps,
        "rotations": motion.rotations,
        "translations": motion.translations,
    } | ({"flesh": list(skeleton.flesh)} if skeleton.flesh else {})


def motion_from_record(record: dict[str, Any]) -> Motion:
    skeleton = Skeleton(
        tuple(record["names"]),
        tuple(record["parents"]),
        record["offsets"],
        tuple(map(tuple, record["channels"])),
        {joint: tuple(tip) for joint, tip in record["tips"]},
        roles=record["roles"],
        flesh=Flesh(*record["flesh"]) if "flesh" in record else None,
    )
    if record["habits"]:
        skeleton = replace(skeleton, sample_poses=Motion(skeleton, record["fps"], *record["habits"]))
    return Motion(skeleton, record["fps"], record["rotations"], record["translations"])
