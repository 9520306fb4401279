"""What one scan did. Its fields are the JSON of `photoseeker index`."""

from dataclasses import dataclass, field


@dataclass
class IndexReport:
    photos: int = 0
    read: int = 0
    embedded: int = 0
    removed: int = 0
    failed: int = 0
    videos: int = 0
    placeholders: int = 0
    wordless: int = 0
    frames: int = 0
    hidden: int = 0  # Files that `photos` and `videos` leave out.
    skipped: list[str] = field(default_factory=list)
    offline: list[str] = field(default_factory=list)
    unlisted: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
