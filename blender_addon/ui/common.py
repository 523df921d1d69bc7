"""What the panels share."""

import textwrap
from typing import Any

import bpy

from ..state import session_of
from .thumbnails import icon_of

MOST_LINES = 14
_CHARACTER = 6.2  # pixels, on average
_MARGINS = 62  # pixels of the sidebar that hold no text


class Panel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Phrasebook"
    layout: Any


class Page(Panel):
    """One at a time, so that each fits a laptop's screen."""

    bl_options = {"HIDE_HEADER"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(session_of(context).page == cls.bl_label.upper())


class SubPanel(Panel):
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012


class List(bpy.types.UIList):
    def draw_row(self, layout: Any, item: Any, index: int) -> None:
        raise NotImplementedError

    def draw_item(
        self, context: Any, layout: Any, data: Any, item: Any, icon: Any, active: Any, name: Any, index: Any, flag: Any
    ) -> None:
        self.draw_row(layout, item, index)


def text_width(context: Any) -> float:
    """In pixels, at a scale of one."""
    return float(context.region.width / context.preferences.system.ui_scale - _MARGINS)


def line_length(context: Any) -> int:
    return max(int(text_width(context) / _CHARACTER), 15)


def paragraph(layout: Any, context: Any, text: str, icon: str = "NONE") -> None:
    """A label does not wrap by itself."""
    column = layout.column(align=True)
    column.scale_y = 0.8
    for number, line in enumerate(textwrap.wrap(text, line_length(context) - 3 * (icon != "NONE"))):
        column.label(text=line, icon=icon if not number or icon == "NONE" else "BLANK1", translate=False)


def clip_rate(name: str) -> float:
    """30 until the library has been read."""
    clip = session_of(bpy.context).clips.get(name)
    return float(clip.fps) if clip else 30.0


def marked(words: str, guessed: bool) -> str:
    """A guess has a question mark, wherever it is shown."""
    return words + "?" * guessed


def lines(layout: Any, context: Any, items: Any) -> None:
    for item in items[:MOST_LINES]:
        paragraph(layout, context, item.name, "ERROR" if item.is_problem else "NONE")
    if len(items) > MOST_LINES:
        layout.label(text=f"and {len(items) - MOST_LINES} more")


def main_button(layout: Any, operator: str) -> Any:
    """Gives its row."""
    row = layout.row(align=True)
    row.scale_y = 1.4
    row.operator(operator, icon="PLAY")
    return row


def method_choice(layout: Any, settings: Any) -> None:
    layout.prop(settings, "method")
    if settings.method == "PAPER":
        layout.prop(settings, "analogy")


def way_to_library(layout: Any, context: Any, needs_training: bool) -> None:
    session = session_of(context)
    if not session.clips:
        paragraph(layout, context, "The library is empty. Add your own takes, or start with everyday moves.")
        layout.operator("phrasebook.add_folder", icon="FILE_FOLDER")
        starter_button(layout, context)
    elif needs_training and not session.trained:
        paragraph(layout, context, "This needs a trained library.")
        layout.operator("phrasebook.train")


def starter_button(layout: Any, context: Any) -> None:
    size = session_of(context).starter_megabytes
    layout.operator(
        "phrasebook.download_starter", text="Download Starter" + f" ({size} MB)" * bool(size), icon="INTERNET"
    )
    if not bpy.app.online_access:
        paragraph(layout, context, "To download it, allow online access in Preferences > System.")


def picture(layout: Any, items: Any, index: int) -> None:
    if 0 <= index < len(items) and (icon := icon_of(items[index].thumbnail)):
        layout.template_icon(icon, scale=5)
