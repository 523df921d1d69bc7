"""Cutting and comparing takes, through the API and the command line."""

from functools import partial

from . import peers
from .inputs import long_take, pb
from .measuring import allocated, command, row, seconds


def run(scratch, options):
    for length, fps in ((60, 30), (600, 30), (3600, 30), (3600, 120)):
        take, size, path = long_take(length, fps), f"{length // 60} min at {fps} fps", scratch / "take.bvh"
        peer = peers.kernel_change_points(take) if length <= 600 else None  # its memory grows with the length squared
        work = partial(pb.segment, take)
        row("Segment", "API", size, seconds(work, 3), allocated(work), peer)
        pb.write_bvh(take, path)
        row("Segment", "command", size, *command("segment", path), peers.as_command(peer))
        if fps == 30:
            row("Segment, published", "API", size, seconds(partial(pb.segment, take, pb.PAPER)))
            row("Compare", "API", size, seconds(partial(pb.compare, take, take[fps:])))
            row("Retarget", "API", size, seconds(partial(pb.transfer, take, pb.synthetic_take("walk")[0])))
