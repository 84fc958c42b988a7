"""The kit's interface for reading rules or characters from users' files, which may be malformed, large or slow."""

from campaign.clock import check_deadline
from campaign.files import decode_text, encoding_named
from campaign.prose import byte_size
from campaign.rosters.columns import fields
from campaign.rosters.file_types import is_pdf
from campaign.rosters.matching import match
from campaign.rosters.past_characters import cast_of
from campaign.rosters.pdf_form import Field, fields_of
from campaign.rosters.spreadsheets import is_workbook
from campaign.wire.games import GameWarning, ImportReport, NameKind
from campaign.wire.validation import read_json, read_json_file, validate, without_remarks

__all__ = [  # noqa: RUF022
    # Reading
    "decode_text", "encoding_named", "read_json", "read_json_file", "without_remarks", "is_workbook", "is_pdf",
    "Field", "fields_of",
    # Checking and bounding
    "validate", "check_deadline", "byte_size", "GameWarning", "NameKind", "ImportReport",
    # Finding whom a file means, as a roster does
    "cast_of", "match", "fields",
]  # fmt: skip
