"""Results go to stdout; progress and remarks to stderr."""

import json
import sys
from argparse import Namespace
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any, TypeVar

from tqdm import tqdm

from photoseeker.errors import PhotoSeekerError
from photoseeker.library.library import Library
from photoseeker.paths import default_library
from photoseeker.progress import Progress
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
