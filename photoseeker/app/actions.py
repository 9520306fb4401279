"""Everything that the window can ask the worker for. Each public method is one request."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import numpy as np

from photoseeker.agent.answer import Answer, Event, Question, Status
from photoseeker.agent.asker import with_marks
from photoseeker.agent.conversation import Conversation
from photoseeker.agent.knowledge import library_sets
from photoseeker.app import browsing, doctor, export, model_choice
from photoseeker.app.engine import Engine
from photoseeker.app.people_actions import PeopleActions
from photoseeker.app.settings import Settings, save_settings
from photoseeker.app.suggestions import suggestions
from photoseeker.app.views import EventEntry, MapData, Offer, PhotoDetails, Shown
from photoseeker.errors import PhotoSeekerError
from photoseeker.library.catalog import NO_EVENT, Catalog
from photoseeker.library.index import to_seconds
from photoseeker.library.words import Words
from photoseeker.models.clip.clip_specs import DEFAULT_CLIP
from photoseeker.models.vlm.server_vision import privacy_warning
from photoseeker.progress import Progress
from photoseeker.search.executor import Executor
from photoseeker.search.plan import Plan
from photoseeker.search.scoring.verifier import Verifier
from photoseeker.search.step_json import step_from_json, step_to_json
from photoseeker.search.steps import Step
from photoseeker.search.text.signs import matching_boxes
from photoseeker.wording import count, quoted


class Actions(PeopleActions):
    # These only read, so they are served even in the middle of a question.
    QUICK = frozenset(
        "photos details picture paths events event_photos albums why map conversations answers "
        "failed_files offers choices people faces person_photos things highlights".split()
    )

    def __init__(
        self, engine: Engine, reply: Callable[[object], None], rescan: Callable[[], None]
    ) -> None:
        super().__init__(engine, rescan)
        self._reply = reply

    @property
    def _catalog(self) -> Catalog:
        return self._engine.context().catalog

    def _row(self, photo_id: str) -> int:
        if photo_id not in self._catalog.row_of:
            raise PhotoSeekerError("That photo is no longer in the library.")
        return self._catalog.row_of[photo_id]

    def conversations(self) -> list[tuple[int, str]]:
        return self._user.conversations()

    def answers(self, conversation: int) -> list[Answer]:
        return Conversation(self._user, conversation).answers

    def delete_conversation(self, conversation: int) -> None:
        self._user.delete_conversation(conversation)

    def ask(self, number: int | None, question: Question) -> Iterator[Event | int | None]:
        """The conversation's number comes before each answer."""
        conversation = Conversation(self._user, number)
        if not self._engine.encoders.loaded:
            yield Status("Starting the search model…")
        for event in self._engine.ask(question, conversation, self._reply):
            if isinstance(event, Answer):
                yield conversation.number
            yield event

    def _revise(
        self,
        number: int,
        turn: int,
        change: Callable[[Answer], tuple[Answer, Plan]],
        look_closer: bool = False,
    ) -> Iterator[Event]:
        conversation = Conversation(self._user, number)
        answer = next((answer for answer in conversation.answers if answer.turn == turn), None)
        if answer is None:
            raise PhotoSeekerError("That answer is no longer in the conversation.")
        return self._engine.asker(conversation, self._reply).revise(*change(answer), look_closer)

    def look_harder(self, number: int, turn: int) -> Iterator[Event]:
        return self._revise(number, turn, lambda answer: (answer, answer.plan), look_closer=True)

    def mark(self, number: int, turn: int, marks: dict[str, bool]) -> Iterator[Event]:
        return self._revise(number, turn, lambda a: (replace(a, marks=a.marks | marks), a.plan))

    def forget_marks(self, number: int, turn: int) -> Iterator[Event]:
        return self._revise(number, turn, lambda answer: (replace(answer, marks={}), answer.plan))

    def change_step(self, number: int, turn: int, name: str, step: Step) -> Iterator[Event]:
        """Also renames the set, in the steps that read it."""
        if not re.fullmatch(r"\w{1,40}", step.name):
            raise PhotoSeekerError("A set's name is one word of letters, digits and underscores.")

        def change(answer: Answer) -> tuple[Answer, Plan]:
            if step.name != name and step.name in Conversation(self._user, number).reports():
                raise PhotoSeekerError(f"There is already a set called @{step.name}.")
            return answer, answer.plan.with_step(name, step)

        return self._revise(number, turn, change)

    def why(self, answer: Answer, photo_id: str) -> str:
        return browsing.why(answer, photo_id)

    def photos(self, ids: Sequence[str] | None) -> Shown:
        """With no ids, the whole library, newest first."""
        catalog = self._catalog
        if ids is not None:
            return browsing.shown(catalog, catalog.rows(ids))
        return browsing.shown(catalog, np.lexsort((-catalog.taken, catalog.is_guess)))

    def details(self, photo_id: str) -> PhotoDetails:
        return browsing.details(self._catalog, self._row(photo_id))

    def picture(self, photo_id: str) -> bytes:
        return browsing.large_picture(self._engine.context(), self._row(photo_id))

    def highlights(self, photo_id: str, phrase: str) -> list[tuple[float, ...]]:
        return matching_boxes(phrase, Words(self._engine.library.index.db).lines(photo_id))

    def map(self, ids: Sequence[str]) -> MapData:
        return browsing.map_data(self._engine.context(), self._catalog.rows(ids))

    def correct_time(self, photo_id: str, taken: datetime, whole_camera: bool) -> None:
        """`whole_camera` moves that camera's other photos of the trip by the same amount."""
        catalog, row = self._catalog, self._row(photo_id)
        rows = [row]
        if whole_camera and catalog.trip[row] != NO_EVENT:
            on_trip = np.flatnonzero(catalog.trip == catalog.trip[row]).tolist()
            rows = [other for other in on_trip if catalog.cameras[other] == catalog.cameras[row]]
        shift = to_seconds(taken) - int(catalog.taken[row])
        self._user.save_notes("time", {catalog.ids[r]: int(catalog.taken[r]) + shift for r in rows})

    def paths(self, ids: Sequence[str]) -> list[str]:
        catalog = self._catalog
        return [str(path) for row in catalog.rows(ids) if (path := catalog.reachable_path(row))]

    def events(self, parent: str) -> list[EventEntry]:
        return browsing.events(self._engine.context(), parent)

    def event_photos(self, key: str) -> Shown:
        return browsing.shown(self._catalog, browsing.event_rows(self._catalog, key))

    def name_event(self, key: str, name: str) -> None:
        level, members = key.partition(":")[0], set(self.event_photos(key).ids)
        old = {
            k: None
            for k in self._user.notes("event_name")
            if k.startswith(level) and k.partition(":")[2] in members
        }
        self._user.save_notes("event_name", old | {key: name.strip() or None})

    def set_boundary(self, key: str, begins: bool) -> None:
        """Splits the event at this photo, or joins the event that it opens to the one before."""
        self._user.save_notes("boundary", {key: begins})

    def suggestions(self) -> list[str]:
        return suggestions(self._engine.context())

    def albums(self) -> list[tuple[str, int]]:
        return [(name, len(album["ids"])) for name, album in self._user.notes("album").items()]

    def save_album(
        self,
        name: str,
        ids: Sequence[str],
        plan: Plan | None = None,
        marks: dict[str, bool] | None = None,
    ) -> None:
        """With a plan, the album is found again whenever it is opened."""
        if not name.strip():
            raise PhotoSeekerError("An album needs a name.")
        if name.strip() in self._user.notes("album"):
            raise PhotoSeekerError(f"There is already an album called {quoted(name.strip())}.")
        steps = [step_to_json(step) for step in plan.steps] if plan else []
        self._user.save_notes(
            "album", {name.strip(): {"ids": list(ids), "steps": steps, "marks": marks or {}}}
        )

    def delete_album(self, name: str) -> None:
        self._user.save_notes("album", {name: None})

    def album_photos(self, name: str) -> Shown:
        album = self._user.notes("album").get(name, {"ids": [], "steps": []})
        if album["steps"]:
            plan = Plan(tuple(map(step_from_json, album["steps"])))
            context = with_marks(self._engine.context(), album["marks"], plan)
            # Verdicts that are already known count; no time is spent on new ones.
            if (model := self._engine.open_vision()) and model.info.can_see:
                context = replace(
                    context, verifier=Verifier(model, context.library, context.catalog, 0)
                )
            *_, result = Executor(context, library_sets(context)).run(plan)
            album["ids"] = [context.catalog.ids[row] for row in result.photos.rows]
            self._user.save_notes("album", {name: album})
        return self.photos(album["ids"])

    def export_copies(self, ids: Sequence[str], folder: Path) -> Iterator[Status]:
        rows, copied = self._catalog.rows(ids), 0
        for was_reached in export.copy_photos(self._catalog, rows, folder):
            copied += was_reached
            yield Status(f"Copying: {copied:,} of {len(rows):,}…")
        missing = f" {len(rows) - copied:,} could not be reached." if copied < len(rows) else ""
        yield Status(f"Copied {count(copied)} to {folder}.{missing}")

    def export_list(self, ids: Sequence[str], target: Path) -> Status:
        export.write_list(self._catalog, self._catalog.rows(ids), target)
        return Status(f"Wrote the list to {target}.")

    def failed_files(self) -> str:
        files = self._engine.library.index.files(failed_only=True)
        return (
            "\n".join(f"{file.path}: {file.error}" for file in files) or "Every file could be read."
        )

    def forget_folder(self, folder: Path) -> None:
        self._engine.forget_folders([folder])
        self._rescan()

    def offers(self) -> tuple[list[Offer], str]:
        return model_choice.offers(), self._user.setting("clip", DEFAULT_CLIP)

    def install(self, name: str) -> Iterator[Progress]:
        yield from model_choice.install(name)
        self._engine.use_settings(self._engine.settings)

    def choose_search_model(self, name: str) -> None:
        self._engine.choose_search_model(name)
        self._rescan()

    def use_settings(self, settings: Settings, agreed_to: str = "") -> str:
        """Settings that send photos off this machine give a warning, until it is agreed to."""
        model_choice.open_vision(settings, lambda: None)
        model_choice.web_permissions(settings)
        warning = privacy_warning(settings.server_url) if settings.vision_model == "server" else ""
        if warning and warning != agreed_to:
            return warning
        save_settings(settings)
        self._engine.use_settings(settings)
        return ""

    def doctor(self) -> Iterator[str]:
        engine = self._engine
        engine.use_settings(engine.settings)  # Frees the GPU for the models under test.
        return map(
            str, doctor.examine(engine.settings, engine.encoders, engine.context().check_cancelled)
        )
