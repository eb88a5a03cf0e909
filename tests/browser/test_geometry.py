"""Every mark stands where its numbers say, and every word can be read, at every window size.

To cover a new chart, add a line to VIEWS: a link, then the names of any tabs or options to click.
"""

import json

import pytest

SIZES = [(1920, 1080), (1366, 768), (1024, 768), (820, 1100), (844, 390), (390, 720)]
VIEWS = [
    ("/",),
    ("/data?data=titanic",),
    ("/linear?lesson=least-squares",),
    ("/linear?data=line&residuals=squares&eta=5&present=true",),
    ("/linear?data=diabetes&panel=weights",),
    ("/linear?data=auto_mpg&features=weight&features=horsepower&view=rows&panel=score", "Pictures"),
    ("/logistic?data=iris&eta=100",),
    ("/logistic?data=blobs&dimensions=1&tool=move",),
    ("/logistic?data=breast_cancer&view=slice&panel=decisions",),
    ("/logistic?data=mnist&positive=&epochs=2&panel=decisions", "Pictures"),
    ("/gaussian?data=penguins&covariance=per_class",),
    ("/lda?data=stretched&tool=move", "Pictures"),
    ("/lda?data=wine",),
    ("/compare?data=moons",),
    ("/compare?data=line&compare=solvers",),
    ("/compare?data=diabetes&compare=sweep&epochs=5",),
    ("/theory",),
    ("/theory", "The sigmoid"),
    ("/theory", "Entropy"),
    ("/theory", "Why not squared error?"),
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


def show(visitor, link, *clicks):
    visitor.page.set_viewport_size({"width": SIZES[0][0], "height": SIZES[0][1]})
    visitor.open(link)
    for name in clicks:
        visitor.page.get_by_role("tab", name=name).or_(visitor.page.get_by_role("radio", name=name)).click()
        visitor.settle()
    for stage in visitor.page.locator(".lp-stage").all():  # a stage is first drawn when it comes into view
        stage.scroll_into_view_if_needed()


@pytest.mark.parametrize("view", VIEWS, ids=" ".join)
def test_marks_stand_where_their_numbers_say_and_words_can_be_read(tab, view):
    show(tab, *view)
    faults = []
    for width, height in SIZES:
        resize(tab, width, height)
        survey = tab.page.evaluate("measuring.survey()")
        assert survey["marks"] or tab.page.locator(".lp-still .hm").count()
        faults += [f"{width} × {height}: {fault}" for fault in survey["faults"]]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    ("link", "chart", "point"),
    [
        ("/linear?data=line&residuals=squares&tool=move", 0, (0.5, 2.5)),
        ("/linear?lesson=least-squares", 1, (0.2, 0.3)),
    ],
    ids=["a drag among squares", "a click on the landscape"],
)
def test_the_pointer_reports_the_numbers_that_it_is_over(tab, link, chart, point):
    show(tab, link)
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
    tab.open("/linear").page.add_style_tag(
        content="""
        .lp-chart:nth-child(1) .lp-moving { translate: 3px }
        .lp-chart:nth-child(2) .lp-still { scale: 1 0.3 }
        .lp-chart:nth-child(3) .xtick text { font-size: 300px !important }
        .lp-slider small { width: 2rem; overflow: hidden; white-space: nowrap }"""
    )
    faults = "\n".join(tab.page.evaluate("measuring.survey()")["faults"])
    for fault in ("lp-moving is 3.0 px off", "px high", "overprints", "rows.” is clipped"):
        assert fault in faults
