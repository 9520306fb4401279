"""The words read in each photo, in SQLite's full-text index."""

import json
import re
import sqlite3
import unicodedata
from collections.abc import Iterator, Sequence

Line = tuple[str, Sequence[float]]
# What OCR mixes up is stored and searched as one letter.
LOOK_ALIKES = str.maketrans("01l58", "oiisb")
TRIGRAM = 3


def plain_words(text: str) -> list[str]:
    """Lower case, without accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.findall(r"[^\W_]+", re.sub("['’]", "", bare))


def fold(word: str) -> str:
    return word.translate(LOOK_ALIKES)


class Words:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def is_empty(self) -> bool:
        return self._db.execute("SELECT 1 FROM words LIMIT 1").fetchone() is None

    def save(self, photo_id: str, lines: Sequence[Line]) -> None:
        if lines:
            folded = " ".join(fold("".join(plain_words(text))) for text, _ in lines)
            query = "INSERT INTO words (folded, photo_id, lines) VALUES (?, ?, ?)"
            self._db.execute(query, (folded, photo_id, json.dumps(lines)))

    def lines(self, photo_id: str) -> list[Line]:
        row = self._db.execute("SELECT lines FROM words WHERE photo_id = ?", (photo_id,)).fetchone()
        return list(json.loads(row[0])) if row else []

    def candidates(self, word: str) -> Iterator[tuple[str, list[Line]]]:
        """Photos with any three letters of a plain word in a row, or all of a shorter one."""
        folded = fold(word)
        pieces = {folded[n : n + TRIGRAM] for n in range(len(folded) - TRIGRAM + 1)}
        condition = "words MATCH ?" if pieces else "instr(folded, ?)"
        value = " OR ".join(f'"{piece}"' for piece in pieces) or folded
        query = f"SELECT photo_id, lines FROM words WHERE {condition}"
        return ((key, json.loads(lines)) for key, lines in self._db.execute(query, (value,)))
