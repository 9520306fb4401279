"""What the window tells unasked: the status bar, the latest notice, and the offers of models."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QProgressBar, QPushButton, QSizePolicy, QStatusBar, QWidget

from photoseeker.app.plain_names import remedy_title
from photoseeker.app.requests.library import ChooseSearchModel, DeclineOffer, OfferForCard
from photoseeker.app.session.session import Notice
from photoseeker.app.views import CardOffer
from photoseeker.app.worker.messages import LibraryState, Working
from photoseeker.errors import Remedy
from photoseeker.progress import Progress
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.widgets import button, clear, icon_button, label, panel, plain_tip, row
from photoseeker.wording import duration

WIDEST, ABOVE_BOTTOM, MILLISECONDS = 700, 92, 9000
LOOK_FOR_CARD_MILLISECONDS = 60_000
DECLINED = "You can upgrade later, in Settings > Downloads."


def progress_text(progress: Progress) -> str:
    if not progress.total:
        return progress.label + (f": {progress.done:,}" if progress.done else "…")
    if progress.stage == "downloading":
        amount = f"{progress.done / 1e6:,.0f} of {progress.total / 1e6:,.0f} MB"
        rate = f"{progress.per_second / 1e6:.1f} MB a second"
    else:
        amount = f"{progress.done:,} of {progress.total:,}"
        rate = f"{progress.per_second:,.1f} a second"
    left = progress.seconds_left
    return f"{progress.label}: {amount}" + (
        "" if left is None else f" · {rate} · {duration(left)} left"
    )


class StatusBar(QStatusBar):
    """The status bar: how far indexing has come. What runs where is its tool tip."""

    def __init__(self, bridge: Bridge, show_failures: Callable[[], None]) -> None:
        super().__init__(sizeGripEnabled=False)
        self._bridge, self._is_paused = bridge, False
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedWidth(120)
        self.bar.setAccessibleName("Indexing progress")
        self.text = label("Starting…", "quiet", wraps=False)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.pause = button("Pause", lambda: bridge.client.pause(not self._is_paused), "link")
        self.retry = button("Try Again", bridge.session.scan, "link")
        self.failures = button("", show_failures, "link")
        self.setContentsMargins(8, 2, 8, 2)
        self.addWidget(self.bar)
        self.addWidget(self.text, 1)
        for part in (self.pause, self.retry, self.failures):
            self.addPermanentWidget(part)
        for idle in (self.bar, self.pause, self.retry, self.failures):
            idle.hide()
        bridge.working.connect(self._show_work)
        bridge.state_changed.connect(self._show_state)

    def _show_work(self, working: Working) -> None:
        progress, self._is_paused = working.progress, bool(working.pause)
        self.bar.setVisible(progress is not None)
        self.pause.setVisible(progress is not None or self._is_paused)
        self.pause.setText("Resume" if self._is_paused else "Pause")
        self.retry.setVisible(working.is_error)
        if progress:
            self.bar.setRange(0, 1000 if progress.total else 0)
            self.bar.setValue(1000 * progress.done // max(1, progress.total))
        self.text.setText(
            working.message or working.pause or (progress_text(progress) if progress else "")
        )

    def _show_state(self, state: LibraryState) -> None:
        self.text.setToolTip(plain_tip(state.devices) if state.devices else "")
        self.failures.setText(f"{state.failed:,} unreadable")
        self.failures.setVisible(bool(state.failed))


class Toast(QWidget):
    """The latest notice. It floats over the window, so that nothing moves under the pointer.

    A warning, or one with something to press, stays until it is dismissed.
    """

    remedy_wanted = Signal(Remedy)

    def __init__(self, bridge: Bridge, undo: Callable[[], object], over: QWidget) -> None:
        super().__init__(over)
        self._over = over
        self._undo = undo
        self._notice = Notice("")
        self._actions: list[Callable[[], object]] = []
        self.text = label()
        self.buttons = list[QPushButton]()
        self._buttons = row(spacing=2)
        self.dismiss = icon_button("x", "Dismiss", self.hide)
        line = row(self.text, self._buttons, self.dismiss, margin=10)
        line.setStretch(0, 1)
        panel("toast", line, self)
        self._timer = QTimer(self, singleShot=True, interval=MILLISECONDS)
        self._timer.timeout.connect(
            lambda: self._timer.start() if self.underMouse() else self.hide()
        )
        self.hide()
        over.installEventFilter(self)
        bridge.noticed.connect(self._show)
        bridge.edited.connect(self._give_way)

    def _give_way(self) -> None:
        """Its Undo must not take back a later edit than the one it tells of."""
        if self._notice.can_undo:
            self.hide()

    def _press(self, action: Callable[[], object]) -> None:
        self.hide()
        action()

    def _show(self, notice: Notice) -> None:
        offers = [*notice.offers, *([("Undo", self._undo)] if notice.can_undo else [])]
        if notice.remedy:
            offers.append(
                (remedy_title(notice.remedy), partial(self.remedy_wanted.emit, notice.remedy))
            )
        self._actions = [action for _, action in offers]
        # A button that is rebuilt with each report of progress could never be pressed.
        if [offer.text() for offer in self.buttons] != [text for text, _ in offers]:
            clear(self._buttons)
            self.buttons = [
                button(text, partial(lambda n: self._press(self._actions[n]), n), "link")
                for n, (text, _) in enumerate(offers)
            ]
            for old in self.buttons:
                self._buttons.addWidget(old)
                old.show()
        self._notice = notice
        self.text.setProperty("role", "warning" if notice.is_warning else "")
        self.text.style().polish(self.text)
        self.text.setText(notice.text)
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, notice.text))
        self.show()
        self._place()
        self._timer.stop()
        if not (notice.is_warning or notice.offers) and len(notice.text) < 120:
            self._timer.start()

    def _place(self) -> None:
        buttons = sum(part.sizeHint().width() + 4 for part in (*self.buttons, self.dismiss))
        words = self.text.fontMetrics().horizontalAdvance(self.text.text())
        width = min(words + buttons + 50, WIDEST, self._over.width() - 40)
        self.resize(width, self.heightForWidth(width))
        self.move(
            self._over.width() - width - 20, self._over.height() - self.height() - ABOVE_BOTTOM
        )
        self.raise_()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self.isVisible():
            self._place()
        return False


class UpgradeBanner(QWidget):
    """Offers a better search model, until the user has taken or declined it."""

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


class CardBanner(QWidget):
    """Offers the vision model that suits the graphics card, whose engine may arrive at any time."""

    remedy_wanted = Signal(Remedy)

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._offer: CardOffer | None = None
        self.text = label()
        self.accept = button("Download", self._accept, "primary")
        self.decline = button("No, Thanks", self._decline, "link")
        line = row(self.text, self.accept, self.decline, margin=8)
        line.setStretch(0, 1)
        panel("banner", line, self)
        self.hide()
        self._timer = QTimer(self, interval=LOOK_FOR_CARD_MILLISECONDS)
        self._timer.timeout.connect(self.refresh)
        bridge.state_changed.connect(self._begin)

    def _begin(self) -> None:
        self._bridge.state_changed.disconnect(self._begin)
        self._timer.start()
        self.refresh()

    def refresh(self) -> None:
        self._bridge.call(self, OfferForCard(), self._show, lambda ending: None)

    def _show(self, offer: CardOffer | None) -> None:
        self._offer = offer
        self.text.setText(offer.sentence if offer else "")
        self.setVisible(offer is not None)

    def _accept(self) -> None:
        if self._offer:
            self._timer.stop()
            self.remedy_wanted.emit(Remedy("install", self._offer.model))
        self.hide()

    def _decline(self) -> None:
        if self._offer:
            self._bridge.call(self, DeclineOffer(self._offer.key))
        self.hide()
