"""Photos with what Google and Apple write beside them."""

import json
import sqlite3
from datetime import UTC, datetime
from itertools import count

from tests.support.pictures import save, unrelated

NUMBERS = count()
HEADER = "imgName,fileChecksum,favorite,hidden,deleted,originalCreationDate,viewCount,importDate\n"


def photo(path, taken=None, position=None, **tags):
    """Like no other."""
    return save(unrelated(next(NUMBERS)), path, taken, position, **tags)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    return path


def epoch(time):
    return int(datetime.fromisoformat(time).replace(tzinfo=UTC).timestamp())


def record(path, taken, uploaded="2023-05-01 10:00", **more):
    """Takeout's, for the photo at that path."""
    times = {"photoTakenTime": taken, "creationTime": uploaded}
    content = {name: {"timestamp": str(epoch(time))} for name, time in times.items()} | more
    return write(path.with_name(f"{path.name}.supplemental-metadata.json"), content)


def takeout(root, part=1):
    return root / f"takeout-20230501-00{part}" / "Takeout" / "Google Photos"


def in_takeout_album(root, title, name, part=1):
    write(takeout(root, part) / title / "metadata.json", {"title": title})
    return photo(takeout(root, part) / title / name, "2018-04-01 10:00")


def icloud_row(name, taken="Friday May 1,2020 1:00 PM", favourite="no", hidden="no", deleted="no"):
    return (
        f'{name},x,{favourite},{hidden},{deleted},"{taken} GMT",0,"Monday May 1,2023 1:00 PM GMT"\n'
    )


def apple_library(folder, states, table="ZASSET"):
    """`states` are each photo's ZHIDDEN and ZTRASHEDSTATE.

    Gives the photos' paths, and Photos' own connection, whose writes are still in its log.
    """
    (folder / "database").mkdir(parents=True)
    db = sqlite3.connect(folder / "database" / "Photos.sqlite", isolation_level=None)
    db.execute("PRAGMA journal_mode = WAL")
    db.execute(f"CREATE TABLE {table} (ZDIRECTORY, ZFILENAME, ZHIDDEN, ZTRASHEDSTATE)")
    paths = []
    for number, state in enumerate(states):
        name = f"{number}ABCDEF0-1111-2222-3333-444455556666.jpeg"
        db.execute(f"INSERT INTO {table} VALUES (?, ?, ?, ?)", (name[0], name, *state))
        paths.append(photo(folder / "originals" / name[0] / name, f"2020-01-0{number + 1} 10:00"))
    return paths, db
