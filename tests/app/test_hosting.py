import re

from tests.driver import ROOT

PAGE = (ROOT / "docs" / "hosting.md").read_text(encoding="utf-8")


def test_the_nginx_recipe_never_lends_a_visitor_to_another_replica():
    assert re.findall(r"server 127\.0\.0\.1:\d+(.*);", PAGE) == [" max_fails=0"] * 2
    assert "proxy_next_upstream off;" in PAGE
