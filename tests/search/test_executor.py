"""Plans on real photos with the real CLIP model."""

from dataclasses import replace

import pytest

from photoseeker.search.dates import DateRange
from photoseeker.search.executor import Executor
from photoseeker.search.plan import InvalidStep, Plan
from photoseeker.search.scoring.verifier import Verifier
from photoseeker.search.step_json import step_from_json, step_to_json
from photoseeker.search.steps import (
    Anchor,
    Between,
    Combine,
    Expand,
    Filter,
    Match,
    Metadata,
    Pick,
    Same,
    Search,
    Verify,
    Web,
)
from tests.support.fakes import ScriptedModel, believed
from tests.support.pictures import sample, save
from tests.support.running import finish, found, stems

ROCKET, ASTRONAUT = Anchor("rocket", "a rocket"), Anchor("astronaut", "an astronaut")
CATS, BIKES = Search("cats", "a cat"), Search("bikes", "a motorcycle")


def run(engine, *steps, **changes):
    context = replace(engine.context(), **changes)
    *_, result = Executor(context).run(Plan(steps))
    return " ".join(stems(engine, [context.catalog.ids[row] for row in result.photos.rows]))


@pytest.mark.parametrize(
    ("steps", "photos"),
    [
        ([CATS], "a2 a3 b2 c3"),
        ([Search("x", "a giraffe")], ""),
        ([Anchor("x", "a giraffe")], ""),
        ([Search("x", "a motorcycle", alternatives=("coins",))], "b1 d1 d2"),
        ([Search("x", "a cup", also=("a spoon",))], "a4 c2"),
        ([Search("x", "a cup", without=("coffee",))], ""),
        ([ROCKET, Expand("x", "rocket", "day")], "a1 a2 a3 a4 a5"),
        ([ROCKET, Expand("x", "rocket", "stop")], "a1"),
        ([ROCKET, Expand("x", "rocket", "day", shift=1)], "b1 b2 b3"),
        ([ROCKET, Expand("x", "rocket", "trip", side="after")], "a2 a3 a4 a5 b1 b2 b3"),
        ([ROCKET, ASTRONAUT, Between("x", "astronaut", "rocket")], "b1 b2 b3"),
        ([CATS, Pick("x", "cats", 2, "day")], "b2"),
        ([CATS, Pick("x", "cats", -1, "trip"), Metadata("y", "x")], "c3"),
        ([CATS, Filter.of("p", place="Lisboa"), Combine("x", "difference", "cats", "p")], "c3"),
        ([Filter.of("x", dates=(DateRange("12-19", "01-05"),), hours=(21, 3))], "d3"),
        ([Filter.of("x", season="summer", weekdays=(6,))], "b1 b2 b3"),
        ([BIKES, Pick("one", "bikes"), Search("x", photos="one")], "d1"),
        ([BIKES, Pick("one", "bikes"), Same("x", "one", crops=False)], "d1"),
        ([BIKES, Match("x", "bikes", "bikes", "trip")], "b1 d1"),
        ([ROCKET, Match("x", "rocket", "rocket", "trip")], ""),
        ([Filter.of("p", place="France"), Verify("x", "p", "a cat")], "c3"),
    ],
)
def test_plans(engine, steps, photos):
    assert run(engine, *steps) == photos
    assert [step_from_json(step_to_json(step)) for step in steps] == steps


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (Expand("x", "nothing"), "no set called 'nothing'"),
        (Search("x"), "needs text"),
        (Filter.of("x", dates=(DateRange("June", "July"),)), "not a date"),
        (Filter.of("x", place="Xqzzy"), "do not know a place"),
        (Filter.of("x", people=("Mia",)), "Nobody is called"),
        (Filter.of("x", words="exit"), "have not been read"),
        (Web("x", "when"), "switched off"),
    ],
)
def test_a_bad_step_says_what_to_change(engine, step, message):
    with pytest.raises(InvalidStep, match=message):
        run(engine, step)


def test_the_event_that_holds_the_target_wins_and_the_other_is_offered(engine):
    steps = [Anchor("bike", "a motorcycle"), Expand("day", "bike"), Search("x", "coins", "day")]
    anchor, _, final = Executor(engine.context()).run(Plan(tuple(steps)))
    catalog = engine.context().catalog
    assert stems(engine, [catalog.ids[row] for row in final.photos.rows]) == ["d2"]
    assert stems(engine, [catalog.ids[rival.row] for rival in anchor.rivals]) == ["b1"]


def test_verdicts_are_cached_and_the_budget_is_kept(engine):
    model = believed(ScriptedModel("", verdict=9), engine.library)
    plan = Filter("p"), Verify("x", "p", "a blue thing")

    def check(seconds):
        verifier = Verifier(model, engine.library, engine.context().catalog, seconds)
        return (
            len(run(engine, *plan, verifier=verifier).split()),
            verifier.checked,
            verifier.ran_out,
        )

    assert check(0)[1:] == (0, True)
    size, checked, ran_out = check(600)
    assert (size, ran_out) == (15, False) and checked == len(set(model.checks)) > 0
    assert check(0) == (15, 0, False)


def test_a_thing_is_found_where_it_is_small(engine, tmp_path):
    scene = sample("grass.png").resize((900, 900))
    scene.paste(sample("coffee.png").resize((330, 220)), (60, 110))
    path = save(scene, tmp_path / "more" / "small.jpg")
    finish(engine.index([path.parent]))
    example = save(sample("coffee.png", 1), tmp_path / "example.jpg")
    question = "other photos of this same thing"
    assert found(engine, question, photo=str(example)) == "a4 c2 small"
    assert found(engine, question, photo=str(path), region=(0.06, 0.12, 0.44, 0.37)) == "a4 c2"
