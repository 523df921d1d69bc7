"""A synthetic performer: the sample library, and motion with known answers."""
