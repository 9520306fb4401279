"""Sentences about indexing, shared by the window and the command line."""

import os

from photoseeker.indexing.scan_report import IndexReport
from photoseeker.wording import count, how_to_allow


def index_sentence(report: IndexReport) -> str:
    if not (report.photos or report.videos or report.hidden or report.removed or report.failed):
        return "The library has no photos yet."
    changes = [
        f"{number:,} {what}"
        for number, what in (
            (report.embedded, "new"),
            (report.removed, "gone"),
            (report.failed, "unreadable"),
        )
        if number
    ]
    videos = f" and {count(report.videos, 'video')}" * bool(report.videos)
    return f"The library has {count(report.photos, 'photo file')}{videos}" + (
        f" ({', '.join(changes)})." if changes else "."
    )


def index_remarks(report: IndexReport) -> list[str]:
    lines = [
        f"Photos that were in {folder} are offline; they stay searchable until you forget them."
        if os.path.isdir(folder)
        else f"{folder} is offline; its photos stay searchable."
        for folder in report.offline
    ]
    lines += [
        f"{folder} could not be listed; its photos are kept.{how_to_allow()}"
        for folder in report.unlisted
    ]
    lines += [f"{warning}." for warning in list(dict.fromkeys(report.warnings))[:20]]
    lines += report.skipped
    if report.placeholders:
        lines.append(f"Skipped {count(report.placeholders, 'file')} kept only in the cloud.")
    return lines
