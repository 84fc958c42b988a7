"""How many examples a property test tries: all of them, or a tenth when only the quick core runs."""

from math import ceil

from hypothesis import HealthCheck, settings

_FULL = 100

settings.register_profile(
    "full", max_examples=_FULL, derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck
)
settings.register_profile("quick", settings.get_profile("full"), max_examples=_FULL // 10)


def scaled(count):
    """This many in a full run, and a tenth of it, rounded up, in the quick core. Hypothesis's profile says which."""
    return ceil(count * settings().max_examples / _FULL)


def is_full_run():
    """Only then can a property insist that its random play reached every kind of case."""
    return settings().max_examples == _FULL
