"""Offers a better search model, until the user has taken or declined it."""

from PySide6.QtWidgets import QWidget

from photoseeker.app.requests.about_models import ChooseSearchModel
from photoseeker.app.worker.messages import LibraryState
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.widgets import button, label, panel, row

DECLINED = "You can upgrade later, in Settings > Downloads."


class UpgradeBanner(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._session, self.text = bridge.session, label()
        self.accept = button("Upgrade", lambda: self._choose(is_accepted=True), "primary")
        self.decline = button("No, Thanks", lambda: self._choose(is_accepted=False), "link")
        line = row(self.text, self.accept, self.decline, margin=8)
        line.setStretch(0, 1)
        panel("banner", line, self)
        self._is_dismissed = False  # A read-only library cannot remember it.
        self.hide()
        bridge.state_changed.connect(self._show_state)

    def _show_state(self, state: LibraryState) -> None:
        self.text.setText(state.upgrade.sentence if state.upgrade else "")
        self.setVisible(state.upgrade is not None and not self._is_dismissed)

    def _choose(self, is_accepted: bool) -> None:
        session = self._session
        if upgrade := session.state.upgrade:
            session.change(ChooseSearchModel(upgrade.to if is_accepted else upgrade.current))
            self._is_dismissed = not is_accepted
            self._show_state(session.state)
            if not is_accepted:
                session.tell(DECLINED, is_warning=False)
