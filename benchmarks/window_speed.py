"""How soon the window appears, and its longest stalls while a large library is being indexed.

    python benchmarks/window_speed.py LIBRARY NEW_PHOTOS

LIBRARY is one that large_library.py or growth.py built. NEW_PHOTOS is any folder of real photos;
it is added during the run and taken out again. Their thumbnails are painted in place of the
library's generated ones, which are tiny.
"""

import subprocess
import sys
import tempfile
import time
from datetime import datetime
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median

from photoseeker.app.requests.events import CorrectTime
from photoseeker.indexing.thumbnails import render

# Each prints a line at its window's first paint.
WATCH = """
import os, sys
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication, QMainWindow
class Watch(QObject):
    def eventFilter(self, target, event):
        if event.type() == QEvent.Type.Paint:
            print(flush=True)
            os._exit(0)
        return False
show, watch = QMainWindow.show, Watch()
QMainWindow.show = lambda window: (window.installEventFilter(watch), show(window))
"""
EMPTY = "app = QApplication(); w = QMainWindow(); w.resize(1280, 800); w.show(); app.exec()"
OURS = "from photoseeker.cli.main import main; main(['--library', sys.argv[1]])"
RUN_SECONDS, TICK_MILLISECONDS = 12, 5


class RealThumbnails:
    def __init__(self, photos, folder):
        self._paths = []
        for number, photo in enumerate(sorted(photos.rglob("*.jpg"))[:200]):
            self._paths.append(folder / f"{number}.jpg")
            self._paths[-1].write_bytes(render(photo, True, None).thumbnail)

    def path(self, photo_id):
        return self._paths[int(photo_id[:6], 16) % len(self._paths)]

    to_show = path


def seconds_to_appear(program, library):
    started = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-c", WATCH + program, library], stdout=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        return time.perf_counter() - started


def explore_gestures(window):
    """Each is called with a count, some 25 times a second."""
    from PySide6.QtWidgets import QScrollArea

    gallery = window.session.gallery
    bar = window.explore.findChild(QScrollArea).verticalScrollBar()

    def come_and_go(elsewhere, count):
        if count % 10 == 0:
            (gallery.show_home if count % 20 else elsewhere)()

    def scroll(count):
        if count == 1:
            gallery.show_home()
            for shelf in window.explore.shelves.values():
                shelf.more.click()
        bar.setValue((bar.value() + 120) % (bar.maximum() + 1))

    def zoom(count):
        if count % 20 == 1:
            gallery.show_library(("year", "month", "day")[count // 20 % 3])

    return {
        "opening Explore": partial(come_and_go, gallery.show_people),
        "between Explore and All Photos": partial(come_and_go, gallery.show_everything),
        "scrolling Explore": scroll,
        "zooming out": zoom,
    }


def grid_gestures(window):
    from PySide6.QtCore import QPoint, Qt
    from PySide6.QtTest import QTest

    pane, left = window.results, Qt.MouseButton.LeftButton
    bar = pane.grid.verticalScrollBar()

    def scrub(count):
        point = QPoint(20, count * 7 % pane.scrubber.height())
        QTest.mouseClick(pane.scrubber, left, pos=point)

    def scroll(count):
        bar.setValue((bar.value() + 120) % (bar.maximum() + 1))

    def resize(count):
        pane.bar.slider.setValue(70 + count * 15 % 270)

    def list_again(count):
        """As each batch of new files makes it do."""
        scroll(count)
        if count % 40 == 1:
            window.session.change(CorrectTime(pane.grid.ids[0], datetime(2030, 1, 1 + count % 7)))

    def scrub_small(count):
        pane.bar.slider.setValue(70)
        scrub(count)

    return {
        "scrolling": scroll,
        "scrubbing": scrub,
        "sizing": resize,
        "smallest": scrub_small,
        "listing again": list_again,
    }


def stalls(library, photos, scratch):
    from PySide6.QtCore import QEventLoop, QTimer
    from PySide6.QtWidgets import QApplication

    from photoseeker.ui.common.theme import apply_theme
    from photoseeker.ui.launch import main_window

    app, ticks, stages, listings = QApplication(), [], [], []
    apply_theme("light")
    window = main_window(library)
    window.thumbnails.files = RealThumbnails(photos, scratch)
    side = window.results.bar.slider.value()
    window.resize(1440, 900)
    window.show()
    window.bridge.working.connect(lambda work: stages.append(work.progress and work.progress.stage))
    window.bridge.gallery_changed.connect(lambda: listings.append(None))

    def run(gesture, is_over):
        def tick():
            ticks.append(time.perf_counter())
            if len(ticks) % 8 == 0:
                gesture(len(ticks) // 8)
            if is_over():
                loop.quit()

        ticks.clear()
        loop, timer = QEventLoop(), QTimer(interval=TICK_MILLISECONDS, timeout=tick)
        timer.start()
        loop.exec()
        timer.stop()
        longest = sorted(round(1000 * (b - a)) for a, b in pairwise(ticks))[-3:]
        after = f"{ticks[-1] - ticks[0]:.1f} s, then {stages[-1] if stages else None}"
        return f"longest stalls {longest} ms in {after}, {len(listings)} listings so far"

    def run_each(gestures):
        for name, gesture in gestures.items():
            print(f"{name}:", run(gesture, lambda: ticks[-1] - ticks[0] > RUN_SECONDS))

    def wait(count):
        pass

    app.processEvents()
    explore = window.session.explore
    print("to the first tiles:", run(wait, lambda: explore.tiles))
    explore.make(is_indexing=False)
    print("making tiles:", run(wait, lambda: not explore.is_making), f"{len(explore.tiles)} tiles")
    window.session.scan([photos])
    print("finding files:", run(wait, lambda: "embedding" in stages))
    run_each(explore_gestures(window))
    window.session.gallery.show_everything()
    print("opening All Photos:", run(wait, lambda: not window.session.gallery.exhibit.waiting))
    run_each(grid_gestures(window))
    print(f"{len(window.results.grid.ids):,} photos")
    window.results.bar.slider.setValue(side)
    window.close()


def main(library, photos):
    pairs = [[seconds_to_appear(program, library) for program in (EMPTY, OURS)] for _ in range(9)]
    empty, ours = map(median, zip(*pairs, strict=True))
    print(f"appears in {ours:.3f} s; an empty window in {empty:.3f} s ({ours / empty:.2f}x)")
    with tempfile.TemporaryDirectory() as scratch:
        stalls(library, photos, Path(scratch))
    forget = ["index", photos, "--forget", "--library", library]
    subprocess.run([sys.executable, "-m", "photoseeker", *forget], check=True, capture_output=True)


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
