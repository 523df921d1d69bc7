"""Pack: a library's keyed clips, and which of them a step means by their names."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ..common import Array
from ..index.titles import DIRECTIONS, OFF_ITS_FEET, POSTURES, Part, Title, plain_move
from ..language.vocabulary import PACES
from ..language.words import key_of
from ..meaning.lexicon import lexicon
from ..meaning.states import State
from ..motion import quaternions as quat
from ..plan.plan import Step
from .drawings import Drawing
from .drawn_excerpts import excerpt_of, held, suited
from .excerpts import Excerpt, Key
from .places import Places, Survey
from .title_fit import cost_of_extras, hides, is_a_sort_of, is_asked_for_alone
from .wants import Want

MEETS = 0.25  # leg lengths between two poses of which one leads on from the other
_MEASURED = DIRECTIONS | {*PACES, "both", "around"}  # what need not be in a name
_AT_EASE = frozenset({"idl", "stand", "still", "wait", "stop"})
_AS_PLAIN = 0.25  # of cost: names that are nearer than this are variants of one move
_WHOLE = 0.8  # of a clip
Fits = Callable[[Excerpt], bool]


class Clip(NamedTuple):
    number: int
    title: Title


class Suite(NamedTuple):
    """The variants of each part of one move. Most moves are all middle."""

    enter: list[Excerpt]
    middle: list[Excerpt]
    exit: list[Excerpt]


class Pack:
    def __init__(self, survey: Survey) -> None:
        self.survey, self.index = survey, survey.index
        self.clips = [Clip(number, title) for number, keyed in self.index.keyed.items() for title in keyed.titles]
        self.excerpt, self._suited = cache(self._excerpt), lru_cache(512)(self._suit)

    def without(self, places: Places) -> Places:
        """No move is cut out of a keyed clip or a pose, unless the user has labelled that very range."""
        if not (self.clips or self.index.poses):
            return places
        clips = self.index.clip_at(places.starts)
        part = places.labelled & (places.ends - places.starts < _WHOLE * np.diff(self.index.starts)[clips])
        return places[part | ~np.isin(clips, [*self.index.keyed, *self.index.poses])]

    def pool(self, want: Want, failed: Collection[Key] = ()) -> list[Excerpt]:
        """Whole clips, for a step that is not played in parts."""
        if want.way == "hold":
            return self.idles(failed) if want.goal == State.STANDING else []
        suite = None if want.way == "change" or want.before.travels else self.suite(want, failed)
        return suite.middle if suite and not (suite.enter and is_airborne(title_in(suite.enter[0]))) else []

    def idles(self, failed: Collection[Key] = ()) -> list[Excerpt]:
        """Of a character who stands: with a sword or a torch, if there is no plainer."""
        named = [clip for clip in self.clips if clip.title.idles or clip.title.moves == {"stand"}]
        named = [clip for clip in named if clip.title.part in ("", "middle") and not clip.title.is_a_gait]
        named = [clip for clip in named if not clip.title.broad_moves & (POSTURES | OFF_ITS_FEET)]
        costed = [(cost_of_extras(clip.title, _AT_EASE, "stand"), clip) for clip in named]
        return self._best(costed, Want(Step("stand", "stand"), "act"), failed, lambda one: one.steady) or self._stance

    @cached_property
    def _stance(self) -> list[Excerpt]:
        """With no idle: the pose in which the calmest move on the spot begins and ends."""
        whole = (self.excerpt(clip) for clip in self.clips if not (clip.title.part or clip.title.is_a_gait))
        upright = [one for one in whole if one.drawing and one.drawing.closes and one.closing == State.STANDING]
        note = 'The library has no "idle", so a pose is held: add a clip of one.'
        calmest = sorted(upright, key=lambda one: one.footage.bustle.mean())[:1]
        return [replace(held(one), shortfall=note) for one in calmest]

    def suite(self, want: Want, failed: Collection[Key] = ()) -> Suite | None:
        step, (typed, named) = want.step, self._named(want.step)
        if step.clip or (parts := [clip for clip in named if is_asked_for_alone(clip.title, typed, step)]):
            alone = self._best(
                [(cost_of_extras(c.title, typed, step.move), c) for c in (named if step.clip else parts)], want, failed
            )
            return Suite([], alone, []) if alone else None
        costed = [(self._cost(clip, typed, step), clip) for clip in named]
        if not (best := self._best([(cost, clip) for cost, clip in costed if cost < np.inf], want, failed)):
            return None
        suites = [self._around(one, failed) for one in best]
        if in_parts := [(one, suite) for one, suite in zip(best, suites) if suite.enter or suite.exit]:
            family = title_in(in_parts[0][0]).family
            alike = [suite for one, suite in in_parts if title_in(one).family == family]
            return Suite(*([*dict.fromkeys(one for its in part for one in its)] for part in zip(*alike)))
        return Suite([], best, [])

    def has(self, step: Step) -> bool:
        return bool(self._named(step)[1])

    def parts(self, part: Part, failed: Collection[Key] = ()) -> list[Excerpt]:
        found = (self.excerpt(clip) for clip in self.clips if clip.title.part == part)
        return [one for one in found if one.key not in failed]

    def links(self, before: Collection[Excerpt], after: Collection[Excerpt]) -> list[Excerpt]:
        """The pack's own ways out of the one and into the other: Walk_Stop, Punch_Enter, or sitting down to drive."""
        sides = {"exit": before, "enter": after, "between": [*before, *after]}
        found = []
        for clip in self.clips:
            if not (beside := sides.get(clip.title.part)):
                continue
            titles = [one.drawing.title for one in beside if one.drawing and one.drawing.title.part in ("", "middle")]
            words = frozenset[str]().union(*(title.family for title in titles))
            if clip.title.family <= words or is_a_posture(clip.title) or not clip.title.moves - {"stand up"}:
                link, leaves = self.excerpt(clip), clip.title.part == "exit"
                posture = link.opening if leaves else link.closing
                down = posture.is_down and any(posture == (one.closing if leaves else one.opening) for one in beside)
                found += [link] * bool(down or (clip.title.family <= words and not is_airborne(clip.title)))
        return found

    def _excerpt(self, clip: Clip) -> Excerpt:
        drawing = Drawing.of(*clip, self.index.take(clip.number), self.index.keyed[clip.number].beyond)
        first, end = self.index.starts[clip.number : clip.number + 2].tolist()
        return excerpt_of(drawing, first, end - 1)

    def _suit(self, clip: Clip, want: Want) -> Excerpt | None:
        excerpt = self.excerpt(clip)
        barred = excerpt.overlaps(self.survey.rejected(want.step)) or clip.title.broad_moves & {*want.step.avoid}
        return None if barred else suited(excerpt, want)

    def _best(
        self, costed: list[tuple[float, Clip]], want: Want, failed: Collection[Key], fits: Fits = bool
    ) -> list[Excerpt]:
        """The variants of the plainest that suits. One that falls short is taken only if none is whole."""
        found: list[Excerpt] = []
        for cost, clip in sorted(costed, key=lambda pair: (pair[0], "sprint" in pair[1].title.moves)):
            if any(not one.shortfall and one.cost + _AS_PLAIN < cost for one in found):
                break
            if (one := self._suited(clip, want)) and one.key not in failed and fits(one):
                found.append(one.costing(cost))
        found = [one for one in found if not one.shortfall] or found
        return [one for one in found if one.cost <= min(other.cost for other in found) + _AS_PLAIN]

    def _named(self, step: Step) -> tuple[frozenset[str], list[Clip]]:
        """The stems that were typed, and the clips whose names have them, or else mean the same."""
        label, word = step.label, frozenset(key_of(step.word).split("_"))
        if step.clip:
            return word, [clip for clip in self.clips if self.index.names[clip.number] == step.clip][:1]
        said = frozenset(part for one in (label.modifiers if label else ()) for part in key_of(one).split("_"))
        typed = frozenset(label.keys[0].split("_")) if label else frozenset[str]()
        if step.move and not typed <= word and any(key_of(step.word) in clip.title.family for clip in self.clips):
            typed = word  # "hit for 2 seconds" has been read as a punch
        if step.pin:
            pinned = int(self.index.clip_at(step.pin[0]))
            return typed | said, [clip for clip in self.clips if clip.number == pinned][:1]
        if not self.clips or self._is_mostly_captured(step):
            return word, []
        clips = [clip for clip in self.clips if said - _MEASURED <= clip.title.terms]
        literal = [
            c
            for c in clips
            if typed and typed <= word and typed <= c.title.terms and not hides(c.title, typed, step.move)
        ]
        literal = [] if typed == {"pose"} else literal
        if not step.move:  # its label may have a word that a name would pass over
            labelled = self._clips_of(step)
            return typed | said, literal or [clip for clip in self.clips if clip.number in labelled]
        kin = [clip for clip in clips if plain_move(step.move) in map(plain_move, clip.title.moves)]
        if literal and not any(clip.title.is_a_gait and "steps" in lexicon()[step.move].takes for clip in literal):
            return typed | said, literal
        narrower = [c for c in clips if step.move in c.title.broad_moves and is_a_sort_of(c.title, step.move)]
        kin = kin or [
            c
            for c in clips
            if lexicon()[step.move].kind == "change" and lexicon()[step.move].broader in c.title.moves & POSTURES
        ]
        return typed | said, [*dict.fromkeys([*literal, *kin])] or narrower

    def _clips_of(self, step: Step) -> Array:
        """Those of the user's that have its words."""
        clips = self.index.clip_at(self.index.word_ranges[list(step.own.uses if step.own else ()), 0])
        return np.unique(clips[~self.index.of_starter()[clips]])

    def _is_mostly_captured(self, step: Step) -> bool:
        """One loop among many takes of a word would rob it of their variety."""
        clips = self._clips_of(step)
        return bool(2 * np.isin(clips, [*self.index.keyed, *self.index.poses]).sum() < len(clips))

    def _cost(self, clip: Clip, typed: frozenset[str], step: Step) -> float:
        """Of taking the clip for the move, or for the heart of it."""
        title, parts = clip.title, self._parts_of[clip.title.family]
        cost = cost_of_extras(title, typed, step.move) + 2 * ("pose" in title.terms)
        if step.bearing is None and not step.side:  # "crouch forward" is Crouch_Fwd
            cost += 2 * bool({*key_of(step.text).split("_")} & DIRECTIONS - title.terms)
        if step.pin:
            return cost
        if title.part in ("exit", "between"):
            return np.inf if title.moves else cost + 4
        if title.part == "enter":
            whole = "exit" in parts or is_a_posture(title) or is_airborne(title)
            return np.inf if title.is_a_gait else cost + (1 if whole else 4)
        stance = title.idles and not (is_a_posture(title) or {"enter", "exit"} & parts or typed & _AT_EASE)
        if (stance and step.move and lexicon()[step.move].happens_once and not typed <= title.terms) or (
            title.part == "middle" and "jump" in title.moves and "enter" not in parts
        ):
            return np.inf  # Sword_Idle is no slash, and Jump_Loop alone never leaves the floor
        return cost + 1.5 * stance

    @cached_property
    def _parts_of(self) -> dict[frozenset[str], set[str]]:
        parts: dict[frozenset[str], set[str]] = {}
        for clip in self.clips:
            parts.setdefault(clip.title.family, set()).add(clip.title.part)
        return parts

    def _around(self, one: Excerpt, failed: Collection[Key]) -> Suite:
        """With the parts that lead into it and out of it. Those of a gait are links, as a capture's starts are."""
        assert one.drawing
        title = one.drawing.title

        def fellows(*parts: Part, falling: bool = False) -> list[Excerpt]:
            clips = [clip for clip in self.clips if clip.title.part in parts]
            own = [clip for clip in clips if clip.title.family == title.family]
            if falling:  # Unreal and Mixamo have a jump go on as a fall
                own = own or [clip for clip in clips if clip.title.family <= {"fall", "land"}]
            elif is_a_posture(title) and "middle" not in parts:  # Sitting_Enter also leads to Sitting_Talking
                own = own or [
                    clip for clip in clips if clip.title.family < title.family or clip.title.moves <= {"stand up"}
                ]
            return [its for its in map(self.excerpt, own) if its.key not in failed and its.key != one.key]

        if one.drawing.travels or title.is_a_gait or one.drawing.mirrored or title.part == "exit":
            return Suite([], [one], [])
        if title.part == "enter" or ("jump" in title.moves and not (title.part or one.drawing.closes)):
            middle = [its for its in fellows("middle", falling=is_airborne(title)) if its.steady]
            middle = _nearest(middle, [apart(one, its) for its in middle], np.inf if title.part else 2 * MEETS)
            exits = fellows("exit", falling=is_airborne(title)) if title.part or middle else []
            exits = _nearest(exits, [apart((middle or [one])[0], its) for its in exits], np.inf)
            return Suite([one], middle, exits) if title.part or exits else Suite([], [one], [])
        reach = np.inf if is_airborne(title) and title.part else MEETS * (2 if title.part else 1)
        enters, exits = fellows("enter"), fellows("exit", falling=is_airborne(title) and bool(title.part))
        return Suite(
            _nearest(enters, [apart(its, one) for its in enters], reach),
            [one],
            _nearest(exits, [apart(one, its) for its in exits], reach),
        )


def title_in(excerpt: Excerpt) -> Title:
    assert excerpt.drawing
    return excerpt.drawing.title


def is_a_posture(title: Title) -> bool:
    return bool(title.broad_moves & POSTURES)


def is_airborne(title: Title) -> bool:
    return bool(title.moves & {"jump", "fall"}) or "land" in title.terms


def apart(before: Excerpt, after: Excerpt) -> float:
    """Leg lengths from the last pose of one drawing to the first of another, over the points that are watched."""
    assert before.drawing and after.drawing
    last, first = before.drawing.body[-1:], after.drawing.body[:1]
    gaps = (last.marks - first.marks)[0] + (last.root - first.root) * [0, 1, 0]
    return float(np.sqrt((quat.length(gaps) ** 2).mean()))


def _nearest(excerpts: list[Excerpt], distances: Iterable[float], reach: float) -> list[Excerpt]:
    ranked = sorted(zip(distances, excerpts), key=lambda pair: pair[0])
    return [one for distance, one in ranked if distance < min(reach, ranked[0][0] + MEETS / 10)]
