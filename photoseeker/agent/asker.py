"""Answers a question: the built-in planner at once, then a closer look or the agent."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from photoseeker.agent import guards, obeying, reports
from photoseeker.agent.answer import (
    ATTACHED,
    NO_SCREEN,
    Answer,
    Event,
    OnScreen,
    Question,
    Reading,
    SetReport,
    Status,
)
from photoseeker.agent.conversation import Conversation
from photoseeker.agent.draft_ranking import as_reading, best_draft, others, plan_of, with_words
from photoseeker.agent.feedback import with_feedback
from photoseeker.agent.knowledge import (
    COULD_LOOK_UP,
    ENGLISH_ONLY,
    background,
    knowledge,
    knows_only_english,
)
from photoseeker.agent.loop import Agent, Limits
from photoseeker.agent.loosening import with_loosenings
from photoseeker.agent.names import Names, check_none_deleted
from photoseeker.agent.notes import with_notes
from photoseeker.agent.plan_text import opening, plan_in_words
from photoseeker.agent.replies import summing_up
from photoseeker.agent.threads import Threads, chip_called, chips
from photoseeker.cooperation import checkpoint
from photoseeker.errors import PhotoSeekerError, Remedy
from photoseeker.models.clip.specs import DEFAULT_CLIP
from photoseeker.models.vlm.specs import recommended
from photoseeker.models.vlm.vision import ModelFailed
from photoseeker.question.compiler import Compiler
from photoseeker.question.drafts import Draft, NotUnderstood, Order
from photoseeker.question.follow_ups import FollowUp
from photoseeker.question.reader import check_question, draft_plans
from photoseeker.question.step_list import StepList
from photoseeker.question.thread import Thread
from photoseeker.search.context import Context, Sets
from photoseeker.search.executor import Executor
from photoseeker.search.matching.likeness import attach
from photoseeker.search.plan import Plan
from photoseeker.search.scoring.verifier import Verifier
from photoseeker.search.sets import LazySets
from photoseeker.search.steps import STEP_TYPES
from photoseeker.web.lookup import Lookup
from photoseeker.wording import listed, quoted

NO_MODEL = "No vision model is installed."
BUILT_IN = "This is the built-in planner's answer."


@dataclass(frozen=True)
class Options:
    """`prefers_agent`: the model can plan, and is fast enough to be asked every time."""

    verify_seconds: float = 30
    prefers_agent: bool = False
    limits: Limits = field(default_factory=Limits)
    today: date = field(default_factory=date.today)
    rewrite: Callable[[Plan], Plan] = lambda plan: plan
    take_remarks: Callable[[], list[str]] = list


def _recalled(answer: Answer, plan: Plan) -> dict[str, Lookup]:
    """What was looked up by the steps that a correction leaves as they were, inputs and all."""
    names = _renamed(answer, plan)
    found = {}
    changed = set[str]()
    for report, step in zip(answer.sets, plan.steps, strict=False):
        is_same = replace(report.step.reading(names), name=step.name) == step
        if not is_same or changed & set(step.inputs):
            changed.add(step.name)
        elif report.lookup:
            found[step.name] = report.lookup
    return found


def _renamed(answer: Answer, plan: Plan) -> dict[str, str]:
    pairs = zip(answer.sets, plan.steps, strict=False)
    return {report.name: step.name for report, step in pairs if report.name != step.name}


def names_for(context: Context, conversation: Conversation) -> Names:
    return Names(context, {*conversation.set_names(), ATTACHED})


class Asker:
    """`on_status` reports from inside a step, where nothing can be yielded."""

    def __init__(
        self,
        context: Context,
        conversation: Conversation,
        options: Options,
        on_status: Callable[[Status], None] = lambda status: None,
    ) -> None:
        self._context = context
        self._conversation = conversation
        self._model = context.model
        self._options = options
        self._on_status = on_status
        self._names = names_for(context, conversation)

    def ask(
        self, question: Question, may_change: bool = False, screen: OnScreen = NO_SCREEN
    ) -> Generator[Event, None, None]:
        """The last event is the final answer, already recorded in the conversation.

        Unless it `may_change` the library, the only command that it carries out is for an album.
        """
        question = replace(question, text=check_question(question.text))
        if not self._model and (question.planner == "model" or question.verify):
            raise PhotoSeekerError(NO_MODEL, Remedy("install", recommended().name))
        sets = self._known_sets(question, None)
        model = self._model
        can_plan = question.planner == "model" or bool(
            model and model.info.can_plan and question.planner != "rules"
        )
        try:
            drafts = self._drafts(question, sets, screen)
        except NotUnderstood:
            if not can_plan:
                raise
            yield self._record((yield from self._agent_answer(question, sets, None)))
            return
        reads = (name for draft in drafts for step in draft.plan.steps for name in step.inputs)
        if not question.photo and ATTACHED in reads:
            question = self._threads().with_earlier_photo(question)
            sets = self._known_sets(question, None)
        draft = best_draft(drafts, Executor(self._context, sets))
        needs_upgrade = draft.is_foreign and knows_only_english(self._context)
        caveats = draft.notes
        remedies: tuple[Remedy, ...] = ()
        if draft.could_look_up:
            caveats += (COULD_LOOK_UP,)
        if needs_upgrade:
            caveats += (ENGLISH_ONLY,)
            remedies = (Remedy("upgrade", DEFAULT_CLIP),)
        start = Answer(
            question,
            answer_type=draft.answer_type,
            unused=draft.unused,
            is_unsure=draft.is_unsure,
            other_readings=others(drafts, draft),
            caveats=caveats,
            remedies=remedies,
            counted=draft.counted,
            unknown_places=draft.unknown_places,
        )
        if not draft.plan.steps:
            thread = None if question.is_new_topic else self._threads().latest()
            in_force = tuple(chips(thread.plan)) if thread else ()
            answer = replace(start, sentence=draft.reply, in_force=in_force)
        else:
            plan = self._options.rewrite(draft.plan)
            answer = yield from self._run(start, plan, sets, self._context)
        if not draft.is_search:
            order = draft.order
            yield self._record(self._obey(order, answer, may_change, screen) if order else answer)
            return
        looked_up = any(report.lookup for report in answer.sets)
        prefers_agent = (self._options.prefers_agent or draft.is_unsure) and not looked_up
        if can_plan and (question.planner == "model" or prefers_agent):
            answer = self._conversation.record(answer)
            yield replace(answer, is_final=False)
            try:
                improved = yield from self._agent_answer(question, sets, draft, answer.turn)
                answer = self._better_of(answer, improved, draft, drafts)
            except ModelFailed as error:
                answer = replace(answer, notes=(*answer.notes, f"{error} {BUILT_IN}"))
        else:
            answer = yield from self._look_closer(answer, sets)
        yield self._record(self._with_all_queries(answer))

    def _better_of(self, own: Answer, models: Answer, draft: Draft, drafts: list[Draft]) -> Answer:
        """A plan that loses a part of the question is only offered, unless that was in doubt."""
        lost = guards.lost(own.question.text, draft.plan, models.plan)
        if lost and (not draft.is_unsure or any(guard.is_firm for guard in lost)):
            note = f"The model left out {listed(models.unused)}. {BUILT_IN}"
            offered = as_reading(replace(draft, plan=models.plan.leading_to(models.answer_name)))
            readings = (*own.other_readings, offered)
            return self._with_reading(
                replace(own, notes=(*own.notes, note), other_readings=readings)
            )
        rivals = (*models.other_readings, *others(drafts, replace(draft, plan=models.plan)))
        answer = replace(models, turn=own.turn, answer_type=own.answer_type, counted=own.counted)
        answer = self._with_reading(replace(answer, other_readings=rivals))
        return replace(answer, sentence=summing_up(answer, self._context.catalog))

    def _threads(self) -> Threads:
        return Threads(self._conversation, self._names, self._context.catalog)

    def _record(self, answer: Answer, renamed: dict[str, str] | None = None) -> Answer:
        """A final answer, with whatever the models have to say about where they ran."""
        notes = (*answer.notes, *self._options.take_remarks())
        return self._conversation.record(replace(answer, notes=notes), renamed)

    def _obey(self, order: Order, answer: Answer, may_change: bool, screen: OnScreen) -> Answer:
        """`answer` has the photos that the command names, if it names any."""
        does = order.command.does
        if not (may_change or does == "new_album"):
            return replace(answer, sentence=obeying.NOT_ALLOWED, outcome=obeying.NOT_ALLOWED)
        meant = obeying.Meant(())
        if order.points_back and does != "undo":
            conversation = Conversation() if answer.question.is_new_topic else self._conversation
            meant = obeying.pointed_at(order, conversation, self._context, screen)
        elif answer.ids:
            meant = obeying.counted_off(order, answer.ids, screen)
            # "The second is blurred, hide it" reads much like "hide the second blurred one".
            meant = replace(meant, is_sure=meant.is_sure and not order.positions)
        if not meant.ids and does != "undo":
            told = (
                f"I changed nothing. {answer.sentence}" if answer.final else obeying.NOTHING_MEANT
            )
            return replace(answer, sentence=told, outcome=told)
        answer = replace(answer, command=order.command, acted_on=meant.ids)
        if answer.is_unsure or not meant.is_sure or any(r.is_doubtful for r in answer.sets):
            return obeying.proposed(answer, self._context)
        return obeying.obeyed(answer, self._context)

    def agree(self, answer: Answer) -> Generator[Event, None, None]:
        """Carries out the command that an answer asked about."""
        if not answer.awaits_agreement:
            raise PhotoSeekerError("That has been done already.")
        yield self._record(obeying.obeyed(answer, self._context))

    def _with_reading(self, answer: Answer) -> Answer:
        words = plan_in_words(answer.whole_plan, answer.answer_type, answer.counted)
        readings = (with_words(other, answer.inherited) for other in answer.other_readings)
        plans = answer.plan, *map(plan_of, answer.other_readings)
        references = (
            reference for plan in plans for reference in self._names.references(plan.steps)
        )
        return replace(
            answer,
            reading=opening(words, answer.is_unsure),
            other_readings=tuple(readings),
            references=tuple(dict.fromkeys(references)),
        )

    def _with_feedback(self, context: Context, plan: Plan, marks: Mapping[str, bool]) -> Context:
        return with_feedback(context, plan, marks, self._names.references(plan.steps))

    def _with_all_queries(self, answer: Answer) -> Answer:
        """A reading or a plan that was given up may have sent some too."""
        shown = {query for report in answer.sets if report.lookup for query in report.lookup.sent}
        sent = self._context.researcher.sent if self._context.researcher else []
        others = (f"Also sent to {query}" for query in dict.fromkeys(sent) if query not in shown)
        return replace(answer, notes=(*answer.notes, *others))

    def revise(
        self, answer: Answer, plan: Plan, look_closer: bool = False
    ) -> Generator[Event, None, None]:
        """Runs a corrected plan in an earlier answer's place. Verdicts and look-ups are reused."""
        check_none_deleted(plan.steps, answer.references)
        sets = self._known_sets(answer.question, answer.turn)
        context = replace(self._context, recalled=_recalled(answer, plan))
        verifier = self._verifier(answer.question, self._options.verify_seconds * look_closer)
        try:
            revised = yield from self._run(
                answer, plan, sets, replace(context, verifier=verifier), quiet=True
            )
        except ModelFailed as error:
            revised = yield from self._run(answer, plan, sets, context, quiet=True)
            revised = replace(revised, notes=(*revised.notes, str(error)))
        yield self._record(revised, _renamed(answer, plan))

    def use_reading(self, answer: Answer, shown: Reading) -> Generator[Event, None, None]:
        """Answers again with another reading, and offers the old one instead."""
        offered = answer.other_readings
        chosen = next(
            (r for r in offered if replace(r, words=shown.words, ids=shown.ids) == shown), None
        )
        if not chosen:
            raise PhotoSeekerError("That reading is no longer on offer.")
        rest = [reading for reading in offered if reading is not chosen]
        if answer.sets:
            old = Draft(
                answer.plan, answer.answer_type, notes=answer.caveats, counted=answer.counted
            )
            rest.insert(0, as_reading(old))
        fresh = Answer(
            answer.question,
            answer_type=chosen.answer_type,
            turn=answer.turn,
            counted=chosen.counted,
        )
        fresh = replace(fresh, other_readings=tuple(rest), caveats=chosen.caveats)
        return self.revise(replace(fresh, references=answer.references), plan_of(chosen))

    def _known_sets(self, question: Question, turn: int | None) -> Sets:
        makers = self._names.set_makers | self._conversation.sets(self._context.catalog, turn)
        if question.photo:
            attached = attach(Path(question.photo), question.region, self._context)
            makers[ATTACHED] = lambda: attached
        return LazySets(makers)

    def _drafts(self, question: Question, sets: Sets, screen: OnScreen) -> list[Draft]:
        threads = self._threads()
        thread = None if question.is_new_topic else threads.latest(screen.ids)
        if question.dropping:
            gone = chip_called(question.dropping, thread)
            assert thread
            drafts = [FollowUp(thread, Compiler(sets, 0)).without(gone)]
        else:
            thread = Thread(ATTACHED, is_attached=True) if question.photo else thread
            known = knowledge(self._context, self._options.today, self._names)
            drafts = draft_plans(question.text, known, sets, thread)
        check_none_deleted(drafts[0].plan.steps, threads.references)  # It may take over steps.
        return drafts

    def _verifier(self, question: Question, seconds: float) -> Verifier | None:
        if not self._model or not self._model.info.can_see or question.verify is False:
            return None

        def on_check(statement: str) -> None:
            checkpoint()
            self._on_status(
                Status(f"Looking closer for {quoted(statement)} (photo {verifier.checked + 1})…")
            )

        def moment_of(row: int, statement: str) -> float:
            return next(iter(context.get_scorer().moments([statement], row)), 0)

        context = self._context
        verifier = Verifier(
            self._model, context.library, context.catalog, seconds, on_check, moment_of
        )
        return verifier

    def _look_closer(self, answer: Answer, sets: Sets) -> Generator[Event, None, Answer]:
        verifier = self._verifier(answer.question, self._options.verify_seconds)
        if not verifier or not any(step.judges_content for step in answer.plan.steps):
            return answer
        answer = self._conversation.record(replace(answer, can_look_harder=True))
        yield replace(answer, is_final=False)
        try:
            recalled = _recalled(answer, answer.plan)
            context = replace(self._context, verifier=verifier, recalled=recalled)
            return (yield from self._run(answer, answer.plan, sets, context, quiet=True))
        except ModelFailed as error:
            note = f"{error} This answer was not checked by it."
            return replace(answer, notes=(*answer.notes, note), can_look_harder=False)

    def _run(
        self, start: Answer, plan: Plan, sets: Sets, context: Context, quiet: bool = False
    ) -> Generator[SetReport, None, Answer]:
        made = []
        corrected = set[int]()
        context = self._with_feedback(context, plan, start.marks)
        for result in Executor(context, sets).run(plan):
            made.append(reports.report(result, context.catalog))
            corrected |= set(result.corrected) - context.marks.keys()
            if not quiet:
                yield made[-1]
        answer = replace(
            start, sets=tuple(made), answer_name=plan.answer_name, lessons_used=len(corrected)
        )
        return self._finish(reports.as_arranged(answer, context.catalog), sets, context)

    def follow(self, question: Question, plan: Plan) -> Generator[Event, None, None]:
        """A new turn whose plan came from a button, and so needs no reading."""
        names = StepList(sets := self._known_sets(question, None))
        for step in plan.steps:
            renamed = next(current for current in plan.steps if current.name == step.name)
            plan = plan.with_step(step.name, replace(renamed, name=names.free_name(step.name)))
        yield self._record((yield from self._run(Answer(question), plan, sets, self._context)))

    def arrange(self, answer: Answer, ids: tuple[str, ...]) -> Answer:
        """Its picks become those, in that order. Nothing runs again."""
        answer = reports.as_arranged(replace(answer, arranged=ids), self._context.catalog)
        sentence = summing_up(answer, self._context.catalog)
        return self._conversation.record(replace(answer, sentence=sentence))

    def _agent_answer(
        self, question: Question, sets: Sets, draft: Draft | None, turn: int | None = None
    ) -> Generator[Event, None, Answer]:
        assert self._model
        options = self._options
        context = replace(self._context, verifier=self._verifier(question, options.verify_seconds))
        kinds = [kind for kind in STEP_TYPES if kind != "web" or context.researcher]
        agent = Agent(self._model, Executor(context, sets), kinds, options.limits)
        told = background(context, self._conversation, options.today, question.photo, turn)
        plan, is_unsure = (draft.plan, draft.is_unsure) if draft else (None, False)
        for event in agent.run(question, plan, told, is_unsure):
            if isinstance(event, Status) or not draft:
                yield event
        self._conversation.summary = agent.summary
        if not agent.answer.final:
            raise ModelFailed("The model made no plan that could be run.")
        used = set(map(id, agent.answer.lineage()))
        # A look-up stays even if unused: its queries left the app.
        kept = tuple(report for report in agent.answer.sets if id(report) in used or report.lookup)
        made = replace(agent.answer, sets=kept)
        corrected = self._with_feedback(
            replace(context, recalled=_recalled(made, made.plan)), made.plan, {}
        )
        if corrected.lessons or corrected.chosen_anchors:
            finished = yield from self._run(made, made.plan, sets, corrected, quiet=True)
        else:
            finished = self._finish(made, sets, context)
        return replace(finished, notes=(*finished.notes, *agent.answer.notes))

    def _finish(self, answer: Answer, sets: Sets, context: Context) -> Answer:
        verifier = context.verifier
        answer = self._threads().with_thread(answer)
        answer = reports.with_moments(with_loosenings(answer, sets, context), context)
        answer = self._with_reading(with_notes(answer, context))
        return replace(
            answer,
            sentence=summing_up(answer, context.catalog),
            library_days=reports.library_days(context.catalog),
            checked=answer.checked + (verifier.checked if verifier else 0),
            can_look_harder=bool(verifier and verifier.ran_out),
            is_final=True,
        )
