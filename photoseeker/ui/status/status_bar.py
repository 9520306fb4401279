"""The status bar: indexing progress, and what runs where."""

from collections.abc import Callable

from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar

from photoseeker.app.worker.messages import LibraryState, Working
from photoseeker.progress import Progress
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.widgets import button, label
from photoseeker.wording import duration


def progress_text(progress: Progress) -> str:
    if not progress.total:
        return progress.label + (f": {progress.done:,}" if progress.done else "…")
    if progress.stage == "downloading":
        amount = f"{progress.done / 1e6:,.0f} of {progress.total / 1e6:,.0f} MB"
        rate = f"{progress.per_second / 1e6:.1f} MB a second"
    else:
        amount, rate = (
            f"{progress.done:,} of {progress.total:,}",
            f"{progress.per_second:,.1f} a second",
        )
    left = progress.seconds_left
    return f"{progress.label}: {amount}" + (
        "" if left is None else f" · {rate} · {duration(left)} left"
    )


class StatusBar(QStatusBar):
    def __init__(self, bridge: Bridge, show_failures: Callable[[], None]) -> None:
        super().__init__(sizeGripEnabled=False)
        self._bridge, self._is_paused = bridge, False
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedWidth(120)
        self.bar.setAccessibleName("Indexing progress")
        self.text, self.devices = label("Starting…", wraps=False), label(role="quiet", wraps=False)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.pause = button("Pause", lambda: bridge.client.pause(not self._is_paused), "link")
        self.retry = button("Try Again", bridge.session.scan, "link")
        self.failures = button("", show_failures, "link")
        self.setContentsMargins(8, 2, 8, 2)
        self.addWidget(self.bar)
        self.addWidget(self.text, 1)
        for part in (self.pause, self.retry, self.failures, self.devices):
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
        self.devices.setText(state.devices)
        self.failures.setText(f"{state.failed:,} unreadable")
        self.failures.setVisible(bool(state.failed))
