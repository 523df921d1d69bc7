"""Finding the scene's objects among a sentence's tokens: "to Door", "round the table"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

from .amounts import measured
from .leaders import leaders, led_from
from .names import Names, names_of
from .numbers import read_number
from .own_words import OwnWords
from .sayings import kinds_of, sayings_in
from .spelling import MOST_SLIPS
from .terms import NOTHING, Mention, Term
from .tokens import Token, tokens_of, word_at
from .wording import ARTICLES, LISTS

NAMED = "(an object)"  # the saying of a thing that is one of the scene's
_LONGEST_NAME = 24  # tokens
_MOST_ADJECTIVES = 2
_MOST_NAMED = 5  # objects in one message
_QUOTED = re.compile(r"\"([^\"]+)\"|'([^']+)'(?!\w)")
_DIRECTIONS = ("left", "right", "forward", "backward", "sideways", "diagonal")


@dataclass(frozen=True)
class Scene:
    props: tuple[str, ...] = ()
    fps: float = 30.0
    first_frame: float = 0.0
    typed: str = ""  # the sentence with all its symbols, which alone may tell two names apart


@dataclass
class Mentions:
    """The objects that one sentence uses as places."""

    text: str
    tokens: list[Token]
    own: OwnWords
    scene: Scene
    found: list[Term] = field(default_factory=list)
    last: tuple[Mention | None, Token] | None = None  # what "it" would mean, and where that was named
    lacks: int = 0  # words that have been compared with every name

    @property
    def names(self) -> Names:
        return names_of(self.scene.props)

    def terms(self) -> tuple[list[Term], list[Term]]:
        """The places, and the objects that are only a subject or a thing that is handled."""
        start, things = 0, []
        while start < len(self.tokens):
            if term := self._led_to(start) or self._next_in_list(start):
                self.found.append(term)
                self.last = term.mention, term.tokens[-1]
            elif term := self._thing(start):
                things.append(term)
            start = self.tokens.index(term.tokens[-1], start) + 1 if term else start + 1
        return self.found, things

    def _thing(self, start: int) -> Term | None:
        """As in "Rig.001 kicks Box". Only its exact spelling tells it from a word."""
        if not self.scene.props or self.tokens[start].text.islower() or self.tokens[start].glued:
            return None
        end = max((end for end in self._ends(start) if self.names.spelt_as(self._typed(start, end))), default=0)
        if not end or self._is_grammar(start, end) or self._is_a_move(start, end):
            return None
        typed, opens = self._typed(start, end), start == 0 or "link" in self._kinds(start - 1)
        if not opens:
            self.last = self._one_of(self.names.spelt_as(typed), typed), self.tokens[end - 1]
        elif end == start + 1 and not word_at(self.tokens, end).endswith("s"):
            return None
        return Term("prop", "people" if opens else "things", self.tokens[start:end], saying=NAMED)

    def _is_a_move(self, start: int, end: int) -> bool:
        """Whether it is the name of one of the library's clips, or one of its own words of several parts."""
        vocabulary, key = self.own.vocabulary, "_".join(token.key for token in self.tokens[start:end])
        return bool(vocabulary.clip_named(self._typed(start, end))) or (end > start + 1 and key in vocabulary.moves)

    def _led_to(self, start: int) -> Term | None:
        for way, first in led_from("places", self.tokens, start):
            end, mention = (0, None) if self.tokens[first].glued else self._object(way, start, first)
            if mention:
                leader = self.tokens[start]
                shared = leader.key in _shared_keys() and leader.plain not in ("facing", "passing")
                return Term("place", way, self.tokens[start + shared : end], mention=mention)
        return None

    def _next_in_list(self, first: int) -> Term | None:
        """As B is in "via A and B" and "to A, then B"."""
        last = self.found[-1] if self.found else NOTHING
        if last.value not in ("to", "through", "past", "round") or word_at(self.tokens, first) in LISTS["pronouns"]:
            return None
        since = [token.plain for token in self.tokens[max(first - 4, 0) : first] if token.start > last.tokens[-1].start]
        if not 0 < len(since) < 4 or not set(since) <= {":", "and", "then"}:
            return None
        end, mention = self._object(last.value, first - 1, first)
        is_a_move = "move" in self._kinds(first) and self.tokens[first].text.islower()
        if not (mention and mention.prop and self._stands_alone(end)) or is_a_move:
            return None
        return Term("place", last.value, self.tokens[first:end], mention=mention)

    def _stands_alone(self, end: int) -> bool:
        return end == len(self.tokens) or bool(self._kinds(end) & {"link", "preposition"})

    def _object(self, way: str, start: int, first: int) -> tuple[int, Mention | None]:
        """Where its name ends, and what it is."""
        tokens = self.tokens
        noun = first + (word_at(tokens, first) in ARTICLES and first + 1 < len(tokens))
        for place in dict.fromkeys((first, noun)):
            if quoted := self._quotation(place):
                end = place + sum(token.start < quoted.end() for token in tokens[place:])
                typed = quoted[1] or quoted[2]
                if props := self.names.like(typed):
                    return end, self._one_of(props, typed)
                is_a_move = self.own.vocabulary.clip_named(typed) or self._is_grammar(place, end)
                return end, None if is_a_move else self._lack(typed)
        if not self.scene.props:
            return self._unknown(start, first, noun)
        if (owner := tokens[noun]).plain.endswith("'s") and self.names.like(owner.text[:-2]):
            return self._belonging(noun)
        starts = [first, noun]
        while noun > first and len(starts) < 2 + _MOST_ADJECTIVES and self._describes(starts[-1]):
            starts.append(starts[-1] + 1)
        spans = [(place, end) for place in dict.fromkeys(starts) for end in self._ends(place)]
        for place, end in sorted(spans, key=lambda span: -span[1]):
            typed = self._typed(place, end)
            kind = self.names.of_kind(typed) if end == place + 1 else []
            props = self.names.like(typed)
            if (props or kind) and self._is_meant(way, start, first, place, end):
                if props and (place <= noun or self.names.spelt_as(typed)):
                    return end, self._one_of(props, typed)
                return end, self._one_of(kind or props, self._typed(noun, end), sure=bool(props))
        pronoun = tokens[first].plain
        if pronoun in LISTS["pronouns"] and not (pronoun in ARTICLES and self._is_content(first + 1)):
            return first + 1, self._antecedent(start)
        return self._unknown(start, first, noun)

    def _belonging(self, owner: int) -> tuple[int, Mention | None]:
        """As in "Anna's chair", which is Chair, and "the table's edge", which is no object."""
        end = min(owner + 2, len(self.tokens))
        typed = self._typed(owner, end)
        props = self.names.like(typed) or self.names.of_kind(self.tokens[end - 1].text)
        return end, self._one_of(props, typed) if props else self._lack(typed)

    def _typed(self, start: int, end: int) -> str:
        return self.text[self.tokens[start].start : self.tokens[end - 1].end]

    def _quotation(self, place: int) -> re.Match[str] | None:
        before = self.tokens[place - 1].end
        gap = self.text[before : self.tokens[place].start]
        return _QUOTED.match(self.text, before + len(gap) - len(gap.lstrip()))

    def _kinds(self, place: int) -> frozenset[str]:
        return kinds_of(self.tokens[place].key if place < len(self.tokens) else "")

    def _is_content(self, place: int) -> bool:
        """Whether it may be a noun or an adjective."""
        word = word_at(self.tokens, place)
        if not word.isalpha() or word.endswith("ly") or self.tokens[place].key in leaders("places"):
            return False
        return not self._kinds(place) & {"link", "preposition"}

    def _describes(self, place: int) -> bool:
        """As "old" does in "the old door"."""
        said = list(sayings_in(self.tokens[place : place + 1]))
        suits = all(t.kind in ("prop", "style") or t.means("manner", "big", "small", *_DIRECTIONS) for t in said)
        return suits and self._is_content(place) and not read_number(self.tokens, place)

    def _is_joined(self, place: int) -> bool:
        """To the token before, as the parts of Door_L and Chair.001 are."""
        if not 0 < place < len(self.tokens):
            return False
        token, before = self.tokens[place], self.tokens[place - 1]
        if token.text == "." and token.start == before.end and place + 1 < len(self.tokens):
            following = self.tokens[place + 1]
            return following.start == token.end and (following.is_digits or len(following.text) == 1)
        return token.glued or (before.text == "." and self._is_joined(place - 1))

    def _ends(self, start: int) -> Iterator[int]:
        """Where a name that starts there may end. Only its exact spelling runs past a comma or a full stop."""
        paused = False
        for end in range(start + 1, min(start + _LONGEST_NAME, len(self.tokens)) + 1):
            if not self.names.may_begin(self._typed(start, end)):
                return
            last = self.tokens[end - 1]
            paused |= last.plain in (":", ".") and not self._is_joined(end - 1)
            is_an_amount = end > start + 1 and not self._is_joined(end - 1) and measured(self.tokens, end - 1)
            if self._is_joined(end) or self._is_numbered(end) or (is_an_amount and last.is_digits):
                continue
            if not paused or self.names.spelt_as(self._typed(start, end)):
                yield end

    def _is_numbered(self, end: int) -> bool:
        """Whether a number follows that is no amount, and so is a part of the name."""
        follows = end < len(self.tokens) and self.tokens[end].plain.isdecimal()
        return (
            follows
            and not measured(self.tokens, end)
            and not (self._is_content(end + 1) and self.tokens[end + 1].text.islower())
        )

    def _is_grammar(self, start: int, end: int) -> bool:
        """Whether the words have a meaning of their own, as "Walk", "Left" and "Floor" do."""
        words = self.tokens[start:end]
        if len(words) == 1 and words[0].plain in LISTS["things"] | LISTS["people"]:
            return words[0].plain in LISTS["surroundings"]
        if len(words) == 1 and (read_number(words, 0) or words[0].key in self.own.single):
            return True
        said = [term for term in sayings_in(words) if term.kind != "prop"]
        return bool(measured(words, 0)) or set(words) <= {token for term in said for token in term.tokens}

    def _is_meant(self, way: str, start: int, first: int, place: int, end: int) -> bool:
        """Whether the sentence uses the words as an object's name."""
        tokens, typed = self.tokens, self._typed(place, end)
        token, article = tokens[place], ARTICLES.get(word_at(tokens, first)) if place > first else None
        exact = bool(self.names.spelt_as(typed)) and not typed.islower() and not typed.isdecimal()
        around = [term for term in sayings_in(tokens[max(start - 3, 0) : end + 3]) if len(term.tokens) > 1]
        idioms = [term for term in around if {tokens[first - 1], tokens[end - 1]} <= set(term.tokens)]
        if not exact and any(term.kind != "move" or not article for term in idioms):  # "on the spot", "go to bed"
            return False
        if not self._is_grammar(place, end):
            return True
        links = any(term.kind == "link" and tokens[first - 1] in term.tokens for term in around)  # "slow to Walk"
        if links or way == "in" or article == "a" or "limb" in self._kinds(end) or measured(tokens, place):
            return False
        is_a_way = self._is_direction(place) or token.plain in LISTS["surroundings"]
        if article or exact:
            return not (article and is_a_way)
        is_a_move = "move" in self._kinds(place) or token.key in self.own.single
        is_a_noun = token.plain == "a" or self._kinds(place) <= {"manner", "filler"}
        leads = tokens[first - 1].plain in ("to", "from", "at", "towards", "toward", "via")
        is_other = is_a_way or is_a_move or token.plain in LISTS["pronouns"]
        return leads and self._stands_alone(end) and is_a_noun and not is_other

    def _is_direction(self, place: int) -> bool:
        return any(term.means("manner", *_DIRECTIONS) for term in sayings_in(self.tokens[place : place + 1]))

    def _one_of(self, props: list[str], typed: str, sure: bool = True) -> Mention:
        if len(props) > 1 and not typed.islower():
            props = [prop for prop in props if prop in self.scene.typed and self.names.spelt_as(typed)] or props
        if len(props) > 1:
            return Mention("", f'"{typed}" may be {_either(props)}: write the name of one.')
        return Mention(props[0], "" if sure else f'"{typed}" is read as "{props[0]}".')

    def _lack(self, typed: str) -> Mention:
        self.lacks += 1
        near = self.names.near(typed) if self.lacks <= MOST_SLIPS else []
        advice = f"try {_either(near)}" if near else "add one, or leave it out"
        return Mention("", f'The scene has no object called "{typed}": {advice}.', is_a_stranger=not near)

    def _antecedent(self, start: int) -> Mention | None:
        """The last object that was named, unless another thing has been since."""
        if not self.last:
            return None
        mention, named = self.last
        for before, token in pairwise(self.tokens[self.tokens.index(named) : start]):
            if token.plain in LISTS["things"] or (before.plain in ARTICLES and not self.own.knows(token.key)):
                return None
        return mention

    def _unknown(self, start: int, first: int, noun: int) -> tuple[int, Mention | None]:
        """Words that are plainly meant as a name: they are numbered, have a capital, or are a slip for one."""
        tokens, end = self.tokens, noun + 1
        token = tokens[noun]
        if tokens[first - 1].plain in ("and", ":") or not token.plain.isalpha() or self._is_grammar(noun, end):
            return 0, None
        while self._is_joined(end) or (self._is_numbered(end) and not token.text.islower()):
            end += 1
        typed = self._typed(noun, end)
        if self._is_a_move(noun, end) or token.plain == "f":
            return 0, None
        coded = end > noun + 1 and not typed.replace("-", "").isalpha()
        capital = token.text[0].isupper() and tokens[start].text.islower()
        if not (coded or capital or (self.scene.props and not self.own.knows(token.key))):
            return 0, None
        lack = self._lack(typed)
        slip = not lack.is_a_stranger and not self.own.knows(token.key)
        return end, lack if coded or (self.scene.props and (capital or slip)) else None


@cache
def _shared_keys() -> frozenset[str]:
    return frozenset(token.key for token in tokens_of(" ".join(LISTS["also_words"])))


def _either(props: list[str]) -> str:
    return " or ".join([f'"{prop}"' for prop in props[:_MOST_NAMED]] + ["another"] * (len(props) > _MOST_NAMED))
