import numpy as np
import pytest

from photoseeker.indexing.passes import faces as grouping
from photoseeker.library.index.faces import UNGROUPED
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


def test_faces_that_come_one_at_a_time_end_in_the_same_groups():
    random = np.random.default_rng(0)
    order, groups = random.permutation(120), np.empty(0, int)
    faces = people(random)[order]
    for size in range(1, 121):
        groups = np.append(groups, UNGROUPED)
        groups = finish(grouping.group_faces(np.arange(size), groups, faces[:size], 0.6))
    assert len(set(groups)) == len(set(zip(groups, order // 40, strict=True))) == 3
