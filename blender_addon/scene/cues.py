"""What each move of a generated action was asked to be, and the objects that it refers to."""

from dataclasses import replace
from typing import Any, NamedTuple

import bpy

from .. import engine
from ..arrays import np
from ..state import objects_of, settings_of
from .anchors import Record, remembered
from .armatures import active_armature, all_armatures
from .curves import slot_of
from .generated import generated_spans
from .notes import read_notes, write_notes
from .props import is_in, is_part_of, placing_of, with_names
from .rates import scene_rate
from .source import active_action, rows_of


class Move(NamedTuple):
    cue: "engine.Cue"
    first: int  # frames
    last: int  # which the next move starts from
    clips: tuple[str, ...]  # that it was made from

    @property
    def length(self) -> int:
        return self.last - self.first


def directed_armature(context: Any) -> bpy.types.Object | None:
    """The active one. But moving a mark makes that active, and then it is one whose moves refer to it."""
    if (obj := active_armature(context)) or not (active := context.view_layer and context.view_layer.objects.active):
        return obj
    ground, found = settings_of(context.scene).generate.ground, []
    for armature in all_armatures():
        if (action := active_action(armature)) and "generated" in read_notes(action) and is_in(armature, context.scene):
            used = (ground, objects_of(action).path, *(item.object for item in _present(action)))
            found += [(not moved_objects(action), armature)] * any(is_part_of(active, its) for its in used)
    return min(found, key=lambda pair: pair[0], default=(True, None))[1]


def set_locked(action: bpy.types.Action, number: int, locked: bool) -> None:
    made = read_notes(action)["generated"]
    records = [record | {"locked": locked} if n == number else record for n, record in enumerate(_records(made))]
    write_notes(action, generated=made | {"cues": records})


def cues_of(action: bpy.types.Action) -> list["engine.Cue"]:
    """With the present name of any object that has been renamed."""
    return list(_cues(action, tuple(renamed(action).items())))


@remembered
def _cues(action: bpy.types.Action, new_names: tuple[tuple[str, str], ...]) -> list["engine.Cue"]:
    made, changes = read_notes(action)["generated"], dict(new_names)
    assert bpy.context.scene
    # Keys stay on their frames when the scene's rate is changed, and so must the times.
    scale, cues = made["fps"] / scene_rate(bpy.context.scene) if "fps" in made else 1, []
    for number, record in enumerate(_records(made)):
        pin = engine.Source(**record["pin"]) if record.get("pin") else None
        cue = replace(engine.Cue(**record), number=number, pin=pin)
        cue = replace(cue, arrives=cue.arrives and cue.arrives * scale, seconds=cue.seconds and cue.seconds * scale)
        cues.append(replace(cue, words=with_names(cue.words, changes), mark=changes.get(cue.mark, cue.mark)))
    return cues


def moves_of(obj: bpy.types.Object | None) -> list[Move]:
    """Of the action that it plays. There are none if they are out of date, or were made by the published method."""
    action = active_action(obj)
    made = read_notes(action).get("generated")
    if not (obj and action and made) or made.get("published") or not (spans := generated_spans(action, slot_of(obj))):
        return []
    (start, step, _), end = rows_of(action, slot_of(obj)), made["spans"][-1][2]
    last_row = spans[-1].end - 1 + made.get("rows", end) - end
    return [
        Move(
            cue,
            round(start + step * span.start),
            round(start + step * min(span.end, last_row)),
            tuple(dict.fromkeys(clip + " (starter)" * starter for clip, _, _, _, starter in sources)),
        )
        for cue, span, sources in zip(cues_of(action), spans, made.get("sources") or [()] * len(spans))
    ]


def keep_objects(action: bpy.types.Action, objects: list[bpy.types.Object], path: bpy.types.Object | None) -> None:
    """By pointer, which outlasts a change of name, and with where each stands now."""
    kept = objects_of(action)
    kept.path = path
    kept.named.clear()
    for obj in objects:
        item = kept.named.add()
        item.name, item.object, item.placing = obj.name, obj, placing_of(obj)[:3].ravel()


def object_names(action: bpy.types.Action) -> list[str]:
    """As `cues_of` has them."""
    changes = renamed(action)
    return [changes.get(name, name) for name in objects_of(action).named.keys()]  # noqa: SIM118


def moved_objects(action: bpy.types.Action) -> list[str]:
    moved = (its for its in _present(action) if np.abs(placing_of(its.object)[:3].ravel() - its.placing).max() > 1e-3)
    return list(dict.fromkeys(item.object.name for item in moved))


def renamed(action: bpy.types.Action) -> dict[str, str]:
    return {item.name: item.object.name for item in _present(action) if item.name != item.object.name}


def _records(made: Record) -> list[Record]:
    """Phrasebook 0.1 stored only the phrases."""
    return made.get("cues") or [{"words": words} for words in made["phrases"]]


def _present(action: bpy.types.Action) -> list[Any]:
    scene = bpy.context.scene
    return [item for item in objects_of(action).named if scene and is_in(item.object, scene)]
