"""The agent: the model writes a plan, sees what it found, and answers or goes on.

An answer that drops part of the question is sent back.
"""

import json
import time
from collections.abc import Callable, Collection, Generator, Iterator
from dataclasses import dataclass, replace
from typing import Any

from photoseeker.agent import guards, prompting, reports
from photoseeker.agent.answer import Answer, Question, SetReport, Status
from photoseeker.agent.prompting import SUMMARY_SCHEMA, Line, Memory, Summary, message_of
from photoseeker.agent.viewing import Viewer, observed, within_one_view
from photoseeker.models.vlm.vision import ContextFull, Message, ModelFailed, VisionModel
from photoseeker.search.executor import Executor, StepResult
from photoseeker.search.plan import Guard, InvalidStep, Plan
from photoseeker.search.step_json import step_from_json, step_to_json
from photoseeker.search.steps import Anchor, Choose, Step, View
from photoseeker.wording import listed

REPLY_TOKENS, SUMMARY_TOKENS = 900, 700
OBJECTIONS, STUCK_ROUNDS, SETS_LISTED = 2, 4, 20
INVITATION = "If this answers the question, reply with no steps."
NOT_MADE = "The answer's set was not made. Write the steps that are still needed."
NOT_ACCEPTED = "Not accepted: @{} does not use {}. Add the steps that do."
QUERIED = (
    "@{} does not use {}, which the draft has. If the question asks for that, add the steps. If "
    "the draft misread the question, reply with no steps."
)
NO_ROOM_TO_LOOK = "The model saw no photos: its context of {:,} tokens is too small. Give it 8,192."


@dataclass(frozen=True)
class Limits:
    rounds: int = 30
    seconds: float = 180
    keeps_summary: bool = True


class Agent:
    """After `run`, `answer` holds the outcome, without its sentence."""

    def __init__(
        self,
        model: VisionModel,
        executor: Executor,
        kinds: Collection[str],
        limits: Limits,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._model = model
        self._executor = executor
        self._kinds = kinds
        self._limits = limits
        self._clock = clock
        self._memory = Memory(model, REPLY_TOKENS, prompting.preamble(kinds))
        self._calls: dict[object, Step] = {}
        self._viewer = Viewer(executor.context, model.info.can_see)
        self._written: dict[str, Step] = {}
        self._results: dict[str, StepResult] = {}
        self._objections = 0
        self._may_be_misread = False
        self._opening = ""
        self.summary = Summary()
        self.answer = Answer(Question(""), planner="model")

    def run(
        self, question: Question, draft: Plan | None, background: str, is_unsure: bool = False
    ) -> Iterator[Status | SetReport]:
        """If the draft `is_unsure`, the model may overrule its clues and subjects."""
        self._may_be_misread = is_unsure
        self.answer = replace(self.answer, question=question)
        self.summary = Summary(goal=question.text)
        draft_text = f"\nDraft: {prompting.plan_as_reply(draft)}" if draft else ""
        self._opening = f"{background}\nQuestion: {question.text}{draft_text}".strip()
        self._memory.rounds = [Message("user", self._opening)]
        deadline = self._clock() + self._limits.seconds
        idle_rounds = 0
        for number in range(1, self._limits.rounds + 1):
            if self._clock() >= deadline or idle_rounds >= STUCK_ROUNDS:
                break
            yield Status(
                f"The model is {'planning' if number == 1 else 'reviewing'} (round {number})…"
            )
            text = self._ask(needs_steps=not (self.answer.sets or draft))
            new_before = len(self._calls)
            wants_summary = False
            try:
                reply = _read_reply(text)
                wants_summary = reply.get("summarise") is True
                steps = [
                    step for step in map(step_from_json, reply["steps"]) if not self._is_done(step)
                ]
                if draft and not (steps or self.answer.sets):
                    steps = list(draft.steps)
                    reply["answer"] = draft.answer_name
                if steps or (reply["steps"] and reply["answer"] != self.answer.answer_name):
                    observation = yield from self._execute(steps, reply["answer"])
                elif wants_summary:
                    observation = [Line("Go on.")]
                elif objection := self._objection(reply["answer"], draft):
                    observation = [Line(objection)]
                else:
                    return
            except InvalidStep as error:
                observation = [Line(self._failure(text, error))]
            idle_rounds = 0 if len(self._calls) > new_before else idle_rounds + 1
            self._memory.rounds += [Message("assistant", text), message_of(observation)]
            if wants_summary or self._memory.is_nearly_full:
                yield Status("The model is summarising what it has found…")
                self._compress(observation)
        self._note_unused(draft)
        self.answer = replace(self.answer, is_partial=True)

    def _note_unused(self, draft: Plan | None) -> list[Guard]:
        lost = guards.lost(self.answer.question.text, draft, self.answer.plan)
        self.answer = replace(self.answer, unused=tuple(guard.words for guard in lost))
        return lost

    def _ask(self, needs_steps: bool) -> str:
        schema = prompting.reply_schema(self._kinds, needs_steps)
        for _ in range(2):
            try:
                return self._model.chat(self._memory.messages, schema, REPLY_TOKENS)
            except ContextFull:
                self._restart([])
        raise ModelFailed("The model's context is too small for the planning instructions.")

    def _is_done(self, step: Step) -> bool:
        """Small models restate their plan to mean "yes, that"."""
        return self._written.get(step.name) == step == self._calls.get(self._call_key(step))

    def _call_key(self, step: Step) -> object:
        """A call is the same only while the sets that it reads are."""
        return replace(step, name=""), tuple(self._executor.sets.get(name) for name in step.inputs)

    def _failure(self, call: str, error: InvalidStep) -> str:
        failed = (*self.summary.failed_calls, f"{call[:120]} ({error})")
        self.summary = replace(self.summary, failed_calls=failed)
        return f"Error: {error}"

    def _with_followers(self, steps: list[Step]) -> list[Step]:
        """When only an anchor is made anew, the steps that came from it run again too."""
        if not all(isinstance(step, Anchor) for step in steps):
            return steps
        for report in self.answer.lineage():
            names = {step.name for step in steps}
            is_by_looks = isinstance(report.step, Choose | View)
            if names & set(report.step.inputs) and report.name not in names and not is_by_looks:
                steps = [*steps, replace(report.step)]  # Reports are told apart by their steps.
        return steps

    def _execute(
        self, steps: list[Step], answer_name: str
    ) -> Generator[SetReport, None, list[Line]]:
        lines = list[Line]()
        steps = self._with_followers(steps)
        sets = self._executor.sets
        for number, step in enumerate(steps):
            key = self._call_key(step)
            try:
                step.check(sets)
                resolved = self._viewer.resolved(step, sets, self.answer.plan)
                # The later steps choose between an anchor's rivals.
                rest = Plan((resolved, *steps[number + 1 :]), answer_name)
                result = self._results[step.name] = next(self._executor.run(rest))
            except InvalidStep as error:
                lines.append(Line(self._failure(prompting.as_json(step_to_json(step)), error)))
                break
            if (earlier := self._calls.get(key)) and not isinstance(step, View):
                repeated = f"You already made that call, as @{earlier.name}."
                lines.append(Line(f"{repeated} Try something else."))
            self._calls[key] = self._written[step.name] = step
            report = reports.report(result, self._executor.context.catalog)
            self.answer = replace(self.answer, sets=(*self.answer.sets, report))
            yield report
            lines.append(self._viewer.line(result, step.name == answer_name))
        self._prefer(answer_name)
        is_made = self.answer.set_named(answer_name)
        return [*within_one_view(lines), Line(INVITATION if is_made else NOT_MADE)]

    def _prefer(self, name: str) -> None:
        """Keeps the best set so far: the one named, else the latest with photos."""
        fallbacks = [
            report.name
            for report in self.answer.sets
            if report.ids and not isinstance(report.step, Anchor)
        ]
        if self.answer.set_named(name):
            self.answer = replace(self.answer, answer_name=name)
        elif fallbacks and not self.answer.ids:
            self.answer = replace(self.answer, answer_name=fallbacks[-1])

    def _objection(self, name: str, draft: Plan | None) -> str:
        if not self.answer.set_named(name):
            made = (
                ", ".join(dict.fromkeys(report.name for report in self.answer.sets)) or "none yet"
            )
            raise InvalidStep(f"{name!r} is not a set made for this question. They are: {made}.")
        self._prefer(name)
        missing = self._note_unused(draft)
        if not missing or self._objections >= OBJECTIONS:
            return ""
        self._objections += 1
        if self._may_be_misread and not any(guard.is_firm for guard in missing):
            self._objections = OBJECTIONS
            return QUERIED.format(name, listed(self.answer.unused))
        return NOT_ACCEPTED.format(name, listed(self.answer.unused))

    def _compress(self, latest: list[Line]) -> None:
        if self._limits.keeps_summary:
            request = message_of([*latest, Line(prompting.prompt("summary.txt"))], 0)
            try:
                text = self._model.chat(
                    [*self._memory.messages[:-1], request], SUMMARY_SCHEMA, SUMMARY_TOKENS
                )
                written = json.loads(text)
                self.summary = replace(
                    self.summary, findings=str(written["findings"]), plan=str(written["plan"])
                )
            except (ContextFull, ValueError, LookupError, TypeError):
                pass  # The list of sets below still tells where things stand.
        self._restart(latest)

    def _restart(self, latest: list[Line]) -> None:
        summary = self.summary.render() if self._limits.keeps_summary else ""
        context = self._executor.context
        sets = [f"{observed(r, context)} ({r.step.sentence})" for r in self._results.values()]
        known = [self._opening, summary, *sets[-SETS_LISTED:]]
        self._memory.start_over([*map(Line, known), *latest])
        if any(line.pictures for line in latest) and not self._memory.rounds[-1].pictures:
            note = NO_ROOM_TO_LOOK.format(self._model.info.context_tokens)
            self.answer = replace(self.answer, notes=(note,))


def _read_reply(text: str) -> dict[str, Any]:
    try:
        reply = json.loads(text[text.find("{") : text.rfind("}") + 1])
    except (ValueError, RecursionError):
        reply = None
    if not (
        isinstance(reply, dict)
        and isinstance(reply.get("steps"), list)
        and isinstance(reply.get("answer"), str)
    ):
        raise InvalidStep('Reply with JSON like {"steps": [...], "answer": "set name"}.')
    return reply | {"answer": reply["answer"].removeprefix("@")}
