"""The HTML report. Its thumbnails are copied beside it, so the folder can be sent on."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from jinja2 import Template

from photoseeker.evaluation.methods import FULL
from photoseeker.evaluation.outcomes import Outcome, summary_rows


def write_report(
    folder: Path, title: str, outcomes: Sequence[Outcome], problems: Sequence[str]
) -> Path:
    (folder / "thumbnails").mkdir(exist_ok=True)

    def link(thumbnail: str) -> str:
        relative = f"thumbnails/{Path(thumbnail).name}"
        with suppress(OSError):
            shutil.copyfile(thumbnail, folder / relative)
        return relative

    source = files("photoseeker.evaluation").joinpath("report.html").read_text("utf-8")
    page = Template(source, autoescape=True).render(
        title=title,
        problems=problems,
        rows=summary_rows(outcomes),
        outcomes=sorted((o for o in outcomes if o.method == FULL), key=lambda o: o.f1),
        link=link,
    )
    (target := folder / "report.html").write_text(page, "utf-8", errors="replace")
    return target
