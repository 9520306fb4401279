"""The words read in each photo, in SQLite's full-text index."""

import json
import re
import unicodedata
from collections.abc import Sequence

from photoseeker.library.database import Database

Line = tuple[str, Sequence[float]]
# What OCR mixes up is stored and searched as one letter.
LOOK_ALIKES = str.maketrans("01l58", "oiisb")
TRIGRAM = 3
_OF_PHOTO = "rowid = (SELECT row FROM word_rows WHERE photo_id = ?)"


def plain_words(text: str) -> list[str]:
    """Lower case, without accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.findall(r"[^\W_]+", re.sub("['’]", "", bare))


def fold(word: str) -> str:
    return word.translate(LOOK_ALIKES)


class Words:
    """`word_rows` leads from a photo to its row, which the full-text table cannot do itself."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def is_empty(self) -> bool:
        return not self._db.rows("SELECT 1 FROM word_rows LIMIT 1")

    def save(self, photo_id: str, lines: Sequence[Line]) -> None:
        with self._db.transaction():
            self.remove([photo_id])
            if lines:
                folded = " ".join(fold("".join(plain_words(text))) for text, _ in lines)
                insert = "INSERT INTO words (folded, photo_id, lines) VALUES (?, ?, ?)"
                row = self._db.run(insert, folded, photo_id, json.dumps(lines))
                self._db.run("INSERT INTO word_rows VALUES (?, ?)", photo_id, row)

    def remove(self, photo_ids: Sequence[str]) -> None:
        with self._db.transaction():
            self._db.run_each(f"DELETE FROM words WHERE {_OF_PHOTO}", zip(photo_ids))
            self._db.run_each("DELETE FROM word_rows WHERE photo_id = ?", zip(photo_ids))

    def merge(self) -> None:
        """The full-text index keeps the letters of a deleted row until its parts are merged."""
        self._db.run("INSERT INTO words (words) VALUES ('optimize')")

    def lines(self, photo_id: str) -> list[Line]:
        stored = self._db.value(f"SELECT lines FROM words WHERE {_OF_PHOTO}", photo_id)
        with self._db.decoding():
            return list(json.loads(stored or "[]"))

    def candidates(self, word: str) -> list[tuple[str, list[Line]]]:
        """Photos with any three letters of a plain word in a row, or all of a shorter one."""
        folded = fold(word)
        pieces = {folded[n : n + TRIGRAM] for n in range(len(folded) - TRIGRAM + 1)}
        condition = "words MATCH ?" if pieces else "instr(folded, ?)"
        value = " OR ".join(f'"{piece}"' for piece in pieces) or folded
        rows = self._db.rows(f"SELECT photo_id, lines FROM words WHERE {condition}", value)
        with self._db.decoding():
            return [(key, json.loads(lines)) for key, lines in rows]
