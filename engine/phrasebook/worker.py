"""A process that answers calls to the public API and the bridge, and keeps the library loaded between them.

Each line of standard input is the path of a request. The answer is written to that path with ".answer" added, and an
empty ".done" file then says that it is whole and closed. Progress is appended to one file beside all requests, so that
whoever waits behind a long call sees it too. The worker ends when its input does.
"""

import inspect
import json
import sys
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from .common import Progress, explain
from .wire import receive, send

if TYPE_CHECKING:
    from .library.library import Library


class Worker:
    def __init__(self) -> None:
        self._library: Library | None = None
        self._identity: object = None

    def answer(self, request: Path) -> None:
        with request.with_name("progress").open("a", encoding="utf-8", buffering=1) as log:

            def progress(share: float, doing: str) -> None:
                print(json.dumps([share, doing]), file=log)

            try:
                reply = {"result": self._call(receive(request), progress)}
            except Exception as error:
                reply = {"error": explain(error)}
        send(reply, Path(f"{request}.answer"))
        Path(f"{request}.done").touch()

    def _call(self, request: dict[str, Any], progress: Progress) -> Any:
        function = resolve_name(f"{__package__}.{request['call']}")
        arguments, options = list(request["arguments"]), request["options"]
        if request["library"]:
            library = self._open(Path(request["library"]))
            library.bone_maps, library.progress = request["bone_maps"], progress
            arguments.insert(0, library)
        if "progress" in inspect.signature(function).parameters:
            options["progress"] = progress
        return function(*arguments, **options)

    def _open(self, path: Path) -> "Library":
        """The library that is open, unless another is wanted or its file has been replaced."""
        if self._library is None or not path.exists() or (path, path.stat().st_ino) != self._identity:
            if self._library:
                self._library.close()
            self._library = None
            self._library = resolve_name(f"{__package__}:Library")(path)
            self._identity = (path, path.stat().st_ino)
        assert self._library
        return self._library


def main() -> None:
    worker = Worker()
    for line in sys.stdin:
        with suppress(FileNotFoundError):  # whoever asked has gone
            worker.answer(Path(json.loads(line)))


if __name__ == "__main__":
    main()
