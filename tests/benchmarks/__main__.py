import argparse
import tempfile
import traceback
from pathlib import Path

from tools import installed

PARTS = ("symbols", "segment", "library", "blender")


def main():
    parser = argparse.ArgumentParser("build.py bench")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--hours", type=float, nargs="+", default=[0.4, 4], help="the sizes of the libraries")
    options = parser.parse_args()
    installed.install()
    from . import blender, engine

    print("| Feature | Door | Input | Seconds | Peak MB | Peer | Times as fast |\n|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        jobs = {"symbols": engine.symbols, "segment": engine.segment, "blender": blender.operators}
        for part in options.only:
            engine.library(Path(scratch), options.hours) if part == "library" else jobs[part](Path(scratch))


try:
    main()
except Exception:
    traceback.print_exc()
    installed.leave(1)
installed.leave(0)
