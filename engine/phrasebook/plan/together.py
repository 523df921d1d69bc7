"""Two moves at once: "walk while waving", "a running jump", "walk, turning left"."""

from collections.abc import Iterable

from .draft import AMOUNTS, Draft, Remarks
from .plan import Unused
from .restating import describes
from .roles import is_way_of
from .terms import NOTHING
from .wording import IMPLIED, LISTS

_TRAVEL = ("walk", "run")  # what a move that is done standing avoids


def joined(drafts: list[Draft], remarks: Remarks) -> list[Draft]:
    steps: list[Draft] = []
    for draft in drafts:
        last = steps[-1] if steps else Draft("")
        if steps and (_restates(draft, last) or describes(draft, last)):
            last.terms, last.left_over = [*last.terms, *draft.terms], [*last.left_over, *draft.left_over]
            _take(last, draft, draft.said.keys(), remarks)
            last.avoid += draft.avoid + ("run",) * (draft.name.saying == "walk" and last.hurries)
        elif steps and _is_at_once(last, draft):
            steps[-1:] = _at_once(last, draft, remarks)
        else:
            if draft.link == "and" and last.travels and draft.is_gesture:
                remarks.doubts.append(f'"{draft.word}" comes after "{last.word}": write "while" for both at once.')
            steps += _with_run_up(draft, last)
    return steps


def _restates(draft: Draft, last: Draft) -> bool:
    """As in "walk 3 m. After walking, jump", "stand there and wait" and "jump and land"."""
    if draft.name.saying == "land":
        return last.is_a("jump", "flip") and not draft.said.keys() & last.said.keys()
    if last.has("time") and draft.has("time"):
        return False
    if draft.name.saying == "face" and not last.has("place"):  # "turn and face left"
        return last.turns and draft.link in ("and", "to") and not draft.said.keys() & last.said.keys() - {"around"}
    if draft.name.saying == "idle" and draft.name.tokens[0].glued:  # Sit_Idle
        return last.kind == "posture"
    waits = draft.link == "and" and draft.name.saying in LISTS["waiting"] and not last.said.keys() & AMOUNTS
    return draft.move == last.move != "" and (waits or (draft.restated and not draft.said))


def _with_run_up(draft: Draft, last: Draft) -> list[Draft]:
    if draft.travels or not (draft.has("mark", "moving") or IMPLIED.get(draft.name.saying) == "running"):
        draft.avoid += _TRAVEL if draft.has("mark", "standing") and not draft.travels else ()
        return [draft]
    draft.on_the_move = True
    return [draft] if last.travels or draft.is_gesture else [Draft("run", link=draft.link), draft]


def _is_at_once(last: Draft, draft: Draft) -> bool:
    if draft.link == "while" or (draft.has("mark", "together") and draft.link != "to"):
        return True
    if draft.turns and last.is_a("jump") and draft.says(*LISTS["airborne"]):
        return True
    if draft.link in ("and", "comma") and draft.is_gesture != last.is_gesture and _lasts_throughout(draft):
        return True
    if draft.link == "and":  # "walk and talk"
        along = draft.move == "talk" or draft.name.saying in ("veer", "swerve")
        return (last.travels and along) or (draft.says("at once") and draft.is_gesture != last.is_gesture)
    if draft.link not in ("", "comma") or (draft.link and last.meanwhile):
        return False
    if draft.link and draft.travels and draft.has("filler", "person") and _says_how(last, draft):
        return True
    one_each = draft.is_gesture != last.is_gesture and bool(draft.move and last.move)
    trailing, leading = draft.name.ends_in("ing"), last.name.ends_in("ing")
    if not draft.link and _is_adjunct(last, draft):
        return True
    if trailing and not leading:  # "walks, waving"
        return one_each or (draft.turns and last.takes("angle"))
    if draft.link:  # "waving, she walks"
        return leading and not trailing and one_each and draft.has("filler", "person")
    if leading:  # "a running jump"
        carries = last.travels or last.kind == "posture" or last.is_a("jump", "squat", "turn")
        return one_each or (carries and not trailing)
    return draft.name.ends_in("ed") and not last.name.ends_in("ed") and draft.kind != "cycle"  # "wave seated"


def _says_how(opening: Draft, gait: Draft) -> bool:
    """As in "Limping, he walks" and "Crouched, he walks"."""
    is_an_adjunct = opening.link == "stop" and not opening.has("filler", "person") and not opening.name.ends_in("s")
    is_a_way = opening.move != gait.move and (is_way_of(opening.move, gait.move) or opening.is_a("squat"))
    return is_an_adjunct and is_a_way and not opening.said and not opening.restated and len(opening.terms) <= 3


def _lasts_throughout(draft: Draft) -> bool:
    """As in "waves the whole way", but not "raises an arm all the way up"."""
    whole = draft.says("all the way") or (draft.says("whole", "entire") and draft.says("way", "distance"))
    of_a_limb = draft.kind == "one-off" or draft.has("manner", "up", "down")
    return draft.says(*LISTS["throughout"]) or (whole and not of_a_limb)


def _is_adjunct(last: Draft, draft: Draft) -> bool:
    """As in "walk with arms crossed", "walk on your knees" and "a jump kick"; but not "end the walk with a bow"."""
    if not (draft.terms and last.terms):
        return False
    compound = last.terms[-1] is last.name and draft.terms[0] is draft.name and last.has("determiner", "a")
    along = draft.terms[0].means("preposition", "with") and not last.has("filler", "phase")
    in_a_gait = last.turns and draft.travels and draft.terms[0].means("preposition", "at")
    return compound or along or in_a_gait or draft.name.saying.startswith("on ")


def _at_once(first: Draft, second: Draft, remarks: Remarks) -> list[Draft]:
    link = first.link
    steps = _as_one(first, second, remarks) or _as_one(second, first, remarks)
    steps = steps or _in_stride(first, second) or _in_stride(second, first)
    if not steps:
        main, other = (second, first) if _suits_meanwhile(first, second) else (first, second)
        if main.meanwhile or not _suits_meanwhile(other, main):
            message = f'"{first.word}" and "{second.word}" cannot be done at once: put "then" between them.'
            remarks.unused.append(Unused(other.word, message))
        steps = [_carrying(main, other, remarks)]
    steps[0].link = link
    return steps


def _as_one(main: Draft, other: Draft, remarks: Remarks) -> list[Draft]:
    """Where the other only says how the main move is done."""
    only_goes = other.name is NOTHING or other.name.saying in LISTS["vague"]
    if (
        main.travels
        and other.travels
        and (only_goes or (other.move == "walk" and main.move != "walk" and main.is_a("walk")))
    ):  # "jog while moving backwards"
        pass
    elif other.move == "stand" != main.move and not main.travels and not other.said.keys() & {"side", "one_limb"}:
        main.avoid += _TRAVEL
    elif other.turns and not main.turns and main.takes("angle") and "count" not in other.said:
        main.said["turn"] = other.name.saying if other.move == "turn" else other.move
    elif main.move == "walk" and other.is_a("squat", "duck") and "count" not in other.said:
        main.move, main.name = "crouch walk", NOTHING
    else:
        return []
    _take(main, other, other.said.keys(), remarks)
    main.terms = [*main.terms, *(term for term in other.terms if term.kind in ("place", "time"))]
    main.left_over += other.left_over
    main.avoid += other.avoid
    _take_travel(main, main, remarks)
    return [main]


def _in_stride(main: Draft, other: Draft) -> list[Draft]:
    """A run goes on after "jump while running", but not after "a running jump"."""
    if not (main.travels and other.kind == "one-off" and not other.is_gesture):
        return []
    run_up = other.link == "" and not main.said.keys() & AMOUNTS
    other.on_the_move, other.link = True, "then"
    if run_up:
        return [main, other]
    onward, ends = (
        main.copy(without=AMOUNTS),
        [t for t in main.terms if t.means("time", "by") or t.means("place", "to")],
    )
    onward.terms = [term for term in onward.terms if term.kind != "place"] + ends
    main.terms = [term for term in main.terms if term not in ends]
    return [main, other, onward]


def _suits_meanwhile(other: Draft, main: Draft) -> bool:
    """What a word of the library's own needs is not known, so it has the benefit of the doubt."""
    if not (main.move and other.move):
        return not main.is_gesture and (other.is_gesture or not other.move)
    return (other.is_gesture and not main.is_gesture) or (other.part, main.part) == ("head", "arms")


def _carrying(main: Draft, other: Draft, remarks: Remarks) -> Draft:
    if not main.said.keys() & AMOUNTS:
        _take(main, other, ("seconds", "within"), remarks)
    if other.move == "carry" and main.travels:
        _take(main, other, ("distance", "steps", "along", "across"), remarks)
    _take_travel(main, other, remarks)
    main.meanwhile = other
    return main


def _take(main: Draft, other: Draft, quantities: Iterable[str], remarks: Remarks) -> None:
    for quantity in [quantity for quantity in quantities if quantity in other.said]:
        main.give(quantity, other.said.pop(quantity), other.because.get(quantity, other.word), remarks)


def _take_travel(main: Draft, other: Draft, remarks: Remarks) -> None:
    """As in "walk while waving for 3 metres"."""
    for term in list(other.left_over):
        if term.means("amount", "distance", "steps") and main.takes(term.value):
            other.left_over.remove(term)
            main.give(term.value, term.amount, term.text, remarks)
