from photoseeker.app import model_choice
from photoseeker.app.settings import Settings, save_settings
from photoseeker.models.gpu import survey
from photoseeker.models.gpu.devices import Build, Device

EIGHT_GIGABYTES = 8 * 2**30


def test_a_cards_model_is_offered_at_once_and_again_when_the_card_works(traveller, monkeypatch):
    banner, installed = traveller.window.card_offer, []

    def offer():
        banner.refresh()
        traveller.settle()
        return banner.text.text() if banner.isVisible() else ""

    save_settings(Settings())
    monkeypatch.setattr(survey, "best_device", lambda: None)
    monkeypatch.setattr(survey, "awaited_room", lambda: 0)
    assert offer() == ""
    monkeypatch.setattr(survey, "awaited_room", lambda: EIGHT_GIGABYTES)
    assert "has room to run the standard checker" in offer()
    traveller.click(banner.decline)
    assert offer() == ""
    device = Device(Build("CUDA"), "", 0, 0, EIGHT_GIGABYTES)
    monkeypatch.setattr(survey, "best_device", lambda: device)
    assert "is ready to run the standard checker" in offer()
    monkeypatch.setattr(model_choice, "install", lambda name, again: installed.append(name) or ())
    traveller.click(banner.accept)
    assert installed == ["medium"] and not banner.isVisible()
