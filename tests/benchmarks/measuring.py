"""Clocks and the table."""

import gc
import os
import subprocess
import sys
import time
import tracemalloc

import numpy as np

from tools.environments import ROOT


def seconds(work, runs=1):
    """The median."""
    times = []
    gc.collect()  # or a peer's garbage would be cleared in Phrasebook's time
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def allocated(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def command(*arguments):
    """The seconds and the peak resident megabytes of the command line, start-up included."""
    code = (
        "import re, sys; from phrasebook.cli import main; assert main(sys.argv[1:]) == 0\n"
        "print(re.search(r'VmHWM:\\s*(\\d+)', open('/proc/self/status').read())[1])"
    )
    start, environment = time.perf_counter(), os.environ | {"PYTHONPATH": str(ROOT / "engine")}
    output = subprocess.check_output(
        [sys.executable, "-c", code, *map(str, arguments)], env=environment, stderr=subprocess.DEVNULL
    )
    return time.perf_counter() - start, int(output.split()[-1]) / 1000


def header():
    print("| Feature | Door | Input | Seconds | Peak MB | Peer | Times as fast |\n|---|---|---|---|---|---|---|")


def row(feature, door, size, taken, megabytes=None, peer=None):
    """`peer` is its name and its seconds."""
    memory, beside = f"{megabytes:.0f}" if megabytes else "", f"{peer[0]} | {peer[1] / taken:.1f}" if peer else " | "
    print(f"| {feature} | {door} | {size} | {taken:.3f} | {memory} | {beside} |", flush=True)
