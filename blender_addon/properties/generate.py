"""The Generate page's settings."""

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, PointerProperty

from .. import callbacks
from .methods import analogy_field, method_field
from .words import words_field

# mypy: disable-error-code="valid-type"


class PhrasebookGenerate(bpy.types.PropertyGroup):
    words: words_field('A sentence such as "walk for 3 seconds, then jump twice"', update=callbacks.prompt_changed)
    method: method_field(
        "How the motion is made",
        ours="Performs the sentence with its times, counts and directions, on planted feet",
        published="The motion database as it was published: the mean of its models, with no timing, path or loop",
    )
    analogy: analogy_field()
    start: EnumProperty(
        name="Start",
        description="Where and when the action starts",
        items=(
            ("ORIGIN", "Origin", "At the armature's origin, on the scene's first frame"),
            (
                "PLAYHEAD",
                "Playhead",
                "From the character's present pose and place. What plays before it goes on doing so",
            ),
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
    ground: PointerProperty(
        name="Ground",
        description="An object whose slopes and low steps the feet follow, together with its children's",
        type=bpy.types.Object,
        poll=lambda _, obj: obj.type in ("MESH", "SURFACE", "CURVE", "EMPTY"),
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
