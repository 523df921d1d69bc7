"""Motion that leads into an animation: the sentence, if there is one, and then a bridge."""

from ..body.rig import Rig
from ..common import PhrasebookError
from ..index.index import Index
from ..language.labels import check_length
from .bridging import bridge
from .results import Generated
from .settings import Shot


def lead_into(index: Index, text: str, rig: Rig, seed: int, shot: Shot) -> Generated:
    check_length(text)
    if not text.strip():
        return bridge(index, rig, seed, shot)
    raise PhrasebookError("A bridge cannot be given words: leave them out.")
