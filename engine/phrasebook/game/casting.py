"""Cast: the library, the rig and the options from which all of a locomotion set is made."""

from dataclasses import dataclass

from ..body.body import FPS
from ..body.rig import Rig
from ..index.index import Index
from ..plan.plan import Plan
from ..synthesis.excerpts import Excerpt
from ..synthesis.method import METHOD
from ..synthesis.performing import Performer
from ..synthesis.places import Survey
from ..synthesis.production import metre_of
from ..synthesis.repertoire import Repertoire
from ..synthesis.settings import Shot
from ..synthesis.understanding import plan_of


@dataclass(frozen=True, eq=False)
class Cast:
    index: Index
    rig: Rig
    seed: int
    shot: Shot

    @property
    def fps(self) -> float:
        return self.shot.fps or FPS

    @property
    def metre(self) -> float:
        """In leg lengths."""
        return metre_of(self.rig, self.shot.metre)

    @property
    def survey(self) -> Survey:
        return Repertoire.of(self.index, METHOD).survey

    def pool(self, words: str) -> list[Excerpt]:
        """What can stand for that one move."""
        return self.performer().tasks(self.plan(words).steps)[0].pool

    def plan(self, words: str) -> Plan:
        return plan_of(self.index, words, self.fps).strictly()

    def performer(self) -> Performer:
        return Performer(Repertoire.of(self.index, METHOD), self.rig, self.metre, self.shot.variety, self.seed % 2**64)
