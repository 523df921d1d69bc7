"""The settings of clips for a game."""

import bpy


class PhrasebookGame(bpy.types.PropertyGroup):
    pass


CLASSES = (PhrasebookGame,)
