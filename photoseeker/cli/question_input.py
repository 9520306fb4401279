"""One question from the arguments, or many from standard input."""

import json
import sys
from collections.abc import Callable, Iterator

from photoseeker.cli.output import emit, remark
from photoseeker.errors import for_terminal


def _lines() -> Iterator[str]:
    """UTF-8 line by line, so a script can wait for each reply; UTF-16 as PowerShell writes it."""
    stream = sys.stdin.buffer
    first = stream.readline()
    if json.detect_encoding(first).startswith("utf-16") and first[:2] in (b"\xff\xfe", b"\xfe\xff"):
        yield from (first + stream.read()).decode("utf-16", "replace").splitlines()
        return
    while first:
        yield first.decode("utf-8-sig", "replace").rstrip("\r\n")
        first = stream.readline()


def each_question(text: str, answer: Callable[[str], None], as_json: bool) -> None:
    if text != "-":
        return answer(text)
    for line in _lines():
        try:
            answer(line)
        except BrokenPipeError:
            raise
        except Exception as error:  # One question must not cost the others their replies.
            message = for_terminal(error) or f"PhotoSeeker hit a bug ({error!r})."
            if as_json:
                emit({"question": line, "photos": [], "steps": [], "error": message})
            else:
                remark(message)
    return None
