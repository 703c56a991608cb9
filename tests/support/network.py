"""Keeps the tests' traffic on loopback, even if the address guard were broken."""

import ipaddress
import socket


class Network:
    """A stub resolver, and a record of the connections that were stopped."""

    def __init__(self, monkeypatch):
        self.names = {"localhost": ["127.0.0.1"]}
        self.lookups = []
        self.stopped = []
        real_lookup, real_connect = socket.getaddrinfo, socket.socket.connect

        def getaddrinfo(host, port, *args, **kwargs):
            if _is_loopback(host):
                return real_lookup(host, port, *args, **kwargs)
            self.lookups.append(host)
            answer = self.names.get(host)
            if answer is None:
                raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
            return [
                (
                    socket.AF_INET6 if ":" in one else socket.AF_INET,
                    socket.SOCK_STREAM,
                    6,
                    "",
                    (one, port),
                )
                for one in (answer() if callable(answer) else answer)
            ]

        def connect(sock, address):
            if sock.family != socket.AF_UNIX and not _is_loopback(address[0]):
                self.stopped.append(address[0])
                raise ConnectionRefusedError("the tests open no socket beyond loopback")
            return real_connect(sock, address)

        monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
        monkeypatch.setattr(socket.socket, "connect", connect)


def _is_loopback(host):
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
