"""How much may be asked for in words."""

MAX_CHARACTERS = 4000
MAX_MOVES = 300
MAX_SECONDS = 1800
MAX_FRAMES = 250_000  # of generated motion: the longest sentence at 120 fps, with its joins
SHORTEST_SECONDS = 0.2  # of one move
MAX_METRES = 10_000
MAX_STEPS = 5000  # footfalls of one move
MAX_DEGREES = 36_000
MAX_SPEED = 15  # metres a second: the fastest sprinters reach 12
