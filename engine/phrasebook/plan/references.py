"""Steps that lean on those before them: "again", "the other hand", "and back"."""

from collections.abc import Collection
from typing import Any

from ..language.limits import MAX_MOVES
from .draft import AMOUNTS, DIRECTIONS, Draft, Remarks
from .manners import OPPOSITES
from .phrases import Phrase
from .terms import GOALS, NOTHING
from .wording import LISTS

_LENGTHS = ("distance", "steps", "seconds")


def follow_on(draft: Draft, earlier: list[Draft], remarks: Remarks) -> list[Draft]:
    """The steps that it stands for, after those."""
    same = next((other for other in reversed(earlier) if (other.move, other.name.own) == _identity(draft, other)), None)
    if same and draft.has("mark", "again", "keep", "more", "other"):
        inherit(draft, same, amounts=not draft.travels and not draft.has("mark", "more"))
    if draft.travels and draft.has("place", *GOALS):
        draft.left_over += [term for term in draft.terms if term.means("mark", "to and fro", "each")]
        return [draft]
    if draft.has("mark", "other"):
        return _the_other(draft, same, earlier)
    if draft.has("mark", "each"):
        return _each_way(draft)
    if (draft.has("mark", "to and fro") and draft.takes("distance")) or (draft.travels and draft.says("up and down")):
        return _there_and_back(draft)
    if draft.travels and (draft.has("mark", "return") or draft.says("back")):
        return _way_back(draft, earlier, remarks)
    return [draft]


def _identity(draft: Draft, other: Draft) -> tuple[str, str]:
    return draft.move, other.name.own if draft.move else draft.name.own


def inherit(draft: Draft, last: Draft, amounts: bool) -> None:
    """What goes without saying again: the distance in "walk 2 m forward, then backward"."""
    given, dropped = draft.said.keys(), {"hold"}
    goes_on = draft.has("mark", "keep") or ("pace" in given and not draft.has("mark", "again"))
    if not amounts or goes_on or given & AMOUNTS - {"count"}:
        dropped |= AMOUNTS
    if draft.has("mark", "again"):
        dropped.add("count")
    if given & DIRECTIONS:
        dropped |= {*DIRECTIONS, "path", "laps", "turning", "angle", "turn"}
    if given & {"pace", "speed"}:
        dropped |= {"pace", "speed"}
    if given & {"angle", "around", "laps", "path"}:
        dropped |= {"angle", "around", "laps", "slight"}
    if draft.has("mark", "keep") and not draft.turns and last.said.get("path") != "circle":
        dropped |= {"angle", "turning", "turn"}
    draft.said = {quantity: value for quantity, value in last.said.items() if quantity not in dropped} | draft.said
    draft.because = last.because | draft.because


def _the_other(draft: Draft, same: Draft | None, earlier: list[Draft]) -> list[Draft]:
    had = same.said if same else {}
    of_limb = draft.has("limb") or draft.name.has_word("hand", "arm", "leg", "foot")
    if of_limb or (draft.is_sided and "across" not in had):
        other = same or next((other for other in reversed(earlier) if "side" in other.said), Draft(""))
        draft.said["side"] = OPPOSITES.get(other.said.setdefault("side", "right"), "left")
        return [draft]
    if earlier and same is earlier[-1] and (draft.turns or "laps" in had):
        had.setdefault("turning", "left")
    ways = ("turning", "across") if draft.travels else ("turning", "across", "along")
    if way := next((way for way in ways if had.get(way) in OPPOSITES), ""):
        draft.said[way] = OPPOSITES[had[way]]
    elif draft.turns:
        draft.said["around"] = True
    elif draft.travels and not (earlier and earlier[-1].turns):
        return [_about_turn(), draft]
    return [draft]


def _each_way(draft: Draft) -> list[Draft]:
    """As in "punch with each hand", "alternate punches" and "step from side to side"; but not "2 s each"."""
    of_limbs = draft.has("limb") or draft.name.has_word("hand", "hands", "arm", "arms", "leg", "legs")
    if draft.turns or "laps" in draft.said:
        way = "turning"
    else:
        way = "side" if draft.is_sided and (of_limbs or not draft.takes("distance")) else "across"
    per_performance = draft.says("each") and not (of_limbs or draft.says("way", "side", "direction"))
    its_nature = draft.says("side to side") and draft.is_gesture  # as waving is
    alternates = any(term.saying.startswith("alternate") for term in draft.terms)
    count = draft.said.get("count", 2) if alternates else 2
    if per_performance or its_nature or not _is_a_count(count):
        return [draft]
    if way == "across" and not draft.takes("bearing"):
        draft.left_over += [term for term in draft.terms if term.means("mark", "each")]
        return [draft]
    draft.said.pop("across", None)
    return _shared(draft, [{way: ("left", "right")[n % 2]} for n in range(int(count))], ["count"] * alternates)


def _there_and_back(draft: Draft) -> list[Draft]:
    count = draft.said.get("count", 1)
    if not _is_a_count(count):
        return [draft]
    ways = [{}, {}] if draft.travels else [{"along": "forward"}, {"along": "backward"}]
    first, *rest = _shared(draft, ways * int(count), ["count"])
    return [first, *(step for leg in rest for step in ([_about_turn(), leg] if draft.travels else [leg]))]


def _is_a_count(count: float) -> bool:
    """One that is not is left for the limits to refuse."""
    return 1 <= count <= MAX_MOVES and count % 1 == 0


def _shared(draft: Draft, ways: list[dict[str, Any]], without: Collection[str]) -> list[Draft]:
    """Its seconds are those of them all."""
    times = {quantity: draft.said[quantity] / len(ways) for quantity in ("seconds", "within") if quantity in draft.said}
    steps = [draft.copy(without, draft.link if place == 0 else "then") for place in range(len(ways))]
    for step, way in zip(steps, ways):
        step.said |= way | times
    return steps


def _about_turn() -> Draft:
    return Draft("turn", link="then", said={"around": True})


def _way_back(draft: Draft, earlier: list[Draft], remarks: Remarks) -> list[Draft]:
    """After a walk, "back" may be the way that it came, or backwards."""
    out = next((other for other in reversed(earlier) if other.travels), None)
    returns = draft.has("mark", "return")
    if not out and earlier and earlier[-1].turns and not draft.has("amount", "steps"):  # "turn round and walk back"
        out = Draft(draft.move, draft.name)
        earlier = [out, *earlier]
    if not out and draft.says(*LISTS["retracing"]):
        return [_about_turn(), draft]
    if not out and draft.has("amount") and draft.says("go back", "head back", "come back"):
        draft.said.setdefault("along", "backward")
    if not out or (out.said.get("along") == "backward" and not returns):
        return [draft]
    turned = any(other.turns for other in earlier[earlier.index(out) :])
    if draft.has("amount") and not (turned or returns):
        return [draft]
    if draft.name is NOTHING or draft.name.saying in ("go", "come", "head"):
        draft.move, draft.name = out.move, out.name
    if not draft.has("amount"):
        draft.said |= {quantity: out.said[quantity] for quantity in _LENGTHS if quantity in out.said}
    if not (turned or returns) and out.said.get("along") == "forward":  # "forward and back"
        return [draft]
    draft.said.pop("along", None)
    draft.returns = True
    if out.has("place", *GOALS):
        return [draft]
    draft.terms = [term for term in draft.terms if term.saying != "back"]
    ways = {way: OPPOSITES[out.said[way]] for way in ("across", "along") if out.said.get(way) in OPPOSITES}
    if not turned and ways and ways != {"along": "backward"}:  # it went sideways or backwards, and needs no turn
        draft.said |= ways
        return [draft]
    if not (turned or returns):
        remarks.doubts.append('"back" is read as turning round and returning: write "backwards" to keep facing ahead.')
    return [draft] if turned else [_about_turn(), draft]


def repeated(phrase: Phrase, earlier: list[Draft], remarks: Remarks) -> list[Draft]:
    """All the steps so far, as often again as the phrase says."""
    counted = next((term for term in phrase.terms if term.means("amount", "count", "")), NOTHING)
    remarks.cannot_use([term for term in phrase.terms if term is not counted])
    times = counted.amount if counted.kind else 1
    if times > 1 and not (phrase.has("mark", "more", "again") or counted.has_word("more")):
        remarks.doubts.append(f'"repeat" is read as {times:g} times in all.')
        times -= 1
    if times % 1 or not _is_a_count(times * len(earlier)):
        remarks.faults.append(f"That cannot be repeated so: give a whole number, up to a limit of {MAX_MOVES} moves.")
        return []
    links = ["then", *(draft.link for draft in earlier[1:])]
    return [draft.copy(link=link) for _ in range(int(times)) for draft, link in zip(earlier, links)]
