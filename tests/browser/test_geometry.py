"""Every mark stands where its numbers say, and every word can be read, at every window size.

To cover a new chart, add a line to VIEWS: a link, then the names of any tabs or options to look at in turn.
"""

import json

import pytest
from playwright.sync_api import expect

SIZES = [(1920, 1080), (1366, 768), (1024, 768), (820, 1100), (844, 390), (390, 720)]
# Few rows and few epochs draw the same kinds of chart, sooner.
VIEWS = [
    ("/",),
    ("/linear?data=line&n=20&residuals=squares&eta=5&present=true&large=2",),
    ("/linear?data=auto_mpg&features=weight&features=horsepower&where=model_year>80&view=rows&panel=score", "Pictures"),
    ("/linear?data=diabetes&where=age>62&solver=closed_form&l1=1&features=bmi&features=s5&features=sex", "Check"),
    ("/linear?data=auto_mpg&where=model_year<72&panel=weights&lang=zh", "系数"),
    ("/logistic?data=blobs&n=30&dimensions=1&tool=move&eta=100",),
    ("/gaussian?data=mnist&positive=&covariance=diagonal", "Pictures"),
    ("/gaussian?data=iris_all&covariance=per_class",),
    ("/lda?data=stretched&n=40&tool=move&angle=20", "Pictures"),
    ("/compare?data=moons&n=30",),
    ("/compare?data=line&n=20&epochs=10&compare=solvers",),
    ("/compare?data=line&n=20&compare=sweep&epochs=5",),
    ("/data?data=titanic",),
    (
        "/theory",
        "Least squares",
        "Gradient descent",
        "Ridge and lasso",
        "The sigmoid",
        "Entropy",
        "Why not squared error?",
    ),
]
# The pointer's events are read off the sockets, where Streamlit's own messages hold them as JSON too.
OVERHEAR = """() => {
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (message) {
        const text = typeof message === 'string' ? message : new TextDecoder().decode(message);
        window.heard = text.match(/{"chart":"\\d+","phase":"(down|click)".*?}/)?.[0] ?? window.heard;
        send.call(this, message);
    };
}"""


def resize(visitor, width, height):
    visitor.page.set_viewport_size({"width": width, "height": height})
    visitor.page.wait_for_function("measuring.atRest()")


def look_at_each_stage(visitor):
    """A stage is first drawn when it comes into view."""
    for stage in visitor.page.locator(".lp-stage").filter(visible=True).all():
        stage.scroll_into_view_if_needed()
        visitor.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def faults_at(visitor, sizes):
    look_at_each_stage(visitor)
    faults = []
    for width, height in sizes:
        resize(visitor, width, height)
        survey = visitor.page.evaluate("measuring.survey()")
        assert survey["marks"] or visitor.page.locator(".lp-still .hm").count()
        faults += [f"{width} × {height}: {fault}" for fault in survey["faults"]]
    return faults


@pytest.mark.parametrize("view", VIEWS, ids=" ".join)
def test_marks_stand_where_their_numbers_say_and_words_can_be_read(tab, view):
    (link, *names), sizes, faults = view, SIZES, []
    tab.page.set_viewport_size({"width": sizes[0][0], "height": sizes[0][1]})
    tab.open(link)
    for name in names or [None]:
        if name:
            tab.page.get_by_role("tab", name=name).or_(tab.page.get_by_role("radio", name=name)).click()
            tab.settle()
        faults += faults_at(tab, sizes)
        sizes = sizes[::-1]  # the next begins at the size at which this one ended
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    "link", ["/logistic?n=40", "/linear?data=auto_mpg&where=model_year<72"], ids=["healthy", "with evidence"]
)
def test_a_laptop_shows_the_verdict_and_the_tabs_names_without_scrolling(tab, link):
    page = tab.open(link).page
    verdict, names = (page.locator(part).bounding_box() for part in (".st-key-finding", "[role=tablist]"))
    assert verdict["y"] + verdict["height"] <= names["y"] <= 769 - names["height"]
    assert bool(page.locator("[class*=st-key-evidence] .lp-chart").count()) == ("auto_mpg" in link)
    expect(tab.click("The maths", "tab").page.get_by_role("tablist")).to_be_in_viewport()
    assert page.get_by_role("tabpanel").bounding_box()["width"] == names["width"] == verdict["width"]
    if "auto_mpg" in link:
        expect(page.get_by_role("tabpanel")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("link", "chart", "point"),
    [
        ("/linear?data=line&n=20&residuals=squares&tool=move&large=1", 0, (0.5, 2.5)),
        ("/linear?lesson=least-squares", 1, (0.2, 0.3)),
    ],
    ids=["a drag among squares, swapped out", "a click on the landscape"],
)
def test_the_pointer_reports_the_numbers_that_it_is_over(tab, link, chart, point):
    tab.open(link)
    tab.page.evaluate(OVERHEAR)
    for size in SIZES:
        resize(tab, *size)
        tab.page.locator(".lp-plot").nth(chart).evaluate("plot => plot.scrollIntoView({block: 'center'})")
        tab.page.evaluate("window.heard = null")
        pixel = [round(coordinate) for coordinate in tab.place(*point, chart)]
        ruler = tab.page.locator(".lp-still").nth(chart).evaluate_handle("measuring.ruler")
        tab.page.mouse.click(*pixel)
        heard = json.loads(tab.page.wait_for_function("window.heard").json_value())
        assert ruler.evaluate("(ruler, {x, y}) => ruler.place(x, y)", heard) == pytest.approx(pixel, abs=1), size
        tab.settle()


def test_the_survey_notices_a_shifted_layer_a_flat_plot_and_spoilt_words(tab):
    tab.open("/linear?n=20").page.add_style_tag(
        content="""
        .lp-chart:nth-child(1) .lp-moving { translate: 3px }
        .lp-chart:nth-child(2) .lp-still { scale: 1 0.3 }
        .lp-chart:nth-child(3) .xtick text { font-size: 300px !important }
        .lp-slider small { width: 2rem; overflow: hidden; white-space: nowrap }"""
    )
    faults = "\n".join(tab.page.evaluate("measuring.survey()")["faults"])
    for fault in ("lp-moving is 3.0 px off", "px high", "overprints", "rows.” is clipped"):
        assert fault in faults
