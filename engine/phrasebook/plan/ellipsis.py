"""Phrases with no move of their own. They imply one, add to the step before, or do it again in another way."""

from .draft import AMOUNTS, DIRECTIONS, Draft, Remarks
from .manners import ROUNDNESS
from .phrases import Phrase
from .plan import Unused
from .quantities import gather
from .references import follow_on, repeated
from .roles import takes

_WAYS = frozenset((*DIRECTIONS, "side", "turning"))
_CHANGES_OF_PACE = ("slow down", "speed up", "accelerate", "decelerate", "pick up speed", "pick up the pace")


def implied_move(phrase: Phrase, drafts: list[Draft]) -> str:
    """As in "do a 180", "three steps back", "circle left" and "after 2 seconds"."""
    if phrase.move.kind:
        return ""
    last = drafts[-1] if drafts else Draft("stand", said={"seconds": 0})
    adds_to_last = phrase.link in ("comma", "and", "while") and not phrase.has("filler", "light")
    angles = [t for t in phrase.terms if t.means("amount", "angle") or (t.means("amount", "") and t.amount % 45 == 0)]
    if angles and not last.turns and not ("angle" in takes(last.move) and adds_to_last):
        return "turn"
    needs = "steps" if phrase.has("amount", "steps") else "distance"
    goes_round = phrase.has("manner", *ROUNDNESS) and not (adds_to_last and last.turns)
    if (phrase.has("amount", "steps", "distance", "speed") or goes_round) and needs not in takes(last.move):
        return next((draft.move for draft in reversed(drafts) if draft.travels), "walk")
    if phrase.has("mark", "hold") and (phrase.has("prop", "things") or phrase.says("something")):
        return "carry"
    if phrase.has("mark", "return", "keep") and not drafts:
        return "walk"
    waits = phrase.link == "after" and phrase.is_an_interval and not _lasts_freely(last)
    return "stand" if waits or (phrase.has("mark", "hold") and not drafts) else ""


def _lasts_freely(draft: Draft) -> bool:
    return draft.kind != "one-off" and not draft.said.keys() & AMOUNTS


def complete(phrase: Phrase, drafts: list[Draft], fps: float, remarks: Remarks) -> None:
    """Changes the drafts as the phrase says."""
    stands_alone = phrase.link in ("then", "stop", "until") or phrase.has("filler", "causing", "light")
    if not drafts or (stands_alone and not any(term.kind in ("manner", "amount", "mark") for term in phrase.terms)):
        things = [Unused(term.text, "") for term in phrase.terms if term.means("prop", "things")]
        remarks.unused += things if drafts and not phrase.has("word") else []  # "then make a sandwich"
        remarks.cannot_use(phrase.terms)
        return
    if phrase.has("mark", "repeat") and not phrase.has("manner"):
        drafts += repeated(phrase, drafts, remarks)
        return
    goes_on = phrase.has("mark", "keep", "return") or phrase.says(*_CHANGES_OF_PACE)
    last = next((draft for draft in reversed(drafts) if goes_on and draft.travels), drafts[-1])
    draft = Draft(last.move, last.name, phrase.terms, phrase.link)
    gather(draft, phrase.terms, fps, remarks)
    if phrase.has("mark", "more") and "count" in draft.said and "steps" in last.said and phrase.has("amount", ""):
        draft.said["steps"] = draft.said.pop("count")  # "two steps, then two more"
    if draft.marked("hold") and "seconds" in draft.said:
        draft.said["hold"], draft.because["hold"] = draft.said.pop("seconds"), draft.because["seconds"]
    if not draft.marked("hold") and (goes_on or _is_new_step(phrase, draft, last)):
        draft.left_over += last.left_over
        draft.said, draft.because = _inherited(draft, last) | draft.said, last.because | draft.because
        draft.link, draft.meanwhile = "then", last.meanwhile
        drafts += follow_on(draft, drafts, remarks, elliptical=True)
        return
    for quantity, value in draft.said.items():
        last.give(quantity, value, draft.because.get(quantity, ""), remarks)
    last.terms, last.left_over = [*last.terms, *phrase.terms], last.left_over + draft.left_over
    if draft.marked("each", "to and fro"):
        drafts[-1:] = follow_on(last, drafts[:-1], remarks)


def _is_new_step(phrase: Phrase, draft: Draft, last: Draft) -> bool:
    """It is in "walk forward and backward", and is not in "walk forward and to the left"."""
    given, had = draft.said.keys(), last.said.keys()
    if draft.marked("again", "more", "other", "repeat") or phrase.says("another"):
        return True
    if not given or phrase.link == "after":
        return False
    if phrase.link in ("then", "before") or (phrase.link == "and" and phrase.says("back")):
        return True
    if given & _WAYS and given & had & AMOUNTS:
        return True
    if any(last.said.get(quantity, value) != value for quantity, value in draft.said.items()):
        return bool(given & _WAYS) or (phrase.link == "and" and given != {"pace"})
    return bool(given & DIRECTIONS and had & DIRECTIONS) and phrase.link != "and" and "diagonal" not in given | had


def _inherited(draft: Draft, last: Draft) -> dict[str, object]:
    """What goes without saying again: the distance in "walk 2 m forward, then backward"."""
    given, dropped = draft.said.keys(), {"hold"}
    if given & AMOUNTS - {"count"} or draft.marked("keep") or ("pace" in given and not draft.marked("again")):
        dropped |= AMOUNTS
    if draft.marked("again"):
        dropped.add("count")
    if given & DIRECTIONS:
        dropped |= {*DIRECTIONS, "path", "laps", "turning", "angle"}
    if given & {"pace", "speed"}:
        dropped |= {"pace", "speed"}
    if given & {"angle", "around", "laps", "path"}:
        dropped |= {"angle", "around", "laps", "slight"}
    if draft.marked("keep") and last.said.get("path") != "circle":
        dropped |= {"angle", "turning"}
    return {quantity: value for quantity, value in last.said.items() if quantity not in dropped}
