"""The index's format. Append a migration to change it; never edit a released one."""

from photoseeker.library.migrations import Migration

_FILES_2 = """CREATE TABLE files (
    path BLOB NOT NULL, absence INTEGER NOT NULL DEFAULT 0, away_from BLOB,
    volume TEXT NOT NULL DEFAULT '', signature TEXT NOT NULL, error TEXT,
    tries INTEGER NOT NULL DEFAULT 0, retry_at INTEGER,
    photo_id TEXT, width INTEGER, height INTEGER, taken INTEGER, time_source INTEGER,
    hour_is_known INTEGER, offset_minutes INTEGER, lat REAL, lon REAL, camera TEXT,
    caption TEXT, keywords TEXT, rating INTEGER, is_screenshot INTEGER, warning TEXT,
    named_faces TEXT, PRIMARY KEY (path, absence)
) WITHOUT ROWID"""
_FACTS_1 = """width, height, taken, time_source, hour_is_known, offset_minutes, lat, lon, camera,
    caption, keywords, rating, is_screenshot, warning, named_faces"""
_LOG_CHANGE = "INSERT INTO changes (photo_id, path) VALUES ({0}.photo_id, {0}.path);"
_FILES_4 = tuple(
    f"ALTER TABLE files ADD {column}"
    for column in (
        "precision INTEGER DEFAULT 0",
        "duration REAL",
        "people TEXT DEFAULT '[]'",
        "albums TEXT DEFAULT '[]'",
        "typed_place TEXT DEFAULT '[]'",
        "is_current INTEGER NOT NULL DEFAULT 0",
    )
)
_FILES_5 = (
    "ALTER TABLE files ADD is_favourite INTEGER DEFAULT 0",
    "ALTER TABLE files ADD visibility INTEGER",
    # Only a file with a sidecar, or with a photo of its name, is now read differently.
    "UPDATE files SET is_current = 0 WHERE instr(signature, '|')",
)
_FILES_6 = (
    "ALTER TABLE files ADD is_front_camera INTEGER DEFAULT 0",
    "ALTER TABLE files ADD is_scan INTEGER DEFAULT 0",
    "ALTER TABLE files ADD holds_motion INTEGER DEFAULT 0",
    "UPDATE files SET is_current = 0 WHERE photo_id IS NOT NULL AND duration IS NULL",
)
_FILES_7 = (
    "ALTER TABLE files ADD original_name TEXT DEFAULT ''",
    "ALTER TABLE files ADD turns INTEGER DEFAULT 0",
    "UPDATE files SET is_current = 0, is_favourite = is_favourite OR coalesce(rating, 0) >= 4",
)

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
    Migration(
        "know volumes, absences and changes",
        (
            "ALTER TABLE files RENAME TO files_1",
            _FILES_2,
            f"""INSERT INTO files (path, signature, error, retry_at, photo_id, {_FACTS_1})
                SELECT path, signature, error, iif(error LIKE 'the decoder %', 0, NULL),
                    iif(error IS NULL OR photo_id IN (SELECT photo_id FROM thumbnails),
                        photo_id, NULL),
                    {_FACTS_1} FROM files_1""",
            "DROP TABLE files_1",
            "CREATE INDEX files_by_photo ON files (photo_id)",
            "CREATE INDEX files_by_name ON files (lower(path))",
            "CREATE INDEX files_away ON files (absence, away_from) WHERE absence != 0",
            "CREATE INDEX files_failed ON files (retry_at) WHERE error IS NOT NULL",
            "CREATE INDEX files_with_names ON files (photo_id) WHERE named_faces != '[]'",
            """CREATE TABLE changes (
                number INTEGER PRIMARY KEY AUTOINCREMENT, photo_id TEXT, path BLOB NOT NULL
            )""",
            f"CREATE TRIGGER added AFTER INSERT ON files BEGIN {_LOG_CHANGE.format('new')} END",
            f"CREATE TRIGGER removed AFTER DELETE ON files BEGIN {_LOG_CHANGE.format('old')} END",
            f"""CREATE TRIGGER changed AFTER UPDATE ON files
                BEGIN {_LOG_CHANGE.format("old")} END""",
            """CREATE TABLE departures (
                path BLOB NOT NULL, photo_id TEXT NOT NULL, volume TEXT NOT NULL DEFAULT '',
                taken INTEGER, time_source INTEGER, camera TEXT, miniature BLOB,
                since INTEGER NOT NULL, is_swept INTEGER NOT NULL DEFAULT 0,
                PRIMARY KEY (photo_id, path)
            )""",
            """INSERT INTO departures (path, photo_id, since)
                SELECT x'', photo_id, since FROM orphans UNION ALL
                SELECT x'00', photo_id, strftime('%s') FROM thumbnails
                WHERE photo_id NOT IN (SELECT photo_id FROM files WHERE photo_id IS NOT NULL)""",
            "DROP TABLE orphans",
            """CREATE TABLE addresses (
                north INTEGER, east INTEGER, town TEXT, county TEXT, region TEXT, country TEXT,
                label TEXT, PRIMARY KEY (north, east)
            ) WITHOUT ROWID""",
            """INSERT OR IGNORE INTO addresses
                SELECT round(lat * 100), round(lon * 100), town, county, region, country, label
                FROM moments WHERE lat IS NOT NULL""",
            "DROP TABLE moments",
            "CREATE TABLE word_rows (photo_id TEXT PRIMARY KEY, row INTEGER) WITHOUT ROWID",
            "INSERT OR REPLACE INTO word_rows SELECT photo_id, rowid FROM words",
            "CREATE INDEX faces_by_photo ON faces (photo_id)",
            "CREATE INDEX faces_ungrouped ON faces (number) WHERE grouping IS NULL",
            "ALTER TABLE scanned ADD tries INTEGER NOT NULL DEFAULT 0",
            "ALTER TABLE scanned ADD retry_at INTEGER",
            "CREATE INDEX scanned_failed ON scanned (stage, retry_at) WHERE retry_at IS NOT NULL",
            "DELETE FROM state WHERE key NOT IN ('model', 'face_model', 'unread')",
            "INSERT INTO state VALUES ('generation', json_quote(lower(hex(randomblob(8)))))",
        ),
    ),
    Migration(
        "keep regions",
        (
            """CREATE TABLE regions (
                number INTEGER PRIMARY KEY AUTOINCREMENT, model TEXT NOT NULL,
                photo_id TEXT NOT NULL, code BLOB NOT NULL, UNIQUE (model, photo_id)
            )""",
            """CREATE TRIGGER vector_removed AFTER DELETE ON vectors BEGIN
                DELETE FROM regions WHERE model = old.model AND photo_id = old.photo_id;
            END""",
            "DELETE FROM state WHERE key = 'settled'",
        ),
    ),
    Migration(
        "know videos, exports, rough dates and borders",
        (
            *_FILES_4,
            "CREATE INDEX files_outdated ON files (absence) WHERE NOT is_current",
            "CREATE INDEX files_of_videos ON files (duration) WHERE duration IS NOT NULL",
            "CREATE INDEX files_with_people ON files (photo_id, people) WHERE people != '[]'",
            "CREATE INDEX files_in_albums ON files (taken) WHERE albums != '[]'",
            "CREATE INDEX files_by_time ON files (taken) WHERE hour_is_known AND time_source < 50",
            """CREATE TABLE frames (
                number INTEGER PRIMARY KEY AUTOINCREMENT, model TEXT NOT NULL,
                photo_id TEXT NOT NULL, second REAL NOT NULL, vector BLOB NOT NULL, code BLOB,
                UNIQUE (model, photo_id, second)
            )""",
            """CREATE TABLE stretches (
                model TEXT, photo_id TEXT, number INTEGER, PRIMARY KEY (model, photo_id, number)
            ) WITHOUT ROWID""",
            """CREATE TRIGGER video_removed AFTER DELETE ON vectors BEGIN
                DELETE FROM frames WHERE model = old.model AND photo_id = old.photo_id;
                DELETE FROM stretches WHERE model = old.model AND photo_id = old.photo_id;
            END""",
            "DELETE FROM addresses",
            "ALTER TABLE addresses ADD is_on_border INTEGER NOT NULL DEFAULT 0",
        ),
    ),
    Migration(
        "know what is hidden, and keep nothing of what is deleted",
        (
            *_FILES_5,
            "CREATE INDEX files_hidden ON files (photo_id) WHERE visibility = 2",
            "ALTER TABLE departures RENAME TO departures_4",
            """CREATE TABLE departures (
                path BLOB NOT NULL, photo_id TEXT NOT NULL, volume TEXT NOT NULL DEFAULT '',
                taken INTEGER, time_source INTEGER, camera TEXT, PRIMARY KEY (photo_id, path)
            )""",
            """INSERT INTO departures
                SELECT path, photo_id, volume, taken, time_source, camera FROM departures_4""",
            "DROP TABLE departures_4",
            """CREATE TABLE tombstones (
                photo_id TEXT NOT NULL, path_digest TEXT NOT NULL, volume TEXT, time_digest TEXT,
                camera TEXT, fingerprint INTEGER, since INTEGER NOT NULL,
                PRIMARY KEY (photo_id, path_digest)
            )""",
            """CREATE TABLE known_folders (
                place TEXT PRIMARY KEY, inode TEXT NOT NULL, since INTEGER NOT NULL
            ) WITHOUT ROWID""",
            """INSERT OR REPLACE INTO state SELECT 'has_traces', 'true'
                WHERE EXISTS (SELECT 1 FROM files) OR EXISTS (SELECT 1 FROM changes)""",
        ),
    ),
    Migration("know selfies, scans and motion photos", _FILES_6),
    Migration("know more sources, and towns' centres", (*_FILES_7, "DELETE FROM addresses")),
)

# backups/files.sqlite: a second copy of the files table.
LEDGER_MIGRATIONS = (
    Migration(
        "create the ledger",
        ("CREATE TABLE state (key TEXT PRIMARY KEY, value) WITHOUT ROWID", _FILES_2),
    ),
    Migration("know videos, exports and rough dates", _FILES_4),
    Migration("know what is hidden", _FILES_5),
    Migration("know selfies, scans and motion photos", _FILES_6),
    Migration("know more sources", _FILES_7),
)
