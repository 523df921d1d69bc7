"""The Segment page's settings, and its list of groups."""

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

from .. import callbacks
from .methods import method_field

# mypy: disable-error-code="valid-type"

_LEVELS = (
    ("activity", "Activity", "Where the kind of motion changes"),
    ("phrase", "Phrase", "One repeat of a move, or a few seconds"),
    ("gesture", "Gesture", "Single steps and strokes"),
)


class PhrasebookGroup(bpy.types.PropertyGroup):
    start: IntProperty()
    end: IntProperty()
    guessed: BoolProperty()
    colour: FloatVectorProperty(name="Colour", description="Repeats of one move share a colour", subtype="COLOR_GAMMA")


class PhrasebookSegment(bpy.types.PropertyGroup):
    method: method_field(
        "How the take is cut",
        ours="Finds activities first, then phrases and gestures inside each",
        published="The grouping rules as they were published, for a single choreography",
    )
    activity_penalty: FloatProperty(
        name="Activity Penalty",
        description="Raise it for fewer activities, and lower it for more",
        default=0.65,
        min=0.01,
        soft_max=5,
    )
    shortest_activity: FloatProperty(
        name="Shortest Activity",
        description="No activity is found that is shorter than this",
        default=2.0,
        min=0.2,
        soft_max=30,
        unit="TIME_ABSOLUTE",
    )
    rate: FloatProperty(
        name="Capture Rate",
        description="Samples a second at which this action was captured. Zero lets Phrasebook judge it",
        min=0,
        max=10_000,
        precision=2,
        step=100,
        get=callbacks.capture_rate,
        set=callbacks.set_capture_rate,
    )
    selected_bones: BoolProperty(
        name="Selected Bones Only", description="Cut by the motion of the selected bones alone"
    )
    level: EnumProperty(
        name="Level",
        description="The level that the markers and the list show",
        items=(
            ("AUTO", "Coarsest", "The first named level that cuts the take"),
            *_LEVELS,
            ("DETAIL", "By Detail", "Any numbered level, by the slider"),
        ),
        update=callbacks.level_changed,
    )
    detail: FloatProperty(
        name="Detail",
        description="From level 1 to the finest, the strongest boundaries first",
        min=0,
        max=1,
        subtype="FACTOR",
        update=callbacks.detail_changed,
    )
    markers: BoolProperty(
        name="Markers",
        description="Put a timeline marker on each group",
        default=True,
        update=callbacks.level_changed,
    )
    tracks: EnumProperty(
        name="NLA Tracks",
        description="The levels that get a muted NLA track",
        items=(*_LEVELS, ("NUMBERED", "1, 2, 3", "Every numbered level")),
        options={"ENUM_FLAG"},
        default={name for name, _, _ in _LEVELS},
        update=callbacks.tracks_changed,
    )
    shown: StringProperty(options={"HIDDEN"})  # what the list and the markers were made from
    groups: CollectionProperty(type=PhrasebookGroup)
    group: IntProperty(
        name="Group",
        description="Click a group to jump to it and loop it",
        default=-1,
        update=callbacks.group_clicked,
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
