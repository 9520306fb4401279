"""One question from the arguments, or many from standard input."""

import sys
from collections.abc import Callable, Iterator

from photoseeker.cli.output import emit, remark
from photoseeker.errors import PhotoSeekerError, for_terminal
from photoseeker.text import as_text


def _lines() -> Iterator[str]:
    """Each line as soon as it comes, so that a script can wait for each reply."""
    for line in sys.stdin.buffer:
        if b"\0" in line:
            raise PhotoSeekerError("The questions are in UTF-16, or are no text; send UTF-8.")
        yield as_text(line).rstrip("\r\n")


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
