"""Vectors in memory."""

import numpy as np
import pytest

from photoseeker.library.index.vectors import Matrix, as_whole_numbers


@pytest.mark.parametrize("count", [1, 96, 250])
def test_sixteen_bits_give_the_cosines_of_floats(count):
    vectors = np.random.default_rng(0).normal(size=(count, 768)).astype(np.float32)
    vectors[0] = np.eye(768)[0]  # The largest number that there can be.
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    matrix, queries = Matrix(as_whole_numbers(vectors)), vectors[-3:].T
    assert matrix @ queries == pytest.approx(vectors @ queries, abs=1e-4)
    assert matrix.since(1) @ vectors[0] == pytest.approx(vectors[1:] @ vectors[0], abs=1e-4)
    assert matrix[np.array([count - 1, 0])] == pytest.approx(vectors[[-1, 0]], abs=1e-4)
