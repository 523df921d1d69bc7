"""Clips for a game: loops, the locomotion set, foot contacts and names."""
