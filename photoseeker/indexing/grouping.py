"""Grouping faces into people, without knowing how many there are."""

import numpy as np
from numpy.typing import NDArray

from photoseeker.library.neighbours import Graph
from photoseeker.library.vectors import Floats

NEIGHBOURS, STRAY_FACES = 24, 2


def group_faces(vectors: Floats, same_person: float, allowance: float = 0) -> NDArray[np.intp]:
    """Each face's group, named by one of its members.

    The graph proposes pairs, closest first. Their groups join only if they are alike on
    average, so one look-alike cannot chain two people together. Last, strays join on easier terms:
    a mistake there costs one face, not a whole person.
    """
    graph = Graph(vectors.shape[1])
    graph.extend(vectors)
    others, cosines = graph.nearest(vectors, NEIGHBOURS)
    faces, ranks = np.nonzero(cosines >= same_person - allowance)
    order = np.argsort(-cosines[faces, ranks], kind="stable")
    pairs = np.column_stack([faces, others[faces, ranks]])[order].tolist()
    parent, sizes, sums = list(range(len(vectors))), [1] * len(vectors), vectors.astype(np.float64)

    def root(face: int) -> int:
        while parent[face] != face:
            parent[face] = parent[parent[face]]
            face = parent[face]
        return face

    for slack in (0, 0, allowance):
        for pair in pairs:
            a, b = sorted(map(root, pair))
            needed = same_person - slack * (min(sizes[a], sizes[b]) <= STRAY_FACES)
            if a != b and sums[a] @ sums[b] >= needed * sizes[a] * sizes[b]:
                parent[b], sizes[a] = a, sizes[a] + sizes[b]
                sums[a] += sums[b]
    return np.array([root(face) for face in range(len(vectors))], np.intp)
