"""A link gives the same numbers in every release. A recorded one may change only where it was wrong."""

import json
from pathlib import Path

import pytest

from tests.app.released import shown

RECORDED = json.loads(Path(__file__).with_name("released.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", RECORDED, ids=lambda case: f"{case['link']} after {case['steps']}")
def test_a_released_link_shows_what_it_always_did(case):
    now, then = shown(case["link"], case["steps"]), case["shown"]
    # A page may gain sliders and rows; it may not lose or change any.
    now["sliders"] = {name: now["sliders"][name] for name in then["sliders"]} if "sliders" in then else None
    now["tables"] = [row for row in now["tables"] if row in then["tables"]] if "tables" in then else None
    assert {part: now[part] for part in then} == then
