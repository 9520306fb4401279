"""One open library with its models. The command line and the worker both drive this."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from photoseeker.agent.answer import Event, Question, Status
from photoseeker.agent.asker import Asker, Options
from photoseeker.agent.conversation import Conversation
from photoseeker.agent.loop import Limits
from photoseeker.agent.rules.planner import check_question
from photoseeker.app.model_choice import Encoders, open_vision, web_permissions
from photoseeker.app.settings import Settings, load_settings
from photoseeker.errors import PhotoSeekerError
from photoseeker.indexing.details import Details
from photoseeker.indexing.indexer import Indexer, IndexReport
from photoseeker.indexing.moments import with_events
from photoseeker.library.catalog import Catalog, load_catalog
from photoseeker.library.database import is_damage
from photoseeker.library.library import Library
from photoseeker.library.neighbours import Graph
from photoseeker.library.people import People
from photoseeker.library.places.gazetteer import Gazetteer
from photoseeker.library.vectors import Vectors
from photoseeker.library.words import Words
from photoseeker.models import hardware
from photoseeker.models.clip.clip_specs import DEFAULT_CLIP, clip_spec
from photoseeker.models.vlm.vision import VisionModel
from photoseeker.paths import models_folder
from photoseeker.progress import Meter, Progress
from photoseeker.search.context import Context
from photoseeker.search.scoring.scorer import Scorer
from photoseeker.search.text.labels import Labels
from photoseeker.web.researcher import Researcher, Services

EMPTY_LIBRARY = "The library has no photos yet; add a folder first (photoseeker index FOLDER)."
# Below this an exact scan is as quick as the graph.
GRAPH_FROM, GRAPH_BATCH = 20_000, 1000


class Engine:
    """Not thread-safe. `check_cancelled` raises Cancelled when the work in hand should stop."""

    def __init__(
        self,
        folder: Path,
        settings: Settings | None = None,
        check_cancelled: Callable[[], None] = lambda: None,
        encoders: Encoders | None = None,
    ) -> None:
        self.library = Library(folder)
        self._graph_path = self.library.folder / "neighbours.graph"
        self.gazetteer = Gazetteer(models_folder())
        self.encoders = encoders or Encoders()
        self.settings = settings or load_settings()
        self.vision: VisionModel | None = None
        self._check_cancelled = check_cancelled
        self._context: Context | None = None
        self._context_key: object = None
        self._scorer: Scorer | None = None
        self._scorer_key: object = None
        self._attached: Catalog | None = None
        self._graph: Graph | None = None
        self._people: People | None = None
        self._people_key: object = None
        self._services: Services | None = None

    def use_settings(self, settings: Settings) -> None:
        self.settings = settings
        self._close_vision()

    def indexer(self) -> Indexer:
        return Indexer(self.library, self.gazetteer, self.encoders.for_indexing)

    def index(self, folders: Sequence[Path] = ()) -> Generator[Progress, None, IndexReport]:
        indexer = self.indexer()
        try:
            yield from indexer.run(folders)
        except Exception as error:
            if not is_damage(error):
                raise
            self.library.mark_damaged()
            indexer = self.indexer()
            yield from indexer.run()
        needs_graph = indexer.report.embedded or not self._graph_path.exists()
        if needs_graph and indexer.report.photos >= GRAPH_FROM:
            yield from self.extend_graph()
        yield from self.index_details(indexer.report)
        return indexer.report

    def index_details(self, report: IndexReport) -> Iterator[Progress]:
        return Details(self.library, self.encoders.for_indexing, report).run()

    def forget_folders(self, folders: Sequence[Path]) -> None:
        """The next scan drops their photos from the index. No original is touched."""
        known = self.library.user.folders()
        for folder in folders:
            if folder.expanduser().resolve() not in known:
                raise PhotoSeekerError(f"{folder} is not one of the library's folders.")
        for folder in folders:
            self.library.user.remove_folder(folder.expanduser().resolve())

    def choose_search_model(self, name: str) -> None:
        """The next scan embeds with it; the old vectors answer until that is complete."""
        spec = clip_spec(name)
        if not spec.files:  # Fail now, before the library comes to depend on it.
            self.encoders.for_asking(name).embed_texts(["a photo"])
        self.library.user.set_setting("clip", name)

    def _vectors(self) -> Scorer:
        index = self.library.index
        model = index.state("model", DEFAULT_CLIP)
        if self._scorer is None or self._scorer_key != (model, index):
            self._scorer = Scorer(self.encoders.for_asking(model), Vectors(model))
            self._scorer_key, self._graph, self._attached = (model, index), None, None
        if self._scorer.vectors.refresh(index):
            self._attached = None
        return self._scorer

    def scorer(self, catalog: Catalog) -> Scorer:
        scorer = self._vectors()
        if self._attached is not catalog:
            scorer.attach(catalog)
            self._attached = catalog
        return scorer

    def _open_graph(self, vectors: Vectors) -> Graph:
        if self._graph is None:
            self._graph = Graph(vectors.matrix.shape[1], self._graph_path)
            self._graph.extend(vectors.matrix, list(vectors.slot_of), at_most=0)
        return self._graph

    def extend_graph(self) -> Iterator[Progress]:
        vectors = self._vectors().vectors
        graph, names = self._open_graph(vectors), list(vectors.slot_of)
        meter = Meter("preparing", "Linking similar photos", len(names), len(graph))
        while (before := len(graph)) < len(names):
            graph.extend(vectors.matrix[: len(names)], names, GRAPH_BATCH)
            yield meter.advance(len(graph) - before)

    def _usable_graph(self) -> Graph | None:
        """A missing or damaged graph is not built here: the exact scan answers meanwhile."""
        vectors = self._vectors().vectors
        if len(vectors.matrix) < GRAPH_FROM:
            return None
        graph = self._open_graph(vectors)
        if not len(graph):
            self._graph_path.unlink(missing_ok=True)  # So that the next scan builds it.
        return graph if len(graph) else None

    def context(self) -> Context:
        library = self.library
        corrections = [library.user.notes(kind) for kind in ("time", "boundary")]
        key = (library.index, library.index.state("revision"), corrections)
        if self._context is None or key != self._context_key:
            catalog = load_catalog(library)
            if library.index.state("events_are_stale") or any(corrections):
                catalog = with_events(catalog, self.gazetteer, corrections[1])
            self._context, self._context_key = self.context_over(catalog), key
        return self._context

    def _people_in(self, catalog: Catalog) -> People:
        key = (catalog, self.library.user.notes("person"), self.library.user.notes("face"))
        if self._people is None or key != self._people_key:
            self._people, self._people_key = People(self.library, catalog), key
        return self._people

    def context_over(self, catalog: Catalog) -> Context:
        labels = Labels(
            catalog,
            [str(folder) for folder in self.library.user.folders()],
            Words(self.library.index.db),
        )
        return Context(
            self.library,
            catalog,
            self.gazetteer,
            labels,
            get_scorer=lambda: self.scorer(catalog),
            get_people=lambda: self._people_in(catalog),
            get_graph=self._usable_graph,
            check_cancelled=self._check_cancelled,
        )

    def options(self) -> Options:
        settings = self.settings
        was_chosen = settings.vision_model in ("server", "own", "medium", "large")
        can_plan = bool(self.vision and self.vision.info.can_plan)
        return Options(
            verify_seconds=settings.verify_seconds,
            prefers_agent=can_plan and (was_chosen or hardware.find_gpu() is not None),
            limits=Limits(seconds=settings.agent_seconds),
        )

    def asker(
        self,
        conversation: Conversation,
        on_status: Callable[[Status], None] = lambda status: None,
        context: Context | None = None,
        **changes: object,
    ) -> Asker:
        context = context or self.context()
        if not len(context.catalog):
            raise PhotoSeekerError(EMPTY_LIBRARY)
        self.open_vision()
        options = replace(self.options(), **changes)  # type: ignore[arg-type]
        researcher = self.researcher(
            lambda query: on_status(Status(f"Sent to {query}", is_kept=True))
        )
        context = replace(context, model=self.vision, researcher=researcher)
        return Asker(context, conversation, self.vision, options, on_status)

    def researcher(self, announce: Callable[[str], None]) -> Researcher | None:
        # Read each time, so that switching it off anywhere stops an open window too.
        if not (allowed := web_permissions(load_settings())):
            return None
        if self._services is None or self._services.allowed != allowed:
            self._services = Services(allowed, self._check_cancelled)
        return Researcher(self._services, self.open_vision(), announce)

    def open_vision(self) -> VisionModel | None:
        """A model that cannot be opened becomes a notice; the rule planner goes on without."""
        try:
            self.vision = self.vision or open_vision(self.settings, self._check_cancelled)
        except PhotoSeekerError as error:
            self.library.notices.append(str(error))
        return self.vision

    def ask(
        self,
        question: Question,
        conversation: Conversation | None = None,
        on_status: Callable[[Status], None] = lambda status: None,
    ) -> Iterator[Event]:
        check_question(question.text)
        return self.asker(conversation or Conversation(), on_status).ask(question)

    def devices(self) -> str:
        """What runs where, for the status bar."""
        parts = [f"Search: {encoder.device_label}" for encoder in self.encoders.loaded.values()][
            -1:
        ]
        vision = self.vision
        parts.append(
            f"Vision ({vision.info.name}): {vision.device_label}" if vision else "No vision model"
        )
        return " · ".join(parts)

    def _close_vision(self) -> None:
        if self.vision:
            self.vision.close()
            self.vision = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._close_vision()
        self.library.__exit__(kind, error, traceback)
