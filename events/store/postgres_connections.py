"""Opening a connection to PostgreSQL: straight, through a pooler, or to whichever of several hosts takes writes."""

import re
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from psycopg.conninfo import timeout_from_conninfo
from sqlalchemy import URL, make_url

from events.store.database import PATIENCE_SECONDS

Session = psycopg.Connection[Any]

# The URL's own parameters come before these. Keepalives find a connection whose other end has vanished.
_DEFAULTS = {
    "application_name": "campaign-server",
    "client_encoding": "utf8",
    "connect_timeout": "4",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "keepalives_count": "3",
    "tcp_user_timeout": "15000",
}
# An answer promises that a command is on disk, whatever the database's own default is.
_SETTINGS = f"""
    SELECT set_config('lock_timeout', '{PATIENCE_SECONDS}s', {{local}}),
        set_config('tcp_keepalives_idle', '5', {{local}}),
        set_config('tcp_keepalives_interval', '2', {{local}}),
        set_config('tcp_keepalives_count', '3', {{local}}),
        CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', {{local}}) END
"""
SETTINGS_OF_A_TRANSACTION = _SETTINGS.format(local="true")
_SETTINGS_OF_A_SESSION = _SETTINGS.format(local="false")

_HOST = r"(?:\[[0-9a-fA-F:.]+\]|[\w.-]+)(?::\d+)?"
_SEVERAL_HOSTS = re.compile(rf"(?:(?<=@)|(?<=://)){_HOST}(?:,{_HOST})+(?=[/?][^@]*$|$)")


def read_url(given: str) -> URL:
    """Parse a URL, and add the default options.

    SQLAlchemy takes several hosts only as parameters, where PostgreSQL's own tools take `HOST:PORT,HOST:PORT`.
    """
    several = _SEVERAL_HOSTS.search(given)
    url = make_url(given[: several.start()] + given[several.end() :] if several else given)
    query = {**_DEFAULTS, **url.query}
    if several:
        hosts = [make_url(f"postgresql://{each}") for each in several[0].split(",")]
        query["host"] = ",".join(each.host or "" for each in hosts)
        query["port"] = ",".join(str(each.port or 5432) for each in hosts)
    if isinstance(host := query.get("host", ""), tuple) or "," in host:
        query.setdefault("target_session_attrs", "read-write")
    if query.get("pool_mode", "session") not in ("session", "transaction"):
        raise ValueError("pool_mode is session or transaction.")
    return url.set(drivername="postgresql", query=query)


def open_session(*, pool_mode: str = "session", **options: Any) -> Session:
    """Connect, and run a first statement under the same timeout: a pooler admits a client at once, then stalls it."""
    is_ours = pool_mode == "session"
    session = psycopg.connect(**options, autocommit=True, prepare_threshold=5 if is_ours else None)
    try:
        with _deadline(session, timeout_from_conninfo(options)):
            session.execute(_SETTINGS_OF_A_SESSION if is_ours else "SELECT 1")
    except BaseException:
        session.close()
        raise
    return session


def socket_of(session: Session) -> socket.socket:
    """A duplicate of a connection's socket. The driver may close its own at any time, and the descriptor is reused."""
    return socket.socket(fileno=socket.dup(session.fileno()))


def cut(line: socket.socket) -> None:
    """Shut a socket down, so that any thread that is waiting on it fails at once."""
    with suppress(OSError):
        line.shutdown(socket.SHUT_RDWR)


@contextmanager
def _deadline(session: Session, seconds: float) -> Iterator[None]:
    is_late = threading.Event()

    def give_up() -> None:
        is_late.set()
        cut(line)

    with socket_of(session) as line:
        timer = threading.Timer(seconds, give_up)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()
            if is_late.is_set():
                raise psycopg.errors.ConnectionTimeout("Connected, but nothing answers. A pooler's pool may be full.")


def has_been_closed(session: Session) -> bool:
    """Whether the server closed an idle connection. This asks only our socket, where a ping costs a round trip."""
    try:
        # The first call reads the server's last message, and the second finds the end of the stream.
        session.pgconn.consume_input()
        session.pgconn.consume_input()
    except psycopg.OperationalError:
        return True
    return False
