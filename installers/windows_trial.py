"""What under_wine.sh has the Windows build do. It also runs on Windows itself.

python installers/windows_trial.py SAMPLES    scikit-image's data folder
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image

from photoseeker.library.neighbours import Graph

PHOTOS = {
    "Pictures/打ち上げ/rocket.jpg": ("rocket.jpg", "2021:06:05 10:00:00"),
    "Pictures/打ち上げ/猫.jpg": ("chelsea.png", "2021:06:05 12:00:00"),
    "Breakfast/cup.jpg": ("coffee.png", "2021:08:01 09:00:00"),
    "Breakfast/other cat.jpg": ("chelsea.png", "2021:08:01 09:30:00"),
    "AppData/cache.jpg": ("astronaut.png", "2021:08:02 09:00:00"),
}
QUESTION, PATIENCE_SECONDS = "cats from the day we saw the rocket", 240


def expect(what: str, got: object, wanted: object) -> None:
    if got != wanted:
        sys.exit(f"FAILED {what}: {got!a}, not {wanted!a}")
    print(f"ok     {what}", flush=True)


def command(*arguments: object) -> str:
    line = [sys.executable, "-m", "photoseeker", *map(str, arguments)]
    return subprocess.check_output(line, stdin=subprocess.DEVNULL, encoding="utf-8")


def names(paths: str) -> list[str]:
    return [Path(line).name for line in paths.splitlines()]


def write_photos(samples: Path, home: Path) -> None:
    for name, (sample, taken) in PHOTOS.items():
        exif = Image.Exif()
        exif[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: taken}
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        Image.open(samples / sample).convert("RGB").save(home / name, exif=exif)
    subprocess.run(["attrib", "+h", home / "AppData"], check=True)


def try_commands(home: Path) -> None:
    report = json.loads(command("index", home, "--json"))
    expect("indexing passes over a hidden folder", (report["photos"], report["embedded"]), (4, 4))
    expect("a piped answer keeps its script", names(command("ask", QUESTION)), ["猫.jpg"])
    found = names(command("ask", "photos in the folder Breakfast"))
    expect("a folder's name is searchable", found, ["cup.jpg", "other cat.jpg"])


def try_graph(folder: Path) -> None:
    vectors, labels = np.eye(4, dtype=np.float32), list("abcd")
    Graph(4, folder / "graph").extend(vectors, labels)
    (graph := Graph(4, folder / "graph")).extend(vectors, labels, at_most=0)
    expect("the graph is saved under a name beyond ASCII", len(graph), 4)


def try_window(home: Path, library: Path) -> None:
    from PySide6.QtWidgets import QApplication, QLabel

    from photoseeker.ui.common.theme import apply_theme
    from photoseeker.ui.launch import main_window

    QApplication.setDesktopSettingsAware(False)  # Wine 8 has no such settings, and Qt aborts.
    app = QApplication([])
    app.setStyle("Fusion")
    apply_theme("light")
    window = main_window(library)

    def shows(text: str, act: Callable[[], object]) -> bool:
        act()
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            app.processEvents()
            if any(text in label.text() for label in window.findChildren(QLabel)):
                return True
            time.sleep(0.05)
        return False

    expect("the window opens the library", shows("4 photo files", window.show), True)
    expect("it answers", shows("1 photo", lambda: window.session.chat.ask(QUESTION)), True)
    window.grab().save("window.png")
    # Wine reports no change below a folder's own entries.
    moved = shows("2 gone", lambda: shutil.move(home / "Breakfast", home.parent))
    expect("it notices a folder moved out", moved, True)
    window.close()


def main(samples: Path) -> None:
    scratch = tempfile.mkdtemp()
    home, data = Path(scratch, "José"), Path(scratch, "données")
    os.environ["PHOTOSEEKER_HOME"] = str(data)
    write_photos(samples, home)
    command("models", "use", "none")
    try_commands(home)
    try_graph(data)
    try_window(home, data / "library")
    shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
