"""Runs inside a real Blender window, from /io: a new user's first minute, by clicks, and then cancel and undo."""

import os
import shutil
import sqlite3
import subprocess
import sys
import time
import traceback
from contextlib import closing
from pathlib import Path

import bpy

bpy.context.preferences.view.show_splash = False
MODULE = "bl_ext.user_default.phrasebook"
window = bpy.context.window_manager.windows[0]


def screenshot(name):
    yield 0.5
    subprocess.run(f"xwd -root -silent | xwdtopnm -quiet | pnmtopng -quiet > /io/{name}.png", shell=True, check=True)


def sidebar():
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    return area, next(region for region in area.regions if region.type == "UI")


def event(kind, value, x, y, **modifiers):
    window.event_simulate(kind, value, x=int(x), y=int(y), **modifiers)
    yield 0.02


def drag(start, end):
    for kind, value, (x, y) in (
        ("MOUSEMOVE", "NOTHING", start),
        ("LEFTMOUSE", "PRESS", start),
        ("MOUSEMOVE", "NOTHING", end),
        ("LEFTMOUSE", "RELEASE", end),
    ):
        yield from event(kind, value, x, y)
        yield 0.2


def hovered():
    area, region = sidebar()
    with bpy.context.temp_override(window=window, area=area, region=region):
        if bpy.ops.ui.copy_python_command_button.poll():
            bpy.ops.ui.copy_python_command_button()
            return bpy.context.window_manager.clipboard
    return ""


def press(operator, options=""):
    """Moves down the sidebar until Blender says that the button is under the pointer, and clicks it."""
    region, command = sidebar()[1], f"bpy.ops.phrasebook.{operator}({options}"
    for y in range(region.y + region.height - 14, region.y, -16):
        for x in (region.x + 0.3 * region.width, region.x + 0.66 * region.width):
            for _ in range(2):  # Blender leaves one button on the first move, and enters the next on the second
                yield from event("MOUSEMOVE", "NOTHING", x + _, y)
            if hovered().startswith(command):
                yield from event("LEFTMOUSE", "PRESS", x, y)
                yield from event("LEFTMOUSE", "RELEASE", x, y)
                return
    raise AssertionError(f"no button for {operator}")


def turn_to(page):
    """Clicks the page's button, in the grid under the first row."""
    region, number = sidebar()[1], ("SEGMENT", "LIBRARY", "SEARCH", "GENERATE").index(page)
    x, y = region.x + (0.3, 0.7)[number % 2] * region.width, region.y + region.height - (43, 64)[number // 2]
    for kind, value in (("MOUSEMOVE", "NOTHING"),) * 2 + (("LEFTMOUSE", "PRESS"), ("LEFTMOUSE", "RELEASE")):
        yield from event(kind, value, x, y)
    yield 0.3
    assert bpy.context.window_manager.phrasebook.page == page


def confirm():
    """Presses Return in the file browser or the dialog that has just opened."""
    yield 1.5
    top = bpy.context.window_manager.windows[-1]
    for kind, value in (("MOUSEMOVE", "NOTHING"), ("RET", "PRESS"), ("RET", "RELEASE")):
        top.event_simulate(kind, value, x=500, y=400)
        yield 0.1
        if top not in bpy.context.window_manager.windows[:]:
            break
    yield from finished()


def invoke(operator, **options):
    area, region = sidebar()
    with bpy.context.temp_override(window=window, area=area, region=region):
        getattr(bpy.ops.phrasebook, operator)("INVOKE_DEFAULT", True, **options)


def finished():
    yield 0.2
    while sys.modules[f"{MODULE}.jobs.running"].busy():
        yield 0.05
    yield 0.3


def until(happened):
    deadline = time.monotonic() + 60
    while not happened():
        assert time.monotonic() < deadline, "waited in vain"
        yield 0.01


def markers():
    return [marker.name for marker in sorted(bpy.context.scene.timeline_markers, key=lambda marker: marker.frame)]


def show_only(*names):
    """Panels cannot be opened from a script, so each is registered again, open or not at all."""
    for panel in (cls for cls in sys.modules[f"{MODULE}.ui"].CLASSES if issubclass(cls, bpy.types.Panel)):
        if panel.is_registered:
            bpy.utils.unregister_class(panel)
    for name in names:
        panel = next(cls for cls in sys.modules[f"{MODULE}.ui"].CLASSES if cls.__name__ == f"PHRASEBOOK_PT_{name}")
        panel.bl_options, panel.bl_idname, panel.bl_parent_id = set(), f"PHRASEBOOK_PT_open_{name}", ""
        bpy.utils.register_class(panel)


def escape():
    yield from event("ESC", "PRESS", 300, 400)


def undo():
    yield from event("Z", "PRESS", 300, 400, ctrl=True)


def disable():
    bpy.ops.preferences.addon_disable(module=MODULE)
    yield 0.5
    bpy.ops.preferences.addon_enable(module=MODULE)


def load():
    global window
    bpy.ops.wm.open_mainfile(filepath="/io/scene.blend", load_ui=False)
    yield 0.5
    window = bpy.context.window_manager.windows[0]


def interrupted(interruption):
    """Training is cut short, and leaves neither a process, a folder, a running operator nor a trained library."""
    bpy.ops.wm.save_as_mainfile(filepath="/io/scene.blend", copy=True)
    sys.modules[f"{MODULE}.jobs.worker"].stop()  # a new worker takes long enough to be interrupted
    invoke("train")
    yield 0.1
    worker = sys.modules[f"{MODULE}.jobs.worker"]._worker
    yield from interruption()
    yield from finished()
    assert worker.process.poll() is not None, interruption
    assert not (Path(worker.folder.name).exists() or window.modal_operators[:]), interruption
    assert not sys.modules[f"{MODULE}.engine"].Library("/io/new.phrasebook").info().trained
    bpy.context.scene.phrasebook.library = "/io/new.phrasebook"


def slide_keys(by, after=-1000):
    """With Blender's own transform, in the timeline."""
    area = next(area for area in window.screen.areas if area.ui_type == "TIMELINE")
    region = next(region for region in area.regions if region.type == "WINDOW")
    window.scene.show_keys_from_selected_only = False
    for curve in bpy.context.object.animation_data.action.fcurves:
        for key in curve.keyframe_points:
            key.select_control_point = key.select_left_handle = key.select_right_handle = key.co.x > after
    with bpy.context.temp_override(window=window, area=area, region=region):
        bpy.ops.transform.transform(mode="TIME_TRANSLATE", value=(by, 0, 0, 0))
    yield 0.3
    while bpy.app.timers.is_registered(sys.modules[f"{MODULE}.scene.upkeep"]._catch_up):
        yield 0.1


def edited_keys():
    """The markers follow keys that are moved, and go when the keys are pulled apart."""
    frames = sorted(marker.frame for marker in window.scene.timeline_markers)
    yield from slide_keys(15)
    assert sorted(marker.frame - 15 for marker in window.scene.timeline_markers) == frames
    yield from slide_keys(30, after=frames[2] + 14)
    assert markers() == []
    yield from screenshot("out_of_date")
    yield from press("segment")
    yield from finished()
    assert [name for name in markers() if name.islower()] == ["walk", "jump", "wave", "run"]


def offered_rate():
    action = bpy.context.object.animation_data.action
    sys.modules[f"{MODULE}.scene.rates"].note_rate(action, offered_rate=60)
    sidebar()[1].tag_redraw()
    yield from screenshot("offer")
    yield from press("accept_rate")
    yield from finished()
    assert window.scene.phrasebook.segment.rate == 60
    window.scene.phrasebook.segment.rate = 0


def unlabelled():
    """The takes of /io/takes have no words: a guess is shown by a click, and settled by another."""
    session, search = bpy.context.window_manager.phrasebook, window.scene.phrasebook.search
    session.clip = session.clips.find("0")
    yield from until(lambda: session.spans)
    yield from screenshot("library")
    yield from press("correct_word")
    yield from finished()
    assert {(move.name, move.guessed) for move in session.moves} >= {("jump", True), ("jump", False)}
    yield from press("show_move")
    yield from finished()
    assert session.page == "SEARCH" and search.results
    yield from screenshot("move")
    invoke("search", words="swim")
    yield from finished()
    assert not search.results
    yield from screenshot("nothing")


def rebuilt():
    """A library whose index is out of date shows the rebuilding, though no button started it, and X stops that."""
    background = sys.modules[f"{MODULE}.jobs.background"]
    with closing(sqlite3.connect(shutil.copy("/io/sample.phrasebook", "/io/old.phrasebook"))) as file, file:
        file.execute("UPDATE data SET value = zeroblob(8) WHERE kind = 'edges'")
    window.scene.phrasebook.library = "/io/old.phrasebook"
    yield from until(background.reporting)
    worker = sys.modules[f"{MODULE}.jobs.worker"]._worker
    invoke("cancel")
    assert worker.process.poll() is not None and not background.reporting()
    invoke("refresh_library")
    yield from finished()
    assert "jump" in bpy.context.window_manager.phrasebook.moves


def bridged():
    scene = window.scene
    scene.phrasebook.library = "/io/sample.phrasebook"
    bpy.context.window_manager.phrasebook.page = "GENERATE"
    scene.use_preview_range, scene.frame_preview_start, scene.frame_preview_end = True, 50, 70
    yield from event("MOUSEMOVE", "NOTHING", 500, 400)
    invoke("bridge")
    yield from screenshot("bridge")
    yield from drag((455, 361), (455, 361))  # OK
    yield from finished()
    assert "Bridge" in bpy.context.object.animation_data.nla_tracks
    yield from undo()
    yield 0.5
    assert "Bridge" not in bpy.data.actions and bpy.context.object.animation_data.action
    window.scene.use_preview_range, bpy.context.window_manager.phrasebook.page = False, "SEGMENT"


def directed():
    """A moved mark is caught up with by a click, and an edit to a field is performed by itself, as one undo."""

    def words():
        return [move.cue.words for move in sys.modules[f"{MODULE}.scene.cues"].moves_of(bpy.context.object)]

    door = bpy.data.objects.new("Door", None)
    window.scene.collection.objects.link(door)
    door.location, window.scene.phrasebook.generate.seed = (1, -3, 0), 1
    window.scene.phrasebook.generate.keep_seed = True
    window.scene.phrasebook.generate.words = "walk to the door, wave, then jump"
    yield from until(lambda: "Door" in bpy.context.window_manager.phrasebook.understanding[0].name)
    yield from press("generate")
    yield from finished()
    door.location = (-1, -3, 0)
    yield from screenshot("moved")
    yield from press("update")
    yield from finished()
    yield from press("choose_move", "move=1")
    assert abs(bpy.context.object.pose.bones["hips"].head.x + 1) < 0.1
    bpy.context.window_manager.phrasebook.moves_list.words = "run"
    yield from until(lambda: words()[1] == "run")
    yield from screenshot("changed")
    yield from undo()
    yield 0.5
    assert words() == ["walk to Door", "wave", "jump"] and markers()[1:] == ["wave", "jump"]
    bpy.data.objects["Door"].hide_set(True)


def deleted_during_preview():
    window.scene.phrasebook.library = "/io/sample.phrasebook"
    invoke("search", words="jump")
    yield from finished()
    invoke("preview")
    while not sys.modules[f"{MODULE}.jobs.running"].busy().doing.startswith("Previewing"):
        yield 0.05
    bpy.data.batch_remove([bpy.context.object])
    yield from finished()


def steps():
    bpy.ops.extensions.package_install_files(filepath="/io/phrasebook.zip", repo="user_default", enable_on_install=True)
    bpy.data.batch_remove(bpy.data.objects[:])
    area, region = sidebar()
    area.spaces[0].show_region_ui = True
    area.spaces[0].region_3d.view_location, area.spaces[0].region_3d.view_distance = (0.6, -2.2, 0.9), 5.5
    yield 1.0
    region.active_panel_category = "Phrasebook"
    yield from turn_to("SEARCH")
    yield from screenshot("empty")
    yield from turn_to("SEGMENT")

    yield from press("load_sample")
    yield from finished()
    yield from press("segment")
    yield from finished()
    assert markers() == ["A", "B", "C", "D"]
    yield from event("Z", "PRESS", area.x + 200, area.y + 200, ctrl=True)
    yield 0.5
    assert (markers(), len(bpy.context.object.animation_data.nla_tracks)) == ([], 0), "one undo takes it all back"
    assert "groupings" not in bpy.context.object.animation_data.action["phrasebook_notes"]
    yield from turn_to("GENERATE")
    yield from until(lambda: len(bpy.context.window_manager.phrasebook.understanding) == 3)
    yield from press("generate")
    yield from finished()
    assert markers() == ["run", "wave", "jump", "jump"]
    yield from screenshot("generated")
    yield from event("MOUSEMOVE", "NOTHING", 500, 400)
    invoke("edit_sentence")
    yield from screenshot("sentence")
    for kind, letter in (("END", ""), ("SPACE", " "), *((letter.upper(), letter) for letter in "now")):
        yield from event(kind, "PRESS", 500, 400, unicode=letter) if letter else event(kind, "PRESS", 500, 400)
        yield from event(kind, "RELEASE", 500, 400)
    yield from confirm()  # the field
    yield from drag((640, 334), (640, 334))  # OK
    assert window.scene.phrasebook.generate.words == "run, wave, then jump twice now"
    yield from directed()
    yield from turn_to("SEARCH")
    yield from press("search")
    yield from finished()
    assert bpy.context.scene.phrasebook.search.results[0].words == "jump"
    yield from screenshot("found")

    pose = [bone.matrix_basis.copy() for bone in bpy.context.object.pose.bones]
    yield from press("choose_result", "result=1")
    yield 1.5
    assert bpy.context.scene.phrasebook.search.result == 1
    assert pose != [bone.matrix_basis for bone in bpy.context.object.pose.bones]
    yield from event("ESC", "PRESS", area.x + 200, area.y + 200)
    yield from finished()
    assert pose == [bone.matrix_basis for bone in bpy.context.object.pose.bones]

    bpy.context.object.animation_data.action = bpy.data.actions["Synthetic performer"]
    yield from turn_to("SEGMENT")
    yield from press("name_take")
    yield from finished()
    assert markers() == ["walk", "jump", "wave", "run"]
    bpy.context.scene.frame_set(112)
    bpy.context.scene.phrasebook.library = str(
        shutil.copy(bpy.context.scene.phrasebook.library, "/io/sample.phrasebook")
    )
    yield from screenshot("narrow")
    yield from drag((area.x + 400, area.y - 1), (area.x + 400, area.y + 70))
    yield from screenshot("named")

    yield from event("MOUSEMOVE", "NOTHING", 500, 400)
    invoke("split_into_actions")
    yield from confirm()
    assert {"Walk_01", "Jump_01", "Wave_01", "Run_01"} <= set(bpy.data.actions.keys())

    yield from edited_keys()
    yield from bridged()
    yield from offered_rate()

    bpy.ops.export_scene.fbx(
        filepath="/io/takes/Greeting.fbx", bake_anim_use_all_actions=False, bake_anim_use_nla_strips=False
    )
    bpy.context.scene.phrasebook.library = "/io/new.phrasebook"
    invoke("add_folder", directory="/io/takes/")
    yield from confirm()
    assert bpy.context.window_manager.phrasebook.clips["Greeting"].words == "Greeting", (
        "Blender itself imports in the background"
    )
    for interruption in (escape, undo, disable, load):
        yield from interrupted(interruption)
    invoke("train")
    yield from screenshot("progress")
    yield from finished()
    assert bpy.context.window_manager.phrasebook.trained
    sidebar()[1].active_panel_category = "Phrasebook"
    yield 0.3
    yield from turn_to("LIBRARY")
    yield from unlabelled()
    yield from rebuilt()
    window.scene.phrasebook.library = "/io/new.phrasebook"
    for operator in ("find_unnamed", "check_rig"):
        invoke(operator)
        yield from finished()
    for number, names in enumerate([("uses", "many", "method", "unnamed"), ("rig",)]):
        show_only(*names)
        yield from screenshot(f"panels{number}")
    yield from deleted_during_preview()


def tick(running=steps()):  # noqa: B008
    try:
        return next(running)
    except StopIteration:
        Path("/io/passed").touch()
    except Exception:
        traceback.print_exc()
        list(screenshot("failure"))
    sys.modules[f"{MODULE}.jobs.worker"].stop()
    os._exit(0)


bpy.app.timers.register(tick, first_interval=1.0, persistent=True)
