"""Fetching the parks and landmarks of the library's countries."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from photoseeker.app.engine import Engine
from photoseeker.errors import PhotoSeekerError
from photoseeker.progress import Progress
from photoseeker.search.where import countries_without_landmarks
from photoseeker.web import landmark_files
from photoseeker.wording import listed


def missing(engine: Engine) -> dict[str, str]:
    """Their names, by code."""
    return countries_without_landmarks(engine.catalog(), engine.gazetteer)


def consent_question(names: Sequence[str]) -> str:
    host = urlsplit(landmark_files.server()).netloc
    return (
        f"Download the parks and landmarks of {listed(names)} from {host}? That tells the server "
        "which countries your photos are from. No photo, position or question is sent."
    )


def fetch(engine: Engine, agreed: Sequence[str]) -> Iterator[Progress]:
    """Of the countries with those codes, and no other. A bad file does not stop the rest."""
    wanted = {country: name for country, name in missing(engine).items() if country in agreed}
    problems = []
    for country, name in wanted.items():
        with TemporaryDirectory() as scratch:
            try:
                yield from landmark_files.download(country, name, archive := Path(scratch, "zip"))
                yield Progress("preparing", f"Learning the landmarks of {name}")
                engine.gazetteer.landmarks.learn(country, archive)
            except landmark_files.Unreachable:
                raise
            except PhotoSeekerError as error:
                problems.append(str(error))
            except ValueError:
                problems.append(f"The landmarks of {name} arrived damaged; try again.")
    if problems:
        arrived = f"Those of {len(wanted) - len(problems)} of the {len(wanted)} countries arrived."
        raise PhotoSeekerError(" ".join([*problems[:3], arrived]))
