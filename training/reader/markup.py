"""Reads labelled questions. `python -m training.reader.markup FILE` checks a file of them."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from photoseeker.models.reader.tagger import OF_QUESTION, OF_THREAD, OF_WORDS

USUAL = {name: values[0] for name, values in (OF_QUESTION | OF_WORDS).items()}
VALUES = OF_QUESTION | OF_WORDS | {"given": OF_THREAD}
MARK = re.compile(r"\{(\w+)(\+?)(?::(\w+))?(?::(\w+))? ?|\}")
LATER_TURN = "> "
EDITS = ("narrow", "switch", "add", "resume")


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
    """A labelled question. `thread` is what was in force before it; if empty, that is open."""

    pieces: tuple[Piece, ...]
    labels: dict[str, str]
    thread: frozenset[str] = frozenset()

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    @property
    def leans(self) -> bool:
        """Whether it needs an earlier answer."""
        return self.labels["intent"] in EDITS or any(p.kind == "that" for p in self.pieces)

    @property
    def thread_after(self) -> frozenset[str]:
        """What is in force once it is answered, as far as its labels tell."""
        labels = self.labels
        if labels["intent"] not in ("search", "all", *EDITS) or labels["does"] != "nothing":
            return self.thread
        named, dropped = {"answer"}, {"fact", "attached"}
        for piece in self.pieces:
            part = {"near": "place"}.get(piece.kind, piece.kind)
            if piece.side == "drop":
                dropped |= {part, "occasion"} if part == "date" else {part} - {"subject"}
            elif piece.side == "clue":
                named.add("occasion")
            elif piece.side == "want" or (piece.side == "none" and part != "subject"):
                named.add(part)
        if labels["order"] != "none" or labels["pick"] != "none":
            named.add("pick")
        if labels["asks"] != "photos" or (labels["intent"] == "switch" and "fact" in self.thread):
            named.add("fact")
        kept = self.thread - dropped if labels["intent"] in EDITS else frozenset()
        return kept | named.intersection(OF_THREAD)


def _checked(name: str, value: str) -> str:
    if value not in VALUES.get(name, ()):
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


def read_line(line: str, language: str, thread: frozenset[str] = frozenset()) -> Sample:
    header, _, text = line.rpartition("::")
    labels = USUAL | {"language": language}
    for entry in header.split():
        name, _, value = entry.partition("=")
        labels[name] = _checked(name, value)
        if name == "given":
            thread |= {"answer", value}
    pieces = tuple(_pieces(text.strip(), labels))
    return Sample(pieces, {name: labels[name] for name in OF_QUESTION}, thread)


def lines_of(path: Path) -> Iterator[tuple[str, str]]:
    """Each line that is no comment, with the language that the last `@` line set."""
    language = "en"
    for line in map(str.strip, path.read_text("utf-8").splitlines()):
        if re.fullmatch(r"@\w\w", line):
            language = _checked("language", line[1:])
        elif line and not line.startswith("#"):
            yield line, language


def samples_of(path: Path) -> Iterator[Sample]:
    """A later turn of a dialogue is given the thread that the turns before it left."""
    thread = frozenset[str]()
    for line, language in lines_of(path):
        given = thread if line.startswith(LATER_TURN) else frozenset()
        yield (sample := read_line(line.removeprefix(LATER_TURN), language, given))
        thread = sample.thread_after


def main(path: Path) -> int:
    lines, faults = list(lines_of(path)), 0
    for line, language in lines:
        try:
            read_line(line.removeprefix(LATER_TURN), language)
        except ValueError as error:
            faults += 1
            print(f"{error}: {line}")
    print(f"{len(lines)} questions, {faults} with faults")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
