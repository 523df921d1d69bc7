"""Cutting motion into a hierarchy of groups. Frames here are a Body's, until segment.py hands them back."""
