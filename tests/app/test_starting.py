"""Real servers on 127.0.0.1, each with a home folder of its own and a stand-in for the browser."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from types import SimpleNamespace

import psutil
import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.driver import ROOT, free_port

COMMAND = [sys.executable, "-m", "linear_playground.ui.server.launcher"]
STREAMLIT = [sys.executable, "-m", "streamlit", "run", "app.py"]
BROWSER = f"""#!{sys.executable}
import json, ssl, sys, urllib.request as web
from pathlib import Path
folder = Path(__file__).parent
trusted = ssl.create_default_context(cafile=next(folder.glob("cert.pem"), None))
answer = web.build_opener(web.ProxyHandler({{}}), web.HTTPSHandler(context=trusted)).open(sys.argv[1])
(folder / "opening").write_text(json.dumps([sys.argv[1], answer.status]))
(folder / "opening").rename(folder / "opened")
"""
# Loaded first by every server here, so that no real lookup can run, whatever the app does.
SPIES = """
from pathlib import Path
from streamlit import net_util
from streamlit.web import skills
def spy(name):
    return lambda: Path(__file__).with_name(name).touch()
net_util.get_external_ip = net_util.get_internal_ip = spy("looked-up")
skills.update_global_skills = spy("rewrote-home")
skills.agent_harness_present = lambda: True  # the page's advert is for those who have a coding agent
"""


def wait_for(condition):
    for _ in range(1_200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("It never happened.")


@pytest.fixture
def desk(tmp_path):
    """A computer with a display, an empty home folder and an empty working folder."""
    for name in ("home", "work", "spies"):
        (tmp_path / name).mkdir()
    (tmp_path / "spies" / "sitecustomize.py").write_text(SPIES)
    (tmp_path / "browser").write_text(BROWSER)
    (tmp_path / "browser").chmod(0o755)
    env = {name: value for name, value in os.environ.items() if not name.startswith(("STREAMLIT_", "WAYLAND_"))}
    env |= {"HOME": str(tmp_path / "home"), "DISPLAY": ":99", "BROWSER": str(tmp_path / "browser")}
    env["PYTHONPATH"] = os.pathsep.join([str(tmp_path / "spies"), str(ROOT)])
    return SimpleNamespace(folder=tmp_path, home=tmp_path / "home", work=tmp_path / "work", env=env)


@contextmanager
def started(desk, command, *arguments):
    log = desk.folder / "log"
    with log.open("w") as output:
        folder = ROOT if command is STREAMLIT else desk.work
        process = subprocess.Popen(
            [*command, *map(str, arguments)], cwd=folder, env=desk.env, stdout=output, stderr=output
        )
    try:
        wait_for(lambda: "is at" in log.read_text() or process.poll())
        assert process.poll() is None, log.read_text()
        (link,) = {found.laddr for found in psutil.Process(process.pid).net_connections() if found.status == "LISTEN"}
        yield SimpleNamespace(ip=link.ip, port=link.port, output=log.read_text, pid=process.pid)
    finally:
        process.kill()
        process.wait()


def opened(desk):
    """The address that the browser was given, which answered its first request."""
    wait_for((desk.folder / "opened").exists)
    address, status = json.loads((desk.folder / "opened").read_text())
    assert status == 200
    return address


def stream(server, origin=None):
    link = socket.create_connection((server.ip, server.port))
    return connect(f"ws://{server.ip}:{server.port}/_stcore/stream", sock=link, origin=origin, max_size=None)


def new_session(server):
    """What the server tells a new tab about itself."""
    with stream(server) as tab:
        tab.send(BackMsg(rerun_script={"query_string": ""}).SerializeToString())
        messages = (ForwardMsg.FromString(message) for message in tab)
        return next(message.new_session for message in messages if message.HasField("new_session"))


def configure(folder, text):
    (folder / ".streamlit").mkdir()
    (folder / ".streamlit" / "config.toml").write_text(text)


@pytest.mark.parametrize("command", [COMMAND, STREAMLIT], ids=["command", "streamlit"])
def test_a_plain_start_opens_a_browser_and_keeps_to_this_computer(desk, command):
    with started(desk, command, "--server.port", 0) as server:
        assert server.ip == "127.0.0.1"
        assert opened(desk) == f"http://localhost:{server.port}"
        assert f"is at {opened(desk)}\nOnly this computer" in server.output()
        session = new_session(server)
        assert not session.config.gather_usage_stats
        assert not session.initialize.recommend_skills_install
        assert session.custom_theme.light.primary_color == "#6d43d6"
        with pytest.raises(InvalidStatus, match="403"), stream(server, origin="http://elsewhere.invalid"):
            pass
        assert "skills" not in server.output()
    assert not (desk.folder / "spies" / "looked-up").exists()
    assert not (desk.folder / "spies" / "rewrote-home").exists()
    assert [*desk.home.iterdir(), *desk.work.iterdir()] == []


def test_turning_headless_off_opens_a_browser_without_a_display_and_brings_no_advert(desk):
    del desk.env["DISPLAY"]
    with started(desk, COMMAND, "--server.port", 0, "--server.headless", "false") as server:
        assert opened(desk) == f"http://localhost:{server.port}"
        assert not new_session(server).initialize.recommend_skills_install
        assert "skills" not in server.output()
    assert not (desk.folder / "spies" / "rewrote-home").exists()


def test_the_adverts_that_these_tests_look_for_appear_once_the_user_allows_them(desk):
    allowed = ["--server.headless", "false", "--logger.hideWelcomeMessage", "false"]
    with started(desk, STREAMLIT, "--server.port", 0, *allowed) as server:
        assert new_session(server).initialize.recommend_skills_install
        assert "skills" in server.output()
    assert (desk.folder / "spies" / "rewrote-home").exists()


def test_the_run_script_opens_a_table_named_from_the_working_folder(desk):
    clone = desk.folder / "clone"
    shutil.copytree(ROOT / "scripts", clone / "scripts")
    (clone / "scripts" / "install").write_text("#!/bin/sh\n")
    command = clone / ".venv" / "bin" / "linear-playground"
    command.parent.mkdir(parents=True)
    command.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m {COMMAND[-1]} "$@"\n')
    command.chmod(0o755)
    (desk.work / "my table.csv").write_text("x,y\n1,2\n2,4\n3,7\n")
    with started(desk, [clone / "scripts" / "run"], "--server.port", 0, "my table.csv") as server:
        assert opened(desk) == f"http://localhost:{server.port}/data?data=upload"
        assert opened(desk) in server.output()


def test_the_address_follows_tls_a_base_path_and_a_port_that_was_moved(desk):
    key, certificate = desk.folder / "key.pem", desk.folder / "cert.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    subprocess.run([*make.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        # Streamlit moves only from its default port, so the default becomes one that this test holds.
        default = f"config._config_options_template['server.port'].set_value({port}, '<default>')"
        (desk.folder / "spies" / "sitecustomize.py").write_text(f"{SPIES}from streamlit import config\n{default}\n")
        tls = ["--server.sslCertFile", certificate, "--server.sslKeyFile", key]
        with started(desk, COMMAND, *tls, "--server.baseUrlPath", "/maths/7b/") as server:
            assert server.port > port
            assert opened(desk) == f"https://localhost:{server.port}/maths/7b"
            assert opened(desk) in server.output()


@pytest.mark.parametrize("command", [[*COMMAND, "--classroom"], STREAMLIT], ids=["classroom", "streamlit"])
def test_the_config_in_the_home_folder_wins(desk, command):
    port = free_port()
    configure(
        desk.home,
        f"server = {{ address = '127.0.0.1', port = {port}, maxUploadSize = 7, headless = true }}\n"
        "theme.primaryColor = '#008000'\nclient.toolbarMode = 'minimal'",
    )
    with started(desk, command) as server:
        session = new_session(server)
        assert (server.ip, server.port) == ("127.0.0.1", port)
        assert session.config.toolbar_mode == session.config.MINIMAL
        assert (session.custom_theme.primary_color, session.custom_theme.light.primary_color) == ("#008000", "")
        assert not psutil.Process(server.pid).children()
        assert "for students" not in server.output()
    assert not (desk.folder / "opened").exists()


def options_of(desk, *arguments):
    """The options with which the command would start its server."""
    script = """
import json, os
from streamlit import config
from streamlit.web import bootstrap
from linear_playground.ui.server import launcher, options, theme
def report(*_):
    theme.fill_in()
    values = {key: option.value for key, option in config.get_config_options().items()}
    print(json.dumps(values | {"headless": options.is_headless(), "table": os.getenv("LINEAR_PLAYGROUND_TABLE")}))
bootstrap.run_asgi_app = report
launcher.main()
"""
    ran = subprocess.run(
        [sys.executable, "-c", script, *arguments], cwd=desk.work, env=desk.env, capture_output=True, text=True
    )
    assert (ran.returncode, ran.stderr) == (0, "")
    return json.loads(ran.stdout)


def test_flags_beat_the_environment_then_the_working_folder_then_home_then_the_package(desk):
    layer = "server.address = '127.0.0.{0}'\nbrowser.serverAddress = '{1}'\nclient.toolbarMode = '{2}'\n"
    configure(desk.home, layer.format(2, "home", "auto") + "server.fileWatcherType = 'poll'\nserver.maxUploadSize = 7")
    configure(desk.work, layer.format(3, "work", "minimal") + "theme.base = 'dark'")
    desk.env |= {"STREAMLIT_SERVER_ADDRESS": "127.0.0.4", "STREAMLIT_BROWSER_SERVER_ADDRESS": "environment"}
    expected = {
        "server.address": "127.0.0.5",
        "browser.serverAddress": "environment",
        "client.toolbarMode": "minimal",
        "server.fileWatcherType": "poll",
        "server.maxUploadSize": 7,
        "browser.gatherUsageStats": False,
        "theme.primaryColor": "#9470f0",
        "theme.light.primaryColor": None,
    }
    found = options_of(desk, "--classroom", "--server.address=127.0.0.5")
    assert {key: found[key] for key in expected} == expected


def test_a_classroom_listens_everywhere_and_the_app_is_given_the_tables_whole_path(desk):
    (desk.work / "my.csv").write_text("x,y\n1,2\n2,4\n3,7\n")
    found = options_of(desk, "my.csv", "--classroom")
    assert (found["server.address"], found["table"]) == ("0.0.0.0", str(desk.work / "my.csv"))


def test_another_clones_defaults_in_the_working_folder_are_not_the_users_choice(desk):
    defaults = (ROOT / ".streamlit" / "config.toml").read_text()
    configure(desk.work, defaults.replace('"viewer"', '"minimal"'))
    (desk.work / "linear_playground.py").write_text(f"__path__ = [{str(ROOT)!r}]")
    found = options_of(desk, "--classroom")
    assert (found["server.address"], found["headless"], found["client.toolbarMode"]) == ("0.0.0.0", False, "minimal")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_linux_without_a_display_is_headless(desk):
    del desk.env["DISPLAY"]
    assert options_of(desk)["headless"]


@pytest.mark.parametrize("name", ["missing.csv", "folder", "broken.xlsx"])
def test_a_file_that_cannot_be_read_stops_the_command_with_one_line(desk, name):
    (desk.work / "folder").mkdir()
    (desk.work / "broken.xlsx").write_bytes(b"PK\x03\x04" + bytes(range(256)))
    ran = subprocess.run([*COMMAND, name], cwd=desk.work, env=desk.env, capture_output=True, text=True, timeout=60)
    assert (ran.returncode, ran.stdout) == (1, "")
    (line,) = ran.stderr.splitlines()
    assert name in line


def test_the_server_can_listen_before_numpy_has_loaded():
    check = "import sys, app; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], cwd=ROOT, check=False).returncode == 0
