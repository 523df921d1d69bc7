#!/usr/bin/env python3
"""Builds, tests, demonstrates and times Phrasebook. It needs only Python, and keeps what it installs in .build/."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from tools import environments, wine, zips
from tools.environments import BLENDERS, ROOT

TESTED_BLENDERS = ("4.5", "5.3")


def test(blenders: list[str], windows: bool, pytest_options: list[str]) -> int:
    """The engine from the checkout; the add-on from its installed zip, in Pythons that have nothing of ours."""
    if windows:
        wine.require_programs()
    settings = {"PHRASEBOOK_ZIP": str(zips.build("windows_x64" if windows else zips.this_platform()))}
    runs = [("engine", ["tests/engine"] if windows else ["tests/engine", "tests/window"])]
    runs += [(version, ["tests/addon"]) for version in blenders]
    run = wine.run if windows else _run
    codes = [run(name, ["-I", "-m", "pytest", *folders, *pytest_options], settings) for name, folders in runs]
    return int(any(code not in (0, 5) for code in codes) or all(codes))  # 5 is a run in which -k chose nothing


def in_blender(script: str, blender: str, arguments: list[str]) -> int:
    settings = {"PHRASEBOOK_ZIP": str(zips.build(zips.this_platform())), "PYTHONPATH": str(ROOT)}
    return _run(blender, ["-m", script, *arguments], settings)


def _run(environment: str, arguments: list[str], settings: dict[str, str]) -> int:
    command = [str(environments.python(environment)), *arguments]
    return subprocess.run(command, cwd=ROOT, env=os.environ | settings, check=False).returncode


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command")
    commands.add_parser("all", help="build the zips for Linux, Windows and macOS; with no command, only this system's")
    demo = commands.add_parser(
        "demo", help="install the zip, segment, search, generate and block a shot, and save the results"
    )
    demo.add_argument("motion", nargs="?", type=Path, help="a BVH file or a folder of them, in place of the sample")
    tests = commands.add_parser("test", help="run the tests; other options go to pytest")
    tests.add_argument("--blender", nargs="+", choices=BLENDERS)
    tests.add_argument("--windows", action="store_true", help="test the Windows zip, under Wine")
    commands.add_parser("bench", help="time every feature beside its peer; other options go to the benchmarks")
    commands.add_parser("python", help="set up an environment and print its Python").add_argument(
        "name", choices=environments.NAMES
    )
    options, others = parser.parse_known_args()
    if others and options.command not in ("test", "bench"):
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    match options.command:
        case "demo":
            return in_blender(
                "tools.demo", TESTED_BLENDERS[0], [str(options.motion.resolve())] if options.motion else []
            )
        case "test":
            usual = TESTED_BLENDERS[:1] if options.windows else TESTED_BLENDERS
            return test(options.blender or list(usual), options.windows, others)
        case "bench":
            return in_blender("tests.benchmarks", "bench", others)
        case "python":
            print(environments.python(options.name))
        case _:
            for platform in zips.PLATFORMS if options.command else [zips.this_platform()]:
                print(zips.build(platform))
    return 0


if __name__ == "__main__":
    sys.exit(main())
