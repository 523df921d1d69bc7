"""Names for clips, as games have them: Walk_Fwd_Loop, Turn_Left_90, Walk_Jump."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from itertools import chain, count

_LONGEST = 63  # bytes, at which Blender 4 cuts a name
_LOOP = "_Loop"
_BEARINGS = ("Fwd", "FwdLeft", "Left", "BwdLeft", "Bwd", "BwdRight", "Right", "FwdRight")  # from ahead, by the left
_SHORT = {"Forward": "Fwd", "Backward": "Bwd", "Slowly": "Slow"}
_GRAMMAR = re.compile(r"\b(?:(?:to|with|on|in)(?: the| a)?|diagonally|sideways(?= to))\b(?= )")
_DIAGONAL = re.compile(r"(?<=_)(Fwd|Bwd)_(Left|Right)(?![^_])")
_TURN = re.compile(r"[^,]*?(?:left|right) (\d+)°")


def game_name(words: str, loop: bool = False, bearing: float | None = None) -> str:
    """`bearing` is the degrees of its travel from ahead, positive to the left. It is added unless the words say it."""
    parts = _parts(words) or ["Clip"] * (not loop)
    if parts[-1:] == ["Loop"]:
        parts, loop = parts[:-1], True
    if parts and bearing is not None and not set(parts) & {*_BEARINGS, *_SHORT} - {"Slowly"}:
        parts.append(_BEARINGS[round(bearing / 45) % 8])
    return _fitted("_".join(parts), _LOOP * loop).lstrip("_")


def words_for(labels: Sequence[str], phrases: Sequence[str]) -> str:
    """What the name of generated motion says: each move in turn, with the angle of a turn but no other amount."""
    moves: list[str] = []
    for label, phrase in zip(labels, phrases):
        move = "_".join(_SHORT.get(part, part) for part in _parts(_GRAMMAR.sub("", label)))
        angle = _TURN.match(phrase) if label.endswith(("left", "right")) else None
        move = f"{move}_{angle[1]}" if angle and " to the " not in label else _DIAGONAL.sub(r"\1\2", move)
        moves += [move] * (moves[-1:] != [move])
    return " ".join(moves)


def free_name(name: str, taken: Collection[str], numbered: bool = False) -> str:
    """The name itself, or else with _02, _03 and so on. Loop stays last, where Godot looks for it."""
    stem, end = name.removesuffix(_LOOP), _LOOP * name.endswith(_LOOP)
    numbers = chain(["_01" * numbered], (f"_{number:02}" for number in count(2)))
    return next(free for number in numbers if (free := _fitted(stem, number + end)) not in taken)


def clip_names(words: Sequence[str], taken: Sequence[str] = ()) -> list[str]:
    """Names for clips of these moves, such as Walk_01 and Turn_Left_90. No two are the same, and none is `taken`."""
    used, names = set(taken), []
    for stem in map(game_name, words):
        bare = stem[-1].isdecimal() and not re.search(r"_0\d$", stem)  # an angle is enough
        names.append(free_name(stem, used, numbered=not bare))
        used.add(names[-1])
    return names


def move_in(name: str) -> str:
    """The move that a clip's name starts with, past any armature's name that an importer has put before it."""
    parts = _parts(re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", name.rpartition("|")[2]))
    return next((part for part in parts if len(part) > 1 or not part.isascii()), "Other")


def says_loop(name: str) -> bool:
    return bool(re.search(r"(?:(?<![A-Za-z])(?i:loop|cycle)|Loop|Cycle)(?![a-z])", name))


def _parts(words: str) -> list[str]:
    """Runs of letters, marks and digits of any script, each with a capital."""
    text = re.sub("['\u2019]", "", unicodedata.normalize("NFC", words))
    spaced = "".join(sign if unicodedata.category(sign)[0] in "LMN" else " " for sign in text)
    return [part[0].upper() + part[1:] for part in spaced.split()]


def _fitted(stem: str, end: str) -> str:
    """Cut between words if it can be."""
    cut = stem.encode()[: _LONGEST - len(end)].decode(errors="ignore")
    whole = cut == stem or stem[len(cut)] == "_"
    return (cut if whole else cut.rpartition("_")[0] or cut) + end
