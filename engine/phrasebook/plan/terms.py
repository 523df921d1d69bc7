"""A term: one or more words that mean one thing."""

from dataclasses import dataclass
from typing import NamedTuple

from .tokens import Token

GOALS = ("to", "into", "onto", "towards", "through", "past", "round", "out")  # the places that say where to go
DESCRIBING = ("manner", "word", "style", "prop", "amount")  # the kinds that may stand between "a" and its noun


class Mention(NamedTuple):
    """Of an object of the scene."""

    prop: str  # its name; empty if no object, or more than one, is called so
    remark: str = ""  # why it is empty, or else a doubt
    is_a_stranger: bool = False  # no object has a name that is like it


@dataclass(eq=False)
class Term:
    """Its kind is move, amount, prop, place, time, word (one that is not known), or one of wording.toml's terms."""

    kind: str
    value: str  # a move of the lexicon, an amount's quantity, or a key of wording.toml
    tokens: list[Token]
    text: str = ""  # as typed
    saying: str = ""  # as it is written in the data
    amount: float = 0.0  # in metres, seconds and so on
    unit: float = 1.0  # the size of the one that it was typed in
    own: str = ""  # the key under which the library's labels have it as a move
    clip: str = ""
    mention: Mention | None = None

    def means(self, kind: str, *values: str) -> bool:
        return self.kind == kind and (not values or self.value in values)

    def become(self, kind: str, value: str, saying: str | None = None) -> None:
        """With a `saying`, it is as if that had been typed, and no word of the library's."""
        self.kind, self.value = kind, value
        if saying is not None:
            self.own, self.saying = "", saying

    def has_word(self, *words: str) -> bool:
        return any(token.plain in words for token in self.tokens)

    def ends_in(self, *endings: str) -> bool:
        """Whether the sentence gave one of its words such an ending, which the saying does not have."""
        written = self.saying.split()
        return any(t.plain.endswith(endings) and t.plain != t.key and t.plain not in written for t in self.tokens)

    def surrounds(self, other: "Term") -> bool:
        """As "raise ... arm" does "left"."""
        return bool(self.tokens and other.tokens) and self.tokens[0].start < other.tokens[0].start < self.tokens[-1].end

    @property
    def is_bare(self) -> bool:
        """As in a list of moves, with no ending."""
        return not self.ends_in("s", "ed", "ing", "ly")


NOTHING = Term("", "", [])


class Worded:
    """Whatever has terms."""

    terms: list[Term]

    def has(self, kind: str, *values: str) -> bool:
        return any(term.means(kind, *values) for term in self.terms)

    def says(self, *sayings: str) -> bool:
        return any(term.saying in sayings for term in self.terms)

    def after(self, term: Term) -> Term:
        return at(self.terms, self.terms.index(term) + 1) if term in self.terms else NOTHING

    def before(self, term: Term) -> Term:
        """Small words apart."""
        earlier = self.terms[: self.terms.index(term)] if term in self.terms else []
        return next((other for other in reversed(earlier) if other.kind not in ("determiner", "filler")), NOTHING)

    def precedes(self, first: Term, second: Term) -> bool:
        return first in self.terms and second in self.terms[self.terms.index(first) :]


def at(terms: list[Term], place: int) -> Term:
    return terms[place] if 0 <= place < len(terms) else NOTHING


def opener_of(terms: list[Term], term: Term) -> Term:
    """What comes before it and the words that describe it."""
    place = terms.index(term) - 1 if term.kind else -1
    while at(terms, place).kind in DESCRIBING or at(terms, place).means("filler", "other"):
        place -= 1
    return at(terms, place)
