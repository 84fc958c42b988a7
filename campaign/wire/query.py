"""The base class of a read. The server's route, its OpenAPI entry and the clients' methods all follow from one."""

from typing import Any, ClassVar, Generic, Literal, TypeVar, get_args

from msgspec import Struct

T_co = TypeVar("T_co", covariant=True)

C = "/api/campaigns/{campaign}"

Who = Literal["anyone", "token", "seat", "gm", "owner"]
"""Who may call an endpoint.

`token` is any valid token. `seat` and `gm` mean the campaign in the path, where the owner counts as a game master.
"""


class Query(Struct, Generic[T_co], omit_defaults=True):
    """A GET request. A subclass of `Query[Answer]` declares one, and its docstring describes it to users.

    A field that `url` names in braces goes there, and the others make the query string.
    """

    url: ClassVar[str]
    who: ClassVar[Who] = "seat"
    gives: ClassVar[str | None] = None
    """For a `Query[bytes]`, the media type of the file. Any other answer is JSON."""


def answer_type(query: Any) -> Any:
    """Return the `Answer` of a subclass of `Query[Answer]`."""
    return get_args(query.__orig_bases__[-1])[0]
