"""Changing the moves of a generated action."""

CLASSES = ()
