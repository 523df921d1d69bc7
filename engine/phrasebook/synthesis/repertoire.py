"""The excerpts that can stand for a step, from the most trusted source that has any."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..common import PhrasebookError
from ..index.index import Index
from ..meaning.lexicon import lexicon, lineage
from ..meaning.states import State
from ..plan.plan import Step
from .acts import find_acts
from .changes import find_changes, places_between, reversed_changes
from .excerpts import Excerpt, Key
from .gaits import find_gaits
from .language_model import word_costs
from .literal import find_labelled
from .method import Method
from .places import Places, Survey, evidence_name
from .stillness import find_holds
from .suiting import roughness, suited
from .turns import find_turns
from .wants import Want

_KEPT, _LINKS_KEPT = 20, 5
_BORROWED = 1.0  # the cost of a link from the starter, where the user has clips of their own
_HAPPENS = 0.35  # the mean likelihood of a move that was to be avoided
_FINDERS: dict[str, Callable[[Survey, Want, Places], list[Excerpt]]] = {
    "gait": find_gaits,
    "act": find_acts,
    "turn": find_turns,
    "hold": find_holds,
    "change": lambda survey, want, places: find_changes(survey, want.before, want.goal, places),
}


class LackError(PhrasebookError):
    """The library has no motion for a step."""


class Repertoire:
    def __init__(self, index: Index, method: Method) -> None:
        self.index, self.method, self.survey = index, method, Survey(index)
        self._found, self.links = lru_cache(256)(self._find), lru_cache(64)(self._links)

    @classmethod
    def of(cls, index: Index, method: Method) -> "Repertoire":
        if method not in index.memo:
            index.memo[method] = cls(index, method)
        repertoire: Repertoire = index.memo[method]
        return repertoire

    def borrows(self, excerpt: Excerpt) -> bool:
        """Whether it is the starter's, in a library that has the user's clips too."""
        return bool(
            self.index.of_starter()[self.index.clip_at(excerpt.footage.frames[0])] and not self.index.of_starter().all()
        )

    def excerpts(self, want: Want, failed: Collection[Key] = ()) -> list[Excerpt]:
        """The user's labels come first, then their other motion, and then the starter's of each."""
        bare = replace(want.step, text="", line="", count=None, seconds=None, distance=None, steps=None, hold=None)
        want, lesser = replace(want, step=replace(bare, meanwhile=None, angle=None, radius=None)), list[Excerpt]()
        for starter, labelled in self._sources(want):
            found, final = self._found(want, starter, labelled)
            found = [excerpt for excerpt in found if excerpt.key not in failed]
            if whole := [excerpt for excerpt in found if not excerpt.shortfall]:
                return whole
            lesser = lesser or found
            if final:
                break
        return lesser

    def lack(self, want: Want) -> LackError:
        step, has_starter = want.step, self.index.of_starter().any()
        plain = Step(step.move, step.word, label=step.label, own=step.own)
        if want.way != "turn" and plain != step and self.excerpts(Want(plain, want.way, want.before, want.goal)):
            return LackError(f'The library has "{step.word}", but none that can be "{step.line}": add a clip of that.')
        advice = "add or label a clip of it" + ", or download the starter library" * (
            self.survey.human and not has_starter
        )
        broader = [move for move in lineage(step.move)[1:2] if len(self.survey.recognised(move))]
        return LackError(
            f'The library has no "{step.word}": {advice}.' + "".join(f' It does have "{b}".' for b in broader)
        )

    def avoids(self, excerpt: Excerpt, moves: Collection[str]) -> bool:
        if {"stop", "stand"} & {*moves} and (excerpt.footage.states == State.STANDING).any():
            return False
        if not moves:
            return True
        whole = Places(
            excerpt.footage.frames.min(keepdims=True), excerpt.footage.frames.max(keepdims=True) + 1, np.zeros(1)
        )
        names = filter(None, map(evidence_name, moves)) if self.survey.human else ()
        return all(self.survey.likelihood(name, whole)[0] < _HAPPENS for name in names)

    def _sources(self, want: Want) -> Iterator[tuple[bool, bool]]:
        for starter in sorted({*self.index.of_starter().tolist()}):
            # The starter's labels mean what the lexicon does, so where geometry decides they add nothing to it.
            if (want.step.own or want.step.clip) and not (starter and want.way in ("turn", "hold")):
                yield starter, True
            if want.step.move and self.survey.human and not want.step.clip:
                yield starter, False

    def _find(self, want: Want, starter: bool, labelled: bool) -> tuple[list[Excerpt], bool]:
        """And whether the labels give the word a meaning of their own, which no other source can stand in for."""
        step, survey = want.step, self.survey
        places = self._allowed(self._places(want, labelled), step, starter)
        if not len(places) and (labelled or want.way != "change"):
            return [], False
        found, own_sense = [], False
        if step.move and survey.human and not step.clip:
            found = self._by_meaning(want, places, starter)
        if labelled and not found and not (want.way == "change" and (starter or self._has_its_meaning(want, places))):
            part = lexicon()[step.move].part if step.move else "arms"
            found, own_sense = find_labelled(survey, places, part, whole=bool(step.clip)), not starter
        if self.method.word_model and found:
            costs = word_costs(self.index, places, found)
            found = [one.costing(self.method.word_model * cost) for one, cost in zip(found, costs)]
        found = suited([replace(one, vouched=labelled, own=labelled and not starter) for one in found], want)
        rejected = survey.rejected(step)
        found = [one for one in found if self.avoids(one, step.avoid) and not one.overlaps(rejected)]
        return sorted(found, key=lambda one: one.cost)[:_KEPT], own_sense

    def _has_its_meaning(self, want: Want, places: Places) -> bool:
        """Whether labels that gave nothing for this step are the lexicon's move all the same, from another posture."""
        others = [state for state in State if state.is_down and want.way == "change" and want.before.is_down]
        return any(self._changes_in(state, want.goal, places) for state in others)

    def _changes_in(self, before: State, after: State, labels: Places) -> Places:
        changes = self.survey.usable(places_between(self.survey, before, after))
        return changes[changes.touching(np.column_stack([labels.starts, labels.ends]))]

    def _by_meaning(self, want: Want, places: Places, starter: bool) -> list[Excerpt]:
        if want.way != "change":
            return _FINDERS[want.way](self.survey, want, places)
        if places.labelled:
            return find_changes(self.survey, want.before, want.goal, self._changes_in(want.before, want.goal, places))
        if found := find_changes(self.survey, want.before, want.goal, places):
            return found
        opposite = self._allowed(places_between(self.survey, want.goal, want.before), want.step, starter)
        return reversed_changes(find_changes(self.survey, want.goal, want.before, opposite), want.before, want.goal)

    def _places(self, want: Want, labelled: bool) -> Places:
        if want.step.clip:
            clip = self.index.names.index(want.step.clip)
            return Places(self.index.starts[[clip]], self.index.starts[[clip + 1]], np.zeros(1), labelled=True)
        if labelled:
            return self.survey.labelled(want.step)
        if want.way == "change":
            return places_between(self.survey, want.before, want.goal)
        if want.way == "hold":
            edges, states = self.survey.state_runs
            runs = np.flatnonzero(states == want.goal)
            return self.survey.places_of(edges[runs], edges[runs + 1], np.zeros(len(runs)))
        return self.survey.recognised("turn" if want.way == "turn" else want.step.move)

    def _allowed(self, places: Places, step: Step, starter: bool) -> Places:
        rejected, places = self.survey.rejected(step), self.survey.usable(places)
        middles = Places((places.starts + places.ends) // 2, (places.starts + places.ends) // 2 + 1, places.costs)
        wholly = middles.touching(rejected) & (not places.labelled)
        return places[(self.index.of_starter()[self.index.clip_at(places.starts)] == starter) & ~wholly]

    def _links(self, before: State, after: State) -> list[Excerpt]:
        """The plainest ways from one state to another, on either foot."""

        def between(first: State, second: State) -> list[Excerpt]:
            places, sources = self.survey.usable(places_between(self.survey, first, second)), self.index.of_starter()
            starters = sources[self.index.clip_at(places.starts)]
            return [
                one for own in (~starters, starters) for one in find_changes(self.survey, first, second, places[own])
            ]

        found = between(before, after)
        if not found and (before.is_down or after.is_down):
            found = reversed_changes(between(after, before), before, after)
        found = sorted(
            (one.costing(_BORROWED * self.borrows(one) + roughness(one)) for one in found), key=lambda one: one.cost
        )
        return [
            side
            for one in found[:_LINKS_KEPT]
            for side in ([one, one.mirror_image()] if one.footage.body.mirror else [one])
        ]
