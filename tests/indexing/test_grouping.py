import numpy as np

from photoseeker.indexing.grouping import group_faces


def test_a_look_alike_does_not_chain_two_people():
    random, centres = np.random.default_rng(0), np.eye(32)[:3]
    faces = np.vstack([np.repeat(centres, 40, axis=0), centres[0] + centres[1]])
    faces += random.normal(0, 0.04, faces.shape)
    faces /= np.linalg.norm(faces, axis=1, keepdims=True)
    groups = group_faces(faces.astype(np.float32), same_person=0.6)
    assert groups[:120].tolist() == [0] * 40 + [40] * 40 + [80] * 40
