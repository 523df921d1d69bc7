"""How much may be asked for in words."""

MAX_CHARACTERS = 4000
MAX_MOVES = 300
MAX_SECONDS = 1800
SHORTEST_SECONDS = 0.2  # of one move
