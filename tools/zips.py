"""The extension's zip, with the engine inside it and the wheels for each Python that Blender uses."""

import json
import sys
import tomllib
import zipfile
from pathlib import Path
from platform import machine

from .environments import BUILD, ROOT, WHEELS, pip, set_up

PLATFORMS = {
    "linux_x64": ("manylinux_2_28_x86_64", "manylinux2014_x86_64"),
    "windows_x64": ("win_amd64",),
    "macos_arm64": ("macosx_12_0_arm64",),
    "macos_x64": ("macosx_11_0_x86_64",),
}
_INTEL_MAC_PYTHON, _INTEL_MAC_LIMIT = "3.11", "5.0.0"  # the first Blender that does not run there
_ADDON, _ENGINE = ROOT / "blender_addon", ROOT / "engine" / "phrasebook"


def this_platform() -> str:
    mac = "macos_arm64" if machine() == "arm64" else "macos_x64"
    return {"win32": "windows_x64", "darwin": mac}.get(sys.platform, "linux_x64")


def build(platform: str) -> Path:
    manifest, wheels = (_ADDON / "blender_manifest.toml").read_text(encoding="utf-8"), _wheels(platform)
    keys: dict[str, object] = {"blender_version_max": _INTEL_MAC_LIMIT} if platform == "macos_x64" else {}
    keys |= {"platforms": [platform.replace("_", "-")], "wheels": [f"./wheels/{wheel.name}" for wheel in wheels]}
    listing = "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
    files = {
        path.relative_to(_ADDON): path
        for path in _sources(_ADDON)
        if path.name not in ("engine.py", "blender_manifest.toml")
    }
    files |= {"engine" / path.relative_to(_ENGINE): path for path in _sources(_ENGINE)}
    files[Path("LICENSE")] = ROOT / "LICENSE"
    target = ROOT / "dist" / f"phrasebook-{tomllib.loads(manifest)['version']}-{platform}.zip"
    target.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr("blender_manifest.toml", manifest.replace("\n[permissions]", f"{listing}\n[permissions]"))
        for name, path in files.items():
            archive.write(path, name.as_posix())
        for wheel in wheels:
            archive.write(wheel, f"wheels/{wheel.name}", zipfile.ZIP_STORED)
    return target


def _sources(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)


def _wheels(platform: str) -> list[Path]:
    folder, tags = BUILD / "wheels" / platform, [f"--platform={tag}" for tag in PLATFORMS[platform]]
    wanted = {_INTEL_MAC_PYTHON: WHEELS[_INTEL_MAC_PYTHON]} if platform == "macos_x64" else WHEELS

    def download() -> None:
        for version, wheels in wanted.items():
            options = ["--no-deps", "--only-binary=:all:", f"--python-version={version}", *tags]
            pip("download", *options, "--dest", folder, *wheels)

    set_up(folder, (wanted, tags), download)
    return sorted(folder.glob("*.whl"))
