from typing import Annotated

from msgspec import Meta, Struct

from campaign.server.endpoint import Call, endpoint


class NewQrCode(Struct):
    """A link holds a token, so it travels in the body."""

    link: Annotated[str, Meta(min_length=1, max_length=500)]


class QrCode(Struct):
    """Each row has a 1 for a dark square and a 0 for a light one. The quiet border is included."""

    rows: list[str]


@endpoint("POST", "/api/qr", "token")
async def draw_qr_code(call: Call, body: NewQrCode) -> QrCode:
    """The QR code of a link, for a phone to scan."""
    import segno

    return QrCode(["".join(map(str, row)) for row in segno.make_qr(body.link).matrix_iter()])
