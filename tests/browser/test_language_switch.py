"""Two languages at once, in real browsers."""

from playwright.sync_api import expect


def test_a_chinese_browser_is_answered_in_chinese_until_its_visitor_switches(visit):
    chinese, english = visit((360, 740), locale="zh-CN").open("/linear"), visit().open("/data?lang=en")
    page = chinese.page
    assert (page.locator("html").get_attribute("lang"), "lang=" in page.url) == ("zh", False)
    expect(english.page.get_by_test_id("stFileUploader").first).to_contain_text("per file")

    chinese.type("学习率", 5)  # through the socket, and then a fragment
    assert "发散" in chinese.text
    assert "Loss" not in chinese.text

    switch = page.get_by_role("button", name="English").bounding_box()
    menu = page.get_by_test_id("stExpandSidebarButton").bounding_box()
    assert menu["x"] + menu["width"] < switch["x"]
    steps = page.evaluate("history.length")
    chinese.click("English")
    expect(chinese.stage).to_contain_text("Loss")
    assert page.url.endswith("eta=5&lang=en")
    assert page.evaluate("history.length") == steps

    english.click("中文")
    expect(english.page.get_by_test_id("stFileUploader").first).to_contain_text("每个文件")
    english.go("线性")
    assert english.page.url.endswith("lang=zh")
    english.go("数据")
    english.click("English")
    expect(english.page.get_by_test_id("stFileUploader").first).to_contain_text("per file")
