"""The Game page's settings."""

import bpy
from bpy.props import BoolProperty, CollectionProperty, IntProperty, PointerProperty

# mypy: disable-error-code="valid-type"


class PhrasebookChoice(bpy.types.PropertyGroup):
    """An action that the user has ticked or unticked. The scene keeps it, so that the action stays as it is."""

    action: PointerProperty(type=bpy.types.Action)
    ticked: BoolProperty()


class PhrasebookGame(bpy.types.PropertyGroup):
    in_place: BoolProperty(
        name="In Place", description="Leave the travel out of new loops and sets, for a game's controller to supply"
    )
    choices: CollectionProperty(type=PhrasebookChoice)
    clip: IntProperty(name="Clip", description="An action that fits the armature. Tick it to export it", default=-1)


CLASSES = (PhrasebookChoice, PhrasebookGame)
