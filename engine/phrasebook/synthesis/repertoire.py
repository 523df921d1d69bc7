"""The excerpts that can stand for a step, from the most trusted source that has any."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Literal

import numpy as np

from ..body.body import LEG_METRES
from ..common import PhrasebookError
from ..index.index import Index
from ..meaning.lexicon import lexicon, lineage
from ..meaning.states import State
from ..plan.plan import Step
from .acts import find_acts
from .beats import has_a_shape
from .changes import find_changes, places_between, reversed_changes
from .excerpts import Excerpt, Key
from .gaits import find_gaits
from .language_model import word_costs
from .literal import find_labelled
from .method import Method
from .packs import Pack
from .places import Places, Survey, evidence_name
from .stillness import find_holds
from .suiting import roughness, suited
from .turns import find_turns
from .wants import Want

# Labels that say all of a step, its word, or its move in other words; and the recogniser.
Witness = Literal["phrase", "word", "lexicon", "evidence"]
_KEPT, _LINKS_KEPT = 20, 5
_LEEWAY = 2.5  # of cost: no join is so good that it makes up for a worse performance
_BORROWED = 1.0  # the cost of a link from the starter, where the user has clips of their own
_HAPPENS = 0.35  # the mean likelihood of a move that was to be avoided
_FINDERS: dict[str, Callable[[Survey, Want, Places], list[Excerpt]]] = {
    "gait": find_gaits,
    "act": find_acts,
    "turn": find_turns,
    "hold": find_holds,
}


class LackError(PhrasebookError):
    """The library has no motion for a step."""


class Repertoire:
    def __init__(self, index: Index, method: Method) -> None:
        self.index, self.method, self.survey = index, method, Survey(index)
        self.pack = Pack(self.survey)
        self._found, self._suited = lru_cache(128)(self._find), lru_cache(256)(self._suit)
        self.links = lru_cache(64)(self._links)

    @classmethod
    def of(cls, index: Index, method: Method) -> "Repertoire":
        if method not in index.memo:
            index.memo[method] = cls(index, method)
        repertoire: Repertoire = index.memo[method]
        return repertoire

    def excerpts(self, want: Want, failed: Collection[Key] = ()) -> list[Excerpt]:
        """One that falls short is taken only if no source has better."""
        drawn = self.pack.pool(want, failed) if self.pack.clips else []
        if drawn and not drawn[0].shortfall:
            return drawn
        want, lesser = want.bare(), drawn
        for starter, witness in self._sources(want):
            found = [excerpt for excerpt in self._suited(want, starter, witness) if excerpt.key not in failed]
            if whole := [excerpt for excerpt in found if not excerpt.shortfall]:
                return _near_the_best(whole)
            lesser = lesser or found
            if not starter and any(excerpt.literal for excerpt in self._found(want, starter, witness)):
                break  # the user has a meaning of their own for the word
        return _near_the_best(lesser)

    def lack(self, want: Want) -> LackError:
        step, has_starter = want.step, self.index.of_starter().any()
        plain = Step(step.move, step.word, label=step.label, own=step.own)
        if self._is_a_reference_pose(step):
            return LackError(f'"{step.word}" is the reference pose of a rig, and no motion: choose another move.')
        if want.speed and (found := self.excerpts(replace(want, speed=None))):
            asked, usual = (f"{speed * LEG_METRES:.1f} m/s" for speed in (want.speed, found[0].speed))
            return LackError(
                f'"{step.word}" goes at about {usual}, and cannot go at {asked}: change its time or its way.'
            )
        if (
            want.way != "turn"
            and step.line != step.word
            and (self.excerpts(Want(plain, want.way, want.before, want.goal)) or self.pack.suite(Want(plain, "act")))
        ):
            return LackError(f'The library has "{step.word}", but none that can be "{step.line}": add a clip of that.')
        advice = ", or download the starter library" if self.survey.human and not has_starter else ""
        broader = [
            f' It does have "{move}".'
            for move in lineage(step.move)[1:2]
            if len(self.pack.without(self.survey.recognised(move)))
        ]
        return LackError(f'The library has no "{step.word}": add or label a clip of it{advice}.{"".join(broader)}')

    def borrows(self, excerpt: Excerpt) -> bool:
        """Whether it is the starter's, in a library that has the user's clips too."""
        starters = self.index.of_starter()
        return bool(starters[self.index.clip_at(excerpt.key[0])] and not starters.all())

    def avoids(self, excerpt: Excerpt, moves: Collection[str]) -> bool:
        if not moves or not self.survey.human:
            return True
        if {"stop", "stand"} & {*moves} and (excerpt.footage.states == State.STANDING).any():
            return False
        names = filter(None, map(evidence_name, moves))
        return all(self.survey.likelihood(name, Places.of(excerpt.footage))[0] < _HAPPENS for name in names)

    def _is_a_reference_pose(self, step: Step) -> bool:
        named = self.index.clip_at(self.index.word_ranges[list(step.own.uses if step.own else ()), 0]).tolist()
        clips = {self.index.names.index(step.clip)} if step.clip else {*named}
        references = {*self.index.poses}
        return bool(references) and (step.move == "t-pose" or (bool(clips) and clips <= references))

    def _sources(self, want: Want) -> Iterator[tuple[bool, Witness]]:
        """The user's labels, their other motion, and then the starter's."""
        step, known = want.step, bool(want.step.move) and self.survey.human and not want.step.clip
        if step.pin:
            yield bool(self.index.of_starter()[self.index.clip_at(step.pin[0])]), "phrase"
            return
        # Words such as "sadly" are known only from labels, and no other source can stand in for those.
        styled = bool(step.label and step.label.modifiers and not want.is_measured)
        for starter in sorted({*self.index.of_starter().tolist()}):
            if step.clip or (step.own and (not starter or styled or not known)):
                yield starter, "phrase"
            if known and not styled:
                if (starter or not step.own) and want.way not in ("turn", "hold"):
                    yield starter, "lexicon"
                elif not starter and step.label and step.label.modifiers:
                    yield starter, "word"
                yield starter, "evidence"

    def _suit(self, want: Want, starter: bool, witness: Witness) -> list[Excerpt]:
        step, rejected = want.step, self.survey.rejected(want.step)
        found = suited(self._found(want, starter, witness), want)
        if step.pin and not want.is_measured:
            found = [one if one.footage.mirrored == step.pin[2] else one.mirror_image() for one in found]
        found = [one for one in found if self.avoids(one, step.avoid) and not one.overlaps(rejected)]
        return sorted(found, key=lambda one: (bool(one.shortfall), one.cost))[
            : _KEPT * (2 if found and found[0].own else 1)
        ]

    def _find(self, want: Want, starter: bool, witness: Witness) -> list[Excerpt]:
        step, found = want.step, list[Excerpt]()
        places = self._allowed(self._places(want, witness), step, starter)
        if step.move and self.survey.human and not step.clip:
            found = self._by_meaning(want, places, starter)
        if not found and len(places) and self._is_literal(want, places, starter, witness):
            found = find_labelled(self.survey, places, lexicon()[step.move].part if step.move else "", bool(step.clip))
        if self.method.word_model and found and len(places):
            costs = word_costs(self.index, places, found)
            found = [one.costing(self.method.word_model * cost) for one, cost in zip(found, costs)]
        return [replace(one, vouched=places.labelled, own=places.own) for one in found]

    def _is_literal(self, want: Want, labels: Places, starter: bool, witness: Witness) -> bool:
        """Whether labels that hold nothing like the lexicon's move are to be played as they are."""
        if witness == "lexicon":
            return not has_a_shape(want.step.move) and want.way == "act" if starter else want.way == "gait"
        if witness != "phrase":
            return False
        if want.way == "change" and want.before.is_down:  # they may be getting up from another posture
            return not any(self._changes_in(state, want.goal, labels) for state in State if state.is_down)
        return not (
            want.is_measured and (starter, "word") in self._sources(want) and self._found(want, starter, "word")
        )

    def _changes_in(self, before: State, after: State, labels: Places) -> Places:
        changes = self.survey.usable(replace(places_between(self.survey, before, after), barred=labels.barred))
        return changes[changes.touching(np.column_stack([labels.starts, labels.ends]))]

    def _by_meaning(self, want: Want, places: Places, starter: bool) -> list[Excerpt]:
        if want.way != "change":
            return _FINDERS[want.way](self.survey, want, places) if len(places) else []
        if places.labelled:
            return find_changes(self.survey, want.before, want.goal, self._changes_in(want.before, want.goal, places))
        if found := find_changes(self.survey, want.before, want.goal, places):
            return found
        opposite = self._allowed(places_between(self.survey, want.goal, want.before), want.step, starter)
        return reversed_changes(find_changes(self.survey, want.goal, want.before, opposite), want.before, want.goal)

    def _places(self, want: Want, witness: Witness) -> Places:
        step, survey = want.step, self.survey
        if step.pin:
            return Places(np.array(step.pin[:1]), np.array(step.pin[1:2]), np.zeros(1), labelled=True)
        if step.clip:
            clip = self.index.names.index(step.clip)
            return Places(self.index.starts[[clip]], self.index.starts[[clip + 1]], np.zeros(1), labelled=True)
        if witness == "lexicon":
            return survey.labelled_as(step)
        if witness != "evidence" and step.own and step.label:
            meaning = step.own if witness == "phrase" else self.index.meaning(replace(step.label, modifiers=()))
            return survey.labelled(meaning.uses, step.label)
        if want.way == "change":
            return places_between(survey, want.before, want.goal)
        return (
            survey.in_state(want.goal)
            if want.way == "hold"
            else survey.recognised("turn" if want.way == "turn" else step.move)
        )

    def _allowed(self, places: Places, step: Step, starter: bool) -> Places:
        places, middles = (
            replace(places, own=places.labelled and not starter, barred=self.survey.rejected(step)),
            (places.starts + places.ends) // 2,
        )
        rejected = Places(middles, middles + 1, places.costs).touching(places.barred) & (not places.labelled)
        places = places[(self.index.of_starter()[self.index.clip_at(places.starts)] == starter) & ~rejected]
        places = places if step.pin else self.pack.without(places)
        return places if step.clip or step.pin else self.survey.usable(places)

    def _links(self, before: State, after: State) -> list[Excerpt]:
        """The plainest ways from one state to another, on either foot."""

        def between(first: State, second: State) -> list[Excerpt]:
            places = self.survey.usable(self.pack.without(places_between(self.survey, first, second)))
            starters = self.index.of_starter()[self.index.clip_at(places.starts)]
            sources = (places[~starters], places[starters])
            return [one for source in sources for one in find_changes(self.survey, first, second, source)]

        found = between(before, after)
        if not found and (before.is_down or after.is_down):
            found = reversed_changes(between(after, before), before, after)
        found = [one.costing(_BORROWED * self.borrows(one) + roughness(one)) for one in found]
        found = sorted(found, key=lambda one: one.cost)[:_LINKS_KEPT]
        return [*found, *(one.mirror_image() for one in found if self.index.body.mirror)]


def _near_the_best(found: list[Excerpt]) -> list[Excerpt]:
    return [one for one in found if one.cost <= found[0].cost + _LEEWAY * (2 if one.own else 1)]
