"""Steps that lean on those before them: "again", "the other hand", "and back"."""

from ..language.limits import MAX_MOVES
from .draft import AMOUNTS, DIRECTIONS, Draft, Remarks
from .manners import OPPOSITES
from .phrases import Phrase
from .roles import takes

_WAYS = ("side", "turning", "across", "along")


def follow_on(draft: Draft, earlier: list[Draft], remarks: Remarks, elliptical: bool = False) -> list[Draft]:
    """The steps that it stands for, after those."""
    same = next((other for other in reversed(earlier) if other.move == draft.move), None)
    if same and not elliptical and draft.marked("again", "keep", "more", "other"):
        whole = draft.marked("again", "other") and not draft.travels
        kept = [
            q for q in same.said if q not in AMOUNTS or (whole and q != "count" and not draft.said.keys() & AMOUNTS)
        ]
        redirected = draft.said.keys() & DIRECTIONS or (draft.marked("keep") and not same.turns)
        kept = [
            q
            for q in kept
            if not (q in DIRECTIONS and draft.said.keys() & DIRECTIONS)
            and not (redirected and q in ("angle", "turning"))
        ]
        draft.said = {quantity: same.said[quantity] for quantity in kept} | draft.said
    if draft.marked("other"):
        return _the_other(draft, same, earlier)
    if draft.marked("each"):
        return _each_way(draft)
    if draft.marked("to and fro") and "distance" in takes(draft.move):
        return _there_and_back(draft)
    if draft.marked("return") or any(term.saying == "back" for term in draft.terms):
        return _way_back(draft, earlier, remarks)
    return [draft]


def _the_other(draft: Draft, same: Draft | None, earlier: list[Draft]) -> list[Draft]:
    of_limb = any(term.kind == "limb" for term in draft.terms) or any(
        t.plain in ("hand", "arm", "leg", "foot") for t in draft.name.tokens
    )
    sided = bool(takes(draft.move) & {"side", "support"})
    if (of_limb or sided) and not (same and same.said.keys() & {"turning", "across"} and not of_limb):
        other = same or next((other for other in reversed(earlier) if "side" in other.said), None)
        draft.said.pop("across", None)
        draft.said["side"] = OPPOSITES.get(other.said.setdefault("side", "right"), "left") if other else "left"
        return [draft]
    way = next((q for q in _WAYS if same and same.said.get(q) in OPPOSITES and (q != "along" or not draft.travels)), "")
    if same and not way and (draft.turns or draft.said.get("path") == "circle") and same is earlier[-1]:
        way, same.said["turning"] = "turning", "left"
    if same and way:
        draft.said[way] = OPPOSITES[same.said[way]]
    elif draft.turns:
        draft.said["around"] = True
    elif draft.travels and not (earlier and earlier[-1].turns):
        return [_about_turn(), draft]
    return [draft]


def _each_way(draft: Draft) -> list[Draft]:
    """As in "punch with each hand" and "step from side to side"."""
    limbs = any(term.kind == "limb" for term in draft.terms) or "distance" not in takes(draft.move)
    way = "turning" if draft.turns or "laps" in draft.said else "side" if limbs else "across"
    per_performance = any(term.saying == "each" for term in draft.terms) and not any(
        term.kind == "limb" or term.saying in ("way", "side", "direction") for term in draft.terms
    )
    if (
        per_performance
        or not takes(draft.move) & {"side", "support", "bearing", "angle"}
        or (draft.is_a("wave") and any(t.saying == "side to side" for t in draft.terms))
    ):
        return [draft]
    way = "across" if way == "side" and not takes(draft.move) & {"side", "support"} else way
    alternates = any(term.saying == "alternate" for term in draft.terms)
    count = draft.said.get("count", 2) if alternates else 2
    if count % 1 or not 1 <= count <= MAX_MOVES:
        return [draft]
    return _shared(
        draft, [{way: ("left", "right")[number % 2]} for number in range(int(count))], ("count",) * alternates
    )


def _there_and_back(draft: Draft) -> list[Draft]:
    if not draft.travels:
        there, back = _shared(draft, [{"along": "forward"}, {"along": "backward"}], ("count",))
        steps = [there, back]
    else:
        there, back = _shared(draft, [{}, {}], ("count",))
        steps = [there, _about_turn(), back]
    count = draft.said.get("count", 1)
    if count % 1 or not 1 <= count <= MAX_MOVES:
        return [draft]
    again = [_about_turn()] * draft.travels + steps
    return [*steps, *(step.copy() for _ in range(int(count) - 1) for step in again)]


def _shared(draft: Draft, ways: list[dict[str, str]], without: tuple[str, ...]) -> list[Draft]:
    """Its seconds are those of them all."""
    steps = [draft.copy(without) for _ in ways]
    for step, way in zip(steps, ways):
        step.said |= way | {
            quantity: step.said[quantity] / len(ways) for quantity in ("seconds", "within") if quantity in step.said
        }
    steps[0].link = draft.link
    return steps


def _about_turn() -> Draft:
    return Draft("turn", link="then", said={"around": True})


def _way_back(draft: Draft, earlier: list[Draft], remarks: Remarks) -> list[Draft]:
    """After a walk, "back" may be the way that it came, or backwards."""
    out = next((other for other in reversed(earlier) if other.travels), None)
    if not out or not draft.travels or (out.said.get("along") == "backward" and not draft.marked("return")):
        return [draft]
    since = earlier[earlier.index(out) + 1 :]
    turned = any(other.turns for other in since)
    if not draft.name.text or draft.name.saying in ("return", "go", "come", "head"):
        draft.move, draft.name = out.move, out.name
    if not any(term.kind == "amount" for term in draft.terms):
        draft.said |= {
            quantity: out.said[quantity] for quantity in ("distance", "steps", "seconds") if quantity in out.said
        }
    elif not turned and not draft.marked("return"):
        return [draft]
    if not turned and out.said.get("across") in OPPOSITES:
        draft.said = {q: value for q, value in draft.said.items() if q != "along"} | {
            "across": OPPOSITES[out.said["across"]]
        }
        return [draft]
    if not turned and not draft.marked("return") and out.said.get("along") == "forward":
        return [draft]
    draft.said.pop("along", None)
    draft.terms = [term for term in draft.terms if term.saying != "back"]
    if not turned and not draft.marked("return"):
        remarks.doubts.append('"back" is read as turning round and returning: write "backwards" to keep facing ahead.')
    return [draft] if turned else [_about_turn(), draft]


def repeated(phrase: Phrase, earlier: list[Draft], remarks: Remarks) -> list[Draft]:
    """All the steps so far, as often again as the phrase says."""
    counted = next((term for term in phrase.terms if term.means("amount", "count", "")), None)
    times = counted.amount if counted else 1
    for term in phrase.terms:
        if term.kind in ("word", "style") or (term.kind == "amount" and term is not counted):
            earlier[-1].left_over.append(term)
    more = phrase.has("mark", "more", "again") or any(
        token.plain == "more" for term in phrase.terms for token in term.tokens
    )
    if times > 1 and not more:
        remarks.doubts.append(f'"repeat" is read as {times:g} times in all.')
        times -= 1
    if times % 1 or not 1 <= times * len(earlier) <= MAX_MOVES:
        remarks.faults.append(
            f"That cannot be repeated so: give a whole number, within the limit of {MAX_MOVES} moves."
        )
        return []
    return [
        draft.copy(link=draft.link if place else "then")
        for _ in range(int(times))
        for place, draft in enumerate(earlier)
    ]
