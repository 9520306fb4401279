"""Albums, fixed or kept up to date by their plan."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from photoseeker.agent.answer import Answer
from photoseeker.agent.asker import with_marks
from photoseeker.agent.knowledge import library_sets
from photoseeker.agent.saved_answers import saved_step
from photoseeker.app.browsing import shown
from photoseeker.app.engine import Engine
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
from photoseeker.wording import quoted


class Albums:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._albums = engine, engine.library.user.albums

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
        self._engine.library.user.add_album(name, album)

    def delete(self, name: str) -> None:
        self._albums.save({name: None})

    def photos(self, name: str) -> Shown:
        """As they were when it was last brought up to date."""
        album, catalog = self._albums.get(name) or Album(()), self._engine.catalog()
        return shown(catalog, catalog.rows(album.ids))

    def is_live(self, name: str) -> bool:
        return bool((self._albums.get(name) or Album(())).steps)

    def _with_known_verdicts(self, context: Context) -> Context:
        if (model := self._engine.open_vision()) and model.info.can_see:
            return replace(context, verifier=Verifier(model, context.library, context.catalog, 0))
        return context

    def bring_up_to_date(self, name: str) -> Shown:
        if not ((album := self._albums.get(name)) and album.steps):
            return self.photos(name)
        plan = Plan(tuple(map(saved_step, album.steps)))
        context = self._with_known_verdicts(with_marks(self._engine.context(), album.marks, plan))
        try:
            *_, result = Executor(context, LazySets(library_sets(context))).run(plan)
        except InvalidStep as error:
            raise PhotoSeekerError(f"{quoted(name)} is shown as it last was. {error}") from None
        if self._albums.get(name) == album:  # Else it was changed or deleted meanwhile.
            with suppress(Unwritable):
                ids = context.catalog.ids_of(result.photos.rows)
                self._albums.save({name: replace(album, ids=ids)})
        return shown(context.catalog, result.photos.rows)
