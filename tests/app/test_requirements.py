import ast
import sys
import tomllib
from importlib.metadata import packages_distributions, requires, version
from pkgutil import resolve_name

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.driver import ROOT

LINES = [line.partition("#")[0].strip() for line in (ROOT / "requirements.txt").read_text().splitlines()]
REQUIRED = {canonicalize_name(wanted.name): wanted for wanted in map(Requirement, filter(None, LINES))}


@pytest.fixture(scope="module")
def sources():
    files = [
        ROOT / "app.py",
        ROOT / "plots.py",
        *(file for part in ("core", "ui", "pages") for file in (ROOT / part).rglob("*.py")),
    ]
    return [ast.parse(file.read_text(encoding="utf-8")) for file in files]


def imports(source):
    """Each name that an absolute import binds, with the dotted name that it stands for."""
    for node in ast.walk(source):
        if isinstance(node, ast.Import):
            yield from ((name.asname or name.name, name.name) for name in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level == 0:
            yield from ((name.asname or name.name, f"{node.module}.{name.name}") for name in node.names)


def lower_bound(requirement):
    return next(bound.version for bound in requirement.specifier if bound.operator == ">=")


@pytest.mark.parametrize("name", REQUIRED)
def test_each_requirement_has_a_lower_bound_and_is_met(name):
    wanted = REQUIRED[name]
    assert lower_bound(wanted) in wanted.specifier
    if wanted.marker is None or wanted.marker.evaluate():
        assert version(name) in wanted.specifier


def test_every_library_that_the_source_imports_is_required(sources):
    imported = {dotted.partition(".")[0] for source in sources for _, dotted in imports(source)}
    providers = packages_distributions()
    libraries = (
        imported - sys.stdlib_module_names - {"linear_playground", "sklearn"}
    )  # only when it asks a model for its tags
    assert {name for name in libraries if not REQUIRED.keys() & map(canonicalize_name, providers[name])} == set()


def test_pandas_accepts_the_oldest_readers_that_are_allowed():
    needs = [need for need in map(Requirement, requires("pandas")) if need.name in {"python-calamine", "pyarrow"}]
    assert needs
    assert [str(need) for need in needs if lower_bound(REQUIRED[need.name]) not in need.specifier] == []


def test_chardet_is_new_enough_for_include_encodings():
    assert "7.1.9" not in REQUIRED["chardet"].specifier


def test_streamlit_is_held_to_the_minor_version_whose_private_names_were_checked():
    major, minor = map(int, version("streamlit").split(".")[:2])
    assert list(REQUIRED["streamlit"].specifier.filter([f"{major}.{minor - 1}.9", f"{major}.{minor + 1}"])) == []


def test_every_streamlit_name_that_is_used_or_replaced_exists(sources):
    used = set()
    for source in sources:
        bound = {name: dotted for name, dotted in imports(source) if dotted.partition(".")[0] == "streamlit"}
        used |= set(bound.values())
        used |= {
            f"{bound[node.value.id]}.{node.attr}"
            for node in ast.walk(source)
            if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id in bound
        }
    assert "streamlit.net_util.get_external_ip" in used
    for name in used:
        resolve_name(name)


def test_every_folder_of_the_source_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["packages"]
    folders = {file.parent for part in ("core", "ui", "pages") for file in (ROOT / part).rglob("*.py")} | {ROOT}
    assert set(listed) == {".".join(["linear_playground", *folder.relative_to(ROOT).parts]) for folder in folders}
