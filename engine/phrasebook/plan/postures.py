"""What the posture that one step ends in means for the next: "sit down, wait, wave, and get up"."""

from itertools import pairwise

from .draft import Draft, Remarks
from .plan import Unused
from .roles import GAITS
from .terms import NOTHING
from .wording import LISTS

_ON_THE_FLOOR = ("lie", "fall", "sit on floor")
_BENT = ("squat", "bend over", "duck", "pick up", "put down", "lunge")  # these end standing
_ENDS_IN = {"sit down": "sit", "lie down": "lie", "fall": "lie", "die": "lie"}


def staged(drafts: list[Draft]) -> list[Draft]:
    steps: list[Draft] = []
    _approach(drafts)
    for place, draft in enumerate(drafts):
        last = steps[-1] if steps else Draft("")
        if not steps and draft.move == "stop" and (gait := draft.after(draft.name).saying) in GAITS:
            steps += [Draft(gait), draft]  # "stop running"
        elif not last.move or (draft.is_listed and draft.link == ""):
            steps.append(draft)
        elif _only_denies_moving(last, draft):
            draft.link, draft.avoid, steps[-1] = last.link, last.avoid + draft.avoid, draft
        elif _only_denies_moving(draft, last):
            last.avoid += draft.avoid
        elif _waits(draft) and _can_be_held(last, draft):
            last.terms, last.said["hold"] = [*last.terms, *draft.terms], draft.said.get("seconds")
        elif draft.is_gesture and _stays_down(last, drafts[place:]):
            steps[-1:] = _seated(last, draft)
        elif _leads_into(last, draft):
            draft.link, steps[-1] = last.link, draft
            if draft.move in ("reach", "pull"):
                draft.move, draft.name = "pick up", NOTHING
        else:
            steps.append(_after(last, draft))
    for last in steps[-1:]:
        last.stays_down = last.move in ("squat", "duck") and _is_a_posture(last)
    return steps


def _is_a_posture(squat: Draft) -> bool:
    """As in "crouch", "duck down" and "sink into a squat", unlike "do a squat" and "crouch twice"."""
    is_kept = (squat.has("mark", "hold", "staying") or "hold" in squat.said) and not squat.says("hold")
    sinks = squat.says(*LISTS["crouching"]) or is_kept
    comes_up = squat.said.get("count", 1) > 1 or squat.has("mark", "often", "moment") or squat.says("up")
    return (sinks or squat.link == "to") and not comes_up


def without_holding(drafts: list[Draft], remarks: Remarks) -> list[Draft]:
    """To hold a thing is not to walk off with it. It may only say which hand is free for the next move."""
    steps = []
    for draft, following in zip(drafts, [*drafts[1:], Draft("")]):
        holds = draft.move == "carry" and draft.name.saying == "hold"
        sides = {draft.said.get("side"), following.said.get("side")}
        if holds and sides == {"left", "right"} and len(draft.said) == 1 and not (draft.left_over or draft.meanwhile):
            remarks.doubts.append(f'"{draft.word}" only tells which hand is free.')
            following.link = draft.link
            continue
        if holds and not draft.name.own and "distance" not in draft.said:
            message = f'"{draft.word}" is no move by itself: say what is done meanwhile, as in "walk holding a cup".'
            remarks.unused.append(Unused(draft.word, message))
        steps.append(draft)
    return steps


def _only_denies_moving(denial: Draft, other: Draft) -> bool:
    """As in "he does not move; he stands there for 5 seconds", which is one step."""
    plain = denial.name.saying in ("don't move", "do nothing") and denial.is_plain
    return plain and other.move == "stand" and "then" not in (denial.link, other.link)


def _approach(drafts: list[Draft]) -> None:
    """As in "walks up and waves", where nothing else speaks of stairs."""
    climbs = [draft for draft in drafts if draft.is_a("stairs") or draft.says("down")]
    for draft, following in pairwise(drafts):
        if climbs == [draft] and draft.name.saying == "walk up" and following.link and "steps" not in draft.said:
            draft.move, draft.name = "walk", NOTHING


def _waits(draft: Draft) -> bool:
    neutral = draft.name.saying in LISTS["waiting"] or (draft.name is NOTHING and draft.link == "after")
    return draft.move == "stand" and neutral and not draft.meanwhile


def waiting_after(last: Draft) -> Draft:
    return Draft(_ENDS_IN.get(last.move, last.move) if is_down(last) else "stand", link="then")


def is_down(draft: Draft) -> bool:
    return draft.is_a("sit", "kneel", "lie", "fall")


def _can_be_held(last: Draft, wait: Draft) -> bool:
    says_more = wait.said.keys() - {"seconds"} or any(not term.has_word("low", "hidden") for term in wait.left_over)
    if says_more or last.said.keys() & {"hold", "seconds"} or last.meanwhile or wait.has("time") or last.has("time"):
        return False
    stays = wait.name.saying in LISTS["freezing"] and last.move in LISTS["lasting"]
    return stays or is_down(last) or last.is_a("squat", "duck")


def _stays_down(last: Draft, coming: list[Draft]) -> bool:
    gesture = coming[0]
    if not is_down(last) or last.is_a("fall") or gesture.meanwhile or "walk" in gesture.avoid:
        return False
    then = next((later for later in coming if not (later.is_gesture or _waits(later))), gesture)
    gets_up = then.is_a("stand up") or then.name.saying == "stand" or last.has("place")
    return gets_up or gesture.link == "and" or (last.is_a("sit") and not gesture.is_listed)


def _seated(last: Draft, gesture: Draft) -> list[Draft]:
    same_step = last.kind == "posture" and gesture.link == "and" and not last.meanwhile
    posture = last if same_step else waiting_after(last)
    if "seconds" in gesture.said and "seconds" not in posture.said and "count" not in gesture.said:
        posture.said["seconds"] = gesture.said.pop("seconds")
    posture.meanwhile = gesture
    return [last] if same_step else [last, posture]


def _leads_into(last: Draft, draft: Draft) -> bool:
    """As in "bend down to pick it up", which bends once, and "duck into a squat"."""
    linked = draft.link in ("to", "and") or (draft.link == "comma" and last.move == "bend over")
    plain = linked and last.is_plain and not last.has("place")
    sinks = last.is_a("duck", "bend over", "squat", "fall", "sit down") and draft.is_a("squat", "kneel", "sit")
    if plain and sinks and draft.link == "to" and draft.says("into"):
        return True
    low = draft.move == "touch toes" or draft.name.saying in ("grab", "take", "snatch", "pull")
    reaches = draft.is_a("pick up", "put down") or (low and last.move == "bend over")
    return plain and reaches and last.move in ("bend over", "squat", "reach")


def _after(last: Draft, draft: Draft) -> Draft:
    if draft.move == "stand up" and last.is_a(*_ON_THE_FLOOR):
        draft.move = "get off floor"
    elif draft.move == "stand up" and last.is_a(*_BENT):
        draft.move, draft.name = "stand", NOTHING
    elif draft.name.saying == "cross" and last.is_a("punch") and len(draft.terms) <= 2:
        draft.move, draft.name = "punch", NOTHING
    elif _waits(draft) and is_down(last):
        draft.move, draft.name = waiting_after(last).move, NOTHING
    elif draft.name.saying in ("freeze", "pull up") and last.travels and not (draft.is_listed or "count" in draft.said):
        draft.move, draft.name = "stop", NOTHING
    elif last.travels and draft.kind == "one-off" and "stop" in last.avoid + draft.avoid:
        draft.on_the_move = True
    return draft
