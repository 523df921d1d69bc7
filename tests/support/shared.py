"""The reference data beside the project. Without it a test skips, except in CI, where it fails."""

import csv
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"


def lacking(what):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {what}")


def data(name):
    if not (path := SHARED / "data" / name).exists():
        lacking(f"real capture in ../shared/data/{name}")
    return path


def table(name):
    return list(csv.DictReader(data(name).read_text(encoding="utf-8").splitlines()))
