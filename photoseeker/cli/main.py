"""The `photoseeker` command: its arguments, and turning every failure into one sentence."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from datetime import date
from importlib import import_module
from pathlib import Path
from typing import Any

from photoseeker import __version__
from photoseeker.app.log import start_logging
from photoseeker.app.settings import settings_problem
from photoseeker.app.views import EXPORT_KINDS
from photoseeker.errors import for_terminal
from photoseeker.models.hardware import spin_briefly
from photoseeker.wording import printable

INTERRUPTED = 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="photoseeker",
        description="Ask your photos a question and get the complete set. "
        "With no command, opens the window.",
    )
    parser.add_argument("--version", action="version", version=f"photoseeker {__version__}")
    parser.add_argument("--library", type=Path, metavar="DIR", help="the library to use")
    parser.set_defaults(handler="", json=False)
    commands = parser.add_subparsers(metavar="COMMAND")

    def command(
        name: str, handler: str, summary: str, parent: Any = commands
    ) -> argparse.ArgumentParser:
        added: argparse.ArgumentParser = parent.add_parser(name, help=summary, description=summary)
        unset = argparse.SUPPRESS
        added.add_argument(
            "--library", type=Path, metavar="DIR", default=unset, help="the library to use"
        )
        added.add_argument(
            "--json", action="store_true", default=unset, help="print one JSON object a line"
        )
        added.set_defaults(handler=handler)
        return added

    switch = argparse.BooleanOptionalAction
    index = command("index", "library:index", "add or refresh folders")
    index.add_argument("folders", nargs="*", type=Path, metavar="FOLDER", help="default: all known")
    index.add_argument("--text", action=switch, help="read the words in photos, from now on")
    index.add_argument("--faces", action=switch, help="find and group faces, from now on")
    index.add_argument("--model", help="embed with this search model from now on")
    index.add_argument("--forget", action="store_true", help="take the folders out of the library")
    index.add_argument(
        "--forget-offline", action="store_true", help="take out the photos that are offline"
    )
    index.add_argument("--rebuild", action="store_true", help="compute the whole index again")

    index.add_argument("--unpack", action="store_true", help="unpack zipped exports, and add them")
    index.add_argument("--into", type=Path, metavar="DIR", help="default: beside the zip files")

    photos = command("photos", "library:photos", "list the library's files")
    photos.add_argument("--failed", action="store_true", help="only those that could not be read")
    photos.add_argument("--hidden", action="store_true", help="only the hidden ones")
    photos.add_argument("--videos", action="store_true", help="the videos, in place of the photos")

    landmarks = command("landmarks", "library:landmarks", "get the names of parks and landmarks")
    landmarks.add_argument(
        "--download", action="store_true", help="agree to tell GeoNames the library's countries"
    )

    people = command("people", "library:people", "list the people in the library")
    people.add_argument("--name", nargs=2, metavar=("PERSON", "NAME"), help="name one of them")
    people.add_argument("--forget", action="store_true", help="delete all face data")

    ask = command("ask", "questions:ask", "answer a question")
    ask.add_argument("question", nargs="+", help="'-' reads unrelated questions from stdin")
    ask.add_argument("--photo", type=Path, metavar="FILE", help="an example photo")
    ask.add_argument(
        "--region",
        nargs=4,
        type=float,
        metavar=("L", "T", "R", "B"),
        help="the part of the photo that is meant, as fractions",
    )
    ask.add_argument("--follow-up", action="store_true", help="carry on the latest conversation")
    ask.add_argument(
        "--drop", action="store_true", help="answer the latest again, without this part in force"
    )
    ask.add_argument(
        "--new", action="store_true", help="start a conversation that can be followed up"
    )

    plan = command("plan", "questions:plan", "show how a question is read; needs no library")
    plan.add_argument("question", nargs="+", help="'-' reads a question a line from stdin")
    plan.add_argument("--today", type=date.fromisoformat, metavar="DATE", help="as YYYY-MM-DD")

    export = command("export", "export:export", "make a zip, PDF book, web page or slide show")
    export.add_argument("target", type=Path, help="a new .zip, .pdf or .mp4 file, or a folder")
    export.add_argument("question", nargs="*", help="default: the latest conversation's answer")
    export.add_argument("--album", metavar="NAME", help="that album, in place of a question")
    export.add_argument("--format", choices=EXPORT_KINDS, help="default: by the target's ending")
    export.add_argument("--title", default="")
    export.add_argument("--towns", action=switch, default=True, help="name each photo's town")
    export.add_argument("--captions", action=switch, default=True, help="show the captions")
    export.add_argument("--size", type=int, metavar="PIXELS", help="of a zip's photos; 0 is full")
    export.add_argument(
        "--keep-positions", action="store_true", help="leave coordinates in a zip's photos"
    )

    command("undo", "tidying:undo", "take back the latest change to the library")

    home = command("home", "tidying:home", "list or set where you have lived")
    home.add_argument("place", nargs="*")
    home.add_argument("--since", type=date.fromisoformat, metavar="DATE", help="the day of a move")
    home.add_argument("--forget", action="store_true", help="forget the home from that day")

    track = command("track", "tidying:track", "place photos that have no position by a GPX track")
    track.add_argument("file", type=Path)
    track.add_argument("--camera", default="", metavar="NAME", help="only that camera's photos")
    track.add_argument(
        "--ahead", type=int, default=0, metavar="MINUTES", help="how fast the camera's clock was"
    )

    sidecars = command("sidecars", "tidying:sidecars", "write what the library knows as XMP files")
    sidecars.add_argument("folder", nargs="?", type=Path)
    sidecars.add_argument("--beside", action="store_true", help="write them beside the photos")

    models = command("models", "settings:listing", "list, install or choose models")
    actions = models.add_subparsers(metavar="ACTION")
    command("list", "settings:listing", "show the models on offer", actions)
    install = command("install", "settings:install", "download a model", actions)
    install.add_argument("name", help="or 'engine', to set up the graphics card again")
    install.add_argument("--again", action="store_true", help="replace an installed copy")
    use = command("use", "settings:use", "choose the vision model", actions)
    use.add_argument("choice", help="a name, 'auto', 'none', a GGUF file, or a server's address")
    use.add_argument(
        "detail", nargs="?", default="", help="the projector file, or the server's model"
    )

    web = command("web", "settings:web", "show or change whether outside knowledge is used")
    web.add_argument("service", nargs="?", choices=["off", "kiwix", "mediawiki", "ddgs"])
    web.add_argument("address", nargs="?", default="", help="kiwix-serve's, or a wiki's api.php")
    web.add_argument("--contact", default="", help="how a wiki's operators can reach you")
    web.add_argument("--coordinates", action="store_true", help="may send a photo's position")
    web.add_argument("--places", action="store_true", help="may ask Nominatim for a place name")
    web.add_argument("--nominatim", default="", metavar="ADDRESS", help="another Nominatim server")

    command("doctor", "settings:doctor", "try each installed model on this hardware")

    evaluate = command("eval", "evaluate:evaluate", "score a question set in DISBench's layout")
    evaluate.add_argument("folder", type=Path)
    evaluate.add_argument("--queries", type=Path, metavar="FILE", help="another question file")
    evaluate.add_argument("--out", type=Path, metavar="DIR", help="for results and the report")
    evaluate.add_argument("--language", default="all", help="only questions in this language")
    evaluate.add_argument(
        "--ablations", action="store_true", help="also run with each part taken out"
    )
    evaluate.add_argument("--text", action="store_true", help="read the words in the photos")
    evaluate.add_argument("--fresh", action="store_true", help="ignore an earlier run's results")
    evaluate.add_argument(
        "--generate", action="store_true", help="write questions about the library to the folder"
    )
    for asking in (ask, evaluate):
        asking.add_argument("--planner", choices=["rules", "model"])
        asking.add_argument(
            "--send-queries",
            action="store_true",
            help="with outside knowledge on, agree to its queries leaving this machine",
        )
        asking.add_argument(
            "--verify", action=switch, help="let the vision model check doubtful photos"
        )
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    spin_briefly()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a pipe or a file its old code page, which lacks most scripts.
            encoding = "utf-8" if os.name == "nt" and "PYTHONIOENCODING" not in os.environ else None
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    module, _, function = args.handler.partition(":")
    if module:  # The window has its own log, and its own way to tell.
        start_logging("command")
        if problem := settings_problem():
            print(printable(problem), file=sys.stderr)
    try:
        # Only now, so that a command loads nothing but what it needs.
        if not module:
            return int(import_module("photoseeker.ui.launch").open_window(args.library))
        return int(getattr(import_module(f"photoseeker.cli.{module}"), function)(args))
    except KeyboardInterrupt:
        print("Stopped. What was finished is kept; run it again to go on.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:  # `photoseeker photos | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:
        if os.environ.get("PHOTOSEEKER_DEBUG"):
            raise
        bug = f"PhotoSeeker hit a bug ({error!r}); set PHOTOSEEKER_DEBUG=1 to see where."
        print(printable(for_terminal(error) or bug), file=sys.stderr)
        return 1
