"""The engine, in a checkout. In the zip, the package itself stands here."""

from typing import TYPE_CHECKING

import phrasebook
from phrasebook import bridge as bridge

if TYPE_CHECKING:
    from phrasebook import *  # noqa: F403
else:

    def __getattr__(name):
        return getattr(phrasebook, name)
