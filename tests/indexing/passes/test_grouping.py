import numpy as np
import pytest

from photoseeker.indexing.passes import faces as grouping
from photoseeker.library.index.faces import UNGROUPED
from photoseeker.models.faces import FACE_MODELS
from tests.support.running import finish


def people(random):
    centres = np.eye(32)[:3]
    faces = np.vstack([np.repeat(centres, 40, axis=0), centres[0] + centres[1]])
    faces += random.normal(0, 0.04, faces.shape)
    return (faces / np.linalg.norm(faces, axis=1, keepdims=True)).astype(np.float32)


@pytest.mark.parametrize("graph_from", [1, 3000])
def test_a_look_alike_does_not_chain_two_people(monkeypatch, graph_from):
    monkeypatch.setattr(grouping, "GRAPH_FROM", graph_from)
    faces, new = people(np.random.default_rng(0)), np.full(121, UNGROUPED)
    groups = finish(grouping.group_faces(np.arange(121), new, faces, same_person=0.6))
    assert groups[:120].tolist() == [0] * 40 + [40] * 40 + [80] * 40


def test_siblings_stay_apart_at_sfaces_limits():
    """Each one's faces have a mean cosine of 0.7, and of 0.5 with the other's."""
    shared, own, noise = np.eye(64)[0], np.repeat(np.eye(64)[1:3], 20, axis=0), np.eye(64)[3:43]
    faces = (0.5**0.5 * shared + 0.2**0.5 * own + 0.3**0.5 * noise).astype(np.float32)
    limits = FACE_MODELS["opencv"].same_person, FACE_MODELS["opencv"].allowance
    groups = finish(grouping.group_faces(np.arange(40), np.full(40, UNGROUPED), faces, *limits))
    assert groups.tolist() == [0] * 20 + [20] * 20


def test_faces_that_come_one_at_a_time_end_in_the_same_groups():
    random = np.random.default_rng(0)
    order, groups = random.permutation(120), np.empty(0, int)
    faces = people(random)[order]
    for size in range(1, 121):
        groups = np.append(groups, UNGROUPED)
        groups = finish(grouping.group_faces(np.arange(size), groups, faces[:size], 0.6))
    assert len(set(groups)) == len(set(zip(groups, order // 40, strict=True))) == 3


def test_progress_never_counts_past_the_total_that_its_label_began_with():
    vectors = np.tile(np.eye(8, dtype=np.float32), (10, 1))
    totals = {}
    for progress in grouping.group_faces(np.arange(80), np.full(80, UNGROUPED), vectors, 0.5):
        assert progress.done <= totals.setdefault(progress.label, progress.total)
    assert len(totals) == 2
