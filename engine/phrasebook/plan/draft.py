"""A step while its sentence is being read."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

from ..meaning.lexicon import lexicon, lineage
from .plan import Place, Unused
from .roles import takes
from .terms import NOTHING, Term, Worded

AMOUNTS = frozenset(("seconds", "distance", "steps", "count", "within", "hold"))
DIRECTIONS = frozenset(("along", "across", "diagonal", "slant"))


@dataclass
class Remarks:
    """What is to be said of a sentence besides its steps."""

    faults: list[str] = field(default_factory=list)  # contradictions, and amounts past the limits
    unused: list[Unused] = field(default_factory=list)
    ignored: list[Term] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    def cannot_use(self, terms: list[Term]) -> None:
        """Those that would have changed the motion."""
        for term in terms:
            if term.kind in ("word", "style", "amount") and term.value != "plain":
                message = f'"{term.text}" belongs to no move: put it beside one, or leave it out.'
                self.unused.append(Unused(term.text, "" if term.kind == "word" else message))


@dataclass(eq=False)
class Draft(Worded):
    """`said` has a Step's quantities, except that angles are sizes, and directions are in words:

    turning   left or right
    along     forward or backward
    across    left, right or sideways
    diagonal  whether it is both
    slant     degrees off ahead
    laps      of a circle
    turn      the saying of a turn that it makes meanwhile
    within    seconds for all its performances together
    """

    move: str
    name: Term = NOTHING  # what it was called; nothing if it is only implied
    terms: list[Term] = field(default_factory=list)
    link: str = ""
    said: dict[str, Any] = field(default_factory=dict)
    because: dict[str, str] = field(default_factory=dict)  # the words that gave each quantity
    left_over: list[Term] = field(default_factory=list)  # those that only a label can give a meaning
    avoid: tuple[str, ...] = ()
    on_the_move: bool = False
    stays_down: bool = False
    restated: bool = False  # it opens a sentence as what is known already: "after walking, ..."
    after_colon: bool = False
    returns: bool = False  # to where the last travel began
    meanwhile: "Draft | None" = None
    places: list[Place] = field(default_factory=list)
    arrives: float | None = None

    @property
    def word(self) -> str:
        return self.name.text or self.move

    @property
    def kind(self) -> str:
        return lexicon()[self.move].kind if self.move else ""

    @property
    def part(self) -> str:
        return lexicon()[self.move].part if self.move else ""

    @property
    def manner(self) -> str:
        return lexicon()[self.move].manner if self.move else ""

    @property
    def is_sided(self) -> bool:
        return self.takes("side") or self.takes("support")

    @property
    def is_gesture(self) -> bool:
        """Whether it leaves the legs free."""
        return self.part in ("arms", "head")

    @property
    def travels(self) -> bool:
        return self.kind == "cycle" and self.takes("distance") and not self.is_gesture

    @property
    def turns(self) -> bool:
        return self.is_a("turn")

    @property
    def faces_a_thing(self) -> bool:
        return any(place.relation in ("facing", "away from") for place in self.places)

    @property
    def is_listed(self) -> bool:
        """Whether it is one of the library's own words, in a plain list of them."""
        return bool(self.name.own or self.name.clip) and self.name.is_bare and self.link in ("", "comma")

    @property
    def hurries(self) -> bool:
        """Whether it is a run for which a fast walk would do."""
        return self.name.saying in ("hurry", "rush", "hasten", "hustle")

    @property
    def is_plain(self) -> bool:
        """Whether nothing more is said of it."""
        return not (self.said or self.left_over or self.meanwhile or self.has("time"))

    def is_a(self, *moves: str) -> bool:
        return bool(self.move) and not set(moves).isdisjoint(lineage(self.move))

    def takes(self, quantity: str) -> bool:
        return quantity in takes(self.move)

    def give(self, quantity: str, value: Any, words: str, remarks: Remarks) -> None:
        had = self.said.setdefault(quantity, value)
        if "sideways" in (had, value):  # "sideways to the left"
            self.said[quantity] = value if had == "sideways" else had
        elif had != value:
            earlier = self.because.get(quantity, self.word)
            remarks.faults.append(f'"{self.word}" is given both "{earlier}" and "{words}": keep one.')
        self.because.setdefault(quantity, words)

    def copy(self, without: Collection[str] = (), link: str = "then") -> "Draft":
        said = {quantity: value for quantity, value in self.said.items() if quantity not in without}
        terms = [term for term in self.terms if term.kind not in ("mark", "time")]
        return replace(self, said=said, link=link, because=dict(self.because), left_over=[*self.left_over], terms=terms)
