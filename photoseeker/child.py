"""A helper process that trades pickled messages with its parent, and dies with it.

Plain subprocesses, not multiprocessing: that would re-import the caller's main script.
"""

import contextlib
import logging
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable
from typing import IO, Any

from photoseeker.cooperation import take

LONGEST_LOG_LINE, LAST_LINES = 2000, 200
# Else a program that sets up no log would have every child's remarks on its own stderr.
logging.getLogger("photoseeker").addHandler(logging.NullHandler())


class ChildDied(Exception):
    """The process ended without being asked to."""


class Ended:
    """The last message from every child."""


def _pump(stream: IO[bytes], deliver: Callable[[Any], None]) -> None:
    """Unpickling can raise anything, and whoever waits for a message must hear of the end."""
    try:
        while True:
            deliver(pickle.load(stream))
    except (EOFError, OSError, ValueError, pickle.UnpicklingError):
        pass  # The other process has gone.
    except Exception:
        logging.getLogger(__name__).exception("A message could not be read")
    finally:
        deliver(Ended())


def _log_lines(stream: IO[bytes], module: str, latest: deque[str]) -> None:
    with stream, contextlib.suppress(OSError, ValueError):
        while line := stream.readline(LONGEST_LOG_LINE):
            latest.append(line.decode(errors="replace").rstrip())
            logging.getLogger(module).warning("%s", latest[-1])
            if os.environ.get("PHOTOSEEKER_DEBUG"):
                print(latest[-1], file=sys.stderr)


class Child:
    """Runs the function `serve` of a module. `deliver`, if given, is called on a reader thread.

    What the child prints goes to this process's log.
    """

    def __init__(self, module: str, deliver: Callable[[Any], None] | None = None) -> None:
        self._inbox: queue.Queue[Any] = queue.Queue()
        self._sending = threading.Lock()
        self._process = subprocess.Popen(
            # -P: a script in the user's current folder must not shadow an import.
            # Not -m: messages would be pickled as classes of __main__.
            [sys.executable, "-P", "-X", "faulthandler", "-c", f"import {module} as m; m.serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._reader = threading.Thread(
            target=_pump, args=(self._process.stdout, deliver or self._inbox.put), daemon=True
        )
        self._reader.start()
        self._latest: deque[str] = deque(maxlen=LAST_LINES)
        self._logger = threading.Thread(
            target=_log_lines, args=(self._process.stderr, module, self._latest), daemon=True
        )
        self._logger.start()

    @property
    def pid(self) -> int:
        return self._process.pid

    def send(self, message: object) -> None:
        """A dead child is reported by the receiving side, so sending to one is no error."""
        assert self._process.stdin
        with self._sending, contextlib.suppress(OSError, ValueError):
            self._process.stdin.write(pickle.dumps(message))
            self._process.stdin.flush()

    def receive(self, timeout: float | None = None) -> Any:
        message = take(self._inbox, timeout)
        if isinstance(message, Ended):
            self._inbox.put(message)
            raise ChildDied
        return message

    def last_words(self) -> str:
        """Ends the child, and gives what it last printed."""
        self.kill()
        self._logger.join(timeout=2)
        return "\n".join(self._latest)

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        self._reader.join(timeout=2)
        for stream in (self._process.stdin, self._process.stdout):
            with contextlib.suppress(OSError):
                assert stream
                stream.close()


class Parent:
    """The child's end. `notice` sees each message on arrival, even while the child is busy."""

    def __init__(self, notice: Callable[[Any], None] = lambda message: None) -> None:
        # Ctrl+C reaches the whole process group; the parent decides what it means.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        self._out = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # Native libraries print to stdout.
        self._sending = threading.Lock()
        self.inbox: queue.Queue[Any] = queue.Queue()

        def deliver(message: Any) -> None:
            if isinstance(message, Ended):
                os._exit(0)
            notice(message)
            self.inbox.put(message)

        incoming = os.fdopen(os.dup(0), "rb")
        # On Windows, loading a library can touch stdin, and waits while another thread reads it.
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        threading.Thread(target=_pump, args=(incoming, deliver), daemon=True).start()

    def send(self, message: object) -> None:
        with self._sending:
            self._out.write(pickle.dumps(message))
            self._out.flush()
