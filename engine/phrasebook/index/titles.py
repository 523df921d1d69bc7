"""The name of a game's clip, such as Armature|Sitting_Idle_Loop: always one move, or one part of one."""

import tomllib
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from itertools import permutations
from typing import Literal, NamedTuple

from ..language import words as english
from ..language.file_names import parted_words
from ..language.labels import Move
from ..language.words import key_of, stem
from ..meaning.lexicon import lexicon, lineage

Part = Literal["", "enter", "middle", "exit", "between"]
_NAMING = tomllib.loads(files(str(__package__)).joinpath("titles.toml").read_text(encoding="utf-8"))
_PARTS: dict[str, Part] = {stem(word): part for part, words in _NAMING["parts"].items() for word in words.split()}
_NOISE = (english.FILE_NOISE | {*map(stem, _NAMING["noise"].split())}) - {*_PARTS}
_AT_EASE = frozenset({"idl", "stand"})
_LONGEST_SAYING, _MOST_PAIRED = 3, 4  # words
_UNSPOKEN = frozenset({"loop", "stop", "in", "out"})  # after a move in a sentence, these name no part of it
_RISES = ("stand up", "get off floor")
POSTURES = frozenset({"sit", "lie", "kneel", "squat"})
OFF_ITS_FEET = frozenset({"jump", "fall", "swim", "fly", "hang", "climb"})
DIRECTIONS = frozenset(map(stem, ("forward", "backward", "back", "left", "right", "sideways", "front", "straight")))


class Word(NamedTuple):
    """Or several that are one saying, as "pick up" is."""

    text: str
    key: str
    move: str  # of the lexicon, if it is one


@dataclass(frozen=True)
class Title:
    words: tuple[Word, ...]  # what all the parts of a move have in common
    part: Part = ""
    marks: tuple[str, ...] = ()  # the words that say which part

    @cached_property
    def family(self) -> frozenset[str]:
        return frozenset(word.key for word in self.words if word.key != "forward")

    @cached_property
    def moves(self) -> frozenset[str]:
        return frozenset(word.move for word in self.words if word.move)

    @cached_property
    def broad_moves(self) -> frozenset[str]:
        return frozenset(broad for move in self.moves for broad in lineage(move))

    @cached_property
    def terms(self) -> frozenset[str]:
        """The stem of each word."""
        return frozenset(part for word in self.words for part in word.key.split("_")) | {*map(stem, self.marks)}

    @property
    def idles(self) -> bool:
        return "idl" in self.terms

    @property
    def is_a_gait(self) -> bool:
        return any("steps" in lexicon()[move].takes and lexicon()[move].kind == "cycle" for move in self.moves)

    def as_label(self) -> Move:
        """Known by each of its moves, alone or with another, and by the plain word for it: a jog is a run."""
        words = [word for word in self.words if word.move]
        words += [
            w
            for w in self.words
            if not w.move and (w.text.endswith("ing") or _move_of(w.key) or not words) and _is_a_name(w)
        ]
        marks = [Word(mark, stem(mark), "") for mark in self.marks if stem(mark) in _PARTS.keys() - _UNSPOKEN]
        words = sorted(words, key=lambda word: word.move == "fight") or marks or list(self.words)
        named = [word.key for word in (*words[:_MOST_PAIRED], *marks[:1])]
        keys = [word.key for word in words] + [mark.key for mark in marks if mark.key == "land"]
        if self.part != "between":
            keys += ["_".join(pair) for pair in permutations(dict.fromkeys(named), 2)]
            keys += ["_".join(word.key for word in self.words if word in words)] * (len(words) > 2)
        plain = [plain_move(move) for move in sorted(self.moves)] if len(self.moves) == 1 and not self.idles else []
        paces = [lexicon()[move].manner for move in sorted(self.moves) if lexicon()[move].manner in ("slow", "fast")]
        said = [*(word.text for word in self.words if word != words[0]), *self.marks, *paces, *plain]
        return Move(words[0].text, tuple(dict.fromkeys(filter(None, [*keys, *map(key_of, plain)]))), tuple(said))


def plain_move(move: str) -> str:
    """Without a pace or a bearing that measures can tell. A moonwalk is more than a walk backwards."""
    entry = lexicon()[move]
    measurable = entry.manner and move != "moonwalk"
    return plain_move(entry.broader) if measurable else move


def names_a_reference_pose(name: str, still: bool) -> bool:
    """Death_A_Pose is none, and nor is a take in which someone goes on from a T-pose."""
    words = [word for word in map(str.casefold, parted_words(name)) if stem(word) not in _NOISE or word == "base"]
    for kind in _NAMING["reference_poses"].split():
        if (joined := f" {' '.join(words)} ".replace(f" {kind}pose ", f" {kind} pose ")).count(f" {kind} pose "):
            others = [word for word in joined.replace(f" {kind} pose ", " ").split() if len(word) > 2]
            return not others or (still and not any(_move_of(stem(word)) for word in others))
    return False


@lru_cache(maxsize=4096)
def title_of(name: str) -> Title | None:
    """None if it has no words. Letters and numbers, which tell variants apart, are left out."""
    pieces = filter(None, map(_words_in, name.replace("@", "|").replace("/", "|").split("|")[::-1]))
    if not (words := next(pieces, None)):
        return None
    return _from_to(words) if "to" in words[1:-1] else _with_its_part(words)


def _from_to(words: list[str]) -> Title:
    """Idle_To_Walk is a way into walking, and Sit_To_Stand a way out of sitting."""
    middle = words.index("to", 1)
    before, after = words[:middle], words[middle + 1 :]
    if stem(before[-1]) in _AT_EASE:
        return Title(_sayings(after), "enter")
    if stem(after[-1]) in {*_AT_EASE, "land"}:
        return Title(_sayings(before), "exit", (after[-1],) * (stem(after[-1]) == "land"))
    return Title(_sayings([*before, *after]), "between")


def _with_its_part(words: list[str]) -> Title:
    marks = [word for word in words if stem(word) in ("idl", "loop")]
    found = list(_sayings([word for word in words if word not in marks]))
    part: Part = "middle" if marks else ""
    if marks or any(word.key != "stand" for word in found):
        found = [word for word in found if word.key != "stand"]  # as in Standing Melee Attack
    for word in found[::-1]:
        others = [other for other in found if other is not word]
        if its := _part_said(word, others, leads=word is found[0]):
            found, marks, part = others, [*word.text.split(), *marks], its
            break
    for number, word in enumerate(found):
        if word.key.endswith("_down") and POSTURES & {*lineage(word.move)}:
            found[number], marks, part = _sayings(word.text.split()[:-1])[0], ["down", *marks], part or "enter"
    found = found or list(_sayings(marks if part == "exit" else marks[:1]))
    return Title(_in_context(found, part), part, tuple(marks))


def _in_context(words: list[Word], part: Part) -> tuple[Word, ...]:
    """Hit_Head heads nowhere and Punch_Cross crosses nothing, but Crouch_Fwd walks."""
    moves = {word.move for word in words if word.move}
    if len(moves) > 1:
        return tuple(word._replace(move="") if word.move == "walk" and word.key != "walk" else word for word in words)
    if moves == {"squat"} and part in ("", "middle") and any(word.key in DIRECTIONS for word in words):
        return tuple(word._replace(move="crouch walk") if word.move else word for word in words)
    return tuple(words)


def _part_said(word: Word, others: list[Word], leads: bool) -> Part:
    if word.move in _RISES or word.key == "land":
        return "exit"
    if word.key in ("up", "down"):
        of_a_posture = any(POSTURES & {*lineage(other.move)} for other in others)
        return "" if not of_a_posture else "enter" if word.key == "down" else "exit"
    if word.key in ("air", "midair", "mid"):
        return "middle" if any(other.move in ("jump", "fall") for other in others) else ""
    return _PARTS.get(word.key, "") if others and not (leads and word.key in ("in", "out", "hold", "pose")) else ""


def _words_in(name: str) -> list[str]:
    text = f" {' '.join(_NAMING['short'].get(word, word) for word in map(str.casefold, parted_words(name)))} "
    for phrase in _NAMING["noisy_phrases"]:
        text = text.replace(f" {phrase} ", " ")
    words = [
        word
        for word in text.replace(" in air ", " air ").split()
        if stem(word) not in _NOISE and word not in english.FILLERS
    ]
    return [word for word in words if len(word) > 2 or word in ("up", "in", "to", "lp") or not word.isascii()]


def _sayings(words: list[str]) -> tuple[Word, ...]:
    """The longest first."""
    found, start = [], 0
    while start < len(words):
        texts = (" ".join(words[start:end]) for end in range(min(start + _LONGEST_SAYING, len(words)), start, -1))
        text = next(text for text in texts if " " not in text or _move_of(key_of(text)))
        found.append(Word(text, key_of(text), _move_of(key_of(text))))
        start += len(text.split())
    return tuple(found)


def _is_a_name(word: Word) -> bool:
    return not english.is_describing(word.text) and word.text not in english.PREPOSITIONS | english.SEPARATORS


def _move_of(key: str) -> str:
    return _moves_by_initial(key[:1]).get(key, "")


@cache
def _moves_by_initial(initial: str) -> dict[str, str]:
    """Only the sayings that are needed are stemmed."""
    sayings = [(way, name) for name, entry in lexicon().items() for way in entry.sayings][::-1]
    sayings += [*((name, name) for name in lexicon()), *_NAMING["senses"].items()]
    return {key_of(way): name for way, name in sayings if way.startswith(initial)}
