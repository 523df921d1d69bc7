import argparse
import tempfile
import traceback
from importlib import import_module
from pathlib import Path

from tools import installed

from .measuring import header

PARTS = ("training", "segmenting", "library", "generation", "shots", "loops", "blender", "games", "shortcuts")


def main():
    parser = argparse.ArgumentParser("build.py bench")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--hours", type=float, nargs="+", default=[0.4, 4], help="the sizes of the libraries")
    options = parser.parse_args()
    installed.install()
    header()
    with tempfile.TemporaryDirectory() as scratch:
        for part in (part for part in PARTS if part in options.only):
            import_module(f".{part}", __package__).run(Path(scratch), options)


try:
    main()
except Exception:
    traceback.print_exc()
    installed.leave(1)
installed.leave(0)
