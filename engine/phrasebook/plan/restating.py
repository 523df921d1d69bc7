"""Words that look like one more step, and only describe another: a heading, or the same move said again."""

from .draft import Draft, Remarks
from .roles import is_way_of
from .wording import LISTS


def without_heading(drafts: list[Draft], remarks: Remarks) -> list[Draft]:
    """As in "attack combo: punch, kick" and "slow walk: walk 3 m"."""
    start = next((place for place, draft in enumerate(drafts) if place and draft.link), 0)
    if not (start and drafts[start].after_colon and drafts[start - 1].move):
        return drafts
    heading, first, *rest = drafts[start - 1 :]
    sums_up = is_way_of(first.move, heading.move)
    if sums_up and not rest and not heading.said.keys() & first.said.keys():
        first.said, first.because = heading.said | first.said, heading.because | first.because
    elif heading.said or not (sums_up or heading.says(*LISTS["headings"]) or heading.move in LISTS["activities"]):
        remarks.doubts.append(f'"{heading.word}" is read as a move of its own: leave it out if it is a heading.')
        return drafts
    first.link, first.avoid = "", heading.avoid + first.avoid
    first.left_over = heading.left_over + first.left_over
    return [first, *rest]


def describes(draft: Draft, last: Draft) -> bool:
    """As in "jogs, covering 8 m", "idles, just standing there" and "rises to standing"."""
    if draft.link == "to":
        return draft.move == "stand" and last.is_a("stand up") and not draft.said
    if draft.link == "until":  # "until you have covered 6 m"
        return last.travels and draft.travels and draft.name.ends_in("ed") and not last.said.keys() & draft.said.keys()
    if draft.link != "comma" or not draft.name.ends_in("ing") or draft.has("mark", "again", "more", "other", "return"):
        return False
    if any(last.said.get(quantity, value) != value for quantity, value in draft.said.items()):
        return False
    only_goes = last.travels and draft.move == "walk" and (draft.name.saying in LISTS["vague"] or last.hurries)
    return only_goes or (draft.move == last.move != "" and draft.kind != "one-off" and not last.name.ends_in("ing"))
