"""The commands that make clips for a game."""

import argparse
from pathlib import Path

from ..files import BVH, check_output
from .shared import Command, Output, existing, pb, rig_from, same_file


def _loop(options: argparse.Namespace) -> Output:
    from ..game.contacts import clip_facts  # each command loads only what it needs

    check_output(options.output, BVH)
    if same_file(options.output, options.take):
        raise pb.PhrasebookError("The output is the take's own file: choose another name.")
    take = pb.read_bvh(options.take)
    start, end = options.start, len(take) if options.end is None else options.end
    if not 0 <= start < end <= len(take):
        raise pb.PhrasebookError(f"The take has {len(take)} frames: choose a range within 0 to {len(take)}.")
    clip = pb.make_loop(take[start:end], options.fps, options.seconds, options.in_place)
    pb.write_bvh(clip.motion, options.output)
    used = {"start": start + clip.sources[0].start, "end": start + clip.sources[0].end}
    data = clip_facts(clip.motion, loop=True).record(clip.name) | used
    line = f"{_line(clip)}  from frames {used['start']}-{used['end']}"
    return Output(data | {"output": str(options.output), "notes": clip.notes}, [line], notes=clip.notes)


def _locomotion(options: argparse.Namespace) -> Output:
    from ..game.folders import file_of
    from ..game.locomotion import NAMES

    with existing(options.library) as library:
        rig = rig_from(library, options.rig, (file_of(options.output, name) for name in NAMES))
        made = library.locomotion_set(rig, options.seed, options.fps, options.in_place)
    lacking = dict[str, list[str]]()
    for name, reason in made.lacking.items():
        lacking.setdefault(reason, []).append(name)
    notes = [*made.notes, *(f"Lacking {', '.join(names)}. {reason}" for reason, names in lacking.items())]
    if not made.clips:
        return Output({"clips": [], "lacking": made.lacking}, [], notes)
    return Output(pb.write_set(made, options.output), [_line(clip) for clip in made.clips], notes=notes)


def _line(clip: "pb.GameClip") -> str:
    return f"{clip.name:20} {len(clip.motion) - 1:4} frames {clip.speed:5.2f} m/s{'  loop' * clip.loop}"


def add_commands(command: Command) -> None:
    add = command("loop", _loop, "Make a seamless loop of a take, or of one cycle of its gait", library=False)
    add("take", type=Path, help="a BVH file")
    add("-o", "--output", type=Path, required=True, help="the BVH file to write")
    add("--start", type=int, default=0, help="the range's first frame")
    add("--end", type=int, help="the frame after its last")
    add("--seconds", type=float, help="the length of the loop, which then holds a whole number of cycles")
    add("--fps", type=float, help="by default, the take's")
    add("--in-place", action="store_true", help="leave the travel out")

    add = command("locomotion", _locomotion, "Make a game's idle, gaits, starts, stops, turns and jump")
    add("-o", "--output", type=Path, required=True, help="the folder for the BVH files and their list")
    add("--rig", type=Path, help="a BVH file whose skeleton to use; by default, the first clip's")
    add("--seed", type=int, default=0, help="0 gives the typical performances, and any other gives varied ones")
    add("--fps", type=float, help="by default, the rig's")
    add("--in-place", action="store_true", help="leave the travel out")
