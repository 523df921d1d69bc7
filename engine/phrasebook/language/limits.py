"""How much may be asked for in words."""

MAX_CHARACTERS = 4000
MAX_MOVES = 300
MAX_SECONDS = 1800
MAX_FRAMES = 250_000  # of generated motion: the longest sentence at 120 fps, with its joins
SHORTEST_SECONDS = 0.2  # of one move
