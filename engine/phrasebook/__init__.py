"""Phrasebook: cut motion into phrases, find moves by word or example, and perform typed sentences.

__init__.pyi lists the public names. Each is imported when it is first used, so importing the package costs nothing.
"""

import lazy_loader

__version__ = "0.1.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
