import os
import shutil
import subprocess
from pathlib import Path

from support.motions import write_take
from support.shared import ROOT, SHARED, lacking


def test_a_new_user_clicks_through(tmp_path):
    """Leaves its screenshots in .build/screenshots."""
    launcher = SHARED / "window" / "blender-window"
    if not (launcher.exists() and "PHRASEBOOK_ZIP" in os.environ and os.geteuid() == 0):
        lacking("the real Blender window of ../shared/window, root, and to be run by build.py")
    shutil.copy(os.environ["PHRASEBOOK_ZIP"], tmp_path / "phrasebook.zip")
    shutil.copy(Path(__file__).with_name("click_through.py"), tmp_path)
    for number in range(3):
        write_take(tmp_path / "takes" / f"{number}.bvh", "jump", number)
    result = subprocess.run(
        ["bash", launcher, tmp_path, "click_through.py"],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    (pictures := ROOT / ".build" / "screenshots").mkdir(exist_ok=True)
    for picture in tmp_path.glob("*.png"):
        shutil.copy(picture, pictures)
    assert "Traceback" not in result.stdout, result.stdout[-4000:]
    assert (tmp_path / "passed").exists(), result.stdout[-4000:]
