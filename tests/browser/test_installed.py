import json
import os
import shutil
import signal
import subprocess
import sys
from importlib.metadata import distributions

import psutil
import pytest

from linear_playground.ui.server.line import TURN
from tests.driver import ROOT, Server, Visitor

DESCEND = (
    "from {} import LinearRegression as L; print(round(L(solver='descent').fit([1, 2, 3], [3, 5, 7]).coef_[0], 6))"
)
# Prints each of the project's files that was run as two modules.
TWICE = """
import sys
from pathlib import Path
def twice():
    root, copies = Path(sys.modules["linear_playground.core"].__file__).resolve().parents[1], {}
    for module in list(sys.modules.values()):
        file = Path(vars(module).get("__file__") or "/").resolve() if hasattr(module, "__dict__") else Path("/")
        if root / "core" in file.parents or root / "ui" in file.parents:
            copies.setdefault(str(file.relative_to(root)), set()).add(id(module))
    assert copies
    return sorted(file for file, modules in copies.items() if len(modules) > 1)
"""


def modules(package, *parts):
    files = (file.relative_to(package) for part in parts for file in sorted((package / part).rglob("*.py")))
    return [".".join(file.with_suffix("").parts).removesuffix(".__init__") for file in files]


def python(code, cwd, **env):
    ran = subprocess.run([sys.executable, "-c", code], cwd=cwd, env=os.environ | env, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout.strip()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The project built as a wheel from a clean copy, and installed outside the checkout."""
    folder = tmp_path_factory.mktemp("installed")
    shutil.copytree(
        ROOT,
        folder / "source",
        ignore=shutil.ignore_patterns(".venv", ".git", "build", "*.egg-info", "__pycache__", ".*_cache"),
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
    assert (site / "linear_playground" / "app.py").is_file()
    assert [*site.rglob("tests"), *site.rglob("test_*.py"), *site.rglob("conftest.py"), *site.rglob("benchmarks")] == []
    assert [package.read_text("top_level.txt").split() for package in distributions(path=[str(site)])] == [
        ["linear_playground"]
    ]


def test_the_command_serves_the_app_on_this_computer_only_with_one_copy_of_core(site, browser, tmp_path):
    command = [sys.executable, site / "bin" / "linear-playground", "--server.baseUrlPath", "class"]
    report = tmp_path / "twice.txt"
    (tmp_path / "sitecustomize.py").write_text(
        f"{TWICE}import atexit\natexit.register(lambda: Path({str(report)!r}).write_text(str(twice())))"
    )
    env = {"PYTHONPATH": os.pathsep.join([str(site), str(tmp_path)])}
    with Server(command, cwd=tmp_path, env=env, base="/class") as server:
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
        assert json.loads(next(each for each in answers if each != TURN))["timeline"]["total"] == 50
        visitor.context.close()
        server.process.send_signal(signal.SIGINT)
        server.process.wait(60)
    assert report.read_text() == "[]"


def test_every_installed_module_imports_from_any_folder(site, tmp_path):
    for decoy in ("core", "ui", "app", "pages"):  # the user's own, which the package must not pick up
        (tmp_path / f"{decoy}.py").write_text("raise ImportError('not ours')")
    names = ["app", *modules(site / "linear_playground", "core", "ui", "pages")]
    code = f"""{TWICE}
from importlib import import_module
for name in {names}:
    assert import_module("linear_playground." + name).__file__.startswith({str(site)!r})
print(twice())"""
    assert python(code, tmp_path, PYTHONPATH=str(site)) == "[]"


@pytest.mark.parametrize("prefixes", [("", "linear_playground."), ("linear_playground.", "")])
def test_in_a_clone_both_names_of_core_are_one_copy_in_either_order(prefixes):
    code = f"""{TWICE}
from importlib import import_module
for prefix in {prefixes}:
    for name in {modules(ROOT, "core")}:
        import_module(prefix + name)
print(twice())"""
    assert python(code, ROOT) == "[]"


def test_both_names_of_core_share_compiled_code_in_either_order(site, tmp_path):
    names = [("core", site / "linear_playground"), ("linear_playground.core", site)]
    for name, path in names + names[:1]:
        assert python(DESCEND.format(name), path, NUMBA_CACHE_DIR=str(tmp_path)) == "2.0"
