"""The exceptions that refuse a request. Each becomes RFC 9457 problem JSON, and is raised again by the client."""

from typing import Any, ClassVar


class Problem(Exception):
    """A refusal whose `detail` says what is wrong and what to do."""

    code: ClassVar[str]
    status: ClassVar[int]
    title: ClassVar[str]

    def __init__(self, detail: str, **extra: Any) -> None:
        super().__init__(detail)
        self.detail = detail
        self.extra = extra

    def to_json(self) -> dict[str, Any]:
        return {"title": self.title, "status": self.status, "code": self.code, "detail": self.detail, **self.extra}

    @staticmethod
    def from_json(body: dict[str, Any]) -> "Problem":
        kinds = {kind.code: kind for kind in Problem.__subclasses__()}
        extra = {name: value for name, value in body.items() if name not in {"title", "status", "code", "detail"}}
        return kinds.get(body["code"], Unavailable)(body["detail"], **extra)


class Invalid(Problem):
    code, status, title = "invalid", 422, "The input is not valid"


class Unauthorized(Problem):
    code, status, title = "unauthorized", 401, "No valid token"


class Forbidden(Problem):
    code, status, title = "forbidden", 403, "Not this seat's to do"


class NotFound(Problem):
    code, status, title = "not_found", 404, "No such thing"


class Refused(Problem):
    code, status, title = "refused", 409, "The rules don't allow it now"


class HasDependents(Problem):
    code, status, title = "has_dependents", 409, "Later entries rest on this"


class TooLarge(Problem):
    code, status, title = "too_large", 413, "Too many bytes"


class RateLimited(Problem):
    code, status, title = "rate_limited", 429, "Past this seat's share"


class Unavailable(Problem):
    code, status, title = "unavailable", 503, "The store failed"
