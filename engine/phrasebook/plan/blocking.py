"""Where and when each step happens: what it has to do with the scene's objects, and the moment at which it ends."""

from .draft import DIRECTIONS, Draft, Remarks
from .names import words_of
from .plan import Place, Relation, Unused
from .postures import is_down, waiting_after
from .terms import NOTHING, Term
from .wording import LISTS

# What each leader of wording.toml means to a sort of move. None is passed over, and one that is not listed is refused.
_ANY: dict[str, Relation | None] = {"facing": "facing", "away": "away from", "beside": "to", "in": None, "of": None}
_ON: dict[str, Relation | None] = {"on": "on", "onto": "on", "in": "on", "into": "on", "from": "from", "out": "from"}
_ON_THE_WAY: dict[str, Relation | None] = {
    **{"to": "to", "into": "to", "onto": "on", "at": "towards", "towards": "towards", "from": "from", "round": "round"},
    **dict.fromkeys(("through", "out", "over"), "through"),
    **dict.fromkeys(("past", "by"), "past"),
}
_AIMED: dict[str, Relation | None] = {"to": "facing", "at": "facing", "towards": "facing", "by": "to"}
_RELATIONS: dict[str, dict[str, Relation | None]] = {
    "travel": {way: relation for way, relation in _ANY.items() if way != "of"} | _ON_THE_WAY | {"on": None},
    "jump": _ANY | _ON_THE_WAY | _ON | {"by": "to"},
    "turn": _ANY | _AIMED | {"at": "to", "on": "on", "from": "away from"},
    "posture": _ANY | _AIMED | _ON | {"at": "to", "to": "to"},
    "gesture": _ANY | dict.fromkeys((*_ON, "through", "past", "over", "round", "behind")) | _AIMED,
}


def blocked(drafts: list[Draft], terms: list[Term], remarks: Remarks) -> list[Draft]:
    """`terms` are all those of the sentence, of which no place or time may be lost."""
    kept = {term for draft in drafts for one in (draft, draft.meanwhile) if one for term in one.terms}
    steps: list[Draft] = []
    for draft in drafts:
        _place(draft, steps, remarks)
        if steps and steps[-1].travels and not _goals(steps)[-1] and (draft.turns or draft.move == "stop"):
            steps[-1].places += [place for place in draft.places if place.relation == "to"]  # "walk and stop at Door"
            draft.places = [place for place in draft.places if place.relation != "to"]
        if steps and is_down(steps[-1]) and _only_faces(draft) and not draft.has("time"):
            steps[-1].places += draft.places  # "sit on Chair and face Camera"
        else:
            steps += [*_until_its_start(draft, steps, remarks), draft]
    for term in terms:
        if (term.mention or term.kind == "time") and term not in kept:
            remarks.unused.append(Unused(term.text, f'"{term.text}" belongs to no move: put it after one.'))
    return steps


def sort_of(draft: Draft) -> str:
    if draft.turns:
        return "turn"
    if draft.travels or draft.is_a("stairs", "carry", "swim", "fly", "ride", "push", "pull"):
        return "travel"
    if draft.takes("distance") or draft.is_a("vault", "roll", "step over", "climb", "acrobatics", "dance"):
        return "jump"
    return "posture" if draft.kind in ("posture", "change") and not draft.is_gesture else "gesture"


def _place(draft: Draft, earlier: list[Draft], remarks: Remarks) -> None:
    here = _goals(earlier)[-1:]
    places = _places(draft, remarks) + (_places(draft.meanwhile, remarks, draft) if draft.meanwhile else [])
    moves_off = sort_of(draft) in ("travel", "jump")
    stays = ("from",) if moves_off else ("from", "to")
    places = [place for place in places if not (place.relation in stays and [place.prop] == here)]
    if _enters(draft) and not earlier and places and places[0].relation == "through":
        places[0] = Place("from", places[0].prop)
    places = places or _understood(draft, earlier, remarks)
    draft.places = list(dict.fromkeys(places))
    for rivals in (("to", "on"), ("from",), ("facing",), ("towards",)):
        if len(props := list(dict.fromkeys(place.prop for place in places if place.relation in rivals))) > 1:
            remarks.faults.append(f'"{draft.word}" is given both "{props[0]}" and "{props[1]}": put "then" between.')
    if draft.faces_a_thing:
        _face(draft)


def _places(draft: Draft, remarks: Remarks, main: Draft | None = None) -> list[Place]:
    places = []
    for term in draft.terms:
        if not (mention := term.mention):
            continue
        is_addressed = term.value == "at" or (term.value == "to" and draft.is_a(*LISTS["addressed"]))
        on_the_way = main and main.travels and not is_addressed
        relations = _RELATIONS[sort_of(main if main and on_the_way else draft)]
        relation = relations.get(term.value)
        if term.value == "by" and (_enters(draft) or _leaves(draft)):
            relation = "through"
        if term.value in ("by", "beside") and draft.before(term).means("place", "to", "on", "in"):
            relation = None  # "the chair by the table"
        if term.value not in relations:
            message = f'"{draft.word}" cannot be done "{term.text}": put an object where it should end, and name that.'
            remarks.unused.append(Unused(term.text, message))
        elif not relation:
            remarks.ignored += [term] * (term.kind == "place")
        elif mention.prop:
            places.append(Place(relation, mention.prop))
            remarks.doubts += [mention.remark] * bool(mention.remark)
        elif mention.is_a_stranger and relation == "facing" and sort_of(draft) == "gesture" and not _looks(draft):
            remarks.doubts.append(mention.remark)  # "waves to Anna" is a wave all the same
        else:
            remarks.unused.append(Unused(term.text, mention.remark))
    return places


def _goals(drafts: list[Draft]) -> list[str]:
    """The objects at which the character has been, in turn. One that is not known is empty."""
    goals = []
    for draft in drafts:
        ends = [place.prop for place in draft.places if place.relation in ("to", "on")]
        goals += [place.prop for place in draft.places if place.relation == "from"] + (ends or [""] * draft.travels)
    return goals


def _enters(draft: Draft) -> bool:
    particle = draft.after(draft.name)
    comes_in = particle.saying == "in" and draft.after(particle).kind in ("", "place", "time", "manner")
    return draft.travels and (draft.name.saying == "enter" or comes_in)


def _leaves(draft: Draft) -> bool:
    return draft.travels and draft.says(*LISTS["leaving"])


def _understood(draft: Draft, earlier: list[Draft], remarks: Remarks) -> list[Place]:
    """As in "walk to Chair and sit", "walk from A to B and back" and "enter from Door, wave, and leave"."""
    goals = ["", "", *_goals(earlier)]
    furniture = LISTS["seats"] if draft.move in ("sit", "sit down") else LISTS["beds"] if draft.is_a("lie") else ()
    if any(word in furniture for word in words_of(goals[-1])) and not is_down(earlier[-1]):
        return [Place("on", goals[-1])]
    if draft.returns and goals[-1]:
        if not goals[-2]:
            remarks.unused.append(Unused(draft.word, 'The way back has no end: name an object, as in "back to Door".'))
        return [Place("to", goals[-2])] if goals[-2] else []
    leaves = _leaves(draft) and not draft.said.keys() & {*DIRECTIONS, "distance"}
    way_in = earlier[0].places if leaves and earlier and _enters(earlier[0]) else []
    return [Place("through", place.prop) for place in way_in if place.relation == "from"]


def _looks(draft: Draft) -> bool:
    return draft.move == "look around" and not draft.name.has_word("around", "about")


def _only_faces(draft: Draft) -> bool:
    return draft.turns and bool(draft.places) and not draft.said and not draft.name.has_word("turn", "turns")


def _face(draft: Draft) -> None:
    """To look at a thing is to turn to it, by whatever angle that takes."""
    if _looks(draft) or draft.turns:
        stays = "seconds" in draft.said and draft.name.saying != "turn" and not draft.name.has_word("turn")
        move = "stand" if stays or draft.has("mark", "moment", "while") else "turn"
        if move != draft.move:
            draft.move, draft.name = move, NOTHING
        draft.said.pop("around", None)
    if draft.meanwhile and _looks(draft.meanwhile):
        draft.meanwhile = None


def _until_its_start(draft: Draft, earlier: list[Draft], remarks: Remarks) -> list[Draft]:
    """Gives it its arrival. Where a time says when it starts, the step before ends then, or else a wait does."""
    waits = []
    for term in [term for one in (draft, draft.meanwhile) if one for term in one.terms if term.kind == "time"]:
        has_an_end = draft.kind == "change" or any(p.relation in ("to", "on", "through", "past") for p in draft.places)
        trails = draft.name is NOTHING or not draft.precedes(term, draft.name)
        last = earlier[-1] if earlier else None
        if term.value == "by" or (term.value == "at" and trails and (has_an_end or (draft.turns and draft.places))):
            if draft.arrives not in (None, term.amount):
                remarks.faults.append(f'"{draft.word}" is given two times to end at: keep one.')
            draft.arrives = term.amount
        elif last and last.arrives is None:
            last.arrives = term.amount
        elif term.amount != (last.arrives if last else 0):
            waits = [waiting_after(last or Draft(""))]
            waits[0].arrives = term.amount
    return waits
