"""The Search page's settings, and its results."""

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, FloatProperty, IntProperty, StringProperty

from .methods import analogy_field, method_field
from .words import words_field

# mypy: disable-error-code="valid-type"


class PhrasebookResult(bpy.types.PropertyGroup):
    start: IntProperty()
    end: IntProperty()
    score: FloatProperty()
    words: StringProperty()
    guessed: BoolProperty()
    mirrored: BoolProperty()
    chosen: BoolProperty(name="Choose", description="Include this result when inserting several as clips")
    verdict: IntProperty()
    thumbnail: StringProperty()


class PhrasebookSearch(bpy.types.PropertyGroup):
    by: EnumProperty(
        name="By",
        description="What to look for",
        items=(
            ("WORDS", "Words", "Search by words"),
            ("FRAMES", "Frames", "Search by the selected keys, or else by the preview range"),
        ),
    )
    words: words_field("The moves to find, in order")
    method: method_field(
        "How motion is found",
        ours="Finds the range of each move, by its words or by its likeness",
        published="The motion database as it was published: finds sequences of symbols. It needs a trained library",
    )
    analogy: analogy_field()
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
    doubtful: IntProperty()  # how many results were too unsure to be listed
