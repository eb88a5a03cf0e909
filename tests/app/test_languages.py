"""Each visitor's language: how it is chosen, and that it holds."""

import json
import pickle

import pytest

from linear_playground.core import DataError, read_table
from linear_playground.core.words import Text, joined, listing, together
from linear_playground.ui.data.recorded_notes import recognised
from linear_playground.ui.language import preferred, shown, speaking
from linear_playground.ui.screens.start import story
from linear_playground.ui.stage import Message
from tests.headless import App


@pytest.mark.parametrize(
    ("header", "code"),
    [("zh-CN,zh;q=0.9,en;q=0.8", "zh"), ("en-GB,zh;q=0.5", "en"), ("de, ZH_tw;q=0.7", "zh"), ("de", None), ("", None)],
)
def test_the_browsers_first_language_that_we_speak_is_taken(header, code):
    assert preferred(header) == code


def test_a_text_is_english_until_it_is_shown_and_a_users_words_stay_theirs():
    error = DataError(together(listing(["Line", "{x}", Text("Line")]), "Plane"))
    assert str(error) == shown(error) == "“Line”, “{x}” and “Line” Plane"
    with speaking("zh"):
        assert shown(error) == shown(pickle.loads(pickle.dumps(error))) == "“Line”、“{x}”和“直线”Plane"


def test_a_latin_field_is_set_off_from_chinese_and_a_chinese_one_is_not():
    with speaking("zh"):
        assert shown(joined(["η", Text("loss")])) == "η 和损失"


def test_a_text_can_be_said_again_after_its_iterator_is_spent():
    text = Text("{names}: {n:#class has|classes have}", names=iter("ab"), n=1200)
    assert text == text.translated(lambda template, _: template) == "“a” and “b”: 1,200 classes have"


def data_sets(app):
    return next(box for box in app.at.selectbox if box.key.startswith("data-")).options


def test_two_visitors_keep_two_languages_through_switches_and_links():
    chinese, english = App("/linear?lang=zh-CN&eta=0.01"), App("/linear?eta=0.01")
    assert "直线" in data_sets(chinese.run())
    assert "Line" in data_sets(english.run())
    assert (chinese.link, english.link) == (english.link + "&lang=zh", "/linear?data=line&eta=0.01")
    line = chinese.at.session_state["line-linear"]
    assert json.loads(line.answer("{}"))["charts"][0]["key"] == chinese.stage["charts"][0]["key"]
    assert chinese.stage["charts"][0]["key"] != english.stage["charts"][0]["key"]

    chinese.at.query_params = {"lesson": "learning-rate"}
    assert chinese.run().link.endswith("&lang=zh")
    assert chinese.click("English").link.endswith("&lang=en")
    assert "直线" in data_sets(english.click("中文"))
    assert english.link == "/linear?data=line&eta=0.01&lang=zh"


def test_the_readers_notes_come_back_from_an_experiment_translatable():
    rows = "".join(f"{k};${k},5;0{k}/02/2024;{'NA' if k == 3 else k}\n" for k in range(1, 9))
    table = read_table(f"A title\nthis and that;price, net;day;this and that\n{rows}1;2\n\n1;2\nTotal;9;;\n".encode())
    stored = [*json.loads(json.dumps(table.notes)), "Words of {another} release."]
    assert len(stored) > 6
    assert recognised(stored) == stored
    with speaking("zh"):
        assert list(map(shown, recognised(stored))) == [*map(shown, table.notes), stored[-1]]


def test_the_start_pages_axes_are_in_each_visitors_language_whoever_came_first():
    def title(code):
        with speaking(code):
            return story.content(0.08, Message(), playing=False)["charts"][0]["layout"]["yaxis"]["title"]["text"]

    assert title("zh") != title("en") == "miles per gallon"
