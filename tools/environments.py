"""Virtual environments under .build/, made with uv."""

import ctypes.util
import os
import shutil
import subprocess
import sys
import venv
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / ".build"
# macOS 27 refuses to load scipy 1.15, and later ones need a newer numpy than Blender 4.3's.
_SCIPY = {"3.11": "scipy==1.14.1", "3.13": "scipy==1.16.3"}
_OTHER_WHEELS = (
    "scikit-learn==1.7.2",
    "hmmlearn==0.3.3",
    "joblib==1.5.2",
    "threadpoolctl==3.6.0",
    "snowballstemmer==3.0.1",
    "charset-normalizer==3.5.3",
    "lazy-loader==0.6",
    "packaging==26.4",
)
WHEELS = {python: (scipy, *_OTHER_WHEELS) for python, scipy in _SCIPY.items()}  # what the zip carries for each Python
# Each Blender's Python, and the numpy that it ships: pip would choose a newer one.
BLENDERS = {"4.3": ("3.11", "1.24"), "4.5": ("3.11", "1.26"), "5.2": ("3.13", "2.3"), "5.3": ("3.13", "2.3")}
SPECS = {
    name: (python, (f"bpy=={name}.*", f"numpy=={numpy}.*", "pytest")) for name, (python, numpy) in BLENDERS.items()
} | {
    "engine": ("3.11", ("numpy==1.24.*", *WHEELS["3.11"], "pytest", "hypothesis")),
    "bench": ("3.11", ("bpy==4.5.*", "numpy==1.26.*", *WHEELS["3.11"], "ruptures", "dtaidistance")),
    "lint": (
        "3.11",
        ("numpy==2.3.*", "charset-normalizer", "ruff==0.17.8", "mypy==2.5.0", "fake-bpy-module==20261026"),
    ),
}
NAMES = tuple(SPECS)
_NODE_PACKAGES = ("gltf-validator@2.0.0-dev.3.10", "three@0.188.0")  # what exported clips are checked with
_LINUX_LIBRARIES = {
    "X11": "libx11-6", "Xext": "libxext6", "Xrender": "libxrender1", "Xfixes": "libxfixes3", "Xi": "libxi6",
    "Xxf86vm": "libxxf86vm1", "xkbcommon": "libxkbcommon0", "SM": "libsm6", "ICE": "libice6", "GL": "libgl1",
}  # fmt: skip


def python(name: str) -> Path:
    version, packages = SPECS[name]
    folder = BUILD / name
    if any(package.startswith("bpy") for package in packages):
        _require_system_libraries()

    def make() -> None:
        uv("venv", "--no-project", "--python", _interpreter(version), folder)
        uv("pip", "install", "--python", _program(folder, "python"), *packages)

    set_up(folder, SPECS[name], make)
    return _program(folder, "python")


def node_packages() -> Path:
    """The folder that holds their node_modules."""
    folder, options = BUILD / "node", ("--silent", "--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock")

    def make() -> None:
        folder.mkdir(parents=True)
        subprocess.run(["npm", "install", *options, "--prefix", folder, *_NODE_PACKAGES], check=True)

    set_up(folder, _NODE_PACKAGES, make)
    return folder


def set_up(folder: Path, spec: object, make: Callable[[], None]) -> None:
    """Makes the folder afresh, unless it was finished before to the same specification."""
    if not (stamp := folder / "spec.txt").exists() or stamp.read_text() != repr(spec):
        print(f"Setting up {folder.relative_to(ROOT)}", file=sys.stderr, flush=True)
        shutil.rmtree(folder, ignore_errors=True)
        make()
        stamp.write_text(repr(spec))


def uv(*arguments: str | Path) -> None:
    subprocess.run([_program(_installer(), "uv"), "--quiet", *arguments], check=True)


def pip(*arguments: str | Path) -> None:
    subprocess.run(
        [_program(_installer(), "python"), "-m", "pip", "--quiet", *arguments], check=True, stdout=sys.stderr
    )


def _installer() -> Path:
    folder = BUILD / "installer"
    if not _program(folder, "uv").exists():
        venv.create(folder, clear=True, with_pip=True)
        subprocess.run(
            [_program(folder, "python"), "-m", "pip", "--quiet", "install", "uv"], check=True, stdout=sys.stderr
        )
    return folder


def _interpreter(version: str) -> str:
    """uv finds or downloads a Python by its version, but cannot see one behind a pyenv shim."""
    versions = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"), "versions")
    return str(max(versions.glob(f"{version}.*/bin/python"), default=version))


def _program(folder: Path, name: str) -> Path:
    return folder / "Scripts" / f"{name}.exe" if sys.platform == "win32" else folder / "bin" / name


def _require_system_libraries() -> None:
    missing = [
        package
        for name, package in _LINUX_LIBRARIES.items()
        if sys.platform == "linux" and not ctypes.util.find_library(name)
    ]
    if missing:
        sys.exit(
            f"The bpy module needs system libraries. On Debian or Ubuntu: sudo apt-get install {' '.join(missing)}"
        )
