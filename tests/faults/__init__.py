"""The fault suite. pytest runs its quick form, and `python -m tests.faults` its long one."""

import pytest

pytest.register_assert_rewrite(
    *(f"{__name__}.{name}" for name in ("clients", "crashes", "crowd", "disks", "evening", "parties"))
)
