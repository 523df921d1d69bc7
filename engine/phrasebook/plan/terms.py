"""A term: one or more words that mean one thing."""

from dataclasses import dataclass

from .tokens import Token

DESCRIBING = ("manner", "word", "style", "prop", "amount")  # the kinds that may stand between "a" and its noun


@dataclass(eq=False)
class Term:
    """Its kind is move, amount, prop, word (one that is not known), or one of wording.toml's terms."""

    kind: str
    value: str  # a move of the lexicon, an amount's quantity, or a key of wording.toml
    tokens: list[Token]
    text: str = ""  # as typed
    saying: str = ""  # as it is written in the data
    amount: float = 0.0
    own: str = ""  # the key under which the library's labels have it as a move
    clip: str = ""

    def means(self, kind: str, *values: str) -> bool:
        return self.kind == kind and (not values or self.value in values)

    def become(self, kind: str, value: str) -> None:
        self.kind, self.value = kind, value

    def ends_in(self, *endings: str) -> bool:
        """Whether the sentence gave one of its words such an ending, which the saying does not have."""
        written = self.saying.split()
        return any(t.plain.endswith(endings) and t.plain != t.key and t.plain not in written for t in self.tokens)

    @property
    def is_bare(self) -> bool:
        """As in a list of moves, with no ending."""
        return not self.ends_in("s", "ed", "ing", "ly")


NOTHING = Term("", "", [])


def at(terms: list[Term], place: int) -> Term:
    return terms[place] if 0 <= place < len(terms) else NOTHING


def opener_of(terms: list[Term], term: Term) -> Term:
    """What comes before it and the words that describe it."""
    place = terms.index(term) - 1 if term.kind else -1
    while at(terms, place).kind in DESCRIBING or at(terms, place).means("filler", "other"):
        place -= 1
    return at(terms, place)
