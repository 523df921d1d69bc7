"""Phrases with no move of their own. They imply one, add to the step before, or do it again in another way."""

from .draft import AMOUNTS, DIRECTIONS, Draft, Remarks
from .manners import ROUNDNESS
from .phrases import Phrase
from .plan import Unused
from .quantities import gather
from .references import follow_on, inherit, repeated
from .terms import GOALS, Term

_ADDING = ("manner", "amount", "mark", "place", "time")
_WAYS = frozenset((*DIRECTIONS, "side", "turning"))
_CHANGES_OF_PACE = ("slow down", "speed up", "accelerate", "decelerate", "pick up speed", "pick up the pace")


def implied_move(phrase: Phrase, drafts: list[Draft]) -> str:
    """As in "do a 180", "three steps back", "circle left" and "after 2 seconds"."""
    if phrase.move.kind:
        return ""
    last = drafts[-1] if drafts else Draft("stand", said={"seconds": 0})
    gaits = [draft.move for draft in drafts if draft.travels]
    gait = gaits[-1] if gaits else "walk"
    if phrase.has("place") and (not drafts or _goes_elsewhere(phrase, last)):
        goes = phrase.has("place", *GOALS, "from", "away")
        return gait if goes else "turn" if phrase.has("place", "facing") else "stand"
    adds_to_last = phrase.link in ("comma", "and", "while") and not phrase.has("filler", "light")
    angles = [t for t in phrase.terms if t.means("amount", "angle") or (t.means("amount", "") and t.amount % 45 == 0)]
    slants = last.travels and phrase.link == "comma" and (last.said.get("diagonal") or phrase.says("off"))
    of_last = adds_to_last and (slants or last.is_a("jump") or phrase.has("preposition", "at"))
    if angles and not last.turns and not of_last:
        return "turn"
    needs = "steps" if phrase.has("amount", "steps") else "distance"
    goes_round = phrase.has("manner", *ROUNDNESS) and not (adds_to_last and last.turns)
    if (phrase.has("amount", "steps", "distance", "speed") or goes_round) and not last.takes(needs):
        return gait
    if phrase.has("mark", "return", "keep") and (not drafts or (last.turns and not gaits)):
        return "walk"
    waits = phrase.link == "after" and phrase.is_an_interval and not _lasts_freely(last)
    ends_still = phrase.says("still") and (phrase.has("filler", "phase") or phrase.says("be"))  # "finish in stillness"
    if ends_still and last.travels:
        return "stop"
    return "stand" if waits or (phrase.has("mark", "hold") and (last.travels or not drafts)) else ""


def _goes_elsewhere(phrase: Phrase, last: Draft) -> bool:
    """It does in "walk to A and to B", and does not in "walk past A and on to B"."""
    if not phrase.has("place", *GOALS):
        return phrase.link in ("then", "stop") and not (last.travels and phrase.has("place", "at", "beside"))
    goals = [[t.mention for t in one.terms if t.means("place", "to", "onto", "into")] for one in (last, phrase)]
    arrived = goals[0] and goals[0] != goals[1]
    return bool(arrived or phrase.link == "then" or phrase.has("mark", "return") or not last.takes("distance"))


def _lasts_freely(draft: Draft) -> bool:
    return draft.kind != "one-off" and not draft.said.keys() & AMOUNTS


def complete(phrase: Phrase, drafts: list[Draft], fps: float, remarks: Remarks) -> None:
    """Changes the drafts as the phrase says."""
    stands_alone = phrase.link in ("then", "stop", "until") or phrase.has("filler", "causing", "light")
    if not drafts or (stands_alone and not any(term.kind in _ADDING for term in phrase.terms)):
        things = [Unused(term.text, "") for term in phrase.terms if term.means("prop", "things")]
        if (drafts or phrase.says("get")) and not phrase.has("word"):  # "then make a sandwich"
            remarks.unused += things
        remarks.cannot_use(phrase.terms)
        return
    if phrase.has("mark", "repeat") and not phrase.has("manner"):
        drafts += repeated(phrase, drafts, remarks)
        return
    goes_on = phrase.has("mark", "keep", "return") or phrase.says(*_CHANGES_OF_PACE)
    last = next((draft for draft in reversed(drafts) if goes_on and draft.travels), drafts[-1])
    lend_unit(phrase, [last])
    draft = Draft(last.move, last.name, phrase.terms, phrase.link)
    gather(draft, fps, remarks)
    if draft.has("mark", "hold") and "seconds" in draft.said:
        draft.said["hold"], draft.because["hold"] = draft.said.pop("seconds"), draft.because["seconds"]
    if not draft.has("mark", "hold") and (goes_on or _is_new_step(phrase, draft, last)):
        draft.left_over += last.left_over
        inherit(draft, last, amounts=True)
        draft.link, draft.meanwhile = "then", last.meanwhile
        drafts += follow_on(draft, drafts, remarks)
        return
    for quantity, value in draft.said.items():
        last.give(quantity, value, draft.because.get(quantity, ""), remarks)
    last.terms, last.left_over = [*last.terms, *phrase.terms], last.left_over + draft.left_over
    if draft.has("mark", "each", "to and fro"):
        drafts[-1:] = follow_on(last, drafts[:-1], remarks)


def correct(phrase: Phrase, drafts: list[Draft], fps: float, remarks: Remarks) -> None:
    """As in "turn left, actually right" and "walk, or rather run"."""
    last, move = drafts[-1], phrase.move if phrase.move.kind else drafts[-1].name
    lend_unit(phrase, [last])
    drafts[-1] = draft = Draft(phrase.move.value if phrase.move.kind else last.move, move, phrase.terms, last.link)
    gather(draft, fps, remarks)
    draft.left_over, draft.avoid = draft.left_over + last.left_over, last.avoid
    if draft.move == last.move or (draft.travels and last.travels):
        inherit(draft, last, amounts=True)
        draft.terms = [*draft.terms, *(t for t in last.terms if t.kind in ("place", "time") and not draft.has(t.kind))]
    remarks.doubts.append(f'What follows "{phrase.linked_by}" is read as correcting "{last.word}".')


def lend_unit(phrase: Phrase, drafts: list[Draft]) -> None:
    """As in "run for 6 s, then walk for 2", and in "walk three metres, turn, and walk four more"."""
    move, last = phrase.move, drafts[-1]
    travels = Draft(move.value).travels
    alike = [draft for draft in drafts if move.kind and (draft.move == move.value or (travels and draft.travels))]
    latest = next(filter(None, (_measured(draft, "count") for draft in alike[::-1])), [])
    for term in [term for term in phrase.terms if term.means("amount", "")]:
        before, after = phrase.before(term), phrase.after(term)
        more = "more" in (before.value, after.value) and (travels or phrase.precedes(move, term))
        is_a_length = last.travels and (not move.kind or before.means("preposition", "for") or after.saying == "of")
        if lent := latest[:1] * more or _measured(last) * (is_a_length and len(_measured(last)) == 1):
            term.value, term.unit, term.amount = lent[0].value, lent[0].unit, term.amount * lent[0].unit


def _measured(draft: Draft, *others: str) -> list[Term]:
    units = ("steps", "distance", "seconds", "frames", *others)
    return [term for unit in units for term in draft.terms if term.means("amount", unit)]


def _is_new_step(phrase: Phrase, draft: Draft, last: Draft) -> bool:
    """It is in "walk forward and backward", and is not in "walk forward and to the left"."""
    given, had = draft.said.keys(), last.said.keys()
    if draft.has("mark", "again", "more", "other", "repeat") or phrase.says("another"):
        return True
    if not given or phrase.link in ("after", "while"):
        return False
    if phrase.link in ("then", "before") or (phrase.link == "and" and phrase.says("back")):
        return True
    if given & _WAYS and given & had & AMOUNTS:
        return True
    if any(last.said.get(quantity, value) != value for quantity, value in draft.said.items()):
        return bool(given & _WAYS) or (phrase.link == "and" and given != {"pace"})
    return bool(given & DIRECTIONS and had & DIRECTIONS) and phrase.link != "and" and "diagonal" not in given | had
