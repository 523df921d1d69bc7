"""Which clip a take is. Its motion decides: its file and its name only say where to look."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from ..motion.motion import Motion
from ..motion.versions import FrameMap, frame_map
from .store import ClipRow, Store
from .takes import stored_take


@dataclass(frozen=True)
class Identity:
    fingerprint: str  # of the frames alone, whatever their rate, bone map and cuts
    open_action: bool  # of a .blend file that is open, and so may have been renamed or saved under any name
    versions: dict[int, FrameMap]  # the clips that it is a changed version of, by id


class Recogniser:
    """Compares takes with a store's clips. A clip's motion never changes, so what is known by its id stays true."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.fingerprints: dict[int, str] = {}

    def identify(self, row: ClipRow, motion: Motion, open_action: bool) -> Identity:
        """The slow part, to be done before the library is locked."""
        identity = Identity(_fingerprint(motion), open_action, {})
        if not self._twins(row, identity):
            for old in self.store.clips(part=row.part):
                if _may_be_version(row, old, open_action) and (frames := frame_map(self._motion(old), motion)):
                    identity.versions[old.id] = frames
        return identity

    def earlier(self, row: ClipRow, identity: Identity) -> list[tuple[ClipRow, FrameMap]]:
        """The clips that the take may stand for, the likeliest first."""
        found = [(twin, FrameMap.unchanged(row.frames)) for twin in self._twins(row, identity)]
        found += [(old, frames) for clip, frames in identity.versions.items() for old in self.store.clips(id=clip)]
        return sorted(found, key=lambda pair: (pair[0].source != row.source, pair[0].stem != row.stem, -pair[0].id))

    def _twins(self, row: ClipRow, identity: Identity) -> list[ClipRow]:
        telling = identity.open_action or not row.part  # the actions of a file share its digest
        return [
            old
            for old in self.store.clips(frames=row.frames)
            if _may_be_twin(row, old, identity.open_action)
            and ((telling and old.digest == row.digest) or self._fingerprint(old) == identity.fingerprint)
        ]

    def _fingerprint(self, clip: ClipRow) -> str:
        if clip.id not in self.fingerprints:
            self.fingerprints[clip.id] = _fingerprint(self._motion(clip))
        return self.fingerprints[clip.id]

    def _motion(self, clip: ClipRow) -> Motion:
        return stored_take(self.store, clip.id)[0]


def _may_be_twin(row: ClipRow, old: ClipRow, open_action: bool) -> bool:
    """Two files that both exist are two clips, and so are two Motions that a script has named differently."""
    if not (row.source or row.part) or not (old.source or old.part):
        return (row.stem, row.part, row.fps) == (old.stem, old.part, old.fps)
    return open_action or old.source == row.source or _is_gone(old)


def _may_be_version(row: ClipRow, old: ClipRow, open_action: bool) -> bool:
    """Only under the same name: under another, a part or a variant of a take is meant to stand beside it."""
    if open_action:
        return True
    return bool(row.source and old.source) and (old.source == row.source or (old.stem == row.stem and _is_gone(old)))


def _is_gone(clip: ClipRow) -> bool:
    return not (clip.source and Path(clip.source).exists())


def _fingerprint(motion: Motion) -> str:
    digest = hashlib.sha256(repr(motion.skeleton.names).encode())
    for values in (motion.rotations, motion.translations):
        digest.update(values.tobytes())
    return digest.hexdigest()
