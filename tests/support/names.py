"""A name server on loopback, which stands in for Docker's."""

import socket
import struct
import threading
from socketserver import BaseRequestHandler, UDPServer

_FOUND, _NO_SUCH_NAME = 0x8180, 0x8183
_AS_ASKED, _TEN_MINUTES = 0xC00C, 600


class NameServer(UDPServer):
    def __init__(self, **addresses):
        super().__init__(("127.0.0.1", 0), _Question)
        self.addresses, self.address = addresses, f"127.0.0.1:{self.server_address[1]}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


class _Question(BaseRequestHandler):
    def handle(self):
        """For the IPv4 address of a name without dots, as RFC 1035 lays it out."""
        query, sender = self.request
        id, question = query[:2], query[12:]
        address = self.server.addresses.get(question[1 : 1 + question[0]].decode())
        reply = id + struct.pack("!5H", _FOUND if address else _NO_SUCH_NAME, 1, bool(address), 0, 0) + question
        if address:
            reply += struct.pack("!3HIH", _AS_ASKED, 1, 1, _TEN_MINUTES, 4) + socket.inet_aton(address)
        sender.sendto(reply, self.client_address)
