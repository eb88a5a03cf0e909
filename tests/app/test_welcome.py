import re
from base64 import b64decode
from io import BytesIO
from socket import AF_INET, AF_INET6
from types import SimpleNamespace

import psutil
import pytest
import zxingcpp
from PIL import Image
from streamlit import config

from linear_playground.ui.server import options, welcome
from tests.headless import App

ADAPTERS = {
    "lo": [(AF_INET, "127.0.0.1"), (AF_INET6, "::1")],
    "wifi": [(AF_INET, "192.0.2.7"), (AF_INET6, "2001:db8::7"), (AF_INET6, "fe80::7%wifi"), (psutil.AF_LINK, "0:1")],
    "unplugged": [(AF_INET, "198.51.100.7")],
    "unconfigured": [(AF_INET, "169.254.3.3")],
}


@pytest.fixture
def computer(monkeypatch):
    """Made-up adapters, and options that last for one test. Nothing listens and nothing is sent."""
    addresses = {
        name: [SimpleNamespace(family=family, address=address) for family, address in found]
        for name, found in ADAPTERS.items()
    }
    states = {name: SimpleNamespace(isup=name != "unplugged") for name in ADAPTERS}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    monkeypatch.setattr(config, "get_config_files", lambda _: [str(options.PACKAGED)])
    monkeypatch.setattr(config, "_config_options", None)
    monkeypatch.delenv(welcome.TABLE_VARIABLE, raising=False)
    config.set_option("server.port", 8600)
    return states


@pytest.mark.parametrize(
    ("address", "own", "others"),
    [
        ("0.0.0.0", "localhost", ["192.0.2.7"]),
        ("::", "localhost", ["192.0.2.7", "[2001:db8::7]"]),
        ("2001:db8::7", "[2001:db8::7]", ["[2001:db8::7]"]),
        ("192.0.2.7", "192.0.2.7", ["192.0.2.7"]),
    ],
)
def test_students_are_given_only_addresses_that_work(computer, address, own, others):
    config.set_option("server.address", address)
    config.set_option("server.baseUrlPath", "class")
    assert welcome.own_link() == f"http://{own}:8600/class"
    assert "anyone on this network" in welcome.notice()
    assert welcome.notice().split("for students:")[1].split() == [f"http://{host}:8600/class" for host in others]


@pytest.mark.parametrize("address", ["127.0.0.1", "localhost", "::1"])
def test_a_server_for_this_computer_alone_has_no_address_for_students(computer, address):
    config.set_option("server.address", address)
    assert "Only this computer" in welcome.notice()
    assert "students" not in welcome.notice()


def test_a_computer_on_no_network_says_so(computer):
    config.set_option("server.address", "0.0.0.0")
    computer["wifi"].isup = False
    assert "on no network" in welcome.notice()


def test_the_users_public_name_and_port_replace_the_adapters(computer):
    config.set_option("server.address", "0.0.0.0")
    config.set_option("browser.serverAddress", "maths.example")
    config.set_option("browser.serverPort", 8080)
    assert welcome.network_links() == ["http://maths.example:8080"]


def test_a_classroom_is_told_that_everyone_will_see_the_table(computer, monkeypatch):
    monkeypatch.setenv(welcome.TABLE_VARIABLE, "/marks.csv")
    assert "Everyone" not in welcome.notice()
    config.set_option("server.address", "0.0.0.0")
    assert "Everyone who opens it will see the table in /marks.csv" in welcome.notice()
    assert welcome.network_links() == ["http://192.0.2.7:8600/data?data=upload"]


def scanned(app):
    picture = re.search(r"base64,([^\"]+)", app.click("QR code").text)[1]
    return zxingcpp.read_barcode(Image.open(BytesIO(b64decode(picture))).convert("L")).text


def test_the_qr_code_holds_the_students_address_and_the_settings_of_the_moment(computer):
    config.set_option("server.address", "0.0.0.0")
    app = App("/lda?data=blobs&present=true").drag(angle=30)
    assert scanned(app) == "http://192.0.2.7:8600/lda?data=blobs&angle=30"
    assert scanned(app.change(where=f"x1 > 0.{'0' * 1000}")) == "http://192.0.2.7:8600/lda"
    assert "too long for a code" in app.text
    assert "QR code" not in [button.label for button in app.change(present=False).at.button]


def test_there_is_no_qr_code_for_an_address_that_only_this_computer_can_reach(computer):
    assert "QR code" not in [button.label for button in App("/lessons?present=true").at.button]
