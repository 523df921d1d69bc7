"""The panels' settings, kept with the scene, and what they show of the library, kept only while Blender runs."""

from collections.abc import Iterator
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    IntVectorProperty,
    PointerProperty,
    StringProperty,
)

# mypy: disable-error-code="valid-type"

LEVELS = (
    ("activity", "Activity", "Where the kind of motion changes"),
    ("phrase", "Phrase", "One repeat of a move, or a few seconds"),
    ("gesture", "Gesture", "Single steps and strokes"),
)
_RELATIVE_PATH: set[Any] = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5, 0) else set()


def settings_of(scene: bpy.types.Scene | None) -> Any:
    return scene.phrasebook  # type: ignore[union-attr]


def session_of(context: bpy.types.Context) -> Any:
    return context.window_manager.phrasebook  # type: ignore[union-attr]


def kept_actions(obj: bpy.types.Object) -> Any:
    return obj.phrasebook_kept  # type: ignore[attr-defined]


def _reaction(name: str) -> Any:
    """A callback from reactions.py, which needs most of the add-on and so is imported only when it is called."""

    def react(self: Any, context: bpy.types.Context) -> None:
        from . import reactions

        getattr(reactions, name)(self, context)

    return react


def _capture_rate(self: Any) -> float:
    from .reactions import capture_rate

    return capture_rate(bpy.context)


def _set_capture_rate(self: Any, rate: float) -> None:
    from .reactions import set_capture_rate

    set_capture_rate(bpy.context, rate)


def _completions(self: Any, context: bpy.types.Context, typed: str) -> Iterator[tuple[str, str]]:
    """What has been typed, and then the same with its last word finished."""
    head, space, last = typed.rpartition(" ")
    if typed:
        yield typed, ""
    for word in session_of(context).vocabulary:
        if word.name.startswith(last.lower()) and word.name != last:
            yield f"{head}{space}{word.name}", str(word.count)


def _words(description: str, **options: Any) -> Any:
    return StringProperty(
        name="Words", description=description, search=_completions, search_options={"SUGGESTION"}, **options
    )


class PhrasebookLine(bpy.types.PropertyGroup):
    is_problem: BoolProperty()
    count: IntProperty()


class PhrasebookGroup(bpy.types.PropertyGroup):
    start: IntProperty()
    end: IntProperty()
    colour: FloatVectorProperty(name="Colour", description="Repeats of one move share a colour", subtype="COLOR_GAMMA")


class PhrasebookClip(bpy.types.PropertyGroup):
    words: StringProperty()
    timed: StringProperty()


class PhrasebookResult(bpy.types.PropertyGroup):
    start: IntProperty()
    end: IntProperty()
    score: FloatProperty()
    words: StringProperty()
    mirrored: BoolProperty()
    chosen: BoolProperty(name="Choose", description="Include this result when inserting several as clips")
    verdict: IntProperty()
    thumbnail: StringProperty()


class PhrasebookRole(bpy.types.PropertyGroup):
    bone: StringProperty(name="Bone", description="The bone that is this part of the body")


class PhrasebookKept(bpy.types.PropertyGroup):
    action: PointerProperty(type=bpy.types.Action)
    slot: StringProperty()


class PhrasebookSegment(bpy.types.PropertyGroup):
    method: EnumProperty(
        name="Method",
        description="How the take is cut",
        items=(
            ("DEFAULT", "Default", "Finds activities first, then phrases and gestures inside each"),
            ("PAPER", "Published", "The grouping rules as they were published, for a single choreography"),
        ),
    )
    rate: FloatProperty(
        name="Capture Rate",
        description="Samples a second at which this action was captured. Zero lets Phrasebook judge it",
        min=0,
        max=10_000,
        precision=2,
        step=100,
        get=_capture_rate,
        set=_set_capture_rate,
    )
    selected_bones: BoolProperty(
        name="Selected Bones Only", description="Cut by the motion of the selected bones alone"
    )
    level: EnumProperty(
        name="Level",
        description="The level that the markers and the list show",
        items=(
            ("AUTO", "Coarsest", "The first named level that cuts the take"),
            *LEVELS,
            ("DETAIL", "By Detail", "Any numbered level, by the slider"),
        ),
        update=_reaction("level_changed"),
    )
    detail: FloatProperty(
        name="Detail",
        description="From level 1 to the finest, the strongest boundaries first",
        min=0,
        max=1,
        subtype="FACTOR",
        update=_reaction("detail_changed"),
    )
    markers: BoolProperty(
        name="Markers",
        description="Put a timeline marker on each group",
        default=True,
        update=_reaction("level_changed"),
    )
    tracks: EnumProperty(
        name="NLA Tracks",
        description="The levels that get a muted NLA track",
        items=(*LEVELS, ("NUMBERED", "1, 2, 3", "Every numbered level")),
        options={"ENUM_FLAG"},
        default={name for name, _, _ in LEVELS},
        update=_reaction("tracks_changed"),
    )
    groups: CollectionProperty(type=PhrasebookGroup)
    group: IntProperty(
        name="Group",
        description="Click a group to jump to it and loop it",
        default=-1,
        update=_reaction("group_clicked"),
    )
    other: PointerProperty(
        name="Other", description="Another performance of the same choreography", type=bpy.types.Action
    )
    t0: FloatProperty(
        name="Same Pose",
        description="t0: poses closer than this, over all joints, are the same",
        default=0.785398,
        min=0.01,
        subtype="ANGLE",
    )
    sigma: FloatProperty(
        name="Symmetry Width",
        description="Sigma: how far from a half or a third a split may fall",
        default=0.05,
        min=0.005,
        max=1,
    )
    w0: FloatProperty(
        name="Ternary Weight", description="w0: the preference for splitting in three", default=0.4, min=0, max=1
    )
    alpha: FloatProperty(
        name="Ternary Fade", description="Alpha: how fast that preference fades with each level", default=0.8, min=0
    )
    priorities: IntVectorProperty(
        name="Priorities",
        description="The priority of one rule over another, in the published method's paired comparisons",
        size=10,
        default=(2, 1, 3, 2, 0, 3, 1, -2, -2, 3),
        min=-3,
        max=3,
    )


class PhrasebookSearch(bpy.types.PropertyGroup):
    by: EnumProperty(
        name="By",
        description="What to look for",
        items=(
            ("WORDS", "Words", "Search by words"),
            ("FRAMES", "Frames", "Search by the selected keys, or else by the preview range"),
        ),
    )
    words: _words("The moves to find, in order")
    mirrored: BoolProperty(name="Mirrored Too", description="Find mirror images as well")
    part: EnumProperty(
        name="Compare",
        description="The part of the body that has to match",
        items=(
            ("whole", "Whole Body", "All of the body"),
            ("upper", "Upper Body", "Arms and head"),
            ("lower", "Lower Body", "Hips and legs"),
        ),
    )
    top: IntProperty(name="Results", description="How many results to list", default=10, min=1, max=200)
    per_clip: IntProperty(name="Per Clip", description="How many results one clip may give", default=1, min=1, max=50)
    results: CollectionProperty(type=PhrasebookResult)
    result: IntProperty(name="Result", description="The result to preview or insert")
    asked: StringProperty()
    remark: StringProperty()


class PhrasebookGenerate(bpy.types.PropertyGroup):
    words: _words('A sentence such as "walk for 3 seconds, then jump twice"', update=_reaction("prompt_changed"))
    start: EnumProperty(
        name="Start",
        description="Where and when the action starts",
        items=(
            ("ORIGIN", "Origin", "At the armature's origin, on the scene's first frame"),
            ("PLAYHEAD", "Playhead", "From the character's present pose and place"),
        ),
    )
    timing: EnumProperty(
        name="Timing",
        description="What decides how long each move lasts",
        items=(
            ("FREE", "Free", "Each move takes its own time, or the time that the sentence gives it"),
            ("RANGE", "Fit Range", "Fill the preview range, or else the scene's range"),
            ("MARKERS", "Markers", "Take the words and their starts from the selected markers, or else from all"),
        ),
    )
    in_place: BoolProperty(name="In Place", description="Leave out the travel, as a game's controller wants")
    loop: BoolProperty(name="Loop", description="End as it starts, so that it repeats without a seam")
    path: PointerProperty(
        name="Path",
        description="A curve to travel along",
        type=bpy.types.Object,
        poll=lambda _, obj: obj.type == "CURVE",
    )
    variety: FloatProperty(
        name="Variety",
        description="From the typical performance to a varied one",
        default=0.5,
        min=0,
        max=1,
        subtype="FACTOR",
    )
    keep_seed: BoolProperty(
        name="Keep Seed", description="Use this seed, and so get the same action again, in place of a new one each time"
    )
    seed: IntProperty(name="Seed", description="The same seed gives the same action", min=0)
    variations: IntProperty(name="Variations", description="How many performances to make", default=1, min=1, max=20)


class PhrasebookSettings(bpy.types.PropertyGroup):
    library: StringProperty(
        name="Library",
        description=(
            "The library file, which is made if it is absent. Left empty, it is your own library in "
            "Blender's user folder"
        ),
        subtype="FILE_PATH",
        options=_RELATIVE_PATH,
        update=_reaction("library_changed"),
    )
    words: _words("What happens in the active action, in order. Left empty, its named groups, markers or name say it")
    segment: PointerProperty(type=PhrasebookSegment)
    search: PointerProperty(type=PhrasebookSearch)
    generate: PointerProperty(type=PhrasebookGenerate)


class PhrasebookSession(bpy.types.PropertyGroup):
    summary: StringProperty()
    trained: BoolProperty()
    needs_training: BoolProperty()
    clips: CollectionProperty(type=PhrasebookClip)
    clip: IntProperty(name="Clip", description="The clip to relabel, rename or remove")
    vocabulary: CollectionProperty(type=PhrasebookLine)
    word: IntProperty(
        name="Word",
        description="Click a word to put it in the search field",
        default=-1,
        update=_reaction("word_clicked"),
    )
    kinds: CollectionProperty(type=PhrasebookResult)
    kind: IntProperty(name="Kind", description="The kind of motion to preview or name")
    understanding: CollectionProperty(type=PhrasebookLine)
    report_title: StringProperty()
    report: CollectionProperty(type=PhrasebookLine)
    report_line: IntProperty(name="Line", description="A line of the report")
    rig: StringProperty()
    rig_verdict: CollectionProperty(type=PhrasebookLine)
    roles: CollectionProperty(type=PhrasebookRole)
    fingers: BoolProperty(name="Fingers", description="Show the fingers' part of the map")


CLASSES = (
    PhrasebookLine,
    PhrasebookGroup,
    PhrasebookClip,
    PhrasebookResult,
    PhrasebookRole,
    PhrasebookKept,
    PhrasebookSegment,
    PhrasebookSearch,
    PhrasebookGenerate,
    PhrasebookSettings,
    PhrasebookSession,
)
_ATTACHED = (
    (bpy.types.Scene, "phrasebook", PointerProperty(type=PhrasebookSettings)),
    (bpy.types.WindowManager, "phrasebook", PointerProperty(type=PhrasebookSession)),
    (bpy.types.Object, "phrasebook_kept", CollectionProperty(type=PhrasebookKept)),
)


def register() -> None:
    for owner, name, definition in _ATTACHED:
        setattr(owner, name, definition)


def unregister() -> None:
    for owner, name, _ in _ATTACHED:
        delattr(owner, name)
