"""The menu bar, which has everything that the window can do."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from photoseeker.app.requests.library import CheckModels, ListFailures
from photoseeker.app.requests.photos import Favourites
from photoseeker.ui.chat.pane import EXPORT_KEY
from photoseeker.ui.common.widgets import add_entry
from photoseeker.ui.file_jobs import ask_about_sidecars
from photoseeker.ui.help import TOPICS
from photoseeker.ui.results.tidy_dialogs import ask_for_home
from photoseeker.ui.window import MainWindow

# None is a separator.
Entry = tuple[str, str, Callable[[], object]] | QAction | None


def _entries(window: MainWindow) -> dict[str, list[Entry]]:
    session = window.session
    gallery = window.session.gallery
    saving = window.actions_on_photos.saving
    slider = window.results.bar.slider
    return {
        "&File": [
            ("Add Folder…", "Ctrl+O", window.choose_folder),
            ("Look for Changes", "F5", session.scan),
            None,
            ("Save as a New Album…", "Ctrl+S", saving.save),
            ("Export…", EXPORT_KEY, saving.export),
            ("Write a List for a Spreadsheet…", "", saving.export_list),
            (
                "Write Sidecars for Other Programs…",
                "",
                partial(ask_about_sidecars, session, window),
            ),
            None,
            ("Settings…", "Ctrl+,", window.open_settings),
            ("Quit", "Ctrl+Q", window.close),
        ],
        "&Edit": [
            window.undoing.undo,
            window.undoing.redo,
            None,
            ("Select All Photos", "", lambda: gallery.select(gallery.exhibit.shown.ids)),
            ("Select None", "Ctrl+Shift+A", partial(gallery.select, ())),
            None,
            ("Clean Up…", "Ctrl+K", window.clean_up),
            ("Set Home…", "", partial(ask_for_home, window.bridge, window)),
        ],
        "&View": [
            ("Explore", "Ctrl+0", gallery.show_home),
            ("All Photos", "Ctrl+1", gallery.show_everything),
            ("Favourites", "Ctrl+2", partial(gallery.show, "Favourites", Favourites())),
            ("People", "Ctrl+3; Ctrl+Shift+P", gallery.show_people),
            ("Places", "Ctrl+4", gallery.show_map),
            ("Hidden", "", gallery.show_hidden),
            ("Duplicates", "", partial(session.chat.ask, "duplicates")),
            ("Blurry Photos", "", partial(session.chat.ask, "blurry photos")),
            ("Back", "Alt+Left", gallery.go_back),
            None,
            ("Go to a Day…", "Ctrl+G", window.results.pick_date),
            ("Zoom In", "Ctrl++; Ctrl+=", partial(window.results.zoom, slider.pageStep())),
            ("Zoom Out", "Ctrl+-", partial(window.results.zoom, -slider.pageStep())),
            ("Slide Show", "", window.results.start_slide_show),
            None,
            window.chat_switch,
            ("Next Pane", "F6", window.focus_next_pane),
        ],
        "&Photo": [],
        "&Ask": [
            ("New Conversation", "Ctrl+N", window.new_conversation),
            ("Go to the Question Box", "Ctrl+F", window.go_to_question),
            ("Stop", "", session.chat.stop),
        ],
        "&Help": [
            *(
                (topic, "" if n else "F1", partial(window.open_help, topic))
                for n, topic in enumerate(TOPICS)
            ),
            None,
            ("Check That Everything Works…", "", partial(window.report, "Checking", CheckModels())),
            ("Unreadable Files…", "", partial(window.report, "Unreadable Files", ListFailures())),
        ],
    }


def add_menus(window: MainWindow) -> None:
    for title, entries in _entries(window).items():
        window.menuBar().addMenu(menu := QMenu(title, window))
        if not entries:
            menu.aboutToShow.connect(menu.clear)
            menu.aboutToShow.connect(partial(window.actions_on_photos.fill, menu))
        if window.undoing.undo in entries:
            menu.aboutToShow.connect(partial(window.undoing.show_in_menu, True))
            menu.aboutToHide.connect(partial(window.undoing.show_in_menu, False))
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, QAction):
                menu.addAction(entry)
            else:
                text, keys, action = entry
                add_entry(menu, text, action).setShortcuts(QKeySequence.listFromString(keys))
        window.addActions(menu.actions())  # Their keys still work while the bar is hidden.
