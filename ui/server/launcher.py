"""The `linear-playground` command: Streamlit's `run` on the installed app, with one option of its own."""

import os
import socket
import sys
from pathlib import Path

APP = Path(__file__).resolve().parents[2] / "app.py"
USAGE = """Usage: linear-playground [--classroom] [Streamlit's options, such as --server.port 8600]

  --classroom  Let other computers on this network connect, and print their address.

`streamlit run --help` lists the other options."""


def option(arguments: list[str], name: str, default: str) -> str:
    """One of Streamlit's options, from the command line or its environment variable."""
    words = [word for argument in arguments for word in argument.split("=", 1)]
    given = [words[place + 1] for place, word in enumerate(words[:-1]) if word == f"--{name}"]
    return given[-1] if given else os.environ.get(f"STREAMLIT_{name.replace('.', '_').upper()}", default)


def local_addresses() -> list[str]:
    """This computer's addresses on the network, from its own interfaces: nothing is sent anywhere."""
    import psutil

    found = (
        address.address
        for interface in psutil.net_if_addrs().values()
        for address in interface
        if address.family == socket.AF_INET
    )
    return [address for address in found if not address.startswith(("127.", "169.254."))] or [socket.gethostname()]


def classroom(arguments: list[str]) -> tuple[list[str], str]:
    """The options that open the server to the network, and what to tell the teacher."""
    address, port = option(arguments, "server.address", "0.0.0.0"), option(arguments, "server.port", "8501")
    links = "\n".join(
        f"    http://{host}:{port}" for host in (local_addresses() if address == "0.0.0.0" else [address])
    )
    notice = (
        "Classroom mode: anyone on this network can open the app, with no "
        f"password.\nThe address for students:\n{links}"
    )
    # With the port named, Streamlit stops if it is taken, instead of moving to one that was not announced.
    return ["--server.address", address, "--server.port", port, *arguments], notice


def main() -> None:
    arguments = [argument for argument in sys.argv[1:] if argument != "--classroom"]
    if {"-h", "--help"} & set(arguments):
        print(USAGE)
        return
    if "--classroom" in sys.argv:
        arguments, notice = classroom(arguments)
        print(notice, flush=True)
    from streamlit.web import cli

    cli.main(["run", str(APP), *arguments], prog_name="streamlit")


if __name__ == "__main__":
    main()
