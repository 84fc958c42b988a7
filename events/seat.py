"""Who is acting or looking. Seats are not game history, so no event changes them and no undo does."""

from typing import Literal

from msgspec import Struct

Role = Literal["gm", "player", "viewer"]


class Seat(Struct, frozen=True):
    id: str
    campaign: str
    name: str
    role: Role
    characters: tuple[str, ...] = ()
    real_dice: bool = True
    token_hash: str = ""
    created_at: str = ""

    @property
    def is_gm(self) -> bool:
        return self.role == "gm"

    @property
    def is_owner(self) -> bool:
        return self.id == _OWNER


_OWNER = "owner"


def owner_seat(campaign: str) -> Seat:
    """The owner can read every file anyway, and so sits as a game master in each campaign."""
    return Seat(_OWNER, campaign, "Owner", "gm")
