"""The test environments once more, with Windows' Python and wheels, run under Wine."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path, PureWindowsPath

from .environments import BUILD, ROOT, SPECS, set_up, uv

_FOLDER = BUILD / "windows"
_PROGRAMS = {
    "wine": "Wine (on Debian or Ubuntu: sudo apt-get install wine wine64)",
    "micromamba": "micromamba, which fetches a Python for Windows",
}
_SETTINGS = {
    "WINEPREFIX": str(_FOLDER / "wine"),
    "WINEDEBUG": "-all",
    # No offer to install .NET, no desktop entries, and Python's own C library: Wine's has no complex arithmetic.
    "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=;ucrtbase=n,b",
    "OMP_NUM_THREADS": "1",  # or scikit-learn asks Windows to count its cores, and Wine never answers
    "LC_ALL": "C.UTF-8",  # the encoding of file names
}
_REMARK = re.compile(r"wine: Read access denied for device .*\n")  # harmless, and made at each start of Blender


def require_programs() -> None:
    if missing := [what for program, what in _PROGRAMS.items() if not shutil.which(program)]:
        sys.exit(f"Testing the Windows zip needs {' and '.join(missing)}.")


def run(environment: str, arguments: list[str], paths: dict[str, str]) -> int:
    """Python with these arguments. `paths` are environment variables that name files."""
    folder = _python(environment)
    set_up(_FOLDER / "wine", "win10", lambda: _checked("winecfg", "-v", "win10"))
    settings = {name: _on_windows(Path(path)) for name, path in paths.items()}
    settings["WINEPATH"] = ";".join(map(_on_windows, (folder, folder / "Library" / "bin")))
    return _wine([str(folder / "python.exe"), *arguments], settings)


def _python(environment: str) -> Path:
    folder, (version, packages) = _FOLDER / environment, SPECS[environment]

    def make() -> None:
        options = ["--quiet", "--yes", "--platform=win-64", "--override-channels", "--channel=conda-forge"]
        places = [f"--root-prefix={_FOLDER / 'micromamba'}", f"--prefix={folder}"]
        subprocess.run(["micromamba", "create", *options, *places, f"python={version}"], check=True)
        shutil.rmtree(folder / "lib", ignore_errors=True)  # only pip, in a folder that Wine could take for Lib
        options = [f"--python={sys.executable}", f"--python-version={version}", "--python-platform=windows"]
        uv("pip", "install", *options, "--only-binary=:all:", "--target", folder / "Lib" / "site-packages", *packages)

    set_up(folder, SPECS[environment], make)
    return folder


def _on_windows(path: Path) -> str:
    return str(PureWindowsPath("Z:", path))


def _checked(*command: str) -> None:
    if _wine(list(command), {}):
        sys.exit(f"Wine could not run {command[0]}: check that its 64-bit part is installed.")


def _wine(command: list[str], settings: dict[str, str]) -> int:
    """Python under Wine needs a pipe for its output."""
    with subprocess.Popen(
        ["wine", *command],
        cwd=ROOT,
        env=os.environ | _SETTINGS | settings,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        assert process.stdout
        for line in process.stdout:
            print(_REMARK.sub("", line.decode(errors="replace").replace("\r", "")), end="", flush=True)
    return process.returncode
