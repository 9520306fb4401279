import ast
from pathlib import Path
from pkgutil import resolve_name

import pytest

import photoseeker

PACKAGE = Path(photoseeker.__file__).parent
SOURCES = [path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py")]


def test_sql_stays_in_the_library():
    with_sql = {
        path.parts[0] for path in SOURCES if "SELECT " in (PACKAGE / path).read_text("utf-8")
    }
    assert with_sql == {"library"}


@pytest.mark.slow
def test_the_benchmarks_import_only_what_exists():
    """They are too slow to run here, and a move would break them unseen."""
    names = {
        f"{node.module}.{alias.name}"
        for script in (Path(__file__).parents[1] / "benchmarks").glob("*.py")
        for node in ast.walk(ast.parse(script.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("photoseeker")
        for alias in node.names
    }
    assert len(list(map(resolve_name, names))) > 20
