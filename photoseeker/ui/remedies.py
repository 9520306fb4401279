"""What the button beside a problem does."""

from photoseeker.app.requests.library import ChooseSearchModel, InstallModel, SetSwitch
from photoseeker.app.worker.messages import Finished
from photoseeker.errors import Remedy
from photoseeker.ui.places.page import offer_landmarks
from photoseeker.ui.status import progress_text
from photoseeker.ui.window import MainWindow


def _install(window: MainWindow, request: InstallModel) -> None:
    session = window.session

    def end(ending: Finished) -> None:
        session.tell(ending.error or "It is ready. Please ask again.", bool(ending.error))
        session.scan()

    session.tell("Starting the download…", is_warning=False)
    session.link.send(request, lambda progress: session.tell(progress_text(progress), False), end)


def apply_remedy(window: MainWindow, remedy: Remedy) -> None:
    session = window.session
    match remedy.action:
        case "add_folder":
            window.choose_folder()
        case "install" | "reinstall":
            _install(window, InstallModel(remedy.model, again=remedy.action == "reinstall"))
        case "read_words":
            session.change(SetSwitch("text", True), done="Reading begins; ask again in a while.")
        case "faces":
            session.gallery.show_people()
        case "upgrade":
            session.change(ChooseSearchModel(remedy.model), done="The upgrade has begun.")
        case "web":
            window.open_settings("Privacy")
        case "landmarks":
            offer_landmarks(session, window, session.chat.ask_again)
        case "draw_place":
            session.gallery.show_map_to_draw(remedy.place)
