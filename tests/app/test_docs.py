import re

import pytest

from linear_playground.ui.settings.table import SETTINGS
from tests.headless import App
from tests.tables import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_the_examples_run_and_their_own_assertions_hold(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    exec("\n".join(blocks(page, "python")), names)
    assert "read_table" in names


def test_the_example_lesson_works(tmp_path, monkeypatch):
    (tmp_path / "14-rings.toml").write_text(blocks(ROOT / "docs" / "teaching.md", "toml")[0], encoding="utf-8")
    monkeypatch.setenv("LINEAR_PLAYGROUND_LESSONS", str(tmp_path))
    assert App("/logistic?lesson=rings").click("Do it").readout("train accuracy") > 85


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)[#)]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_link_format_lists_every_setting():
    assert set(SETTINGS) <= set(re.findall(r"`(\w+)`", (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")))
