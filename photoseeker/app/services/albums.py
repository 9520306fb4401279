"""Albums, fixed or kept up to date by their plan."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from photoseeker.agent.answer import Answer
from photoseeker.agent.conversation import saved_step
from photoseeker.agent.feedback import by_row, with_feedback
from photoseeker.agent.names import Names, check_none_deleted
from photoseeker.app.engine import Engine
from photoseeker.app.services.browsing import rearranged
from photoseeker.app.services.grid import as_given
from photoseeker.app.views import Rearrangement, Shown
from photoseeker.errors import PhotoSeekerError
from photoseeker.library.database import Unwritable
from photoseeker.library.user.records import Album
from photoseeker.library.user.reference import Reference
from photoseeker.search.context import Context
from photoseeker.search.executor import Executor
from photoseeker.search.plan import InvalidStep, Plan
from photoseeker.search.scoring.verifier import Verifier
from photoseeker.search.step_json import step_to_json
from photoseeker.wording import quoted


class Albums:
    """Each is known by a `key`, which no renaming changes."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._user = engine, engine.library.user
        self._albums = self._user.albums

    def save(
        self, name: str, ids: Sequence[str], answer: Answer | None = None, set_name: str = ""
    ) -> str:
        """Returns its key. With an answer, the steps behind that set of it keep it up to date."""
        album = Album(tuple(ids))
        if answer:
            if not (plan := answer.standalone_plan(set_name)):
                raise PhotoSeekerError("This set depends on its conversation, or on a look-up.")
            check_none_deleted(plan.steps, answer.references)
            marks = answer.marks if set_name == answer.answer_name else {}
            steps = tuple(map(step_to_json, plan.steps))
            references = Names(self._engine.context()).references(plan.steps)
            album = replace(album, steps=steps, marks=marks, references=references)
        return self._user.add_album(name, album)

    def delete(self, key: str) -> None:
        self._albums.save({key: None})

    def _existing(self, key: str) -> Album:
        if not (album := self._albums.get(key)):
            raise PhotoSeekerError("That album has been deleted.")
        return album

    def rename(self, key: str, name: str) -> None:
        if name.strip() != (album := self._existing(key)).name:
            name = self._user.free_album_name(name, key)
            self._albums.save({key: replace(album, name=name, has_exports_title=False)})

    def arrange(self, key: str, change: Rearrangement) -> None:
        """In one that stays up to date, what is added or removed by hand stays so."""
        album, catalog = self._existing(key), self._engine.catalog()
        ids = rearranged(catalog, album.ids, change)
        if album.steps:
            had = set(rearranged(catalog, album.ids, Rearrangement()))
            edits = dict.fromkeys(set(ids) - had, True) | dict.fromkeys(had - set(ids), False)
            is_by_hand = (album.is_by_hand or change.moves) and not change.by_date
            album = replace(album, edits=album.edits | edits, is_by_hand=is_by_hand)
        self._albums.save({key: replace(album, ids=ids)})

    def photos(self, key: str) -> Shown:
        """As they were when it was last brought up to date."""
        album, catalog = self._albums.get(key) or Album(()), self._engine.catalog()
        return as_given(catalog, catalog.rows(album.ids))

    def is_live(self, key: str) -> bool:
        return bool((self._albums.get(key) or Album(())).steps)

    def _context_for(self, album: Album, plan: Plan, references: Sequence[Reference]) -> Context:
        """With the verdicts that are known, and the anchors that the album was saved with."""
        context = with_feedback(self._engine.context(), plan, album.marks, references)
        context = replace(context, chosen_anchors={})
        if (model := self._engine.open_vision()) and model.info.can_see:
            return replace(context, verifier=Verifier(model, context.library, context.catalog, 0))
        return context

    def bring_up_to_date(self, key: str) -> Shown:
        if not ((album := self._albums.get(key)) and album.steps):
            return self.photos(key)
        renaming = Names(self._engine.context()).renaming(album.references)
        plan = Plan(tuple(renaming.applied_to(saved_step(step)) for step in album.steps))
        context = self._context_for(album, plan, renaming.references)
        try:
            check_none_deleted(plan.steps, renaming.references)
            *_, result = Executor(context).run(plan)
        except InvalidStep as error:
            sentence = f"{quoted(album.name)} is shown as it last was. {error}"
            raise PhotoSeekerError(sentence, error.remedy) from None
        if self._albums.get(key) != album:  # It was changed or deleted meanwhile.
            return self.photos(key)
        catalog = context.catalog
        is_in = result.photos.mask(len(catalog))
        for row, was_added in by_row(context, album.edits).items():
            is_in[row] = was_added
        ids = catalog.ids_of(is_in.nonzero()[0])
        if album.is_by_hand:  # A hidden photo keeps its place.
            wanted = {*ids, *catalog.hidden_ids}
            staying = filter(wanted.__contains__, rearranged(catalog, album.ids, Rearrangement()))
            ids = tuple(dict.fromkeys([*staying, *ids]))
        with suppress(Unwritable):
            self._albums.save({key: replace(album, ids=ids)})
        catalog = self._engine.catalog()  # One may have been hidden meanwhile.
        return as_given(catalog, catalog.rows(ids))
