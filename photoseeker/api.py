"""The public Python API. Everything else in the package may change between releases."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self

from photoseeker.agent.answer import Answer, Question
from photoseeker.agent.conversation import Conversation
from photoseeker.app.engine import Engine
from photoseeker.errors import PhotoSeekerError
from photoseeker.library.originals import path_to_show
from photoseeker.paths import default_library
from photoseeker.web.consent import Consent
from photoseeker.wording import quoted

__all__ = ["PhotoLibrary", "PhotoSeekerError", "Result", "Video"]


@dataclass(frozen=True)
class Video:
    """`moments` are the seconds at which it shows what was asked for, best first."""

    path: Path
    moments: tuple[float, ...] = ()


@dataclass(frozen=True)
class Result:
    """`photos` is the complete set, in time order; `steps` say how it was found.

    `reading` says how the question was read, and `unsure` whether that is in doubt.
    `unsent_queries` would have gone to another machine, had `send_queries` been given.
    `in_force` has the words for each part that a follow-up would take over.
    """

    photos: tuple[Path, ...]
    sentence: str
    steps: tuple[str, ...]
    notes: tuple[str, ...]
    reading: str = ""
    asks: str = "photos"
    unsure: bool = False
    videos: tuple[Video, ...] = ()
    unsent_queries: tuple[str, ...] = ()
    in_force: tuple[str, ...] = ()


class PhotoLibrary:
    """Use it from one thread, in a `with` block. Bad input raises PhotoSeekerError."""

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self._engine = Engine(Path(folder) if folder else default_library())
        self._conversation = Conversation()

    def index(self, *folders: str | os.PathLike[str]) -> int:
        """Adds or refreshes folders (with none, all). Returns the number of photo files."""
        for _ in self._engine.index([Path(folder) for folder in folders]):
            pass
        return self._engine.file_counts()[0]

    def ask(
        self,
        question: str,
        *,
        planner: Literal["rules", "model"] | None = None,
        verify: bool | None = None,
        send_queries: bool = False,
        follow_up: bool = False,
    ) -> Result:
        """Answers a question. A `follow_up` carries on from the last one; any other starts afresh.

        A follow-up may also be a command, such as "tag them garden".
        With outside knowledge on, `send_queries` agrees to whatever this question sends.
        """
        conversation = self._conversation if follow_up else Conversation()
        return self._answer(Question(question, planner, verify), conversation, send_queries)

    def drop(self, part: str, *, verify: bool | None = None) -> Result:
        """Answers the last question again without one of its `in_force`."""
        question = replace(Question.without(part), verify=verify)
        return self._answer(question, self._conversation, send_queries=False)

    def _answer(self, question: Question, conversation: Conversation, send_queries: bool) -> Result:
        consent, follows = Consent(to_all=send_queries), conversation is self._conversation
        *_, answer = self._engine.ask(question, conversation, consent=consent, may_change=follows)
        self._conversation = conversation
        assert isinstance(answer, Answer)
        library, catalog = self._engine.library, self._engine.catalog()
        moments = answer.final.moments if answer.final else {}
        photos = []
        videos = []
        for row in catalog.rows(answer.ids):
            if catalog.is_video[row]:
                seconds = moments.get(catalog.ids[row], ())
                videos.append(Video(path_to_show(library, catalog, row), seconds))
            else:
                photos.append(path_to_show(library, catalog, row))
        steps = tuple(report.sentence for report in answer.sets)
        how_read = answer.reading, answer.answer_type, answer.is_unsure
        notes, waiting = list(answer.notes), answer.waiting_queries
        for query in waiting:
            notes.append(f"Not sent to {query.service} without send_queries: {quoted(query.text)}.")
        unsent = tuple(query.text for query in waiting)
        found = tuple(photos), answer.sentence, steps, tuple(notes)
        return Result(*found, *how_read, tuple(videos), unsent, answer.in_force)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._engine.close()
