"""Lifts dates, places and other typed conditions out of a question.

Each becomes a token such as `cond0`, which travels with its phrase through the grammar. That is
how "the day after Christmas" and "snow at Christmas" attach one date to different things.
"""

import re
from collections.abc import Callable
from itertools import takewhile
from typing import Any

from photoseeker.agent.reading.dates import calendar_words as c
from photoseeker.agent.reading.dates import date_reader as dates
from photoseeker.agent.reading.dates.clock_times import CLOCK_RULES
from photoseeker.agent.reading.dates.date_reader import DATE, DAY, MONTH, THROUGH, Conditions
from photoseeker.agent.reading.given import Knowledge
from photoseeker.agent.rules import spelling
from photoseeker.agent.rules import vocabulary as v
from photoseeker.agent.rules.persons import person_rules

TOKEN = r"cond\d+"
AT = r"(?:(?:back )?(?:in|on|at|from|during|over|around|dated|for|of) )"
ENDS = (
    r"(?=$| ?[,.;:?!()\-]| "
    rf"(?:{v.either(v.FUNCTION_WORDS | v.PHOTO_WORDS | v.NEGATIONS)}|"
    rf"{v.either(v.UNITS)}|{TOKEN})\b)"
)
PLACE_PREPOSITIONS = v.words(
    "in at from around near to across within of outside visited throughout"
)
QUOTES = "\"' "
NEAR_KM, LONGEST_PLACE_WORDS = 25, 4


class Lifter:
    def __init__(self, question: str, knowledge: Knowledge) -> None:
        self.conditions: dict[str, Conditions] = {}
        self.originals: dict[str, str] = {}
        self._knowledge = knowledge
        self._dates = dates.DateReader(knowledge.today, knowledge.years)
        inner = re.findall(r"(?<![.?!] )(?<!^)\b[^\W\d][\w'’]*", question.strip())
        is_shouted = question.isupper() or question.istitle()
        self._capitalised = {word.lower() for word in inner if word[0].isupper() and not is_shouted}

    def token(self, original: str, **conditions: Any) -> str:
        name = f"cond{len(self.conditions)}"
        self.conditions[name], self.originals[name] = conditions, original.strip()
        return f" {name} "

    def any_words(self, found: re.Match[str]) -> str:
        """Makes alternatives of quotations that are joined by "or"."""
        phrases = tuple(self.conditions[token]["words"] for token in re.findall(TOKEN, found[0]))
        return self.token(" or ".join(phrases), any_words=phrases)

    def is_name(self, word: str) -> bool:
        knowledge = self._knowledge
        given = (*knowledge.names, *(knowledge.people or ()))
        if any(word in name.split() for name in given) or knowledge.is_label(word):
            return True
        has_photos = knowledge.has_photos_in(word)
        return bool(has_photos or (word in self._capitalised and has_photos is not None))

    def _lift(self, text: str, pattern: str, read: Callable[[re.Match[str]], Conditions]) -> str:
        def replace(found: re.Match[str]) -> str:
            conditions = read(found)
            return self.token(found[0], **conditions) if conditions else found[0]

        return " ".join(re.sub(rf"(?<![\w'])(?:{pattern})(?!\w)", replace, text).split())

    def lift(self, text: str) -> str:
        stages = (self._names, self._people, self._file_facts, self._clock, self._calendar)
        for stage in (*stages, self._places):
            text = stage(text)
        return re.sub(r" (?=[,.;:?!)])", "", text)

    def _names(self, text: str) -> str:
        names = self._knowledge.names
        if not names:
            return text
        return self._lift(text, rf"({v.either(names)})(?:'s)?", lambda m: names[m[1]])

    def _people(self, text: str) -> str:
        def is_meant(name: str) -> bool:
            return name not in spelling.OWN_WORDS or name in self._capitalised

        people = self._knowledge.people
        for pattern, read in person_rules(people, is_meant):
            text = self._lift(text, pattern, read)
        return text

    def _file_facts(self, text: str) -> str:
        stars = r"(?:rated )?(?:at least )?([1-5]|one|two|three|four|five)[ \-]stars?(?: or more)?"
        name = r"[^,.;?!()]+?" + ENDS
        rules: tuple[tuple[str, Callable[[re.Match[str]], Conditions]], ...] = (
            (r"screen ?(?:shots?|grabs?|captures?)", lambda m: {"screenshots": True}),
            (stars, lambda m: {"min_rating": v.NUMBERS.get(m[1]) or int(m[1])}),
            (
                rf"favou?rites|favou?rite(?= {v.either(v.PHOTO_WORDS)})",
                lambda m: {"favourites": True},
            ),
            (
                rf"folder (?:called |named )?(?!{v.either(v.FUNCTION_WORDS)}\b)({name})",
                lambda m: {"folder": m[1].strip(QUOTES)},
            ),
            (
                r"(?:in|from) (?:the |my |our )?((?:(?!in |from )[^\s,.]+ ){1,4})folder",
                lambda m: {"folder": m[1].strip(QUOTES)},
            ),
            (
                rf"(?:tagged|captioned|keyword|labell?ed)(?: with| as|:)? ({name})",
                lambda m: {"keyword": m[1].strip(QUOTES)},
            ),
            (
                r"(?:(?:taken|shot) (?:with|on) (?:the|my|our|an?)|(?:with|on|from) (?:my|our)) "
                r"(\w+(?: \w*\d\w*)?)(?: camera)?",
                self._camera,
            ),
        )
        for pattern, read in rules:
            text = self._lift(text, pattern, read)
        return text

    def _camera(self, found: re.Match[str]) -> Conditions:
        known = any(re.search(rf"\b{found[1]}", name.lower()) for name in self._knowledge.cameras)
        return {"camera": found[1]} if known else {}

    def _clock(self, text: str) -> str:
        for pattern, read in CLOCK_RULES:
            text = self._lift(text, pattern, read)
        part = v.either(c.HOURS)
        text = self._lift(
            text,
            rf"(?:(?:in|during) the|at|around) ({part})s?(?! (?:of|we|i|that|when|after|before|"
            r"sky|market)\b)",
            lambda m: {"hours": c.HOURS[m[1]]},
        )
        day_follows = rf"(?:on |in |from )?the ({part}) of(?= {DATE})"
        return self._lift(text, day_follows, lambda m: {"hours": c.HOURS[m[1]]})

    def _calendar(self, text: str) -> str:
        reader, end = self._dates, rf"(?:{DATE}|{DAY}{dates.OF_YEAR}?)"
        not_after_unit = "".join(f"(?<!{w} )" for w in ("day", "days", "week", "weeks", "night"))

        def whole_range(found: re.Match[str]) -> Conditions:
            first, last = (part for part in found.groups() if part)
            has_month = re.search(MONTH, first + " " + last)
            if not has_month and not (re.fullmatch(DATE, first) and re.fullmatch(DATE, last)):
                return {}
            return {} if re.fullmatch(DATE, found[0]) else reader.read_range(first, last)

        start = rf"{DATE}|(?:the )?{DAY}"
        text = self._lift(
            text,
            rf"between ({start}) and ({end})|{AT}?(?<![\d\-/])({start}){THROUGH}({end})(?![\-/]\d)",
            whole_range,
        )
        text = self._lift(
            text,
            rf"{not_after_unit}(before|after|since|until) ({DATE}){ENDS}",
            lambda m: reader.read_open(m[1], m[2]),
        )
        text = self._lift(text, rf"({AT})?({DATE})", self._date)
        day = rf"(?:on )?(?:an? )?({v.either(n for n in c.WEEKDAYS if n.endswith('day'))})s?"
        text = self._lift(text, day, lambda m: {"weekdays": (c.WEEKDAYS[m[1]],)})
        text = self._lift(
            text,
            r"(?:on|at) (?:a |the )?weekends?(?! (?:we|i|of|with))",
            lambda m: {"weekdays": (5, 6)},
        )
        return self._lift(
            text,
            rf"(?<=\d )(morning|afternoon|evening|night)s?{ENDS}",
            lambda m: {"hours": c.HOURS[m[1]]},
        )

    def _date(self, found: re.Match[str]) -> Conditions:
        """Some date words also name a look ("autumn leaves") or something else ("may")."""
        written, before, after = (
            found[2],
            found.string[: found.start()],
            found.string[found.end() :],
        )
        is_bare = re.fullmatch(
            rf"(?:the )?(?:{dates.SEASON}|{dates.HOLIDAY}|may|mar|march|[a-z]{{3}})", written
        )
        if is_bare:
            has_lead = (found[1] and found[1] != "of ") or before.endswith(("before ", "after "))
            names_photos = re.match(rf" (?:{v.either(v.PHOTO_WORDS)}|{v.either(v.UNITS)})\b", after)
            stands_alone = not before and not after.strip(" ?.!")
            if not (
                ((has_lead or stands_alone) and re.match(ENDS, after))
                or (names_photos and not before.endswith("hot "))
            ):
                return {}
        return self._dates.read(written)

    def _places(self, text: str) -> str:
        parts = re.findall(r"[\w'’\-]+|\S", text)
        spaced = re.split(r"([\w'’\-]+|\S)", text)[2::2]
        out, position = "", 0
        while position < len(parts):
            size, name = self._place_at(parts, position)
            if not size:
                out, position = out + parts[position] + spaced[position], position + 1
                continue
            lead = re.search(
                r"\b(?:(near|around|outside|close to|greater)|in|at|across) (?:the )?$", out
            )
            trail = parts[position + size : position + size + 1] in (
                ["area"],
                ["prefecture"],
                ["region"],
            )
            is_near = lead and lead[1]
            conditions = {"place": name.title()} | ({"near_km": NEAR_KM} if is_near else {})
            out = out[: lead.start()] if lead else out
            is_owner = parts[position + size - 1].endswith("'s") or re.search(
                rf"(?<!\w)(?!{v.either(v.PHOTO_WORDS | {*v.UNITS})} )\w+ of $", out
            )
            out += (
                f" {' '.join(parts[position : position + size])}" if is_owner else ""
            )  # "the flag of Japan"
            out += self.token((lead[0] if lead else "") + name, **conditions)
            position += size + trail
        return " ".join(out.split())

    def _place_at(self, parts: list[str], start: int) -> tuple[int, str]:
        """An ordinary word ("bath", "nice") needs a preposition, or a capital and photos there."""
        lead = [word for word in parts[max(0, start - 2) : start] if word != "the"][-1:]
        is_led = bool(lead) and lead[0] in PLACE_PREPOSITIONS
        has_article = parts[start - 1 : start] == ["the"]
        for size in range(min(LONGEST_PLACE_WORDS, len(parts) - start), 0, -1):
            name = parts[start : start + size]
            edges = {name[0], name[-1]}
            if edges & (v.FUNCTION_WORDS | v.PHOTO_WORDS | {*v.UNITS} - {"city", "town"}):
                continue
            if (
                not all(re.fullmatch(r"[^\W\d][^\W\d'’\-]*[\w'’\-]*|,", w) for w in name)
                or "," in edges
            ):
                continue
            if any(re.fullmatch(TOKEN, word) for word in name):
                continue
            text = " ".join(name).replace(" ,", ",").removesuffix("'s")
            has_photos = self._knowledge.has_photos_in(text)
            if has_photos is None or ("," in name and not has_photos):
                continue
            is_capital = name[0] in self._capitalised
            is_ordinary = all(map(spelling.is_ordinary, name))
            following = " ".join(["", *parts[start + size : start + size + 1]]).rstrip()
            ends_phrase = bool(re.match(ENDS, following)) or following in (" prefecture", " region")
            in_longer_name = (
                start > 0 and not is_led and parts[start - 1] in self._capitalised | {"mount"}
            )
            if in_longer_name or (following.strip() in self._capitalised and not ends_phrase):
                continue
            if has_photos and (
                is_capital or not is_ordinary or (is_led and ends_phrase and not has_article)
            ):
                return size, text
            is_surely_place = is_led and lead != ["of"] and ends_phrase and not has_article
            if is_surely_place and (is_capital or not is_ordinary):
                return size, text
        return self._unmapped_name(parts, start) if lead[:1] in (["in"], ["near"]) else (0, "")

    def _unmapped_name(self, parts: list[str], start: int) -> tuple[int, str]:
        """Capitals after "in" that the offline data lacks, where Nominatim may be asked."""
        name = list(takewhile(self._capitalised.__contains__, parts[start:]))
        is_whole = re.match(ENDS, " ".join(["", *parts[start + len(name) :]]).rstrip())
        is_name = name and is_whole and set(name).isdisjoint(spelling.OWN_WORDS)
        is_name = is_name and not name[-1].endswith("'s")
        return (len(name), " ".join(name)) if is_name and self._knowledge.may_geocode else (0, "")
