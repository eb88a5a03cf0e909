import re

import pytest

from linear_playground.ui.settings.table import SETTINGS
from tests.app.test_agreement import downloads
from tests.headless import App
from tests.tables import ROOT

pytestmark = pytest.mark.usefixtures("no_studies")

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
    for name, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_link_format_lists_every_setting():
    assert set(SETTINGS) <= set(re.findall(r"`(\w+)`", (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")))


def test_the_worked_analysis_goes_on_the_page_as_it_is_written():
    text = (ROOT / "docs" / "analysis.md").read_text(encoding="utf-8")
    app = App("/linear?data=auto_mpg&features=weight,model_year&solver=closed_form")
    steps = re.findall(r"\| \*\*(.+)\*\* \| `(.+)` \|", text)
    assert len(steps) == 3
    for label, formula in steps:
        assert app.click(label).visit.settings()["formula"] == formula
    assert app.verdict == ["good", "good"]
    assert f"risen to {app.readout('in own units'):.3f}." in text
    report = downloads(app)["report.html"].decode()
    assert all(part in report for part in (steps[-1][1], "Not comparable", "multiplies mpg by"))
