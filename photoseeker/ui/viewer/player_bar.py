"""Playing the video that is viewed: with Qt Multimedia where that is installed, else outside."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QBuffer, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QMouseEvent, QPixmap
from PySide6.QtWidgets import QSlider, QStyle, QWidget

from photoseeker.ui.common.widgets import button, clear, label, panel, row
from photoseeker.wording import running_time

MOMENTS_SHOWN, STEP_MILLISECONDS = 4, 5000
OFFLINE = "This video is offline, so it cannot be played."
UNPLAYABLE = "It cannot be played any further here. It may be damaged; try Open in Player."
NO_MULTIMEDIA = "Playing a Live Photo needs Qt Multimedia, which is not installed."
NO_PLAYER = "No program on this computer would play it."


def _new_player(parent: QWidget, show: Callable[[Any], None]) -> Any:
    """None without Qt Multimedia. It is loaded only now, since that takes a moment."""
    try:
        from PySide6.QtMultimedia import QAudioOutput, QMediaPlayer, QVideoSink
    except ImportError:
        return None
    player = QMediaPlayer(parent)
    player.setAudioOutput(QAudioOutput(player))
    player.setVideoSink(sink := QVideoSink(player))
    sink.videoFrameChanged.connect(show)
    return player if player.isAvailable() else None


class _SeekBar(QSlider):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The handle jumps to the pointer, where Qt would move it by a page."""
        if event.button() == Qt.MouseButton.LeftButton:
            across = round(event.position().x())
            self.setSliderPosition(
                QStyle.sliderValueFromPosition(0, self.maximum(), across, self.width())
            )
            self.triggerAction(QSlider.SliderAction.SliderMove)
        super().mousePressEvent(event)


class PlayerBar(QWidget):
    """`still_wanted` asks for the frame at a second, when there is no player to show it.

    A slide or a Live Photo plays without the bar, and tells when it has `ended`.
    """

    frame_shown = Signal(QPixmap)
    ended = Signal()
    still_wanted = Signal(float)

    def __init__(self, tell: Callable[[str, bool], object]) -> None:
        super().__init__()
        self._tell = tell
        self._path = ""
        self._length = 0.0
        self._player: Any = None
        self._motion = QBuffer(self)
        self._is_open = self._is_starting = self.is_playing = False
        self.play, self.clock = button("", self.toggle), label(role="quiet", wraps=False)
        self.slider: QSlider = _SeekBar(Qt.Orientation.Horizontal)
        self.slider.setSingleStep(1000)
        self.slider.setPageStep(STEP_MILLISECONDS)
        self.slider.setAccessibleName("Position in the video")
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.actionTriggered.connect(lambda: self.go_to(self.slider.sliderPosition() / 1000))
        self.slider.valueChanged.connect(self._redraw)
        self._moments = row(spacing=4)
        outside = button("Open in Player", self._play_outside)
        tools = row(self.play, self.slider, self.clock, self._moments, outside, margin=8, spacing=8)
        tools.setStretch(1, 1)
        panel("viewer_bar", tools, self)
        self.hide()

    @property
    def second(self) -> float:
        return self.slider.value() / 1000

    def offer(self, path: str, length: float, moments: Sequence[float]) -> None:
        """It stands at the first of the moments. There is no path for a video that is offline."""
        self._path, self._length = path, length
        self.slider.setRange(0, round(min(length, 2e6) * 1000))
        self.slider.setValue(round(next(iter(moments), 0) * 1000))
        clear(self._moments)
        if len(moments) > 1:
            self._moments.addWidget(label("Matches at", "quiet", wraps=False))
            for second in sorted(moments[:MOMENTS_SHOWN]):
                self._moments.addWidget(
                    button(running_time(second), partial(self.go_to, second), "link")
                )
        self._redraw()
        self.show()

    def put_away(self) -> None:
        """Lets go of the file, so that its drive can be ejected."""
        was_open = self._is_open
        self._is_open = False
        self.is_playing = False
        if was_open:
            self._player.stop()
            self._player.setSource(QUrl())
        self.hide()

    def _redraw(self) -> None:
        start = (
            f" from {running_time(self.second)}" if not self._is_open and self.second >= 1 else ""
        )
        self.play.setText("Pause" if self.is_playing else f"▶ Play{start}")
        self.clock.setText(f"{running_time(self.second)} / {running_time(self._length)}")

    def go_to(self, second: float) -> None:
        self.slider.setValue(round(second * 1000))
        if self._is_open:
            self._player.setPosition(self.slider.value())
        else:
            self.still_wanted.emit(second)

    def toggle(self) -> None:
        if self.isHidden():
            return
        if self._is_open:
            self.is_playing = not self.is_playing
            (self._player.play if self.is_playing else self._player.pause)()
        elif self._path and self._has_player():
            self._is_open = self._is_starting = self.is_playing = True
            self._player.setSource(QUrl.fromLocalFile(self._path))
        else:
            self._play_outside()
        self._redraw()

    def _begin_alone(self) -> bool:
        self.put_away()
        self.slider.setValue(0)
        self._is_open = self._is_starting = self.is_playing = self._has_player()
        return self.is_playing

    def play_alone(self, path: str) -> bool:
        """Whether it can."""
        if self._begin_alone():
            self._player.setSource(QUrl.fromLocalFile(path))
        return self.is_playing

    def play_motion(self, video: bytes) -> None:
        if not self._begin_alone():
            self._tell(NO_MULTIMEDIA, True)
            return
        self._motion.close()
        self._motion.setData(video)
        self._motion.open(QBuffer.OpenModeFlag.ReadOnly)
        self._player.setSourceDevice(self._motion)

    def _end_alone(self) -> None:
        self.put_away()
        self.ended.emit()

    def _has_player(self) -> bool:
        if not self._player and (player := _new_player(self, self._show_frame)):
            player.mediaStatusChanged.connect(self._take_status)
            player.positionChanged.connect(self._take_position)
            player.errorOccurred.connect(self._give_up)
            self._player = player
        return bool(self._player)

    def _take_status(self, status: Any) -> None:
        if status == self._player.MediaStatus.LoadedMedia and self._is_open and self._is_starting:
            self._is_starting = False
            self._player.setPosition(self.slider.value())
            (self._player.play if self.is_playing else self._player.pause)()
        elif status == self._player.MediaStatus.EndOfMedia and self.isHidden():
            QTimer.singleShot(0, self, self._end_alone)
        elif status == self._player.MediaStatus.EndOfMedia:
            self.is_playing = False
            self._redraw()

    def _take_position(self, milliseconds: int) -> None:
        if self._is_open and not (self._is_starting or self.slider.isSliderDown()):
            self.slider.setValue(milliseconds)

    def _show_frame(self, frame: Any) -> None:
        if self._is_open and frame.isValid():
            self.frame_shown.emit(QPixmap.fromImage(frame.toImage()))

    def _give_up(self) -> None:
        if self._is_open and self.isHidden():
            self._tell("That one cannot be played. It may be damaged.", True)
            self._end_alone()
        elif self._is_open:
            self.put_away()
            self.show()
            self._redraw()
            self._tell(UNPLAYABLE, True)

    def _play_outside(self) -> None:
        if self.is_playing:
            self.toggle()
        if not self._path:
            self._tell(OFFLINE, True)
        elif not QDesktopServices.openUrl(QUrl.fromLocalFile(self._path)):
            self._tell(NO_PLAYER, True)
        elif self.second >= 1:  # No way to tell it where to start works for every player.
            self._tell(f"It opens in your video player; go to {running_time(self.second)}.", False)
