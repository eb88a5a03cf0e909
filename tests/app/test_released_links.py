"""A link gives the same numbers in every release. A recorded one may change only where it was wrong."""

import json
from pathlib import Path

import pytest

from tests.app.released import shown

RECORDED = json.loads(Path(__file__).with_name("released.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", RECORDED, ids=lambda case: f"{case['link']} after {case['steps']}")
def test_a_released_link_shows_what_it_always_did(case):
    assert shown(case["link"], case["steps"]) == case["shown"]
