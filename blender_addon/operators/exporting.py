"""Choosing clips, and handing them on: to a game's file, or to the Asset Browser."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, StringProperty

from .. import engine
from ..engine import bridge
from ..jobs.motion import facts_of, measure, motion_of
from ..jobs.worker import Job, background_blender, call, remote
from ..scene import view
from ..scene.armatures import active_armature, metre_of, require_armature, require_editable_armature
from ..scene.assets import list_catalogues, mark_asset
from ..scene.clips import actions_for, clip_of, is_ticked, tick, ticked_actions
from ..scene.parcels import check_names, write_parcel
from ..scene.rates import scene_rate
from ..state import show_report
from . import needs
from .base import JobOperator, Operator

# mypy: disable-error-code="valid-type"

_PREVIEW = 192  # pixels
_MOST_FRAMES = 200_000  # in one export: Blender's exporters hold every bone's matrix at each


def _action(name: str) -> bpy.types.Action:
    if not (action := bpy.data.actions.get(name)):
        raise engine.PhrasebookError(f'There is no action called "{name}": check its name.')
    return action


def _counted(clips: list[Any]) -> str:
    return f"{len(clips)} clip{'s' * (len(clips) != 1)}"


def summary(facts: "bridge.ClipFacts") -> str:
    speed = f", {facts.speed:.2f} m/s{' in place' * facts.in_place}" if facts.bearing is not None else ""
    turn = f", turns {abs(facts.turn):.0f}° {'left' if facts.turn > 0 else 'right'}" if not facts.is_straight else ""
    return f"{(facts.frames - 1) / facts.fps:.2f} s{speed}{turn}"


class PHRASEBOOK_OT_tick_clip(Operator):
    bl_idname = "phrasebook.tick_clip"
    bl_label = "Tick"
    bl_description = "Choose whether this clip is exported"

    action: StringProperty(name="Action", description="The clip's name")

    def run(self, context: Any) -> None:
        tick(action := _action(self.action), context.scene, not is_ticked(action, context.scene))


class PHRASEBOOK_OT_tick_clips(Operator):
    bl_idname = "phrasebook.tick_clips"
    bl_label = "Tick All"
    bl_description = "Tick or untick all the actions that fit the armature"
    obstacle = staticmethod(needs.armature)

    ticked: BoolProperty(name="Ticked", description="Whether to tick them or to untick them", default=True)

    def run(self, context: Any) -> None:
        for action in actions_for(require_armature(context)):
            tick(action, context.scene, self.ticked)


class PHRASEBOOK_OT_show_clip(Operator):
    bl_idname = "phrasebook.show_clip"
    bl_label = "Show"
    bl_description = "Make this clip the armature's active action"
    obstacle = staticmethod(needs.armature)

    action: StringProperty(name="Action", description="The clip's name")

    def run(self, context: Any) -> None:
        view.present(context, require_editable_armature(context), _action(self.action))


class _OnClips(JobOperator):
    clips: CollectionProperty(
        name="Clips",
        description="Actions by name; by default, those that are ticked",
        type=bpy.types.OperatorFileListElement,
        options={"HIDDEN", "SKIP_SAVE"},
    )

    obstacle = staticmethod(needs.armature)

    def chosen(self, obj: bpy.types.Object, scene: bpy.types.Scene) -> list[bpy.types.Action]:
        actions = [_action(name) for name in dict.fromkeys(item.name for item in self.clips)]
        if not (actions := actions or ticked_actions(obj, scene)):
            raise engine.PhrasebookError(f'No clip of "{obj.name}" is ticked: tick some on the Game page.')
        return actions


class PHRASEBOOK_OT_export_clips(_OnClips):
    bl_idname = "phrasebook.export_clips"
    bl_label = "Export Clips"
    bl_description = (
        "Write the armature, its meshes and the ticked clips to glTF or FBX, with their speeds and foot contacts"
    )
    bl_options = set()  # noqa: RUF012
    browses = True

    filepath: StringProperty(subtype="FILE_PATH")
    filter_glob: StringProperty(default="*.glb;*.fbx", options={"HIDDEN"})
    format: EnumProperty(
        name="Format",
        description="The kind of file, unless its name says so",
        items=((".glb", "glTF", "One .glb file, for Godot and the web"), (".fbx", "FBX", "For Unity and Unreal")),
    )
    overwrite: BoolProperty(
        name="Replace Any File",
        description="Replace a file of this name even if it is not an earlier export of clips",
        options={"SKIP_SAVE"},
    )
    _shown_format = ""

    def invoke(self, context: Any, event: Any) -> set[Any]:
        obj = active_armature(context)
        assert obj
        if not self.filepath:
            self.filepath = str(Path(bpy.data.filepath).parent / f"{bridge.game_name(obj.name)}_Clips{self.format}")
        self._shown_format = self.format
        if not (self.clips or ticked_actions(obj, context.scene)):
            return self.execute(context)  # which says so, before a file has been chosen in vain
        return super().invoke(context, event)

    def check(self, context: Any) -> bool:
        """In the file browser, the name's ending and the format follow each other."""
        path, ending = Path(self.filepath), Path(self.filepath).suffix.lower()
        if ending in bridge.ENDINGS and self.format != self._shown_format:
            self.filepath = str(path.with_suffix(self.format))
        elif ending in bridge.ENDINGS:
            self.format = ending
        self._shown_format = self.format
        return Path(self.filepath) != path

    def job(self, context: Any) -> Job[str]:
        scene, obj = context.scene, require_editable_armature(context)
        check_names(actions := self.chosen(obj, scene))
        bridge.check_destination(path := self._destination(), self.overwrite)
        fps = max(round(scene_rate(scene)), 1)  # the exporters get other rates wrong
        clips = [clip_of(obj, action, scene_rate(scene) / fps) for action in actions]
        if sum(clip.length for clip in clips) > _MOST_FRAMES:
            raise engine.PhrasebookError(f"The clips last past the limit of {_MOST_FRAMES} frames: untick some.")
        records, doubts = [], []
        for done, clip in enumerate(clips):
            yield done / len(clips), f"Measuring {clip.action.name}"
            facts = yield from facts_of(clip, (yield from motion_of(clip, scene)), metre_of(obj, scene))
            records.append(facts.record(clip.action.name))
            if clip.is_meant_to_loop and not facts.loop:
                doubts.append(f"{clip.action.name} does not end on its first pose, so it is not flagged as a loop.")
        with TemporaryDirectory(prefix="phrasebook-", ignore_cleanup_errors=True) as folder:
            order = write_parcel(Path(folder), path.suffix.lower(), obj, clips, fps, scene)
            exporter = background_blender("exporting")
            yield from call(remote.bridge.deliver, exporter, order, records, str(path), self.overwrite)
        show_report("Export", doubts)
        self.warn_scripts(doubts)
        return f"Exported {_counted(clips)} to {path.name}, with their speeds and contacts in {path.name}.json"

    def _destination(self) -> Path:
        path = Path(bpy.path.abspath(self.filepath))
        if not path.name or path.is_dir():
            raise engine.PhrasebookError("No file is named: give it a name, such as hero.glb.")
        return (path if path.suffix else path.with_suffix(self.format)).absolute()


class PHRASEBOOK_OT_measure_clips(_OnClips):
    bl_idname = "phrasebook.measure_clips"
    bl_label = "Mark Contacts"
    bl_description = "Measure the ticked clips as they are now: list their speeds, and put pose markers on their steps"

    def job(self, context: Any) -> Job[str]:
        scene, obj, lines = context.scene, require_armature(context), []
        for action in self.chosen(obj, scene):
            lines.append(f"{action.name}: {summary((yield from measure(obj, action, scene)))}")
        show_report("Clips", lines)
        return f"Measured {_counted(lines)}"


class PHRASEBOOK_OT_mark_assets(_OnClips):
    bl_idname = "phrasebook.mark_assets"
    bl_label = "Mark as Assets"
    bl_description = "Show the ticked clips in the Asset Browser, with previews, in a catalogue for each move"

    def job(self, context: Any) -> Job[str]:
        scene, obj, assets = context.scene, require_armature(context), []
        actions = self.chosen(obj, scene)
        if linked := [action.name for action in actions if action.library or action.override_library]:
            raise engine.PhrasebookError(f'"{linked[0]}" is linked from another file: untick it, or mark it there.')
        for done, action in enumerate(actions):
            yield done / len(actions), f"Drawing {action.name}"
            clip = clip_of(obj, action)
            motion = yield from motion_of(clip, scene)
            facts = yield from facts_of(clip, motion, metre_of(obj, scene))
            picture = yield from call(remote.bridge.thumbnail, motion, _PREVIEW)
            assets.append((action, summary(facts), ["Loop"] * facts.loop + ["In Place"] * facts.in_place, picture))
        for asset in assets:
            mark_asset(*asset)
        list_catalogues()
        later = "" if bpy.data.filepath else ". Their catalogues appear once the file is saved"
        return f"Marked {_counted(assets)} as assets{later}"


CLASSES = (
    PHRASEBOOK_OT_tick_clip,
    PHRASEBOOK_OT_tick_clips,
    PHRASEBOOK_OT_show_clip,
    PHRASEBOOK_OT_export_clips,
    PHRASEBOOK_OT_measure_clips,
    PHRASEBOOK_OT_mark_assets,
)
