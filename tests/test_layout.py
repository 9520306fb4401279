from collections import Counter
from pathlib import Path

import photoseeker

PACKAGE = Path(photoseeker.__file__).parent
SOURCES = [path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py")]


def test_no_two_files_share_a_name():
    names = Counter(path.name for path in SOURCES if path.stem != "__init__")
    assert [name for name, count in names.items() if count > 1] == []


def test_sql_stays_in_the_library():
    with_sql = {
        path.parts[0] for path in SOURCES if "SELECT " in (PACKAGE / path).read_text("utf-8")
    }
    assert with_sql == {"library"}
