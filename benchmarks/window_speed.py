"""How soon the window appears, and its longest stall while a large library is being indexed.

    python benchmarks/window_speed.py LIBRARY NEW_PHOTOS

LIBRARY is one that growth.py built. NEW_PHOTOS is any folder of real photos; it is
added during the run and taken out again.
"""

import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path
from statistics import median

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
RUN_SECONDS, TICK_MILLISECONDS = 15, 5


def seconds_to_appear(program, library):
    started = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-c", WATCH + program, library], stdout=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        return time.perf_counter() - started


def stalls(library, photos):
    from PySide6.QtCore import QEventLoop, QTimer
    from PySide6.QtWidgets import QApplication

    from photoseeker.ui.common.theme import apply_theme
    from photoseeker.ui.window import MainWindow

    app, ticks, stages = QApplication(), [], set()
    apply_theme("light")
    window = MainWindow(library)
    window.show()
    window.bridge.working.connect(lambda work: stages.add(work.progress and work.progress.stage))
    window.session.scan([photos])
    bar = window.results.grid.verticalScrollBar()

    def tick():
        ticks.append(time.perf_counter())
        if len(ticks) % 8 == 0:
            bar.setValue((bar.value() + 997) % (bar.maximum() + 1))

    timer = QTimer(interval=TICK_MILLISECONDS, timeout=tick)
    QTimer.singleShot(200, timer.start)
    while "embedding" not in stages:
        QTimer.singleShot(500, (loop := QEventLoop()).quit)
        loop.exec()
    window.session.chat.ask("photos from 2015")
    QTimer.singleShot(RUN_SECONDS * 1000, window.close)
    app.exec()
    assert window.session.chat.turns[0].answer
    return window.session.state.photos, sorted(b - a for a, b in pairwise(ticks))


def main(library, photos):
    pairs = [[seconds_to_appear(program, library) for program in (EMPTY, OURS)] for _ in range(9)]
    empty, ours = map(median, zip(*pairs, strict=True))
    print(f"appears in {ours:.3f} s; an empty window in {empty:.3f} s ({ours / empty:.2f}x)")
    count, gaps = stalls(library, photos)
    print(f"{count:,} photos: longest stalls {[round(1000 * gap) for gap in gaps[-3:]]} ms")
    forget = ["index", photos, "--forget", "--library", library]
    subprocess.run([sys.executable, "-m", "photoseeker", *forget], check=True, capture_output=True)


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
