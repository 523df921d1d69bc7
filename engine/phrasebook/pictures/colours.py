"""One colour for each letter."""

import colorsys


def letter_colour(letter: str) -> tuple[float, float, float]:
    """Hues a golden angle apart, so that letters that follow each other are never alike."""
    number = sum(26**place * (ord(character) - ord("A") + 1) for place, character in enumerate(reversed(letter)))
    return colorsys.hsv_to_rgb((0.58 + 0.381966 * (number - 1)) % 1, 0.5, 0.88)
