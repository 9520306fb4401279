"""What the desktop entry runs: the set-up behind a progress window if need be, then the app."""

import os
import queue
import re
import subprocess
import sys
import threading
import tkinter
from pathlib import Path
from tkinter import font, ttk
from typing import BinaryIO

import bootstrap

PACKAGE = Path(__file__).resolve().parent
ABOUT = (
    "This happens once, and downloads up to 4 GB. You can close this window; "
    "it carries on from there the next time."
)
STEPS, WIDTH = 3, 460


class ProgressWindow:
    def __init__(self, setup: bootstrap.Setup) -> None:
        self._setup, self._news = (
            setup,
            queue.SimpleQueue[tuple[int, str, str] | Exception | None](),
        )
        self.root = tkinter.Tk(className="photoseeker")
        self.root.title("PhotoSeeker")
        self.root.resizable(False, False)
        self.root.iconphoto(True, tkinter.PhotoImage(file=PACKAGE / "photoseeker.png"))
        if sys.platform == "linux":
            ttk.Style().theme_use("clam")
            ttk.Style().configure(".", background="#f6f7f9")
            ttk.Style().configure("TProgressbar", background="#1f6feb", troughcolor="#d5d9e0")
        frame, family = ttk.Frame(self.root, padding=24), font.nametofont("TkDefaultFont")["family"]
        frame.pack()
        self._title, self._detail = ttk.Label(frame, wraplength=WIDTH), ttk.Label(frame)
        self._bar = ttk.Progressbar(frame, length=WIDTH, mode="indeterminate")
        self._retry = ttk.Button(frame, text="Try Again", command=self._start)
        heading = ttk.Label(frame, text="Setting up PhotoSeeker", font=(family, 15, "bold"))
        about = ttk.Label(frame, text=ABOUT, wraplength=WIDTH)
        for part in (heading, about, self._title, self._bar, self._detail):
            part.pack(anchor="w", pady=5)
        self._start()
        self._show_news()

    def _start(self) -> None:
        self._retry.pack_forget()
        self._title["text"] = "Preparing…"
        self._bar.start(15)
        threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        try:
            self._setup.run(lambda *news: self._news.put(news))
            self._news.put(None)
        except (bootstrap.SetupFailed, OSError) as error:
            self._news.put(error)

    def _show_news(self) -> None:
        while not self._news.empty():
            news = self._news.get()
            if news is None:
                self.root.destroy()
                return
            if isinstance(news, Exception):
                self._bar.stop()
                self._title["text"], self._detail["text"] = str(news), ""
                self._retry.pack(anchor="e")
                continue
            self._title["text"] = f"Step {news[0] + 1} of {STEPS}: {news[1]}"
            if part := re.fullmatch(r"Downloading (\w+)-\S+ (\(.+\))", news[2]):
                self._detail["text"] = f"Downloading {part[1]} {part[2]}"
            elif news[2].startswith("Installing"):
                self._detail["text"] = "Unpacking, which can take a few minutes"
        self.root.after(100, self._show_news)


def _lock(file: BinaryIO) -> bool:
    """A second double-click must not start a second set-up."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True


def main() -> int:
    setup = bootstrap.for_package(PACKAGE)
    if not setup.is_complete:
        setup.folder.parent.mkdir(parents=True, exist_ok=True)
        with setup.folder.with_suffix(".lock").open("ab") as lock:
            if _lock(lock):
                ProgressWindow(setup).root.mainloop()
                setup.stop()
        if not setup.is_complete:
            return 1
    command = [str(setup.python), "-I", "-m", "photoseeker", *sys.argv[1:]]
    if os.name != "nt":
        os.execv(command[0], command)
    return subprocess.call(command, creationflags=bootstrap.NO_WINDOW)


if __name__ == "__main__":
    sys.exit(main())
