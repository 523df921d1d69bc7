"""Two moves at once: "walk while waving", "a running jump", "walk, turning left"."""

from .draft import AMOUNTS, Draft, Remarks
from .plan import Unused
from .roles import takes
from .wording import IMPLIED, LISTS

_TURN = ("turning", "angle", "around", "laps", "slight")
_STILL = ("walk", "run")  # what a move that is done standing avoids


def joined(drafts: list[Draft], remarks: Remarks) -> list[Draft]:
    steps: list[Draft] = []
    for draft in drafts:
        last = steps[-1] if steps else None
        if last and _restates(draft, last):
            last.terms = [*last.terms, *draft.terms]
        elif last and _is_at_once(last, draft):
            steps[-1:] = _at_once(last, draft, remarks)
        else:
            if last and draft.link == "and" and last.travels and draft.is_gesture:
                remarks.doubts.append(f'"{draft.word}" comes after "{last.word}": write "while" for both at once.')
            steps.append(draft)
        if draft.marked("standing"):
            draft.avoid += () if draft.travels else _STILL
        runs_up = IMPLIED.get(draft.name.saying) == "running"
        if steps[-1] is draft and (runs_up or (draft.marked("moving") and not draft.travels)):
            draft.on_the_move = True
            if not (last and last.travels) and not draft.is_gesture:
                steps.insert(-1, Draft("run", link=draft.link))
    return steps


def _restates(draft: Draft, last: Draft) -> bool:
    """As in "walk 3 m. After walking, jump", and "jump and land"."""
    lands = draft.name.saying == "land" and last.is_a("jump", "flip")
    adds_nothing = not draft.said and not draft.left_over and not draft.marked()
    return (lands and not draft.left_over) or (draft.move == last.move and adds_nothing and draft.restated)


def _is_at_once(last: Draft, draft: Draft) -> bool:
    if draft.link == "while" or (draft.marked("together") and draft.link != "to"):
        return True
    if draft.link not in ("", "comma", "and") or (last.meanwhile and draft.link != ""):
        return False
    participle, leading = (step.name.ends_in("ing") for step in (draft, last))
    one_each = draft.is_gesture != last.is_gesture and bool(draft.move and last.move)
    if draft.link == "and":
        return last.travels and (draft.move == "talk" or draft.name.saying in ("veer", "swerve"))
    if draft.link == "" and any(term.means("preposition", "with") for term in draft.terms):
        return one_each or draft.turns
    if participle and not leading:
        return one_each or (draft.turns and "angle" in takes(last.move))
    if draft.link == "" and leading:
        return one_each or (
            not participle and (last.travels or last.kind == "posture" or last.is_a("jump", "squat", "spin"))
        )
    return draft.link == "" and draft.name.ends_in("ed") and not last.name.ends_in("ed") and draft.kind != "cycle"


def _at_once(first: Draft, second: Draft, remarks: Remarks) -> list[Draft]:
    link = first.link
    for main, other in ((first, second), (second, first)):
        if steps := _carried(main, other, remarks):
            steps[0].link = link
            return steps
    message = f'"{first.word}" and "{second.word}" cannot be done at once: put "then" between them.'
    if first.move and second.move:
        remarks.unused.append(Unused(second.word, message))
    elif not first.move and not second.is_gesture and second.move:
        first, second = second, first
    first.meanwhile, first.link = second, link
    return [first]


def _carried(main: Draft, other: Draft, remarks: Remarks) -> list[Draft]:
    """The steps, if the main move can carry the other."""
    if main.travels and other.travels and (not other.name.kind or other.name.saying in LISTS["vague"]):
        _take(main, other, tuple(other.said), remarks)  # "jog while moving backwards"
        main.left_over += other.left_over
        return [main]
    if (
        other.move == "stand"
        and not other.said.keys() & {"side", "one_limb"}
        and not main.travels
        and main.move != "stand"
    ):
        main.avoid += _STILL
        _take(main, other, ("seconds",), remarks)
        return [main]
    if other.turns and not main.turns and "angle" in takes(main.move):
        _take(main, other, (*_TURN, "seconds", "distance", "steps"), remarks)
        main.said["turn"] = other.name.saying if other.move == "turn" else other.move
        main.left_over += other.left_over
        return [main]
    if main.move == "walk" and other.is_a("squat", "duck"):
        main.move, main.name = "crouch walk", Draft("").name
        return [main]
    if main.travels and other.kind == "one-off" and not other.is_gesture:
        run_up = other.link == "" and not main.said  # "a sprinting jump"
        other.on_the_move, other.link = True, "then"
        return [main, other] if run_up else [main, other, main.copy(AMOUNTS)]
    below = (other.is_gesture and main.part in ("legs", "whole")) or (other.part, main.part) == ("head", "arms")
    if below and not main.meanwhile:
        if not main.said.keys() & AMOUNTS:
            _take(main, other, ("seconds", "within"), remarks)
        # "Walk while waving for 3 metres"
        for term in [
            term
            for term in other.left_over
            if term.means("amount", "distance", "steps") and term.value in takes(main.move)
        ]:
            other.left_over.remove(term)
            main.give(term.value, term.amount, term.text, remarks)
        _take(main, other, ("distance", "steps", "along", "across") if other.move == "carry" else (), remarks)
        main.meanwhile = other
        return [main]
    return []


def _take(main: Draft, other: Draft, quantities: tuple[str, ...], remarks: Remarks) -> None:
    for quantity in quantities:
        if quantity in other.said:
            main.give(quantity, other.said.pop(quantity), other.because.get(quantity, other.word), remarks)
