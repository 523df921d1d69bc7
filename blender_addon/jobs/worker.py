"""The engine's worker process, as Blender sees it. Answers come as files, since a pipe cannot be polled everywhere."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Generator
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

import bpy

from .. import engine
from ..engine import bridge

P = ParamSpec("P")
T = TypeVar("T")
Job = Generator[tuple[float, str] | None, None, T]

_ADDON = Path(__file__).parent.parent
WORKING = (0.0, "Working")
_SERVER = """
import importlib, importlib.util, os, sys
spec = importlib.util.spec_from_file_location("phrasebook_importer", {path!a})
sys.modules[spec.name] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules[spec.name])
importlib.import_module(spec.name + ".scene.{module}").serve()
os._exit(0)
"""


class _Remote:
    """Stands for the engine or one of its names without importing it, since Blender is never to wait for scipy."""

    def __init__(self, *path: str) -> None:
        self._path = path

    def __getattr__(self, name: str) -> "_Remote":
        return _Remote(*self._path, name)

    def __str__(self) -> str:
        return ".".join(self._path)


if TYPE_CHECKING:
    from .. import engine as remote
else:
    remote = _Remote()

__all__ = ["WORKING", "Job", "Stopped", "background_blender", "call", "call_on_library", "importer", "remote", "stop"]


class Stopped(Exception):
    """The user stopped the worker while this call was waiting for it."""


class _Worker:
    def __init__(self) -> None:
        package = Path(engine.__path__[0])
        self.folder, self.numbers = TemporaryDirectory(prefix="phrasebook-", ignore_cleanup_errors=True), count()
        # The wheels and the engine are on this process's path only. One thread leaves a core for the window.
        # Blender's own scripts are left off it: they hold a "bpy" that would hide the real one from the importer.
        paths = [
            path for path in sys.path if path and not any(map(Path(path).is_relative_to, bpy.utils.script_paths()))
        ]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(package.parent), *paths])}
        environment |= dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"), "1")
        # A Blender that starts deletes wheels that Windows once kept it from deleting, though they are in use again.
        environment |= dict.fromkeys(("BLENDER_USER_EXTENSIONS", "BLENDER_USER_CONFIG"), self.folder.name)
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{package.name}.worker"],
            stdin=subprocess.PIPE,
            bufsize=0,
            env=environment,
            creationflags=bridge.NO_CONSOLE,
        )

    def stop(self) -> None:
        with self.process:
            self.process.kill()
        self.folder.cleanup()


_worker: _Worker | None = None


def stop() -> None:
    """Safe at any moment, since a library changes only by whole transactions."""
    global _worker
    if _worker:
        _worker.stop()
    _worker = None


def call(function: Callable[P, T], /, *arguments: P.args, **options: P.kwargs) -> Job[T]:
    """A function of the engine, named through `remote`, as in `call(remote.segment, motion)`."""
    return _answer({"call": str(function), "arguments": arguments, "options": options, "library": ""})


def call_on_library(
    path: str,
    bone_maps: dict[str, dict[str, str]],
    function: "Callable[Concatenate[engine.Library, P], T]",
    /,
    *arguments: P.args,
    **options: P.kwargs,
) -> Job[T]:
    """The worker opens the library, or makes it, and passes it as the first argument."""
    wanted = {"call": str(function), "arguments": arguments, "options": options}
    return _answer(wanted | {"library": path, "bone_maps": bone_maps})


def _answer(wanted: dict[str, Any]) -> Job[Any]:
    global _worker
    if _worker is None or _worker.process.poll() is not None:
        stop()
        _worker = _Worker()
    worker = _worker
    request = Path(worker.folder.name, str(next(worker.numbers)))
    answer, done = (Path(f"{request}.{ending}") for ending in ("answer", "done"))
    yield WORKING  # a long take is slow to write, so the window may have a turn first
    if worker is not _worker:
        raise Stopped
    bridge.send(wanted, request)
    assert worker.process.stdin
    with request.with_name("progress").open("a+", encoding="utf-8") as progress:
        worker.process.stdin.write(json.dumps(str(request)).encode() + b"\n")
        while not done.exists():
            if worker is not _worker:
                raise Stopped
            if worker.process.poll() is not None:
                raise engine.PhrasebookError("Phrasebook's worker has stopped, perhaps for lack of memory: try again.")
            if (text := progress.read()).endswith("]\n") and (last := text.splitlines()[-1]).startswith("["):
                yield tuple(json.loads(last))
            yield None
    reply = bridge.receive(answer)
    for path in (request, answer, done):
        with suppress(OSError):  # Windows refuses while a virus scanner has it open. It then goes with the folder
            path.unlink()
    if "error" in reply:
        raise engine.PhrasebookError(reply["error"])
    return reply["result"]


def importer() -> "bridge.BlenderImporter":
    return bridge.BlenderImporter(background_blender("importing"))


def background_blender(module: str) -> list[str]:
    """The command that runs `serve` of a module in scene/. In the bpy module, Python stands in for Blender."""
    script = _SERVER.format(path=str(_ADDON / "__init__.py"), module=module)
    blender = [bpy.app.binary_path, "--background", "--factory-startup", "--python-use-system-env", "--python-expr"]
    return [*(blender if bpy.app.binary_path else [sys.executable, "-P", "-c"]), script]
