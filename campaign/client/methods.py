"""Defining a client's method once, for the async client and the blocking one, with its types kept for both."""

from collections.abc import Callable, Coroutine
from functools import partial, wraps
from inspect import Parameter, Signature, signature
from types import SimpleNamespace
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, get_type_hints, overload

from campaign.client.blocking import Blocking
from campaign.client.http import Http
from campaign.wire.query import Query, answer_type

P = ParamSpec("P")
T = TypeVar("T")
Answer = TypeVar("Answer")


class async_or_blocking(Generic[P, T]):
    """Decorates a coroutine method, so that it is awaited on an async client, and blocks on a `Blocking` one.

    Either way, its `self` is the async client.
    """

    def __init__(self, method: Callable[Concatenate[Any, P], Coroutine[Any, Any, T]]) -> None:
        @wraps(method)
        def wait(client: Blocking[Any], /, *args: P.args, **kwargs: P.kwargs) -> T:
            return client._wait_for(partial(method, client._async_client, *args, **kwargs))

        self._async, self._blocking = method, wait
        self.signature: Callable[[], Signature] | None = None
        """Gives the signature for `help`, if it isn't the method's own. That is too slow to work out on import."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._async.__name__ = self._blocking.__name__ = name

    @overload
    def __get__(self, client: None, owner: type) -> Callable[..., Any]: ...
    @overload
    def __get__(self, client: Blocking[Any], owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, client: "Methods", owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    def __get__(self, client: object, owner: type) -> Any:
        function: Any = self._blocking if issubclass(owner, Blocking) else self._async
        if self.signature and not hasattr(function, "__signature__"):
            function.__signature__ = self.signature()
        return function.__get__(client, owner)


class Methods:
    """The base of each group of methods that an async client and its blocking wrapper both inherit."""

    _http: Http
    _base: str
    """For a seat's client, the path of its campaign."""

    @async_or_blocking
    async def ask(self, query: Query[T]) -> T:
        """Send any query, such as a rule set's, and return its answer."""
        return await self._http.ask(query)


@overload
def asks(query: Callable[P, Query[T]]) -> async_or_blocking[P, T]: ...
@overload
def asks(query: Callable[P, Query[Answer]], part: Callable[[Answer], T]) -> async_or_blocking[P, T]: ...
def asks(query: Any, part: Callable[[Any], Any] | None = None) -> Any:
    """Make the method for a `Query` class. It takes the query's fields, and returns the answer, or one `part` of it."""

    async def method(self: Methods, /, *args: Any, **kwargs: Any) -> Any:
        answer = await self._http.ask(query(*args, **kwargs))
        return part(answer) if part else answer

    method.__doc__ = query.__doc__
    made = async_or_blocking(method)
    made.signature = partial(_signature, query, part)
    return made


def _signature(query: Any, part: Callable[[Any], Any] | None) -> Signature:
    types, answer = get_type_hints(query), answer_type(query)
    fields = (each.replace(annotation=types[name]) for name, each in signature(query).parameters.items())
    # Given the types of the answer's fields in place of their values, `part` picks its own type.
    returned = part(SimpleNamespace(**answer.__annotations__)) if part else answer
    return Signature([Parameter("self", Parameter.POSITIONAL_ONLY), *fields], return_annotation=returned)
