"""Reads labelled questions. `python -m training.reader.markup FILE` checks a file of them."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from photoseeker.models.reader.tagger import OF_QUESTION, OF_WORDS

USUAL = {name: values[0] for name, values in (OF_QUESTION | OF_WORDS).items()}
MARK = re.compile(r"\{(\w+)(\+?)(?::(\w+))?(?::(\w+))? ?|\}")


@dataclass(frozen=True)
class Piece:
    """A stretch of text with one of each of the labels in OF_WORDS."""

    text: str
    side: str = "none"
    kind: str = "subject"
    opens: str = "no"
    link: str = "same"
    unit: str = "day"


@dataclass(frozen=True)
class Sample:
    pieces: tuple[Piece, ...]
    labels: dict[str, str]

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)


def _checked(name: str, value: str) -> str:
    if value not in (OF_QUESTION | OF_WORDS).get(name, ()):
        raise ValueError(f"{name}={value} is not a label")
    return value


def _pieces(text: str, labels: dict[str, str]) -> Iterator[Piece]:
    around, start, opens = [Piece("")], 0, False
    clue = Piece("", "clue", link=labels["link"], unit=labels["unit"])
    usual = clue
    for mark in [*MARK.finditer(text), None]:
        if plain := text[start : mark.start() if mark else None]:
            yield replace(around[-1], text=plain, opens="yes" if opens else "no")
            opens = False
        if mark is None:
            break
        start, (name, goes_on, link, unit) = mark.end(), mark.groups()
        if name is None:
            around.pop()
            if not around:
                raise ValueError("a brace closes nothing")
        elif name in OF_WORDS["kind"]:
            around.append(replace(around[-1], kind=name))
        elif _checked("side", name) == "clue":
            if not goes_on:
                link, unit = _checked("link", link or usual.link), unit or usual.unit
                clue = replace(usual, link=link, unit=_checked("unit", unit))
            around.append(clue)
        else:
            around.append(Piece("", name))
        opens |= name in OF_WORDS["side"] and not goes_on
    if len(around) > 1:
        raise ValueError("a brace is left open")


def read_line(line: str, language: str) -> Sample:
    header, _, text = line.rpartition("::")
    labels = USUAL | {"language": language}
    for entry in header.split():
        name, _, value = entry.partition("=")
        labels[name] = _checked(name, value)
    return Sample(tuple(_pieces(text.strip(), labels)), {n: labels[n] for n in OF_QUESTION})


def lines_of(path: Path) -> Iterator[tuple[str, str]]:
    """Each line that is no comment, with the language that the last `@` line set."""
    language = "en"
    for line in map(str.strip, path.read_text("utf-8").splitlines()):
        if re.fullmatch(r"@\w\w", line):
            language = _checked("language", line[1:])
        elif line and not line.startswith("#"):
            yield line, language


def main(path: Path) -> int:
    lines, faults = list(lines_of(path)), 0
    for line, language in lines:
        try:
            read_line(line, language)
        except ValueError as error:
            faults += 1
            print(f"{error}: {line}")
    print(f"{len(lines)} questions, {faults} with faults")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
