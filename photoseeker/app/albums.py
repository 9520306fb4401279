"""Albums, fixed or kept up to date by their plan."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from photoseeker.agent.answer import Answer
from photoseeker.agent.knowledge import library_sets
from photoseeker.agent.lessons import by_row, taught
from photoseeker.agent.saved_answers import saved_step
from photoseeker.app.arranging import Rearrangement
from photoseeker.app.browsing import rearranged
from photoseeker.app.engine import Engine
from photoseeker.app.showing import as_given
from photoseeker.app.views import Shown
from photoseeker.errors import PhotoSeekerError
from photoseeker.library.database import Unwritable
from photoseeker.library.user.records import Album
from photoseeker.search.context import Context
from photoseeker.search.executor import Executor
from photoseeker.search.plan import InvalidStep, Plan
from photoseeker.search.scoring.verifier import Verifier
from photoseeker.search.sets import LazySets
from photoseeker.search.step_json import step_to_json
from photoseeker.search.steps import Search
from photoseeker.wording import quoted


class Albums:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._user = engine, engine.library.user
        self._albums = self._user.albums

    def save(
        self, name: str, ids: Sequence[str], answer: Answer | None = None, set_name: str = ""
    ) -> None:
        """With an answer, the steps that made that set of it keep the album up to date."""
        album = Album(tuple(ids))
        if answer:
            if not (plan := answer.standalone_plan(set_name)):
                raise PhotoSeekerError("This set depends on its conversation, or on a look-up.")
            marks = answer.marks if set_name == answer.answer_name else {}
            album = replace(album, steps=tuple(map(step_to_json, plan.steps)), marks=marks)
        self._user.add_album(name, album)

    def delete(self, name: str) -> None:
        self._albums.save({name: None})

    def _existing(self, name: str) -> Album:
        if not (album := self._albums.get(name)):
            raise PhotoSeekerError(f"There is no longer an album called {quoted(name)}.")
        return album

    def rename(self, name: str, new_name: str) -> None:
        if new_name.strip() != name:
            album = self._existing(name)
            self._albums.save({name: None, self._user.free_album_name(new_name): album})

    def arrange(self, name: str, change: Rearrangement) -> None:
        """In one that stays up to date, what is added or removed by hand stays so."""
        album, catalog = self._existing(name), self._engine.catalog()
        ids = rearranged(catalog, album.ids, change)
        if album.steps:
            had = set(rearranged(catalog, album.ids, Rearrangement()))
            edits = dict.fromkeys(set(ids) - had, True) | dict.fromkeys(had - set(ids), False)
            is_by_hand = (album.is_by_hand or change.moves) and not change.by_date
            album = replace(album, edits=album.edits | edits, is_by_hand=is_by_hand)
        self._albums.save({name: replace(album, ids=ids)})

    def photos(self, name: str) -> Shown:
        """As they were when it was last brought up to date."""
        album, catalog = self._albums.get(name) or Album(()), self._engine.catalog()
        return as_given(catalog, catalog.rows(album.ids))

    def is_live(self, name: str) -> bool:
        return bool((self._albums.get(name) or Album(())).steps)

    def _context_for(self, album: Album, plan: Plan) -> Context:
        """With the verdicts that are known, and the anchors that the album was saved with."""
        context = replace(taught(self._engine.context(), plan, album.marks), chosen_anchors={})
        if album.marks_spread:
            searches = [step.name for step in plan.steps if isinstance(step, Search)]
            context = replace(context, marked_sets=frozenset(searches[-1:]))
        if (model := self._engine.open_vision()) and model.info.can_see:
            return replace(context, verifier=Verifier(model, context.library, context.catalog, 0))
        return context

    def bring_up_to_date(self, name: str) -> Shown:
        if not ((album := self._albums.get(name)) and album.steps):
            return self.photos(name)
        plan = Plan(tuple(map(saved_step, album.steps)))
        context = self._context_for(album, plan)
        try:
            *_, result = Executor(context, LazySets(library_sets(context))).run(plan)
        except InvalidStep as error:
            sentence = f"{quoted(name)} is shown as it last was. {error}"
            raise PhotoSeekerError(sentence, error.remedy) from None
        if self._albums.get(name) != album:  # It was changed or deleted meanwhile.
            return self.photos(name)
        catalog = context.catalog
        is_in = result.photos.mask(len(catalog))
        for row, was_added in by_row(context, album.edits).items():
            is_in[row] = was_added
        rows = is_in.nonzero()[0]
        if album.is_by_hand:
            staying = catalog.rows(album.ids)
            staying = staying[is_in[staying]]
            rows = catalog.rows([*catalog.ids_of(staying), *catalog.ids_of(rows)])
        with suppress(Unwritable):
            self._albums.save({name: replace(album, ids=catalog.ids_of(rows))})
        return as_given(catalog, rows)
