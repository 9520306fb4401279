"""Undo and Redo."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence, QUndoCommand, QUndoStack

from photoseeker.app.session.undo_history import Edit, History
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.widgets import without_arguments

MOST_EDITS = 200


class _Command(QUndoCommand):
    def __init__(self, history: History, edit: Edit) -> None:
        super().__init__(edit.words)
        self._history, self._edit = history, edit

    def undo(self) -> None:
        self._history.undo(self._edit)

    def redo(self) -> None:
        self._history.redo(self._edit)


class Undoing(QObject):
    """Redo is disabled only in an open menu, since an edit may still be on its way."""

    def __init__(self, bridge: Bridge, parent: QObject) -> None:
        super().__init__(parent)
        self._session, history = bridge.session, bridge.session.history
        self.stack = QUndoStack(self, undoLimit=MOST_EDITS)
        self.undo, self.redo = QAction("Undo", self), QAction("Redo", self)
        self.undo.setShortcuts(QKeySequence.StandardKey.Undo)
        self.redo.setShortcuts(QKeySequence.StandardKey.Redo)
        for action, act in ((self.undo, self._undo), (self.redo, self._redo)):
            action.triggered.connect(without_arguments(partial(history.when_settled, act)))
        self.stack.undoTextChanged.connect(lambda words: self.undo.setText(f"Undo {words}"))
        self.stack.redoTextChanged.connect(lambda words: self.redo.setText(f"Redo {words}"))
        bridge.edited.connect(lambda edit: self.stack.push(_Command(history, edit)))
        bridge.forgotten.connect(lambda: self.stack.clear())

    def show_in_menu(self, is_open: bool) -> None:
        self.redo.setEnabled(self.stack.canRedo() or not is_open)

    def _tell_undone(self, words: str) -> None:
        self._session.tell(f"Undone: {words}." if words else "There is nothing to undo.", False)

    def _undo(self) -> None:
        if self.stack.canUndo():
            self._tell_undone(self.stack.undoText())
            self.stack.undo()
        else:
            self._session.history.undo_stored(self._tell_undone)

    def _redo(self) -> None:
        words = self.stack.redoText()
        self._session.tell(f"Redone: {words}." if words else "There is nothing to redo.", False)
        self.stack.redo()
