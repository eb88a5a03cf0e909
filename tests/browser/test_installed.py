import json
import os
import shutil
import subprocess
import sys
from importlib.metadata import distributions

import psutil
import pytest

from linear_playground.ui.server import launcher
from tests.driver import ROOT, Server, Visitor

DESCEND = (
    "from {} import LinearRegression as L; print(round(L(solver='descent').fit([1, 2, 3], [3, 5, 7]).coef_[0], 6))"
)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The project built as a wheel from a clean copy, and installed outside the checkout."""
    folder = tmp_path_factory.mktemp("installed")
    shutil.copytree(
        ROOT,
        folder / "source",
        ignore=shutil.ignore_patterns(".venv", ".git", "build", "*.egg-info", "*cache*"),
    )
    subprocess.run(
        [
            sys.executable,
            "-m",
            "pip",
            "install",
            "-q",
            "--no-deps",
            "--target",
            folder / "site",
            folder / "source",
        ],
        check=True,
    )
    shutil.rmtree(folder / "source")
    return folder / "site"


def test_the_wheel_holds_every_file_of_the_app_under_one_name(site):
    def files(root):
        parts = ("core", "ui", "pages", "lessons", "sample_data", ".streamlit")
        return {
            path.relative_to(root)
            for part in parts
            for path in (root / part).rglob("*.*")
            if "__pycache__" not in path.parts
        }

    assert files(site / "linear_playground") == files(ROOT)
    assert [package.read_text("top_level.txt").split() for package in distributions(path=[str(site)])] == [
        ["linear_playground"]
    ]


def test_the_command_serves_the_app_on_this_computer_only(site, browser, tmp_path):
    command = [sys.executable, site / "bin" / "linear-playground", "--server.baseUrlPath", "class"]
    with Server(command, cwd=tmp_path, env={"PYTHONPATH": str(site)}, base="/class") as server:
        listening = {
            link.laddr.ip for link in psutil.Process(server.process.pid).net_connections() if link.status == "LISTEN"
        }
        assert listening == {"127.0.0.1"}
        visitor, answers = Visitor(browser, server.url), []
        visitor.page.on(
            "websocket",
            lambda socket: "stage-line" in socket.url and socket.on("framereceived", answers.append),
        )
        visitor.open("/logistic?lesson=newton").type("Epochs", 50).check()
        assert json.loads(answers[0])["timeline"]["total"] == 50
        visitor.context.close()


def test_both_names_of_core_share_an_install_in_either_order(site, tmp_path):
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    names = [("core", site / "linear_playground"), ("linear_playground.core", site)]
    for name, path in names + names[:1]:
        ran = subprocess.run(
            [sys.executable, "-c", DESCEND.format(name)], cwd=path, env=env, capture_output=True, text=True
        )
        assert ran.stdout.strip() == "2.0", ran.stderr


def test_classroom_mode_opens_up_says_so_and_prints_the_address():
    options, notice = launcher.classroom(["--server.port=8600"])
    assert options[:2] == ["--server.address", "0.0.0.0"]
    assert "anyone on this network" in notice
    assert f"http://{launcher.local_addresses()[0]}:8600" in notice


def test_classroom_mode_starts_a_server():
    with Server(
        [sys.executable, "-m", "linear_playground.ui.server.launcher", "--classroom", "--server.address", "127.0.0.1"]
    ) as server:
        assert f"for students:\n    {server.url}" in server.output()
