"""Where the server listens, and the addresses by which it is reached."""

import socket
from ipaddress import ip_address

import ifaddr

from campaign.problems import Unavailable

_EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise Unavailable(f"Can't listen on {host}, port {port}: {error.strerror}. Choose another.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def local_url(listener: socket.socket) -> str:
    """The address for programs on this machine."""
    host, port = listener.getsockname()[:2]
    return _url(_EVERYWHERE.get(host, host), port)


def reachable_url(listener: socket.socket) -> str:
    """The address for other devices, if the server listens for them."""
    host, port = listener.getsockname()[:2]
    return _url((_home_network_address() or _EVERYWHERE[host]) if host in _EVERYWHERE else host, port)


def _home_network_address() -> str | None:
    """Home routers hand out 192.168.x.x, and containers and VPNs mostly use the other private ranges."""
    addresses = [ip_address(str(each.ip)) for adapter in ifaddr.get_adapters() for each in adapter.ips if each.is_IPv4]
    usable = [str(address) for address in addresses if not (address.is_loopback or address.is_link_local)]
    return min(usable, key=lambda text: (not text.startswith("192.168."), not text.startswith("10.")), default=None)


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
