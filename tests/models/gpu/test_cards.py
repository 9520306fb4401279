"""What is made of a card's and a system's own words. No model is needed."""

import os
import subprocess

import numpy as np
import pytest

from photoseeker.errors import PhotoSeekerError
from photoseeker.models.gpu import survey
from photoseeker.models.gpu.devices import OTHER_PROCESSOR, Build, Device, cause_of
from photoseeker.setup import machine
from photoseeker.setup.machine import Machine, NvidiaCard
from tests.support.fakes import ColourEncoder
from tests.support.running import ask

GIGABYTE = 2**30
REPLIES = {
    "name,driver_version,memory.total,compute_cap": "NVIDIA GeForce RTX 4060, 580.65, 8188, 8.9\n",
    "name,memory.free": "NVIDIA GeForce RTX 4060, 3072\nNVIDIA GB10, [N/A]\n",
}


@pytest.fixture
def nvidia_smi(monkeypatch):
    def answer(command, **options):
        return REPLIES[command[1].removeprefix("--query-gpu=")]

    monkeypatch.setattr(subprocess, "check_output", answer)


def test_the_card_and_its_free_memory_are_read_from_the_driver(nvidia_smi):
    card = machine._nvidia_card()
    assert card == NvidiaCard("NVIDIA GeForce RTX 4060", 8.9, 580, 8188 * 2**20)
    names = card.name, "NVIDIA GB10", "Radeon"
    assert [machine.truly_free(name, 7 * GIGABYTE) / GIGABYTE for name in names] == [3, 7, 7]


def test_vectors_that_are_not_numbers_are_not_stored_as_finished_work(owner, card, monkeypatch):
    photos = card("card")
    with monkeypatch.context() as patch:
        nothing = np.full((1, 48), np.nan, np.float32)
        patch.setattr(
            ColourEncoder, "embed_pixels", lambda _, pixels: nothing.repeat(len(pixels), 0)
        )
        with pytest.raises(PhotoSeekerError, match="not sound"):
            owner.scan(photos.folder)
    assert owner.engine.library.index.vectors.is_empty()
    assert owner.scan().embedded == len(photos.ids)


def test_windows_code_for_an_illegal_instruction_is_put_in_words():
    assert cause_of(OSError("[WinError -1073741795] Windows Error 0xc000001d")) == OTHER_PROCESSOR


def test_a_removed_toolkit_is_forgotten_before_llama_cpp_is_imported(tmp_path, monkeypatch):
    for part in ("bin", "lib"):
        (tmp_path / part).mkdir()
    monkeypatch.setenv("CUDA_PATH", str(tmp_path / "gone"))
    monkeypatch.setenv("HIP_PATH", str(tmp_path))
    Build("CPU").activate()
    assert ("CUDA_PATH" in os.environ, os.environ["HIP_PATH"]) == (False, str(tmp_path))


@pytest.mark.parametrize(
    ("builds", "name"),
    [
        ([], "medium"),
        ([Device(Build("CUDA"), "", 0, 0, 8 * GIGABYTE)], "medium"),
        ([survey.Unusable("CUDA", "it crashed")], "small"),
    ],
)
def test_the_model_to_install_suits_the_card_even_before_its_build_is_there(
    owner, card, monkeypatch, builds, name
):
    owner.scan(card("card", 1).folder)
    eight = Machine("Linux", nvidia=NvidiaCard("", 8.9, 580, 8 * GIGABYTE))
    monkeypatch.setattr(survey, "this_machine", lambda: eight)
    monkeypatch.setattr(survey, "builds_for_cards", lambda: builds)
    monkeypatch.setattr(survey, "outcomes", lambda: iter(builds))
    with pytest.raises(PhotoSeekerError) as refusal:
        ask(owner.engine, "cats", verify=True)
    assert refusal.value.remedy.model == name
