"""The terminal: questions come from stdin, results go to stdout, and remarks to stderr."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import Any, TypeVar

from tqdm import tqdm

from photoseeker.errors import PhotoSeekerError, for_terminal
from photoseeker.library.library import Library
from photoseeker.paths import default_library
from photoseeker.progress import Progress
from photoseeker.text import as_text
from photoseeker.wording import printable

Result = TypeVar("Result")


def library_folder(args: Namespace) -> Path:
    return Path(args.library or default_library()).expanduser()


def existing_library(args: Namespace) -> Path:
    folder = library_folder(args)
    if not Library.exists(folder):
        raise PhotoSeekerError(
            f"The library in {folder} has no photos yet; add a folder first (photoseeker "
            "index FOLDER)."
        )
    return folder


def emit(record: dict[str, Any]) -> None:
    print(json.dumps(record), flush=True)


def say(text: str) -> None:
    print(printable(text), flush=True)


def remark(text: str) -> None:
    tqdm.write(printable(text), file=sys.stderr)


def show_notices(library: Library) -> None:
    for notice in dict.fromkeys(library.notices):
        remark(notice)
    library.notices.clear()


def with_bars(work: Generator[Progress, None, Result] | Iterator[Progress]) -> Result:
    """Runs the work to its end, with one bar for each stage that has a total."""
    bar, label = None, ""
    try:
        while True:
            progress = next(work)
            if progress.label != label:
                if bar:
                    bar.close()
                bar, label = None, progress.label
            if progress.total and bar is None:
                is_bytes, is_terminal = progress.stage == "downloading", sys.stderr.isatty()
                bar = tqdm(
                    desc=label,
                    total=progress.total,
                    initial=progress.done,
                    unit="B" if is_bytes else " photos" if progress.stage != "preparing" else "",
                    unit_scale=is_bytes,
                    mininterval=0.2 if is_terminal else 10,
                )
            if bar is not None:
                bar.update(progress.done - bar.n)
    except StopIteration as end:
        result: Result = end.value
        return result
    finally:
        if bar is not None:
            bar.close()
        if isinstance(work, Generator):
            work.close()


def with_sentence(work: Iterator[Progress | str]) -> str:
    """For work that yields its progress, and at last a sentence."""

    def progress() -> Generator[Progress, None, str]:
        sentence = ""
        for news in work:
            if isinstance(news, str):
                sentence = news
            else:
                yield news
        return sentence

    return with_bars(progress())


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
