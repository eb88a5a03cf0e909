"""axe-core on each page, in both themes."""

import pytest
from axe_playwright_python.sync_playwright import Axe

LINKS = [
    "/",
    "/data?data=penguins",
    "/linear?data=auto_mpg&formula=mpg~wieght",
    "/linear?data=line&eta=5&tool=move&large=2",
    "/linear?lesson=batches",
    "/logistic?data=blobs",
    "/gaussian",
    "/lda",
    "/compare?data=blobs&n=60",
    "/theory",
    "/lessons",
]
# Streamlit's markup is not ours to mend, but the colours of its primary buttons are ours.
OURS = "[class^='lp-'], [class*=' lp-'], [data-testid^='stBaseButton-primary']"
# Plotly's thousands of marks are inside images that have names, and take axe seconds to go through.
SCOPE = {"include": [OURS], "exclude": [".lp-plot > *"]}


def serious_findings(page):
    found = Axe().run(page, context=SCOPE, options={"resultTypes": ["violations"]}).response
    assert found["passes"]
    return [
        f"{rule['id']}: {node['html'][:150]}: {node['failureSummary']}"
        for rule in found["violations"]
        if rule["impact"] in ("serious", "critical")
        for node in rule["nodes"]
    ]


@pytest.mark.parametrize("link", LINKS)
def test_our_markup_has_no_serious_finding_in_either_theme(tab, link):
    page = tab.open(link).page
    findings = serious_findings(page)
    page.emulate_media(color_scheme="dark")
    page.wait_for_function(
        "getComputedStyle(document.querySelector('.stApp')).colorScheme === 'dark' && !document.getAnimations().length"
    )
    findings += [f"dark, {finding}" for finding in serious_findings(page)]
    assert not findings, "\n".join(findings)
