"""numpy, imported when it is first used: it takes longer to import than enabling the add-on may."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["Array", "np"]

if TYPE_CHECKING:
    import numpy as np

    from phrasebook.common import Array
else:

    class _Numpy:
        def __getattr__(self, name):
            setattr(self, name, value := getattr(import_module("numpy"), name))
            return value

    np, Array = _Numpy(), Any
