"""What the panels share."""

import textwrap
from typing import Any

import bpy

from .thumbnails import icon_of

_CHARACTER = 6.2  # pixels, on average
_MARGINS = 62


class Panel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Phrasebook"
    layout: Any


class SubPanel(Panel):
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012


class List(bpy.types.UIList):
    def draw_row(self, layout: Any, item: Any) -> None:
        raise NotImplementedError

    def draw_item(
        self, context: Any, layout: Any, data: Any, item: Any, icon: Any, active: Any, name: Any, index: Any, flag: Any
    ) -> None:
        self.draw_row(layout, item)


def paragraph(layout: Any, context: Any, text: str, icon: str = "NONE") -> None:
    """A label does not wrap by itself."""
    width = context.region.width / context.preferences.system.ui_scale - _MARGINS - 20 * (icon != "NONE")
    column = layout.column(align=True)
    column.scale_y = 0.8
    for number, line in enumerate(textwrap.wrap(text, max(int(width / _CHARACTER), 12))):
        column.label(text=line, icon=icon if not number or icon == "NONE" else "BLANK1", translate=False)


def lines(layout: Any, context: Any, items: Any, most: int = 14) -> None:
    for item in items[:most]:
        paragraph(layout, context, item.name, "ERROR" if item.is_problem else "NONE")
    if len(items) > most:
        layout.label(text=f"and {len(items) - most} more")


def picture(layout: Any, items: Any, index: int) -> None:
    if 0 <= index < len(items) and (icon := icon_of(items[index].thumbnail)):
        layout.template_icon(icon, scale=5)
