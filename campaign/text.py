"""Files that people bring, as text."""

from campaign.problems import Invalid


def decode_text(content: bytes) -> str:
    """Editors and spreadsheets save as UTF-8, UTF-16 or Windows-1252, with or without a byte order mark."""
    from charset_normalizer import from_bytes

    match = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if match is None:
        raise Invalid("This file is not text in an encoding that can be read. Save it as UTF-8.")
    return str(match)
