"""Where the server listens, and the addresses by which it is reached."""

import re
import socket
from collections.abc import Collection, Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path
from typing import TYPE_CHECKING

from campaign.problems import Unavailable

if TYPE_CHECKING:
    from ifaddr import Adapter

_EVERYWHERE = ("0.0.0.0", "::")
# Containers, virtual machines and tunnels: as Linux and macOS name them, and as Windows describes them.
_VIRTUAL = re.compile(
    r"^(br-|bridge\d|cali|cni|docker|flannel|incusbr|ipsec|lx[cd]br|podman|ppp|tap|u?tun|vboxnet|veth|virbr|vmnet|wg|zt)"
    r"|hamachi|hyper-v|lynx|tailscale|tunnel|virtual|vmware|vpn|wireguard|zerotier",
    re.IGNORECASE,
)
_ROUTES = Path("/proc/net/route")


def listen(host: str, port: int) -> socket.socket:
    host = host.removeprefix("[").removesuffix("]")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    # Left to itself `::` takes only IPv6, which few phones would reach it by.
    takes_both = host == "::" and socket.has_dualstack_ipv6()
    try:
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=takes_both)
    except OSError as error:
        raise Unavailable(f"Can't listen on {host}, port {port}: {error.strerror}. Choose another.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def local_url(listener: socket.socket) -> str:
    """The address for programs on this machine."""
    host, port = listener.getsockname()[:2]
    if host in _EVERYWHERE:
        host = "127.0.0.1" if 4 in _versions(listener) else "::1"
    return _url(host, port)


def reachable_url(listener: socket.socket) -> str:
    """The address for other devices, if the server listens for them."""
    import ifaddr

    host, port = listener.getsockname()[:2]
    if host in _EVERYWHERE and (found := home_address(ifaddr.get_adapters(), _with_a_gateway(), _versions(listener))):
        return _url(found, port)
    return local_url(listener)


def home_address(
    adapters: Iterable["Adapter"], with_a_gateway: Collection[str], versions: Collection[int]
) -> str | None:
    """Return this machine's address that a phone in the same room is likeliest to reach."""

    def doubts(adapter: "Adapter", address: IPv4Address | IPv6Address) -> tuple[bool, ...]:
        return (
            bool(_VIRTUAL.search(adapter.nice_name)),
            address.version == 6,
            adapter.name not in with_a_gateway,
            # An address ending in .1 is a router's, and a computer is a router only to its virtual machines.
            str(address).endswith(".1"),
            not str(address).startswith("192.168."),
            not address.is_private,
        )

    found = ((each, ip_address(ip.ip if isinstance(ip.ip, str) else ip.ip[0])) for each in adapters for ip in each.ips)
    usable = [(each, ip) for each, ip in found if ip.version in versions and not (ip.is_loopback or ip.is_link_local)]
    return str(min(usable, key=lambda pair: doubts(*pair))[1]) if usable else None


def _with_a_gateway() -> set[str]:
    """The adapters that have a default route, where the system lists its routes in a file."""
    try:
        routes = [line.split() for line in _ROUTES.read_text().splitlines()]
    except OSError:
        return set()
    return {route[0] for route in routes if route[1] == route[7] == "00000000"}


def _versions(listener: socket.socket) -> set[int]:
    if listener.family == socket.AF_INET:
        return {4}
    return {6} if listener.getsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY) else {4, 6}


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
