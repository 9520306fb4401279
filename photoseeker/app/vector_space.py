"""The library's vectors in memory, with their scorer and their graph, kept up to date."""

from collections.abc import Iterator
from contextlib import suppress

from photoseeker.app.model_choice import Encoders
from photoseeker.library.catalog import Catalog
from photoseeker.library.index.vectors import Vectors
from photoseeker.library.library import Library
from photoseeker.library.neighbours import Graph
from photoseeker.models.clip.specs import DEFAULT_CLIP
from photoseeker.progress import Meter, Progress
from photoseeker.search.scoring.scorer import Scorer
from photoseeker.search.scoring.video_frames import VideoFrames

# Below this an exact scan is as quick as the graph.
GRAPH_FROM, GRAPH_BATCH = 20_000, 200


class VectorSpace:
    def __init__(self, library: Library, encoders: Encoders) -> None:
        self._library, self._encoders = library, encoders
        self._scorer: Scorer | None = None
        self._source: tuple[str, str, int] | None = None
        self._attached: tuple[Catalog, int] | None = None
        self._graph: Graph | None = None

    def _current(self) -> tuple[Scorer, int]:
        index = self._library.index
        model = index.state.model or DEFAULT_CLIP
        source = model, index.state.generation, index.state.erasures
        if self._scorer is None or self._source != source:
            encoder = self._encoders.for_asking(model)
            self._scorer = Scorer(
                encoder, Vectors(model), index.regions, VideoFrames(model, index.frames)
            )
            self._source = source
            self._graph = None
            self._attached = None
        scorer = self._scorer
        revision = scorer.vectors.refresh(index.vectors) + scorer.video_frames.refresh()
        return scorer, revision + index.regions.newest()

    def scorer(self, catalog: Catalog) -> Scorer:
        scorer, revision = self._current()
        if self._attached != (catalog, revision):
            scorer.attach(catalog)
            self._attached = catalog, revision
        return scorer

    def _open_graph(self, vectors: Vectors) -> Graph:
        if self._graph is None:
            self._graph = Graph(vectors.matrix.shape[1], self._library.graph_path, vectors.space)
            self._graph.extend(vectors.matrix, list(vectors.slot_of), at_most=0)
        return self._graph

    def extend_graph(self) -> Iterator[Progress]:
        vectors = self._current()[0].vectors
        graph, names, matrix = self._open_graph(vectors), list(vectors.slot_of), vectors.matrix
        meter = Meter("preparing", "Linking similar photos", len(names), len(graph))
        while (before := len(graph)) < len(names):
            graph.extend(matrix, names, GRAPH_BATCH)
            yield meter.advance(len(graph) - before)

    def usable_graph(self) -> Graph | None:
        """A missing or damaged graph is not built here: the exact scan answers meanwhile."""
        vectors = self._current()[0].vectors
        if len(vectors.matrix) < GRAPH_FROM:
            return None
        if not len(graph := self._open_graph(vectors)):
            with suppress(OSError):
                self._library.graph_path.unlink()  # So that the next scan builds it.
        return graph if len(graph) else None
