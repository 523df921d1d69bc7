"""What the panels show of the library and the rig. It is kept only while Blender runs."""

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from .. import callbacks
from .moves import PhrasebookMoves
from .search import PhrasebookResult

# mypy: disable-error-code="valid-type"


class PhrasebookLine(bpy.types.PropertyGroup):
    is_problem: BoolProperty()
    count: IntProperty()


class PhrasebookClip(bpy.types.PropertyGroup):
    words: StringProperty()
    timed: StringProperty()
    frames: IntProperty()
    fps: FloatProperty(default=1)


class PhrasebookMove(bpy.types.PropertyGroup):
    count: IntProperty()
    seconds: FloatProperty()
    guessed: BoolProperty()


class PhrasebookRole(bpy.types.PropertyGroup):
    bone: StringProperty(name="Bone", description="The bone that is this part of the body")


class PhrasebookSession(bpy.types.PropertyGroup):
    page: EnumProperty(
        name="Page",
        description="The job that the sidebar shows",
        items=(
            ("SEGMENT", "Segment", "Cut a take into activities, phrases and gestures", "SEQ_STRIP_DUPLICATE", 0),
            ("LIBRARY", "Library", "Add takes to the library, and label them", "ASSET_MANAGER", 1),
            ("SEARCH", "Search", "Find motion by words or by example", "VIEWZOOM", 2),
            ("GENERATE", "Generate", "Perform a sentence on the armature", "OUTLINER_OB_ARMATURE", 3),
            ("GAME", "Game", "Make loops and a locomotion set, and export clips", "EXPORT", 4),
        ),
    )
    library: StringProperty()  # the path of the one that is shown
    summary: StringProperty()
    starter_megabytes: IntProperty()
    has_starter: BoolProperty()
    trained: BoolProperty()
    needs_training: BoolProperty()
    clips: CollectionProperty(type=PhrasebookClip)
    clip: IntProperty(name="Clip", description="The clip to relabel, rename or remove", update=callbacks.clip_chosen)
    spans: CollectionProperty(type=PhrasebookResult)  # the chosen clip's words and guesses, in order
    span: IntProperty(name="Word", description="A word of the chosen clip, and the second at which it starts")
    vocabulary: CollectionProperty(type=PhrasebookLine)
    moves: CollectionProperty(type=PhrasebookMove)
    move: IntProperty(name="Move", description="How often the library has this move, and for how long", default=-1)
    kinds: CollectionProperty(type=PhrasebookResult)
    kind: IntProperty(name="Kind", description="The kind of motion to preview or name")
    understanding: CollectionProperty(type=PhrasebookLine)
    lacks_moves: BoolProperty()  # that the sentence needs
    moves_list: PointerProperty(type=PhrasebookMoves)  # of the generated action
    report_title: StringProperty()
    report: CollectionProperty(type=PhrasebookLine)
    report_line: IntProperty(name="Line", description="A line of the report")
    rig: StringProperty()
    rig_verdict: CollectionProperty(type=PhrasebookLine)
    roles: CollectionProperty(type=PhrasebookRole)
    root: StringProperty(
        name="Root", description="The bone on the floor that carries the travel. With none, the hips do"
    )
    fingers: BoolProperty(name="Fingers", description="Show the fingers' part of the map")
