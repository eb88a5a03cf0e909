"""A link gives the same numbers in every release. A recorded one may change only where it was wrong."""

import json
import re
from pathlib import Path

import pytest

from tests.app.released import shown

pytestmark = pytest.mark.usefixtures("no_studies")

RECORDED = json.loads(Path(__file__).with_name("released.json").read_text(encoding="utf-8"))


def holds(row, recorded):
    """Has this row the recorded cells, in their order? A tiny p-value may have lost its digits."""
    cells = iter(row.split(" | "))
    return all(any(same(cell, wanted) for cell in cells) for wanted in recorded.split(" | "))


def same(cell, wanted):
    if cell == "< 0.001" and re.fullmatch(r"0|0\.000\d+|[\d.]+e-\d+", wanted):
        return True
    # The small difference of two larger numbers, such as an interval's end, may round the other way.
    small = all(re.fullmatch(r"-?0\.00\d{4}", text) for text in (cell, wanted))
    return cell == wanted or (small and abs(float(cell) - float(wanted)) < 1.5e-6)


@pytest.mark.parametrize("case", RECORDED, ids=lambda case: f"{case['link']} after {case['steps']}")
def test_a_released_link_shows_what_it_always_did(case):
    now, then = shown(case["link"], case["steps"]), case["shown"]
    # A page may gain sliders, rows and columns; it may not lose or change any.
    now["sliders"] = {name: now["sliders"][name] for name in then["sliders"]} if "sliders" in then else None
    now["tables"] = [row for row in then.get("tables", ()) if any(holds(other, row) for other in now["tables"])]
    assert {part: now[part] for part in then} == then
