"""Saying where the app is and who can reach it, and opening a browser on it."""

import os
import socket
import webbrowser
from ipaddress import ip_address
from threading import Thread

import psutil
from streamlit import config
from streamlit.web.server.server_util import get_url

from . import options

TABLE_VARIABLE = "LINEAR_PLAYGROUND_TABLE"  # the absolute path of the file that each visitor starts with
WILDCARDS = {"0.0.0.0": {socket.AF_INET}, "::": {socket.AF_INET, socket.AF_INET6}}


def _listening_address() -> str:
    return str(config.get_option("server.address") or "0.0.0.0")


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _root(host: str) -> str:
    return get_url(f"[{host}]" if ":" in host and not host.startswith("[") else host)


def _link(host: str) -> str:
    return f"{_root(host)}/data?data=upload" if os.environ.get(TABLE_VARIABLE) else _root(host)


def _own_host() -> str:
    if options.is_users("browser.serverAddress"):
        return str(config.get_option("browser.serverAddress"))
    address = _listening_address()
    return "localhost" if address in {"127.0.0.1", *WILDCARDS} else address


def own_link() -> str:
    """The address for a browser on this computer."""
    return _link(_own_host())


def network_links() -> list[str]:
    return [_link(host) for host in _network_hosts()]


def students_roots() -> list[str]:
    """The app's addresses that mean this computer on others too. There are none unless others are let in."""
    return [_root(host) for host in _network_hosts() if not _is_loopback(host)]


def _network_hosts() -> list[str]:
    """For other computers, from this one's own adapters: nothing is sent anywhere."""
    address = _listening_address()
    if address not in WILDCARDS or options.is_users("browser.serverAddress"):
        return [_own_host()]
    up = {name for name, adapter in psutil.net_if_stats().items() if adapter.isup}
    hosts = [
        ip_address(found.address)
        for name, addresses in psutil.net_if_addrs().items()
        for found in addresses
        # An alias, such as eth0:1, is up when its adapter is.
        if {name, name.partition(":")[0]} & up and found.family in WILDCARDS[address]
    ]
    return [str(host) for host in hosts if not (host.is_loopback or host.is_link_local)]


def notice() -> str:
    lines, address = [f"Linear Playground is at {own_link()}"], _listening_address()
    if _is_loopback(address):
        if options.is_packaged("server.address"):
            lines.append("Only this computer can connect. `linear-playground --classroom` lets others in.")
        else:
            lines.append(f"Only this computer can connect, because server.address is set to {address}.")
        return "\n".join(lines)
    lines.append("Classroom mode: anyone on this network can open the app, with no password.")
    if table := os.environ.get(TABLE_VARIABLE):
        lines.append(f"Everyone who opens it will see the table in {table}.")
    if links := network_links():
        lines += ["The address for students:", *(f"    {link}" for link in links)]
    else:
        lines.append("This computer is on no network, so there is no address for students.")
    return "\n".join(lines)


def greet() -> None:
    """Streamlit is listening by now, on its final port, so the browser's first request is answered."""
    if config._server_mode != "starlette-app":  # some other server runs the app, at an address that only it knows
        return
    print(notice(), flush=True)
    if not options.is_headless():
        # Some browsers' commands return only when their window closes.
        Thread(target=webbrowser.open, args=[own_link()], daemon=True).start()
