"""Loops and the locomotion set, through the API and the command line."""

from functools import partial

from .inputs import clips, pb, takes
from .measuring import allocated, command, row, seconds


def run(scratch, options):
    walk = next(motion for motion, words in clips() if words == "walk")
    # Of a gait one cycle is closed, and of any other range all of it.
    for size, take in (
        (f"a walk of {len(walk) / walk.fps:.0f} s", walk),
        ("a walk of 10 min at 120 fps", pb.make_loop(walk, 120, 600).motion),
        ("10 min with no gait at 120 fps", _to_and_fro()),
    ):
        pb.write_bvh(take, scratch / "take.bvh")
        looping = partial(pb.make_loop, take)
        row("Make a loop", "API", size, seconds(looping), allocated(looping))
        row("Make a loop", "command", size, *command("loop", scratch / "take.bvh", "-o", scratch / "loop.bvh"))
    for hours in options.hours:
        size, path = f"{hours:g} h", scratch / f"loops {hours}.phrasebook"
        with pb.Library(path) as library:
            library.add_takes(takes(hours))
            library.train()
            looping = partial(library.generate, "walk", walk, 1, pb.Shot(30, loop=True))
            looping()
            plain = "a walk that does not loop", seconds(partial(library.generate, "walk", walk, 1, pb.Shot(30)), 5)
            row("Generate a loop", "API", size, seconds(looping, 5), peer=plain)
            row("Locomotion set", "API", size, seconds(partial(library.locomotion_set, walk, fps=30)))
        row("Generate a loop", "command", size, *command("generate", path, "walk", "--loop", "-o", scratch / "out.bvh"))
        row(
            "Locomotion set", "command", size, *command("locomotion", path, "--fps", 30, "-o", scratch / f"set {hours}")
        )


def _to_and_fro():
    """A wave for ten minutes, which ends with the arm part of the way up."""
    take = pb.synthetic_take("wave", 1, 120)[0]
    return take.picked([abs((frame + 240) % 480 - 240) for frame in range(600 * 120 - 36)])
