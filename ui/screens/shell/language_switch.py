"""The header's language switch, and the language of what Streamlit draws itself."""

import json

import streamlit as st

from linear_playground.core.words import Text
from linear_playground.ui.language import ENGLISH, NAMES, shown
from linear_playground.ui.session.visit import Visit

from .. import inline

ANY = "{x}"  # stands for a part that varies
# Streamlit's own words, exactly, by the test ids of the places where they appear.
STREAMLITS = {
    "stFileUploader": [
        Text("Upload"),
        Text("{size} per file", size=ANY),
        Text("Drag and drop a file here"),
        Text("Drag and drop files here"),
        Text("File must be {size} or smaller.", size=ANY),
    ],
    "stMultiSelect stSelectbox": [
        Text("Choose options"),
        Text("Choose an option"),
        Text("Choose or add options"),
        Text("No options to select"),
        Text("Clear all"),
        Text("Open", "a list of options"),
    ],
    "stMultiSelectDropdown stSelectboxVirtualDropdown": [
        Text("Select all"),
        Text("Select {n} matches", n=ANY),
        Text("Add: {option}", option=ANY),
        Text("No results"),
    ],
    "InputInstructions": [Text("Press {keys} to apply", keys=ANY)],
    "stSpinner": [Text("({n} seconds)", n=ANY)],
    "stTopNavSection": [Text("{n} more", n=ANY)],
    "stMainMenu stMainMenuPopover": [
        Text("Main menu"),
        Text("System", "colour theme"),
        Text("Light", "colour theme"),
        Text("Dark", "colour theme"),
        Text("Print"),
        Text("Record screen"),
    ],
    "stTooltipIcon": [Text("Help for {label}", label=ANY)],
    "stElementToolbar stTooltipContent": [
        Text("Show/hide columns"),
        Text("Download as CSV"),
        Text("Search"),
        Text("Fullscreen"),
        Text("Close fullscreen"),
        Text("Copy to clipboard"),
        Text("Copied"),
    ],
}


def show(visit: Visit) -> None:
    """It names the next language in that language, for someone who cannot read this one."""
    codes = list(NAMES)
    other = codes[(codes.index(visit.language) + 1) % len(codes)]

    def switch() -> None:
        visit.choices.language = other

    st.button(NAMES[other], key="language", on_click=switch, type="tertiary")


def declare(visit: Visit) -> None:
    """Screen readers choose their voice by the page's language, and browsers their fonts."""
    words = {
        ", ".join(f"[data-testid={place}]" for place in places.split()): [(text, shown(text)) for text in texts]
        for places, texts in STREAMLITS.items()
        if visit.language != ENGLISH
    }
    inline.scripts("language.js", language=visit.language, words=json.dumps(words, ensure_ascii=False))
