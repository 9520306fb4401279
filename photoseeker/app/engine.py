"""One open library with its models. The command line and the worker both drive this."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

from photoseeker.agent.answer import Event, Question, Status
from photoseeker.agent.asker import Asker, Options
from photoseeker.agent.conversation import Conversation
from photoseeker.agent.loop import Limits
from photoseeker.app.model_choice import Encoders, open_vision, web_permissions
from photoseeker.app.plain_names import plain_device
from photoseeker.app.settings import Settings, load_settings
from photoseeker.app.vector_space import GRAPH_FROM, VectorSpace
from photoseeker.errors import PhotoSeekerError, Remedy
from photoseeker.indexing.indexer import Indexer, add_folders, checked_folders, rebuild
from photoseeker.indexing.scan import IndexReport, Scan
from photoseeker.library.address_book import AddressBook
from photoseeker.library.catalog import Catalog
from photoseeker.library.cataloguer import Cataloguer
from photoseeker.library.library import Library
from photoseeker.library.people import People
from photoseeker.library.places.gazetteer import Gazetteer
from photoseeker.models.clip.specs import clip_spec
from photoseeker.models.hardware import is_on_battery
from photoseeker.models.reader.tagger import Hints, tagger
from photoseeker.models.vlm.vision import VisionModel
from photoseeker.paths import models_folder, protect_home
from photoseeker.progress import Progress
from photoseeker.question.reader import check_question
from photoseeker.search.context import Context
from photoseeker.search.text.labels import Labels
from photoseeker.web.consent import NOTHING_AGREED, Consent
from photoseeker.web.researcher import Researcher, Services

EMPTY_LIBRARY = "The library has no photos yet; add a folder first.", Remedy("add_folder")
ANY_QUESTION = "boats on a lake"
ALL_HIDDEN = "Every photo in the library is hidden."


class Engine:
    """One thread at a time may use it."""

    def __init__(
        self, folder: Path, settings: Settings | None = None, encoders: Encoders | None = None
    ) -> None:
        protect_home()
        self.library = library = Library(folder)
        self.gazetteer = Gazetteer(models_folder())
        self.cataloguer = Cataloguer(library, AddressBook(library.index, self.gazetteer))
        self.encoders = encoders or Encoders()
        self.space = VectorSpace(library, self.encoders)
        self.settings = settings or load_settings()
        self.vision: VisionModel | None = None
        self._vision_problem = ""
        self._context: tuple[list[Path], Context] | None = None
        self._people: tuple[Sequence[object], People] | None = None
        self._services: Services | None = None

    @property
    def must_save_power(self) -> bool:
        return self.settings.pause_on_battery and is_on_battery()

    def new_scan(self) -> Scan:
        return Scan(self.library, self.library.index, self.gazetteer, self.encoders.for_indexing)

    def _index(
        self, folders: Sequence[Path], afresh: bool, scan: Scan
    ) -> Generator[Progress, None, IndexReport]:
        library = self.library
        remarks = []
        with library.writing(), scan.decoders:
            only = add_folders(library, folders)
            library.check_index()
            library.user.back_up()
            # A library that is up to date loads no search model, which would bring the reader.
            if not library.index.files.is_empty():
                remarks = yield from self.encoders.fetch_reader()
            only, library.needs_scan = [] if library.needs_scan else only, False
            yield from rebuild(scan) if afresh else Indexer(scan).run(only)
            needs_graph = scan.report.embedded or not library.graph_path.exists()
            if needs_graph and scan.report.photos >= GRAPH_FROM:
                yield from self.space.extend_graph()
        if scan.report.photos or scan.report.videos:
            remarks += yield from self.encoders.fetch_reader()
        scan.report.skipped += remarks
        library.notices += self._take_remarks()
        report, (photos, videos) = scan.report, self.hidden_files()
        report.photos -= photos
        report.videos -= videos
        report.hidden = photos + videos
        return report

    def index(
        self, folders: Sequence[Path] = (), afresh: bool = False, scan: Scan | None = None
    ) -> Generator[Progress, None, IndexReport]:
        """Adds and refreshes `folders`; with none, refreshes all. `afresh` rebuilds the index."""
        work = scan or self.new_scan()
        return self.library.each_with_repair(lambda: self._index(folders, afresh, work))

    def check_folders(self, folders: Sequence[Path]) -> None:
        checked_folders(self.library.with_repair(self.library.user.folders), folders)

    def choose_search_model(self, name: str) -> None:
        """The next scan embeds with it; the old vectors answer until that is complete."""
        if not clip_spec(name).files:  # Fail now, before the library comes to depend on it.
            self.encoders.for_asking(name).embed_texts(["a photo"])
        self.library.user.search_model = name

    def catalog(self) -> Catalog:
        self.library.follow()
        return self.library.with_repair(self.cataloguer.current)

    def hidden_catalog(self) -> Catalog:
        self.library.follow()
        return self.library.with_repair(self.cataloguer.hidden)

    def hidden_files(self) -> tuple[int, int]:
        """How many of the index's photo files, and of its videos, no count may include."""
        files = self.library.index.files
        if not (self.library.user.hidings.all() or files.has_hidden()):
            return 0, 0
        return files.count_holding(self.catalog().hidden_ids)

    def file_counts(self) -> tuple[int, int]:
        """The readable photo files that are not hidden, and the files that failed."""
        photos, failed = self.library.index.files.counts()
        return photos - self.hidden_files()[0], failed

    def context(self) -> Context:
        catalog, roots = self.catalog(), self.library.user.folders()
        known_roots, context = self._context or (None, None)
        if context is None or context.catalog is not catalog or known_roots != roots:
            context = self.context_over(catalog, context.labels if context else None)
            self._context = roots, context
        return context

    def _people_in(self, catalog: Catalog) -> People:
        user, faces = self.library.user, self.library.index.faces
        sources = (
            faces.with_groups(),
            user.profiles.all(),
            user.face_pins.all(),
            user.name_pins.all(),
        )
        if not self._people or any(
            a is not b for a, b in zip(sources, self._people[0], strict=True)
        ):
            self._people = sources, People(self.library, catalog)
        self._people = sources, self._people[1].over(catalog)
        return self._people[1]

    def context_over(self, catalog: Catalog, earlier: Labels | None = None) -> Context:
        return Context(
            self.library,
            catalog,
            self.gazetteer,
            Labels(catalog, self.library, earlier),
            get_scorer=lambda: self.space.scorer(catalog),
            get_people=lambda: self._people_in(catalog),
            get_graph=self.space.usable_graph,
            get_hidden=self.hidden_catalog,
        )

    def warm_up(self) -> Iterator[None]:
        """Loads what the first question will need. What is missing is told when that is asked."""
        with suppress(PhotoSeekerError):
            if not self.library.index.vectors.is_empty():
                tagger().taggings(ANY_QUESTION, Hints(), ())
                yield
                self.context().get_scorer().scores(ANY_QUESTION)

    def _take_remarks(self) -> list[str]:
        taken = []
        for remarks in (m.remarks for m in (*self.encoders.loaded.values(), self.vision) if m):
            taken += remarks
            remarks.clear()
        return taken

    def options(self) -> Options:
        settings = self.settings
        was_chosen = settings.vision_model in ("server", "own", "medium", "large")
        planner = self.vision if self.vision and self.vision.info.can_plan else None
        return Options(
            verify_seconds=settings.verify_seconds,
            prefers_agent=bool(planner and (was_chosen or planner.is_fast)),
            take_remarks=self._take_remarks,
            limits=Limits(seconds=settings.agent_seconds),
        )

    def asker(
        self,
        conversation: Conversation,
        on_status: Callable[[Status], None] = lambda status: None,
        context: Context | None = None,
        consent: Consent = NOTHING_AGREED,
        **changes: object,
    ) -> Asker:
        context = context or self.context()
        if context.catalog.hidden and not len(context.catalog):
            raise PhotoSeekerError(ALL_HIDDEN)
        if not len(context.catalog):
            raise PhotoSeekerError(*EMPTY_LIBRARY)
        self.open_vision()
        options = replace(self.options(), **changes)  # type: ignore[arg-type]
        researcher = self.researcher(
            lambda query: on_status(Status(f"Sent to {query}", is_kept=True)), consent
        )
        context = replace(context, model=self.vision, researcher=researcher)
        return Asker(context, conversation, options, on_status)

    def researcher(self, announce: Callable[[str], None], consent: Consent) -> Researcher | None:
        # Read each time, so that switching it off anywhere stops an open window too.
        if not (allowed := web_permissions(load_settings())):
            return None
        if self._services is None or self._services.allowed != allowed:
            self._services = Services(allowed)
        return Researcher(self._services, self.open_vision(), announce, consent)

    def open_vision(self) -> VisionModel | None:
        """A model that cannot be opened becomes a notice; the built-in planner goes on without."""
        try:
            opened = self.vision or open_vision(self.settings)
            self.vision = self.vision or opened  # Another task may have been quicker.
        except PhotoSeekerError as error:
            if str(error) != self._vision_problem:
                self.library.notices.append(str(error))
            self._vision_problem = str(error)
        return self.vision

    def use_settings(self, settings: Settings) -> None:
        """The vision model stays loaded, unless another is now the one to use."""
        before = self.settings
        self.settings = settings
        loaded = self.vision
        self.vision = None
        self._vision_problem = ""
        chosen = self.open_vision()
        is_same_server = settings.server is not None and settings.server == before.server
        if loaded and chosen and (is_same_server or chosen.info == loaded.info):
            self.vision = loaded
        elif loaded:
            loaded.close()

    def close_vision(self) -> None:
        """It is chosen and placed anew when it is next needed."""
        loaded, self.vision = self.vision, None
        if loaded:
            loaded.close()

    def ask(
        self,
        question: Question,
        conversation: Conversation | None = None,
        on_status: Callable[[Status], None] = lambda status: None,
        consent: Consent = NOTHING_AGREED,
        may_change: bool = False,
    ) -> Generator[Event, None, None]:
        """Answers with an `asker`, and starts again after repairing a damaged store."""
        check_question(question.text)
        conversation = conversation or Conversation()
        return self.library.each_with_repair(
            lambda: self.asker(conversation, on_status, consent=consent).ask(question, may_change)
        )

    def devices(self) -> str:
        """What runs where, for the status bar."""
        search = next(reversed(self.encoders.loaded.values()), None)
        models = ("Search", search), ("Checker", self.vision)
        parts = {work: model.device_label for work, model in models if model and model.device_label}
        return " · ".join(f"{work} {plain_device(label)}" for work, label in parts.items())

    def close(self) -> None:
        self.close_vision()
        self.gazetteer.close()
        self.library.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()
