import os

import pytest

from photoseeker.models.hardware import spin_briefly


@pytest.mark.parametrize(
    ("own", "spins"),
    [({}, "3000"), ({"GOMP_SPINCOUNT": "7"}, "7"), ({"OMP_WAIT_POLICY": "ACTIVE"}, None)],
)
def test_threads_spin_briefly_unless_the_user_says_otherwise(monkeypatch, own, spins):
    monkeypatch.setattr(os, "environ", dict(own))
    spin_briefly()
    assert os.environ.get("GOMP_SPINCOUNT") == spins
