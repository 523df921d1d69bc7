"""What the Blender add-on needs besides the public names. bridge.pyi lists it, and any version may change it."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__package__, __file__)
