"""Skeletons, motion and BVH files, with no notion of anatomy."""
