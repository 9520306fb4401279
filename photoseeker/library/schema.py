"""The two files' formats. Append a migration to change one; never edit a released one."""

from photoseeker.library.database import Migration

INDEX_MIGRATIONS = (
    Migration(
        "create the index",
        (
            "CREATE TABLE state (key TEXT PRIMARY KEY, value) WITHOUT ROWID",
            # Paths are bytes, since a file name need not be valid Unicode.
            """CREATE TABLE files (
                path BLOB PRIMARY KEY, signature TEXT NOT NULL, error TEXT,
                photo_id TEXT, width INTEGER, height INTEGER, taken INTEGER, time_source INTEGER,
                hour_is_known INTEGER, offset_minutes INTEGER, lat REAL, lon REAL, camera TEXT,
                caption TEXT, keywords TEXT, rating INTEGER, is_screenshot INTEGER, warning TEXT,
                named_faces TEXT
            ) WITHOUT ROWID""",
            "CREATE INDEX files_by_photo ON files (photo_id)",
            "CREATE TABLE thumbnails (photo_id TEXT PRIMARY KEY, bytes INTEGER) WITHOUT ROWID",
            """CREATE TABLE vectors (
                number INTEGER PRIMARY KEY AUTOINCREMENT, model TEXT NOT NULL,
                photo_id TEXT NOT NULL, vector BLOB NOT NULL, UNIQUE (model, photo_id)
            )""",
            "CREATE TABLE orphans (photo_id TEXT PRIMARY KEY, since INTEGER) WITHOUT ROWID",
            """CREATE TABLE moments (
                photo_id TEXT PRIMARY KEY, stop INTEGER, day INTEGER, trip INTEGER,
                lat REAL, lon REAL, place_is_inferred INTEGER,
                town TEXT, county TEXT, region TEXT, country TEXT, label TEXT
            ) WITHOUT ROWID""",
            """CREATE TABLE scanned (
                stage TEXT, photo_id TEXT, PRIMARY KEY (stage, photo_id)
            ) WITHOUT ROWID""",
            """CREATE VIRTUAL TABLE words USING fts5 (
                folded, photo_id UNINDEXED, lines UNINDEXED, tokenize = trigram
            )""",
            """CREATE TABLE faces (
                number INTEGER PRIMARY KEY AUTOINCREMENT, photo_id TEXT NOT NULL,
                grouping INTEGER, box TEXT NOT NULL, vector BLOB NOT NULL
            )""",
        ),
    ),
)

USER_MIGRATIONS = (
    Migration(
        "create the user's file",
        (
            "CREATE TABLE folders (path BLOB PRIMARY KEY) WITHOUT ROWID",
            """CREATE TABLE notes (
                kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (kind, key)
            )""",
            """CREATE TABLE conversations (
                id INTEGER PRIMARY KEY AUTOINCREMENT, title TEXT NOT NULL, summary TEXT
            )""",
            """CREATE TABLE turns (
                id INTEGER PRIMARY KEY AUTOINCREMENT, record TEXT NOT NULL,
                conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE
            )""",
            "CREATE TABLE successors (old_id TEXT PRIMARY KEY, new_id TEXT NOT NULL) WITHOUT ROWID",
        ),
    ),
)

CACHE_MIGRATIONS = (
    Migration(
        "create the cache",
        (
            """CREATE TABLE verdicts (
                model TEXT, statement TEXT, photo_id TEXT, logit REAL,
                PRIMARY KEY (model, statement, photo_id)
            ) WITHOUT ROWID""",
            "CREATE TABLE crops (key TEXT PRIMARY KEY, vectors BLOB NOT NULL)",
        ),
    ),
)
