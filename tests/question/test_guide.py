"""Every example in the guide's tables, and in Help, as the real reader takes it."""

import re
from datetime import date
from pathlib import Path

import pytest

from photoseeker.agent.plan_text import plan_in_words
from photoseeker.library.user.records import Profile
from photoseeker.question.context import Knowledge
from photoseeker.question.meaning import Named
from photoseeker.ui.help import EXAMPLES
from tests.support.reader import LabelledChat

GUIDE = Path(__file__).parents[2] / "docs" / "guide.md"
PLACES = "iceland norway mallorca rome italy london scotland".split()
PEOPLE = {name.lower(): Profile(name, "2019-01-15") for name in ("Mia", "Grandpa", "Tom", "Leo")}
KNOWLEDGE = Knowledge(
    date(2024, 3, 10),
    range(2018, 2025),
    lambda name: name.lower() in PLACES or None,
    cameras=("Canon EOS 5D",),
    things={"rex": Named("Rex")},
    people=PEOPLE | {"me": Profile(is_me=True)},
    albums={"summer": "Summer"},
    is_tag=lambda text: text in ("garden", "spring"),
    has_read_text=True,
    may_use_web=True,
)


def examples(section):
    """Each with the question that its table's heading says came before, if any."""
    text = GUIDE.read_text("utf-8").partition(f"\n## {section}\n")[2].partition("\n## ")[0]
    (heading, _), *rows = re.findall(r"(?m)^\| (.+?) \| (.+) \|$", text)
    before = "".join(re.findall(r'"(.+)"', heading))
    return [(before, example) for _, cell in rows for example in cell.split("; ")]


ALL = [*examples("Asking"), *examples("Following up")]
ALL += [("", example) for group in EXAMPLES.values() for example in group]
LINES = Path(__file__).with_name("guide_readings.txt").read_text("utf-8").splitlines()
RIGHT = dict(line.split(" => ") for line in LINES if not line.startswith("#"))


def reading(before, example):
    chat = LabelledChat(KNOWLEDGE)
    if before:
        chat.say(before)
    draft = chat.say(example)
    words = plan_in_words(chat.thread.plan, draft.answer_type, draft.counted)
    doubt = "unsure: " if draft.is_unsure else ""
    if order := draft.order:
        words = order.command.to_do(" ".join([words, *map(str, order.positions)]))
    return doubt + (draft.reply or words)


def test_each_example_has_its_right_reading_listed():
    assert {example for _, example in ALL} == RIGHT.keys() and len(RIGHT) > 90


@pytest.mark.slow
@pytest.mark.parametrize(("before", "example"), ALL)
def test_each_example_is_read_rightly_and_without_doubt(before, example):
    assert reading(before, example) == RIGHT[example]
