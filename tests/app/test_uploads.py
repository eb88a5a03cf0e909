from unittest.mock import patch

from linear_playground.ui.data import uploads
from linear_playground.ui.server import reloads
from tests.headless import App

TABLE = "\n".join(
    ["x,reading,y", *(f"{k % 7},{-999 if k % 9 == 0 else k % 5},{2 * (k % 7) + k % 5 + 0.5}" for k in range(60))]
)


def upload(app, text):
    app.at.file_uploader[0].set_value(("mine.csv", text.encode(), "text/csv"))
    return app.run()


def test_an_upload_is_parsed_once_and_outlasts_reruns_and_a_page_switch():
    with patch.object(uploads, "read_table", wraps=uploads.read_table) as reader:
        app = upload(App("/data"), TABLE)
        for _ in range(10):
            app.run()
        assert "·reading" in App("/linear", visit=app.visit).stage["equation"]
    assert reader.call_count == 1


def test_one_click_cures_a_code_for_gaps():
    app = upload(App("/linear?data=upload&test_fraction=0"), TABLE)
    spoilt = app.readout("train R²")
    assert "code for a gap" in app.text
    assert app.click("Treat it as a gap").readout("train R²") > spoilt + 0.05
    assert "code for a gap" not in app.text


def test_a_second_file_starts_with_its_own_target():
    app = upload(App("/data"), TABLE).change(target="x")
    assert "Predicting “b” from 1 column" in upload(app, "x,b\n1,2.5\n2,4\n4,7").text


def test_an_upload_is_let_go_two_minutes_after_its_tab_has_gone_and_no_sooner(monkeypatch):
    monkeypatch.setattr(reloads, "_claims", {})
    visit = upload(App("/data"), TABLE).visit
    for now, is_open in ((0, False), (100, True), (5_000, True), (6_000, False), (6_119, False)):
        reloads.expire(now, lambda _, is_open=is_open: is_open)
        assert visit.files.uploads
    reloads.expire(6_120, lambda _: False)
    assert (visit.files.uploads, visit.cache.kept, reloads._claims) == ({}, {}, {})
