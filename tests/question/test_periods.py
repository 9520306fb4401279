from datetime import date

import pytest

from photoseeker.errors import PhotoSeekerError
from photoseeker.question.context import Knowledge
from photoseeker.question.dates.periods import read_period

KNOWLEDGE = Knowledge(date(2024, 3, 10), range(2018, 2025))


def told(text, language="en"):
    period = read_period(text, language, KNOWLEDGE)
    days = [f"{span.start}..{span.end}" for span in period.dates]
    return " ".join(map(str, filter(None, [*days, period.season, period.weekdays, period.hours])))


@pytest.mark.parametrize(
    ("language", "text"),
    [
        *(("en", text) for text in ("20190705", "5 Jully 2019", "Fri July 5th '19", "2019/7/5")),
        ("de", "5. Juli 2019"),
        ("de", "05.07.2019"),
        ("es", "5 de julio de 2019"),
        ("fr", "5 juillet 2019"),
        ("it", "5 luglio 2019"),
        ("pt", "5 de julho de 2019"),
        ("zh", "2019年7月5日"),
        ("zh", "二〇一九年七月五号"),
        ("ja", "令和1年7月5日"),
    ],
)
def test_one_day_however_it_is_typed(language, text):
    assert told(text, language) == "2019-07-05..2019-07-05"


@pytest.mark.parametrize(
    ("language", "text", "period"),
    [
        ("en", "the first half of 2021", "2021-01-01..2021-06-30"),
        ("en", "the year before last", "2022-01-01..2022-12-31"),
        ("en", "Mother's Day 2022", "2022-05-08..2022-05-08"),
        ("en", "between 2020 and now", "2020-01-01..2024-03-10"),
        ("en", "older than five years", "0001-01-01..2019-03-09"),
        ("de", "älter als fünf Jahre", "0001-01-01..2019-03-09"),
        ("ja", "5年以上前", "0001-01-01..2019-03-09"),
        ("en", "newer than two weeks", "2024-02-25..9999-12-31"),
        ("en", "July 2021 onwards", "2021-07-01..9999-12-31"),
        ("es", "de 2021 en adelante", "2021-01-01..9999-12-31"),
        ("en", "on this day", "03-10..03-10"),
        ("en", "two years ago today", "2022-03-10..2022-03-10"),
        ("en", "this day last year", "2023-03-10..2023-03-10"),
        ("en", "last weekend of march 2022", "2022-03-26..2022-03-27"),
        ("en", "the second Sunday of May 2016", "2016-05-08..2016-05-08"),
        ("en", "two summers ago", "2022-03-01..2023-02-28 summer"),
        ("en", "the Christmas before last", "2022-12-24..2022-12-26"),
        ("en", "Sunday mornings", "(6,) (4.0, 12.5)"),
        ("de", "vor drei Jahren", "2021-01-01..2021-12-31"),
        ("de", "Pfingsten 2018", "2018-05-19..2018-05-21"),
        ("de", "Dez. 2023", "2023-12-01..2023-12-31"),
        ("es", "hace cinco años", "2019-01-01..2019-12-31"),
        ("es", "antes de las 7 de la mañana", "(4.0, 7.0)"),
        ("fr", "l'été 2019", "2019-01-01..2019-12-31 summer"),
        ("it", "il mese scorso", "2024-02-01..2024-02-29"),
        ("pt", "ontem", "2024-03-09..2024-03-09"),
        ("zh", "2020年以后", "2020-01-01..9999-12-31"),
        ("ja", "夜10時以降", "(22.0, 4.0)"),
    ],
)
def test_periods(language, text, period):
    assert told(text, language) == period


def test_a_date_is_understood_whole_or_not_at_all():
    assert read_period("my birthday in 2022", "en", KNOWLEDGE) is None
    with pytest.raises(PhotoSeekerError, match="as a date"):
        told("31 February 2020")


@pytest.mark.parametrize("text", ["the moon in 2023", "the marsh in 2020", "moth in 2021"])
def test_a_word_of_its_own_is_not_a_mistyped_date(text):
    assert read_period(text, "en", KNOWLEDGE) is None
