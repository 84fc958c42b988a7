"""For a rule set that reads rules from its users' files, which may be malformed, large or slow."""

from campaign.clock import check_deadline
from campaign.prose import byte_size
from campaign.wire.campaigns import GameWarning, NameKind
from campaign.wire.validation import validate

__all__ = ["GameWarning", "NameKind", "byte_size", "check_deadline", "validate"]
