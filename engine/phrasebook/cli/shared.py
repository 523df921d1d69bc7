"""What the commands have in common."""

import sys
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import phrasebook as pb
else:
    pb = import_module(str(__package__).rpartition(".")[0])  # whose names load only as a command needs them

__all__ = ["AddArgument", "Command", "Output", "existing", "pb", "rig_from", "same_file"]

AddArgument = Callable[..., object]
Command = Callable[..., AddArgument]  # takes its name, its function, its summary, and whether it has a library


class Output(NamedTuple):
    data: Any  # for --json
    lines: Sequence[str]
    failures: Sequence[str] = ()
    notes: Sequence[str] = ()


def existing(path: Path) -> "pb.Library":
    if not path.exists():
        raise pb.PhrasebookError(f"There is no library at {path}: make one with `phrasebook add`.")
    return pb.Library(path, _show_progress)


def rig_from(library: "pb.Library", rig: Path | None, outputs: Iterable[Path]) -> "pb.Motion":
    """That file's, or else the first clip's. No output may take the place of either."""
    if not (clips := library.info().clips):
        raise pb.PhrasebookError("The library is empty: add some clips first.")
    for output in filter(Path.exists, outputs):
        if rig and same_file(output, rig):
            raise pb.PhrasebookError("The output is the rig's own file: choose another name.")
        if any(clip.source and same_file(output, Path(clip.source)) for clip in clips):
            raise pb.PhrasebookError("The output is the file of one of the library's clips: choose another name.")
    return pb.read_bvh(rig) if rig else library.motion(clips[0].name)


def same_file(first: Path, second: Path) -> bool:
    return first.exists() and second.exists() and first.samefile(second)


def _show_progress(share: float, doing: str) -> None:
    if share:  # work that takes only one step is over before it can be read of
        print(f"phrasebook: {doing}, {share:.0%}", file=sys.stderr)
