"""The `phrasebook` command."""

import argparse
import errno
import io
import json
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from ..common import explain
from . import commands, games
from .shared import AddArgument, Output, pb


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        try:
            return _run(arguments)
        finally:
            sys.stdout.flush()
    except OSError as error:
        if not (isinstance(error, BrokenPipeError) or error.errno == errno.EINVAL):  # the latter is Windows's
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python's last flush would fail aloud
        return 141  # as a shell reports a command that a closed pipe has ended


def _run(arguments: Sequence[str] | None) -> int:
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal that lacks a label's letters must not stop the command
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        output = options.run(options)
    except (pb.PhrasebookError, MemoryError, OSError) as error:
        output = Output({"error": explain(error)}, [], [explain(error)])
    except KeyboardInterrupt:
        return 130
    for line in [json.dumps(output.data, indent=1)] if options.json else output.lines:
        print(line)
    for message in (*output.notes, *output.failures):
        print(f"phrasebook: {message}", file=sys.stderr)
    return 1 if output.failures else 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("phrasebook", description="Cut, find and generate motion.")
    parser.add_argument("--version", action="version", version=pb.__version__)
    parsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(
        name: str, run: Callable[[argparse.Namespace], Output], summary: str, library: bool = True
    ) -> AddArgument:
        sub = parsers.add_parser(name, help=summary, description=summary)
        sub.set_defaults(run=run)
        sub.add_argument("--json", action="store_true", help="print JSON")
        if library:
            sub.add_argument("library", type=Path, help="the library file")
        return sub.add_argument

    commands.add_commands(command)
    games.add_commands(command)
    return parser
