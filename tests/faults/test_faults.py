import pytest

from tests.faults import checkpoints, clients, crashes, disks, formats, parties  # noqa: F401
from tests.faults.trial import FAULTS, Trial


@pytest.mark.parametrize(("fault", "kind"), FAULTS, ids=lambda value: getattr(value, "__name__", value))
def test_nothing_is_lost_when(fault, kind, tmp_path):
    with Trial(tmp_path, kind, seed=1, is_long=False) as trial:
        figures = fault(trial)
    assert figures["commands answered"] > 0
