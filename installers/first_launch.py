"""What the desktop entry runs: the set-up behind a progress window if need be, then the app."""

import hashlib
import os
import queue
import re
import subprocess
import sys
import threading
import tkinter
import traceback
from pathlib import Path
from tkinter import font, messagebox, ttk

from photoseeker.setup import llama_builds
from photoseeker.setup.environment import Environment, steps
from photoseeker.setup.machine import NO_WINDOW, home, this_machine
from photoseeker.setup.pip_steps import SetupFailed, only_one

PACKAGE = Path(__file__).resolve().parent
WHEELS = PACKAGE / "wheels"
ABOUT = (
    "This happens once, and downloads up to 4 GB. You can close this window; "
    "it carries on from there the next time."
)
WIDTH, LAST_WORDS = 460, 600


class ProgressWindow:
    def __init__(self, setup: Environment) -> None:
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
            self._setup.set_up(lambda *news: self._news.put(news))
            self._news.put(None)
        except (SetupFailed, OSError) as error:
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
            self._title["text"] = f"Step {news[0] + 1} of {len(self._setup.steps)}: {news[1]}"
            if part := re.fullmatch(r"Downloading (\w+)-\S+ (\(.+\))", news[2]):
                self._detail["text"] = f"Downloading {part[1]} {part[2]}"
            elif news[2].startswith("Installing"):
                self._detail["text"] = "Unpacking, which can take a few minutes"
        self.root.after(100, self._show_news)


def _tell(problem: str) -> None:
    """Whoever double-clicked has no terminal to read it in."""
    tkinter.Tk().withdraw()
    messagebox.showerror("PhotoSeeker", "PhotoSeeker could not start.", detail=problem)


def _environment() -> Environment:
    app = next(WHEELS.glob("photoseeker-*.whl"))
    todo = steps(this_machine(), "web", ["--force-reinstall", str(app)], WHEELS)
    return Environment(home() / "runtime", todo, hashlib.sha256(app.read_bytes()).hexdigest())


def _open_on_windows(command: list[str]) -> int:
    """It has no exec, so this process stays, and can say why the app ended."""
    with (home() / "launch.log").open("w+b") as log:
        quiet = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
        if status := subprocess.call(command, creationflags=NO_WINDOW, **quiet):  # type: ignore[arg-type]
            log.seek(0)
            said = log.read().decode(errors="replace").strip()[-LAST_WORDS:]
            _tell(said or f"It ended with the code {status:#x}.")
    return status


def main() -> int:
    setup = _environment()
    if not setup.is_complete:
        with only_one(home() / "runtime.lock") as is_alone:
            if is_alone:
                ProgressWindow(setup).root.mainloop()
                setup.pip.stop()
        if not setup.is_complete:
            return 1
    llama_builds.start(setup.python)
    command = [str(setup.python), "-I", "-m", "photoseeker", *sys.argv[1:]]
    if os.name != "nt":
        os.execv(command[0], command)
    return subprocess.call(command) if sys.argv[1:] else _open_on_windows(command)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Exception:
        _tell(traceback.format_exc()[-LAST_WORDS:])
        raise
