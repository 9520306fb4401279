"""Light and dark colours."""

from importlib.resources import files
from string import Template

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

_NAMES = "window base sunken line text quiet accent accent_text warning tint".split()
COLOURS = {
    "light": "#f6f7f9 #ffffff #eceef2 #d5d9e0 #1b1f27 #5b6472 #1f6feb #1a5fd0 #a04a00 #e9f1fe",
    "dark": "#191c22 #22262e #14161b #3a404c #e8eaee #a0a8b6 #2b6fdb #7db2ff #f0ad5c #232f45",
}
_ROLES = {
    "window": ("Window", "ToolTipBase"),
    "base": ("Base", "Button"),
    "sunken": ("AlternateBase",),
    "line": ("Mid",),
    "text": ("WindowText", "Text", "ButtonText", "ToolTipText"),
    "quiet": ("PlaceholderText",),
    "accent": ("Highlight", "Accent"),
    "accent_text": ("Link",),
}


# Icons keep these very objects, and so follow a change of theme.
_INKS = {name: QColor("white") for name in (*_NAMES, "white")}


def icon(name: str, colour: str = "text") -> QIcon:
    """One of the Phosphor set."""
    ink = _INKS[colour]
    return QIcon(qtawesome.icon(f"ph.{name}", color=ink, color_disabled=_INKS["quiet"]))


def app_icon() -> QIcon:
    return QIcon(str(files("photoseeker.ui.common").joinpath("icon.svg")))


def apply_theme(name: str) -> None:
    """`name` is "light", "dark", or anything else to follow the system."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if name not in COLOURS:
        name = "dark" if app.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
    colours = dict(zip(_NAMES, COLOURS[name].split(), strict=True))
    for colour, value in colours.items():
        _INKS[colour].setRgb(QColor(value).rgb())
    palette = QPalette(QColor(colours["base"]), QColor(colours["window"]))
    for colour, roles in _ROLES.items():
        for role in roles:
            palette.setColor(QPalette.ColorRole[role], QColor(colours[colour]))
    palette.setColor(QPalette.ColorRole.HighlightedText, QColor("white"))
    for role in _ROLES["text"]:
        quiet = QColor(colours["quiet"])
        palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], quiet)
    app.setPalette(palette)
    sheet = files("photoseeker.ui.common").joinpath("style.qss").read_text("utf-8")
    app.setStyleSheet(Template(sheet).substitute(colours))
