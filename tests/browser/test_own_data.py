import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.driver import ROOT, Server, Visitor

TYPED = "My flats\n\nArea;*Rooms*;Price\n50,5;2;101\n60;3;120\n71,5;n/a;143\n80;2;160\n95;4;190\n"
KEEP_SOCKETS = """WebSocket = class extends WebSocket {
    constructor(...given) { super(...given); (window.sockets ??= []).push(this); }
}"""


def file(name, text):
    return {
        "name": name,
        "mimeType": "text/plain",
        "buffer": text.encode() if isinstance(text, str) else text,
    }


def test_adult_as_published_with_its_test_file(visitor, shared):
    visitor.open("/data").upload(shared / "samples" / "adult.data.gz").upload(
        shared / "samples" / "adult.test.gz", "separate test file"
    )
    assert visitor.go("Gaussian").number("test accuracy") == 84.4


def test_full_mnist_trains(visitor, shared):
    visitor.open("/data").upload(shared / "samples" / "mnist_train.csv.gz").upload(
        shared / "samples" / "mnist_test.csv.gz", "separate test file"
    )
    assert "60,000 training and 10,000 test rows" in visitor.text
    visitor.page.get_by_test_id("stHeader").get_by_role("link", name="Logistic").click()
    for name, value in (("Epochs", "3"), ("Batch size", "100")):
        visitor.box(name).fill(value)
        visitor.box(name).press("Enter")
    assert visitor.settle().number("test accuracy") > 90


def test_an_upload_survives_a_failed_one_and_page_switches_and_stays_private(visitor, browser, server):
    equation = (
        visitor.open("/data").upload(file("flats.txt", TYPED)).go("Linear").choose("Solver", "Closed form").equation
    )
    assert equation.startswith("ŷ = 2·Area")
    assert "*Rooms*" in equation
    other = Visitor(browser, "").open(visitor.page.url)
    assert "not in it" in other.text
    assert "Area" not in other.text
    other.context.close()
    assert "was not read" in visitor.go("Data").upload(file("photo.pdf", b"%PDF-1.4\x00\x01")).text
    assert visitor.go("Linear").equation == equation


def test_pasted_cells_are_read_and_the_header_can_be_corrected(visitor):
    visitor.open("/data").click("Paste cells").page.get_by_role("textbox").fill("2020\t2021\n1\t3\n2\t5.5\n3\t7\n")
    visitor.click("Use these cells").page.keyboard.press("Escape")
    visitor.page.get_by_text("Correct how the file is read").click()
    visitor.settle()
    assert "Predicting “2021”" in visitor.choose("Header row", "Line 1").text
    assert "Predicting “column 2”" in visitor.choose("Header row", "There is none").text


def test_new_rows_come_back_with_predictions(visitor):
    visitor.open("/data").upload(file("flats.txt", TYPED)).go("Linear").click("Predict", "tab")
    visitor.page.get_by_role("spinbutton", name="Area").fill("100")
    visitor.page.keyboard.press("Enter")
    expect(visitor.page.locator(".lp-table")).to_contain_text("200")
    visitor.upload(file("new.csv", "note,area,*rooms*\n=1+1,40,2\n北京,70,\n"), "new rows")
    rows = pd.read_csv(visitor.download("Download all 2 rows"))
    assert rows["note"].tolist() == ["'=1+1", "北京"]
    assert rows["predicted Price"].tolist() == pytest.approx([80, 140], abs=0.5)


def test_a_saved_experiment_opens_for_another_visitor(visit):
    saver = visit().open("/data").upload(file("flats.txt", TYPED)).go("Linear").type("Epochs", 9).click("Pin")
    saved = saver.click("Export", "tab").download("Save the experiment").read_bytes()
    opener = visit().open("/data").click("Open an experiment").upload(file("mine.json", saved), "A saved experiment")
    assert (opener.equation, opener.number("loss")) == (saver.equation, saver.number("loss"))
    assert opener.page.url == saver.page.url
    assert "pin=" in opener.page.url


def test_a_link_to_an_upload_explains_itself_when_the_widgets_load_slowly(visitor):
    visitor.page.route("**/static/js/Html.*.js", lambda route: (visitor.page.wait_for_timeout(3_000), route.fallback()))
    assert "not in it" in visitor.open("/linear?data=upload").text
    assert visitor.upload(file("flats.txt", TYPED), "Your table").equation.startswith("ŷ")


def test_an_upload_survives_reloads_and_a_lesson_but_another_tab_does_not_get_it(visitor):
    visitor.open("/data").upload(file("flats.txt", TYPED)).go("Linear").type("Epochs", 9)
    expected, link = visitor.stage.inner_text(), visitor.page.url
    assert visitor.reload().reload().stage.inner_text() == expected
    visitor.open("/linear?lesson=batches").page.go_back()
    assert visitor.settle().stage.inner_text() == expected
    other = visitor.context.new_page()
    other.goto(link)
    expect(other.get_by_text("not in it")).to_be_visible()


def test_a_duplicated_tab_has_the_upload_and_leaves_the_first_its_own(visitor):
    equation = visitor.open("/data").upload(file("flats.txt", TYPED)).go("Linear").equation
    with visitor.page.expect_popup() as popup:
        visitor.page.evaluate("void open(location.href)")
    expect(popup.value.locator(".lp-equation").first).to_have_text(equation)
    popup.value.close()
    assert visitor.go("Data").go("Linear").equation == equation


def test_a_drawing_survives_a_reload_with_its_undo(visitor):
    before = visitor.open("/gaussian?data=watermelon").click("Edit points").click("+ yes").equation
    visitor.page.mouse.click(*visitor.place(0.3, 0.1))
    after = visitor.settle().equation
    assert visitor.reload().equation == after != before
    assert "not part of a link" not in visitor.text
    assert visitor.click("Undo").equation == before


def test_the_data_set_survives_a_reload_on_theory_but_a_typed_address_starts_afresh(visitor):
    usual = visitor.open("/logistic").equation
    chosen = visitor.open("/logistic?data=iris&epochs=7").equation
    assert visitor.go("Theory").reload().go("Logistic").equation == chosen
    assert visitor.open("/logistic").equation == usual != chosen


def test_an_upload_and_its_target_survive_a_reload_on_theory(visitor):
    visitor.open("/data").upload(file("flats.txt", TYPED)).choose("Which column do you want to predict?", "Area")
    assert "Predicting “Area”" in visitor.go("Theory").reload().go("Data").text


def test_an_experiment_opens_from_the_table_uploader(visitor):
    saved = ROOT / "tests" / "app" / "version_1_upload.json"
    assert visitor.open("/data").upload(saved).equation == "ŷ = 2·size + 3·[town = 北京] + 1"


def test_a_tab_that_wakes_after_its_session_has_ended_has_its_upload(browser):
    with Server(env={"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "0"}) as server:
        visitor = Visitor(browser, server.url)
        visitor.page.add_init_script(KEEP_SOCKETS)
        visitor.open("/data").upload(file("flats.txt", TYPED)).go("Linear").type("Epochs", 9)
        equation, ticket = visitor.equation, visitor.page.evaluate("window.farewell.href")
        visitor.page.evaluate("sockets.forEach((socket) => socket.close())")
        visitor.page.wait_for_function("(old) => window.farewell.href !== old", arg=ticket)
        assert visitor.settle().equation == equation
        assert "flats.txt: 5 rows" in visitor.text
        assert visitor.type("Epochs", 3).equation != equation
        visitor.check()
        visitor.context.close()


def test_a_tab_that_leaves_says_so(visitor):
    farewell = visitor.open("/data").page.evaluate("window.farewell.href")
    assert visitor.page.request.post(farewell).status == 204
    visitor.page.evaluate("navigator.sendBeacon = (to) => sessionStorage.setItem('said', to)")
    assert visitor.reload().page.evaluate("sessionStorage.getItem('said')") == farewell
