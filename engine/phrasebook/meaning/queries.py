"""Reading free English into the moves that it asks for."""

from dataclasses import dataclass, field, replace
from typing import Any

from ..common import PhrasebookError
from ..language.limits import MAX_CHARACTERS
from ..language.words import stem
from .lexicon import lexicon, lineage
from .network import network
from .sayings import (
    BREAK,
    DETERMINERS,
    FEET,
    FILLERS,
    HANDS,
    MEANWHILE,
    NEGATIONS,
    PREPOSITIONS,
    SEPARATORS,
    THINGS,
    VAGUE,
    WORDING,
    Said,
    find_sayings,
    words_of,
)

MAX_STEPS = 12
_UNITS = {stem(word): unit for word, unit in WORDING["units"].items()}


@dataclass(frozen=True)
class Step:
    """One move of a query. A quantity that was not given is empty or 0. Left and right are the character's."""

    move: str  # of the lexicon
    evidence: str = ""  # the move whose evidence stands for it: itself, or a broader one
    bearing: str = ""  # forward, backward, sideways, left or right
    side: str = ""  # left, right or both: the limb that acts, or that is stood on
    pace: str = ""  # slow or fast
    size: str = ""  # big or small: of the strides, or of a jump
    turning: str = ""  # left or right
    path: str = ""  # straight, circle or in place
    angle: float = 0  # degrees
    count: float = 0
    steps: float = 0
    distance: float = 0  # metres
    seconds: float = 0
    meanwhile: bool = False  # whether it happens during the step before

    @property
    def borrowed(self) -> bool:
        """Whether the recogniser cannot tell the move from others of the broader sort that it is searched as."""
        entry = lexicon()[self.move]
        return self.evidence != (entry.broader if entry.manner else self.move)


@dataclass(frozen=True)
class Query:
    steps: tuple[Step, ...]
    avoided: tuple[str, ...] = ()  # moves that must not happen
    unknown: tuple[str, ...] = ()  # moves of the lexicon that the recogniser cannot recognise
    unused: tuple[str, ...] = ()  # other words that made no difference, as they were typed

    @property
    def caveats(self) -> tuple[str, ...]:
        """What to tell the user beside the results, as sentences."""
        borrowed = dict.fromkeys((step.move, step.evidence) for step in self.steps if step.borrowed)
        rough = dict.fromkeys(step.evidence for step in self.steps if step.evidence not in network().nameable)
        return (
            *(f'"{move}" is recognised only roughly: check the results.' for move in rough),
            *(f'"{move}" was searched as "{broader}".' for move, broader in borrowed),
            *(f'"{move}" cannot be recognised without labels.' for move in self.unknown),
            *([f"Not used: {', '.join(self.unused)}."] if self.unused else []),
        )


@dataclass
class _Mention:
    """A move in the text, while its quantities are gathered."""

    move: str
    place: int
    given: dict[str, Any] = field(default_factory=dict)


def read_query(text: str) -> Query:
    """Raises PhrasebookError if the text holds no move that can be recognised."""
    if len(text) > MAX_CHARACTERS:
        raise PhrasebookError(f"The text is past the limit of {MAX_CHARACTERS} characters: shorten it.")
    reader = _Reader(words_of(text))
    steps: list[Step] = []
    avoided, unknown = [], []
    for mention in reader.mentions:
        evidence = next((move for move in lineage(mention.move) if move in network().moves), "")
        step = Step(mention.move, evidence, **mention.given)
        if not evidence or (reader.negated(mention) and step.evidence != step.move):
            unknown.append(mention.move)
        elif reader.negated(mention):
            avoided.append(evidence)
        else:
            steps.append(step if steps else replace(step, meanwhile=False))
    if unknown and not steps:
        raise PhrasebookError(f'"{unknown[0]}" cannot be recognised without labels: label a clip or two with it.')
    if not steps:
        raise PhrasebookError('The text names no move that is known: try words such as "walk", "jump" or "pick up".')
    if len(steps) > MAX_STEPS:
        raise PhrasebookError(f"The text names more than the limit of {MAX_STEPS} moves: search for fewer.")
    return Query(tuple(steps), *(tuple(dict.fromkeys(words)) for words in (avoided, unknown, reader.unused())))


class _Reader:
    def __init__(self, words: list[str]) -> None:
        self.words, self.stems = words, [stem(word) for word in words]
        self.taken: set[int] = set()
        parting = [key == BREAK or key in SEPARATORS | MEANWHILE for key in self.stems]
        amounts = self._amounts()
        moves = find_sayings(self.stems, self.taken, of_moves=True)
        for said in moves:  # "up and down stairs" is one phrase
            parting[said.places[0] : said.places[-1]] = [False] * (said.places[-1] - said.places[0])
        self.phrases = [sum(parting[: place + 1]) for place in range(len(words))]
        self.mentions = self._mentions(moves, [at for at, quantity, _ in amounts if quantity == "steps"])
        for mention in list(self.mentions):
            if manner := lexicon()[mention.move].manner:
                mention.given.update(self._meant(manner, mention, mention.place))
        for said in find_sayings(self.stems, self.taken, of_moves=False):
            if not self._give_manner(said):
                self.taken.difference_update(said.places)
        for place, quantity, amount in amounts:
            if not self._give_amount(place, quantity, amount):
                self.taken.discard(place)

    def negated(self, mention: _Mention) -> bool:
        before = range(max(mention.place - 3, 0), mention.place)
        return any(self.stems[at] in NEGATIONS and self.phrases[at] == self.phrases[mention.place] for at in before)

    def unused(self) -> list[str]:
        silent = (
            DETERMINERS | FILLERS | SEPARATORS | MEANWHILE | PREPOSITIONS | NEGATIONS | HANDS | FEET | VAGUE | {BREAK}
        )
        return [word for at, word in enumerate(self.words) if at not in self.taken and self.stems[at] not in silent]

    def _amounts(self) -> list[tuple[int, str, float]]:
        """The place, quantity and amount of each number. One with no unit has no quantity yet."""
        amounts = []
        for at, word in enumerate(self.words):
            number = float(word) if word[0].isdecimal() else WORDING["numbers"].get(word)
            near = [n for n in (at + 1, at + 2) if BREAK not in self.stems[at : n + 1] and self.stems[n] in _UNITS]
            if word in WORDING["counts"]:
                amounts.append((at, "count", WORDING["counts"][word]))
            elif number and near and (near[0] == at + 1 or self.stems[near[0]] == "step"):  # "two big steps"
                quantity, size = _UNITS[self.stems[near[0]]]
                amounts.append((at, quantity, number * size))
                if self.stems[near[0] + 1] not in ("up", "down"):  # "two steps up" is a saying too
                    self.taken.add(near[0])
            elif number and self.stems[at + 1] not in HANDS | FEET:
                amounts.append((at, "", number))
        return amounts

    def _mentions(self, moves: list[Said], counted_steps: list[int]) -> list[_Mention]:
        moves = sorted([*moves, *(Said("walk", (at,)) for at in counted_steps)], key=lambda said: said.places)
        vague = [
            len(s.places) == 1 and (self.stems[s.places[0]] in VAGUE or s.places[0] in counted_steps) for s in moves
        ]
        clear = {self.phrases[said.places[0]] for said, doubtful in zip(moves, vague) if not doubtful}
        mentions: list[_Mention] = []
        for said, doubtful in zip(moves, vague):
            place, move = said.places[0], said.meaning
            last = mentions[-1] if mentions and self.phrases[mentions[-1].place] == self.phrases[place] else None
            thing = self.words[place] in THINGS and self.stems[place - 1] in DETERMINERS
            if thing or (doubtful and self.phrases[place] in clear):
                self.taken.discard(place)
            elif last and (last.move in lineage(move) or self._is_way_of(last.move, move)):
                last.move = move  # "walk with a limp"
            elif last and (move in lineage(last.move) or self._is_way_of(move, last.move)):
                continue
            elif last and doubtful:
                last.move = move if self.stems[place] == "step" or place in counted_steps else last.move
            elif last and self._is_thing(place, last):
                self.taken.difference_update(said.places)
            else:
                since = self.stems[mentions[-1].place : place] if mentions else []
                together = bool(MEANWHILE.intersection(since) or (last and "with" in since))
                earlier = since[-1:] == ["after"]  # "walks after jumping"
                mentions.insert(len(mentions) - earlier, _Mention(move, place, {"meanwhile": together}))
        return mentions

    def _is_thing(self, place: int, last: _Mention) -> bool:
        """As in "lift a heavy box"; but "walk a curve" is two moves."""
        before = self.stems[max(place - 2, last.place) : place]
        return "steps" not in lexicon()[last.move].takes and not DETERMINERS.isdisjoint(before)

    @staticmethod
    def _is_way_of(move: str, other: str) -> bool:
        return move == "walk" and "stairs" in lineage(other)

    def _near(self, place: int) -> list[_Mention]:
        """The moves that a word may be about, the likeliest first: those of its phrase, or else the one before."""
        own = [mention for mention in self.mentions if self.phrases[mention.place] == self.phrases[place]]
        earlier = [mention for mention in self.mentions if mention.place < place]
        return sorted(own, key=lambda mention: abs(mention.place - place - 0.1)) or earlier[-1:] or self.mentions[:1]

    def _give_manner(self, said: Said) -> bool:
        place = said.places[0]
        for mention in self._near(place):
            if meant := self._meant(said.meaning, mention, place):
                clashes = any(mention.given.get(quantity, value) != value for quantity, value in meant.items())
                if clashes and self.phrases[mention.place] < self.phrases[place]:  # "walks forward and then backward"
                    self.mentions.insert(self.mentions.index(mention) + 1, _Mention(mention.move, place, meant))
                else:
                    mention.given.update(meant)
                return True
        return False

    def _meant(self, manner: str, mention: _Mention, place: int) -> dict[str, Any]:
        """What a word for a manner says of that move, if anything."""
        takes = lexicon()[mention.move].takes
        sided, travels = bool(takes & {"side", "support"}), "distance" in takes
        turns = "angle" in takes and not travels
        if manner in ("left", "right", "both"):
            names_limb = self.stems[place + 1] in HANDS | FEET
            if names_limb or manner == "both" or (sided and (place < mention.place or "bearing" not in takes)):
                return {"side": manner} if sided else {}
            if "angle" in takes and (
                turns or stem("circle") in self.stems[place : place + 3] or "path" in mention.given
            ):
                return {"turning": manner}
        if manner in ("clockwise", "anticlockwise"):
            return {"turning": "right" if manner == "clockwise" else "left"} if "angle" in takes else {}
        if manner == "around":
            whole = {"angle": mention.given.get("angle", 180 if mention.move == "turn" else 0)}
            return whole if "angle" in takes else {}
        if quantity := {"slow": "pace", "fast": "pace", "big": "size", "small": "size"}.get(manner):
            return {quantity: manner} if quantity in takes else {}
        if manner in ("circle", "straight", "in place"):
            return (
                {"angle": 360}
                if turns and manner == "circle"
                else {"path": manner}
                if takes & {"distance", "angle"}
                else {}
            )
        if self.words[place] == "back" and travels and any(m.place < mention.place for m in self.mentions):
            return {"bearing": ""}  # "turns and walks back" is to return
        if manner == "sideways" and mention.given.get("bearing") in ("left", "right"):
            return {"bearing": mention.given["bearing"]}
        return {"bearing": manner} if "bearing" in takes else {}

    def _give_amount(self, place: int, quantity: str, amount: float) -> bool:
        self.taken.add(place)
        for mention in self._near(place):
            entry, given = lexicon()[mention.move], mention.given
            takes = entry.takes
            if quantity:
                meant = quantity, amount
            elif "angle" in takes and amount >= 30:
                meant = "angle", amount
            elif "angle" in takes and ("distance" not in takes or given.get("path") == "circle"):
                whole_turns = amount < 1 or self.words[place] in ("full", "complete") or "path" in given
                meant = ("angle", 360 * amount) if whole_turns else ("count", amount)
            else:
                meant = "count", amount
            if meant[0] in takes | {"seconds"} or (meant[0] == "count" and amount >= 1 and entry.happens_once):
                given[meant[0]] = meant[1]
                if meant == ("steps", 1) and mention.move == "walk":
                    mention.move = "step"
                return True
        return False
